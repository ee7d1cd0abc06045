//! Numbers as the ids of one world.

use pyo3::prelude::*;
use throng::{AgentId, KindId, Target, World};

use super::arrays::OneOrMany;
use super::{Any, ToPython, arg, field};
use crate::failure::Result;

pub fn kind_id<const D: usize>(world: &World<D>, kind: &Any<'_>) -> Result<KindId> {
    Ok(world.kind_id(arg("kind", kind)?)?)
}

pub fn agent_id<const D: usize>(world: &World<D>, agent: &Any<'_>) -> Result<AgentId> {
    Ok(world.id(arg("agent", agent)?)?)
}

pub fn agent_ids<const D: usize>(world: &World<D>, agents: &Any<'_>) -> Result<Vec<AgentId>> {
    let numbers = arg::<OneOrMany<u64>>("agents", agents)?.into_vec();
    numbers.into_iter().map(|number| Ok(world.id(number)?)).collect()
}

/// An agent's id, or a `Building`.
pub fn target<const D: usize>(world: &World<D>, value: &Any<'_>) -> Result<Target> {
    Ok(match value.is_instance(&value.py().import("throng")?.getattr("Building")?)? {
        true => obstacle_id(world, field(value, "id")?)?.into(),
        false => agent_id(world, value)?.into(),
    })
}

pub fn obstacle_id<const D: usize>(world: &World<D>, number: u64) -> Result<throng::ObstacleId> {
    world.obstacle_id(number).map_err(crate::failure::Failure::key)
}

impl ToPython for Target {
    fn to_python<'py>(&self, py: Python<'py>) -> Result<Any<'py>> {
        match self {
            Self::Agent(id) => id.number().to_python(py),
            Self::Building(id) => Ok(record!(py, "Building" { id: id.number() })),
        }
    }
}
