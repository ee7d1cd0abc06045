//! Reading agents: one at a time, or all as arrays.

use numpy::{Element, PyArray1};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};
use throng::Agent;

use super::World;
use crate::convert::arrays::{Column, Table, vector, vectors};
use crate::convert::ids::{agent_id, agent_ids};
use crate::convert::{Any, ToPython};
use crate::failure::Result;

#[pymethods]
impl World {
    /// A copy of one agent's state.
    fn agent<'py>(&self, py: Python<'py>, agent: &Any<'py>) -> Result<Any<'py>> {
        with_world!(self, py, world => {
            let agent = world.agent(agent_id(world, agent)?)?;
            let orders = agent.orders().map(|(id, order)| Ok((id.number(), order.to_python(py)?)));
            record!(py, "Agent" {
                id: agent.id().number(),
                kind: agent.kind().index(),
                team: agent.team(),
                tag: agent.tag(),
                position: vector(py, agent.position().to_array()),
                velocity: vector(py, agent.velocity().to_array()),
                direction: vector(py, agent.direction().to_array()),
                heading: agent.heading(),
                speed: agent.speed(),
                radius: agent.radius(),
                target: agent.target().map(|target| target.number()),
                values: agent.values().into_py_dict(py)?,
                is_asleep: agent.is_asleep(),
                orders: orders.collect::<Result<Vec<_>>>()?,
                stops: Vec::from_iter(agent.stops().into_iter().map(<[f32; D]>::from)).to_python(py)?,
            })
        })
    }

    /// Why a unit moved as it did in the last step.
    fn explain<'py>(&self, py: Python<'py>, agent: &Any<'py>) -> Result<Any<'py>> {
        with_world!(self, py, world => {
            let why = world.agent(agent_id(world, agent)?)?.explain();
            record!(py, "Explanation" {
                wanted: vector(py, why.wanted.to_array()),
                avoidance: vector(py, why.avoidance.to_array()),
                pushed: vector(py, why.pushed.to_array()),
                limit: why.limit.map(|limit| limit.name()),
                awaits_route: why.awaits_route,
                aim: why.aim.map(|aim| vector(py, aim.to_array())),
            })
        })
    }

    /// The offset that each flock rule will ask of an agent in the next step, by the rule's name.
    fn offsets<'py>(&self, py: Python<'py>, agent: &Any<'py>) -> Result<Bound<'py, PyDict>> {
        with_world!(self, py, world => {
            let offsets = PyDict::new(py);
            for each in world.offsets(agent_id(world, agent)?)? {
                offsets.set_item(each.rule, vector(py, each.offset.to_array()))?;
            }
            offsets
        })
    }

