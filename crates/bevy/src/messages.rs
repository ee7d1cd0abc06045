//! The messages that the plugin reads and writes.

use bevy_ecs::prelude::{Entity, Message};
use throng::{EventKind, ObstacleId, Order, OrderId};

/// Gives one order to a group at the next step. Entities that cannot be given orders, such as those
/// that have died meanwhile, are [`Refused`], and the rest go without them.
#[derive(Message, Debug, Clone)]
#[non_exhaustive]
pub struct GiveOrder<const D: usize> {
    /// Who gets it.
    pub entities: Vec<Entity>,
    /// The order, in the engine's axes. [`Crowd::agent_of`](crate::Crowd::agent_of) gives the id of a target.
    pub order: Order<D>,
    /// Whether each first finishes the orders that it has in hand.
    pub queue: bool,
    /// A number of the game's, which comes back in [`OrderGiven`].
    pub tag: u64,
}

impl<const D: usize> GiveOrder<D> {
    /// An order in place of those that they have in hand.
    pub fn new(entities: impl IntoIterator<Item = Entity>, order: Order<D>) -> Self {
        Self { entities: entities.into_iter().collect(), order, queue: false, tag: 0 }
    }

    /// An order that waits for those that they have in hand.
    pub fn queue(entities: impl IntoIterator<Item = Entity>, order: Order<D>) -> Self {
        Self { queue: true, ..Self::new(entities, order) }
    }

    /// Sets the number by which the game will know its [`OrderGiven`]. Default: 0.
    #[must_use]
    pub fn tag(self, tag: u64) -> Self {
        Self { tag, ..self }
    }
}

/// A [`GiveOrder`] has been given. This comes before any event of that order.
#[derive(Message, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct OrderGiven {
    /// The id that its [`CrowdEvent`]s will carry.
    pub order: OrderId,
    /// Its [`GiveOrder::tag`](field@GiveOrder::tag).
    pub tag: u64,
    /// Who got it.
    pub entities: Vec<Entity>,
}

/// A [`throng::Event`] of an agent that an entity stands for. Either entity may have been despawned
/// since the step before.
#[derive(Message, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct CrowdEvent {
    /// Who it happened to.
    pub entity: Entity,
    /// What happened.
    pub kind: EventKind,
    /// The order that ended, if one did.
    pub order: Option<OrderId>,
    /// The target, if this is about one that an entity stands for.
    pub other: Option<Entity>,
    /// The target, if this is about one that is an obstacle, or the obstacle of an `approach` that has ended.
    pub building: Option<ObstacleId>,
}

/// An entity's agent has left the world by a call, a scenario, a load or a rollback. The entity has
/// lost its [`Member`](crate::Member), and the game decides what becomes of it.
#[derive(Message, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unlinked {
    /// The entity.
    pub entity: Entity,
}

/// Something that was asked of the plugin was not done.
#[derive(Message, Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Refused {
    /// Who it concerned. There are none for a scenario's order.
    pub entities: Vec<Entity>,
    /// Why.
    pub cause: Refusal,
}

impl Refused {
    pub(crate) fn of(entity: Entity, cause: Refusal) -> Self {
        Self { entities: vec![entity], cause }
    }
}

/// Why something was [`Refused`].
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// The world refused it.
    #[error(transparent)]
    World(#[from] throng::Error),
    /// The world refused one of its scenario's orders.
    #[cfg(feature = "formats")]
    #[error(transparent)]
    Scenario(#[from] throng::formats::FileError),
    /// There is no crowd to join.
    #[error("there is no `Crowd` of the plugin's dimensions: insert it before its members")]
    NoCrowd,
    /// The entity has no place to start from.
    #[error("the entity has no `Transform`: give it one with its `Join`, or before")]
    NoTransform,
    /// The entity stands for no agent.
    #[error("the entity stands for no agent: give it a `Join` or a `Member`")]
    NotMember,
    /// The entity or the agent is linked already.
    #[error("an entity stands for one agent, and no other entity for that one")]
    AlreadyLinked,
}
