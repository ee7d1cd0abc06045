//! Numbers as the ids of one world.

use throng::{AgentId, KindId, World};

use super::arrays::OneOrMany;
use super::{Any, arg};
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

pub fn obstacle_id<const D: usize>(world: &World<D>, number: u64) -> Result<throng::ObstacleId> {
    world.obstacle_id(number).map_err(crate::failure::Failure::key)
}
