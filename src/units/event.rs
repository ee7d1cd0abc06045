//! What the host learns after a step.

use std::fmt;

use crate::agents::AgentId;
use crate::codec::{by_name, record, wrapper};
use crate::ids::{ObstacleId, Target};

/// Names an order in its events. Every agent of a group shares the one id.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OrderId(pub(crate) u64);

wrapper!([] OrderId);

impl OrderId {
    /// How many orders the world was given before this one.
    pub fn number(self) -> u64 {
        self.0
    }
}

impl fmt::Display for OrderId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Something that happened to an agent.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// Who it happened to.
    pub agent: AgentId,
    /// What happened.
    pub kind: EventKind,
    /// The order that ended, if one did.
    pub order: Option<OrderId>,
    /// The target, if this is about one that is an agent.
    pub other: Option<AgentId>,
    /// The target, if this is about one that is an obstacle, or the obstacle of an `approach` that has ended.
    pub building: Option<ObstacleId>,
}

/// What an [`Event`] reports. An order ends with exactly one of the first five.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// The order is done.
    Arrived,
    /// The spot is taken, and the unit has come as near as the others let it.
    ArrivedNear,
    /// There is no way to the goal, and the unit has come as near as it can.
    Unreachable,
    /// The unit gave up after making no progress.
    Stuck,
    /// The order was replaced, its target was lost, or the unit left the world.
    Cancelled,
    /// The unit has a new target.
    Locked,
    /// Its target died, left or went out of view.
    Lost,
    /// Its target is in range with no wall between, so it can fire.
    InRange,
    /// That is no longer so. One of these follows each `InRange`, before the order ends.
    OutOfRange,
    /// It cannot get in range of its target, and waits as near as it can.
    OutOfReach,
    /// It has come in range of a building that it means to breach.
    Blocked,
}

names!(EventKind as "event" {
    Arrived = "arrived",
    ArrivedNear = "arrived_near",
    Unreachable = "unreachable",
    Stuck = "stuck",
    Cancelled = "cancelled",
    Locked = "locked",
    Lost = "lost",
    InRange = "in_range",
    OutOfRange = "out_of_range",
    OutOfReach = "out_of_reach",
    Blocked = "blocked",
});
by_name!(EventKind);
record!([] Event { agent, kind, order, other, building });

impl Event {
    pub(crate) fn ending(agent: AgentId, kind: EventKind, order: OrderId) -> Self {
        Self { agent, kind, order: Some(order), other: None, building: None }
    }

    pub(crate) fn about(agent: AgentId, kind: EventKind, target: impl Into<Target>) -> Self {
        let (other, building) = match target.into() {
            Target::Agent(id) => (Some(id), None),
            Target::Building(id) => (None, Some(id)),
        };
        Self { agent, kind, order: None, other, building }
    }
}
