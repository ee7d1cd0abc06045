//! What every order, and every way of being idle, must be able to say.

use glam::Vec2;

use super::senses::Senses;
use super::{Agenda, Idle, Mode, Progress};
use crate::agents::{AgentId, Status, Tuning};
use crate::groups::Group;
use crate::math::Point;
use crate::units::messages::{Bearing, Felt, Outcome, Wish};
use crate::units::shared::Job;
use crate::units::{EventKind, Gait, Shared, Target};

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
    fn charge(&self) -> Option<AgentId> {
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

/// A unit as its duty sees it.
pub(in crate::units) struct Unit<'a, const D: usize> {
    pub shared: &'a Shared<'a, D>,
    pub kind: &'a Tuning<D>,
    pub kind_number: u32,
    pub team: u32,
    pub gait: Gait,
    /// Before the step in a decision, and after it in a review.
    pub position: Point<D>,
    pub speed: f32,
    /// Both as they were before the step.
    pub status: Status,
    pub felt: Felt,
    pub group: Option<&'a Group<D>>,
    pub progress: &'a mut Progress,
    pub returns: &'a mut u8,
    /// Whether other orders wait.
    pub has_more: bool,
    /// Whether it has decided on something for which its old route is of no use.
    pub is_fresh: bool,
}

impl<'a, const D: usize> Unit<'a, D> {
    /// The duty in hand and its unit, whose position and speed are still to be set.
    #[inline]
    pub(super) fn of(
        job: &Job<'a, D>,
        row: usize,
        agenda: &'a mut Agenda<D>,
        gait: Gait,
        status: Status,
        felt: Felt,
    ) -> (&'a mut dyn Duty<D>, Self) {
        let has_more = agenda.waiting() > 0;
        let (duty, group): (&mut dyn Duty<D>, _) = match &mut agenda.mode {
            Mode::Busy(id, task) => (task.duty_mut(), job.shared.groups.get(id.0)),
            Mode::Idle(idle) => (idle, None),
        };
        let unit = Self {
            shared: job.shared,
            kind: job.tuning(row),
            kind_number: job.kinds[row],
            team: job.teams[row],
            gait,
            position: Point::ZERO,
            speed: 0.0,
            status,
            felt,
            group,
            progress: &mut agenda.progress,
            returns: &mut agenda.returns,
            has_more,
            is_fresh: false,
        };
        (duty, unit)
    }

    /// Has it take up something else in a decision, with a new route and fresh patience.
    pub fn start_afresh(&mut self) {
        (*self.progress, self.is_fresh) = (Progress::default(), true);
    }

    /// Whether its kind cannot rest, or cannot brake. An order to stop must still report.
    pub fn cannot_rest(&self) -> bool {
        self.kind.min_speed > 0.0 || (self.kind.max_brake == 0.0 && self.speed != 0.0)
    }

    /// The nearest place to `point` where its body has room.
    pub fn room_near(&self, point: Point<D>) -> Point<D> {
        let sides = self.shared.level.walls(self.kind_number, self.team).sides(point.solid());
        self.shared.space.nearest_inside(Point::of_solid(sides.nearest_to(self.position.solid())))
    }

    /// Whether its body can stand at `to`, and go straight there `from` a point.
    pub fn has_room_in_view(&self, from: Vec2, to: Vec2) -> bool {
        let footing = self.shared.level.footing(self.kind_number, self.team);
        footing.is_none_or(|footing| footing.has_room_in_view(from, to))
    }

    /// Whether no wall hides an agent of this `kind` at `point` from it.
    pub fn sees(&self, point: Point<D>, kind: u32) -> bool {
        let walls = self.shared.level.sight(self.kind_number, self.team, kind);
        walls.sees(self.position, point, self.shared.space)
    }
}

/// What the host should know of a unit and its target.
pub(in crate::units) type Notice = (EventKind, Target);

/// What the later stages made of a wish.
#[derive(Clone, Copy)]
pub(in crate::units) struct Report<'a, const D: usize> {
    pub bearing: Bearing,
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