    /// Every agent's id, in rising order. The other arrays have their rows in this order.
    fn ids<'py>(&self, py: Python<'py>) -> Result<Column<'py, i64>> {
        with_world!(self, py, world => column(py, world, None, |agent| agent.id().number() as i64)?)
    }

    /// The positions of these agents, or of all. A `blend` of 0 gives those before the last step.
    #[pyo3(signature = (agents = None, *, blend = 1.0))]
    fn positions<'py>(
        &self,
        py: Python<'py>,
        agents: Option<&Any<'py>>,
        blend: f32,
    ) -> Result<Table<'py, f32>> {
        with_world!(self, py, world => {
            vectors(py, gather(world, agents, |agent| agent.blended_position(blend).to_array())?)?
        })
    }

    /// The velocities of these agents, or of all.
    #[pyo3(signature = (agents = None))]
    fn velocities<'py>(&self, py: Python<'py>, agents: Chosen<'_, 'py>) -> Result<Table<'py, f32>> {
        with_world!(self, py, world => {
            vectors(py, gather(world, agents, |agent| agent.velocity().to_array())?)?
        })
    }

    /// How these agents, or all, really moved in the last step, for each second, with pushes and walls.
    #[pyo3(signature = (agents = None))]
    fn motions<'py>(&self, py: Python<'py>, agents: Chosen<'_, 'py>) -> Result<Table<'py, f32>> {
        with_world!(self, py, world => {
            vectors(py, gather(world, agents, |agent| agent.motion().to_array())?)?
        })
    }

    /// The unit vectors that these agents, or all, face along.
    #[pyo3(signature = (agents = None))]
    fn directions<'py>(&self, py: Python<'py>, agents: Chosen<'_, 'py>) -> Result<Table<'py, f32>> {
        with_world!(self, py, world => {
            vectors(py, gather(world, agents, |agent| agent.direction().to_array())?)?
        })
    }

    /// The headings of these agents, or of all, in radians from +x toward +y.
    #[pyo3(signature = (agents = None))]
    fn headings<'py>(&self, py: Python<'py>, agents: Chosen<'_, 'py>) -> Result<Column<'py, f32>> {
        with_world!(self, py, world => column(py, world, agents, |agent| agent.heading())?)
    }

    /// The kinds of these agents, or of all.
    #[pyo3(signature = (agents = None))]
    fn kind_ids<'py>(&self, py: Python<'py>, agents: Chosen<'_, 'py>) -> Result<Column<'py, i64>> {
        with_world!(self, py, world => {
            column(py, world, agents, |agent| agent.kind().index() as i64)?
        })
    }

    /// The teams of these agents, or of all.
    #[pyo3(signature = (agents = None))]
    fn teams<'py>(&self, py: Python<'py>, agents: Chosen<'_, 'py>) -> Result<Column<'py, i64>> {
        with_world!(self, py, world => column(py, world, agents, |agent| agent.team().into())?)
    }

    /// The numbers that the host gave these agents, or all.
    #[pyo3(signature = (agents = None))]
    fn tags<'py>(&self, py: Python<'py>, agents: Chosen<'_, 'py>) -> Result<Column<'py, u64>> {
        with_world!(self, py, world => column(py, world, agents, |agent| agent.tag())?)
    }

    /// The names of the values that its kinds have, or have had.
    fn value_names(&self, py: Python<'_>) -> Result<Vec<String>> {
        with_world!(self, py, world => world.value_names().into())
    }

    /// A named value of these agents, or of all. It is NaN for an agent whose kind lacks it.
    #[pyo3(signature = (name, agents = None))]
    fn values<'py>(
        &self,
        py: Python<'py>,
        name: &str,
        agents: Chosen<'_, 'py>,
    ) -> Result<Column<'py, f32>> {
        with_world!(self, py, world => {
            world.value_index(name)?;
            column(py, world, agents, |agent| agent.value(name).unwrap_or(f32::NAN))?
        })
    }

    /// The id that each of these agents, or of all, has locked on to, or -1.
    #[pyo3(signature = (agents = None))]
    fn targets<'py>(&self, py: Python<'py>, agents: Chosen<'_, 'py>) -> Result<Column<'py, i64>> {
        with_world!(self, py, world => {
            column(py, world, agents, |agent| agent.target().map_or(-1, |id| id.number() as i64))?
        })
    }

    /// What each of these agents, or of all, can strike now: an agent's id, a `Building` or `None`.
    #[pyo3(signature = (agents = None))]
    fn in_range<'py>(&self, py: Python<'py>, agents: Chosen<'_, 'py>) -> Result<Vec<Any<'py>>> {
        let targets =
            with_world!(self, py, world => gather(world, agents, |agent| agent.in_range())?)?;
        targets.iter().map(|target| target.to_python(py)).collect()
    }
}

/// Some agents in the caller's order, or else all in id order.
pub(super) type Chosen<'a, 'py> = Option<&'a Any<'py>>;

fn gather<T, const D: usize>(
    world: &throng::World<D>,
    agents: Chosen<'_, '_>,
    read: impl Fn(Agent<'_, D>) -> T,
) -> Result<Vec<T>> {
    let Some(agents) = agents else { return Ok(world.agents().map(read).collect()) };
    agent_ids(world, agents)?.into_iter().map(|id| Ok(read(world.agent(id)?))).collect()
}

fn column<'py, T: Element, const D: usize>(
    py: Python<'py>,
    world: &throng::World<D>,
    agents: Chosen<'_, '_>,
    read: impl Fn(Agent<'_, D>) -> T,
) -> Result<Column<'py, T>> {
    Ok(PyArray1::from_vec(py, gather(world, agents, read)?))
}
