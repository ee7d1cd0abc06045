//! Giving orders, and hearing how they ended.

use pyo3::prelude::*;

use super::World;
use crate::convert::ids::{agent_id, agent_ids};
use crate::convert::tables::read_order;
use crate::convert::{Any, arg};
use crate::failure::Result;

#[pymethods]
impl World {
    /// Gives one order to an agent or a group, in place of those in hand. Each agent reports its
    /// end with one event that carries the returned id.
    fn order(&self, py: Python<'_>, agents: &Any<'_>, order: &Any<'_>) -> Result<u64> {
        with_world!(self, py, world => {
            world.order(&agent_ids(world, agents)?, read_order(world, order)?)?.number()
        })
    }

    /// As `order`, but each agent first finishes the orders that it has in hand.
    fn queue(&self, py: Python<'_>, agents: &Any<'_>, order: &Any<'_>) -> Result<u64> {
        with_world!(self, py, world => {
            world.queue(&agent_ids(world, agents)?, read_order(world, order)?)?.number()
        })
    }

    /// Has an agent follow a wanted velocity within its limits, until another or an order comes.
    fn drive(&self, py: Python<'_>, agent: &Any<'_>, velocity: &Any<'_>) -> Result<()> {
        with_world!(self, py, world => {
            world.drive(agent_id(world, agent)?, arg::<[f32; D]>("velocity", velocity)?)?
        })
    }

    /// What happened in all the steps of the last call to `step`, by step and then by agent.
    /// A save or a snapshot keeps only those of its last step.
    fn events<'py>(&self, py: Python<'py>) -> Result<Vec<Any<'py>>> {
        let events = self.0.with(py, |engine| Ok(engine.events.clone()))?;
        let records = events.into_iter().map(|(step, event)| {
            Ok(record!(py, "Event" {
                step: step,
                agent: event.agent.number(),
                kind: event.kind.name(),
                order: event.order.map(|order| order.number()),
                other: event.other.map(|other| other.number()),
                building: event.building.map(|building| building.number()),
            }))
        });
        records.collect()
    }
}
