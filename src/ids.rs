//! The handles by which a host names what is in a world.

use std::fmt;

use crate::codec::{cases, check_count, wrapper};
use crate::error::Error;

/// An agent of one world. Ids are given out in spawn order and never reused, so a stale id is an
/// error and never reaches another agent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AgentId(pub(crate) u64);

wrapper!([] AgentId, check |id| check_count(id.0));

impl AgentId {
    /// How many agents were spawned before this one. [`World::id`](crate::World::id) goes back.
    pub fn number(self) -> u64 {
        self.0
    }

    pub(crate) fn stale(self) -> Error {
        Error::StaleId { id: self.0 }
    }
}

impl fmt::Display for AgentId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A kind of one world, from [`World::add_kind`](crate::World::add_kind).
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct KindId(pub(crate) u16);

wrapper!([] KindId);

impl KindId {
    /// How many kinds were added before this one. [`World::kind_id`](crate::World::kind_id) goes back.
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// An obstacle of one world, from [`World::add_obstacle`](crate::World::add_obstacle).
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObstacleId(pub(crate) u64);

wrapper!([] ObstacleId);

impl ObstacleId {
    /// How many obstacles were added before this one.
    /// [`World::obstacle_id`](crate::World::obstacle_id) goes back.
    pub fn number(self) -> u64 {
        self.0
    }
}

/// What a unit can [attack](crate::Order::attack). An id of either sort converts into one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Target {
    /// An agent.
    Agent(AgentId),
    /// An obstacle.
    Building(ObstacleId),
}

cases!([] Target { "agent" => Agent(id), "building" => Building(id) });

impl From<AgentId> for Target {
    fn from(id: AgentId) -> Self {
        Self::Agent(id)
    }
}

impl From<ObstacleId> for Target {
    fn from(id: ObstacleId) -> Self {
        Self::Building(id)
    }
}
