//! What a unit does while it has no order.

use crate::codec::cases;
use crate::math::Point;
use crate::units::EventKind;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Idle<const D: usize> {
    /// Following its kind's flock rules, or coasting.
    Free,
    /// Following the velocity that the host wants.
    Driven(Point<D>),
    /// Done with its orders.
    Resting,
    /// Done with a move to `goal`. If the goal is its `own`, it goes back when it is pushed off.
    Settled { goal: Point<D>, own: bool },
    /// On its way back.
    Returning(Point<D>),
    /// Going round its last goal, since it cannot rest.
    Circling(Point<D>),
}

cases!([const D: usize] Idle<D> {
    "free" => Free,
    "driven" => Driven(velocity),
    "resting" => Resting,
    "settled" => Settled { goal, own },
    "returning" => Returning(goal),
    "circling" => Circling(goal),
});

impl<const D: usize> Idle<D> {
    /// What a unit that cannot rest does instead, after an order with this `ending`. One that has
    /// turned to a heading flies on.
    pub(super) fn without_resting(self, ending: EventKind, position: Point<D>) -> Self {
        match self {
            Self::Settled { goal, .. } => Self::Circling(goal),
            _ if ending == EventKind::Arrived => Self::Resting,
            _ => Self::Circling(position),
        }
    }
}
