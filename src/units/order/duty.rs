//! What every order, and every way of being idle, must be able to say.

use super::Idle;
use super::senses::Senses;
use super::unit::Unit;
use crate::agents::{AgentId, Status, Tuning};
use crate::math::Point;
use crate::units::messages::{Outcome, RouteStatus, Wish};
use crate::units::{EventKind, Target};

/// One unit's part of an order, or what it does without one.
pub(in crate::units) trait Duty<const D: usize> {
    /// What it wants of this step. It is not asked while it cruises.
    fn decide(&mut self, unit: &mut Unit<'_, D>, senses: &mut Senses<'_, D>) -> Wish<D>;

    /// What comes of that step.
    fn review(&mut self, unit: &mut Unit<'_, D>, report: Report<'_, D>) -> Verdict<D>;

    /// The duty that it ends with, which by default answers the next four questions for it.
    fn inner(&self) -> Option<&dyn Duty<D>> {
        None
    }

    /// Its flags among [`Status::OF_DUTY`].
    fn status(&self) -> Status {
        self.inner().map_or(Status::LED, Duty::status)
    }

    /// The point that it will come to stand on, if it has one.
    fn place(&self) -> Option<Point<D>> {
        self.inner()?.place()
    }

    /// While it makes straight for that place, the radius of the crowd that shares it.
    fn crowd(&self) -> Option<f32> {
        self.inner()?.crowd()
    }

    /// A digest of the goal that it shares with others, or zero.
    fn site(&self) -> u32 {
        self.inner().map_or(0, Duty::site)
    }

    /// Whether the way that the unit was on may serve it.
    fn keeps_its_way(&self) -> bool {
        self.place().is_some() && self.status().has(Status::GOING)
    }

    /// The range at which it fights, if it does.
    fn reach(&self, _kind: &Tuning<D>) -> Option<f32> {
        None
    }

    /// The agent that it attacks or follows.
    fn named_agent(&self) -> Option<AgentId> {
        None
    }

    /// While it is off its way after an enemy: where it left that, and how far it may go.
    fn tether(&self) -> Option<(Point<D>, f32)> {
        None
    }

    /// How it stands to its target. Each change is an event.
    fn notice(&self) -> Option<Notice> {
        None
    }

    /// What it can strike from where it is.
    fn in_range(&self) -> Option<Target> {
        self.notice().filter(|(kind, _)| *kind == EventKind::InRange).map(|(_, target)| target)
    }

    /// Whether a unit that stands still at `position` has nothing to do until it is disturbed.
    fn may_sleep(&self, _kind: &Tuning<D>, _position: Point<D>) -> bool {
        false
    }
}

/// What the host should know of a unit and its target.
pub(in crate::units) type Notice = (EventKind, Target);

/// What the later stages made of a wish.
#[derive(Clone, Copy)]
pub(in crate::units) struct Report<'a, const D: usize> {
    pub bearing: RouteStatus,
    pub outcome: &'a Outcome<D>,
    /// Whether it has run out of patience.
    pub stuck: bool,
}

pub(in crate::units) enum Verdict<const D: usize> {
    Continue,
    /// It goes on to another destination.
    NextPoint,
    /// It goes on to another part of the task, with fresh patience.
    NextPhase,
    /// The order has ended. This is what the unit does if no other waits.
    End(EventKind, Idle<D>),
}

impl<const D: usize> Verdict<D> {
    /// Ends the order with `ending` if it is `done`, and leaves the unit at rest.
    pub fn end_if(done: bool, ending: EventKind) -> Self {
        if done { Self::End(ending, Idle::Resting) } else { Self::Continue }
    }
}
