//! The chase order: follow the locked target to within a range.

use super::{Assignment, Given, Giving, Order, Task};
use crate::agents::{Status, no_lock_settings};
use crate::codec::{cases, record};
use crate::error::Result;
use crate::groups::Group;
use crate::math::{Point, Real};
use crate::units::EventKind;
use crate::units::messages::{Destination, Manoeuvre, Wish};
use crate::units::order::duty::{Duty, Report, Target, Unit, Verdict};

/// For how long a chaser that has found no way in stands by, before it tries again.
const SECONDS_OF_STANDING_BY: f32 = 3.0;

#[derive(Debug, Clone)]
pub(crate) struct Chase {
    pub range: f32,
    pub pursuit: Pursuit,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Pursuit {
    /// It has had no target yet.
    Waiting,
    Closing,
    InRange,
    Lost,
}

record!([] Chase { range, pursuit } check |task| Ok(crate::error::check_amount("range", task.range)?));
cases!([] Pursuit { "waiting" => Waiting, "closing" => Closing, "in_range" => InRange, "lost" => Lost });

impl<const D: usize> Order<D> {
    /// Follow the locked target to within `range`, edge to edge. It lasts until it is replaced or
    /// the target is lost.
    pub fn chase(range: f32) -> Self {
        Self::Chase { range }
    }
}

pub(super) fn assign<const D: usize>(
    giving: &Giving<'_, D>,
    &range: &f32,
) -> Result<Assignment<D>> {
    match giving.members.iter().find(|member| member.kind.lock.is_none()) {
        Some(member) => Err(no_lock_settings(member.id)),
        None => Ok(giving.each(Task::Chase(Chase::new(range, false)))),
    }
}

impl Chase {
    pub fn new(range: f32, has_begun: bool) -> Self {
        Self { range, pursuit: if has_begun { Pursuit::Closing } else { Pursuit::Waiting } }
    }

    fn pursue<const D: usize>(
        &mut self,
        unit: &mut Unit<'_, D>,
        heading: Point<D>,
        target: Target<D>,
    ) -> Wish<D> {
        let (gait, radius, dt) = (unit.gait, unit.kind.body.radius, unit.shared.dt);
        let (distance, toward) = (target.offset.length(), target.offset.direction_or(heading));
        // It is in range at this distance between the centres, or a little further.
        let reach = radius + target.radius + self.range;
        let slack = (0.04 * radius).at_least(1e-3 * reach);
        let fleeing = target.velocity.dot(target.offset.direction_or(Point::ZERO)).at_least(0.0);
        self.pursuit = if distance <= reach + slack { Pursuit::InRange } else { Pursuit::Closing };
        if self.pursuit == Pursuit::InRange || fleeing > 0.5 * gait.top_speed {
            (unit.progress.best, unit.progress.weary) = (f32::INFINITY, 0.0);
        }

        // The room to brake from the target's own speed lets it keep pace at the right distance.
        let lead = fleeing * (fleeing / (2.0 * gait.pace.brake as f32) + dt);
        let gap =
            if gait.min_speed > 0.0 { distance } else { distance - (reach - slack * 0.25) + lead };
        let point = unit.shared.space.wrapped(unit.position + target.offset);
        let seen = unit.sees(point, target.kind);
        let in_place = seen && (gap <= 0.0 || (unit.speed == 0.0 && distance <= reach));
        if gait.min_speed == 0.0 && (in_place || stands_by(&mut unit.progress.weary, dt)) {
            return Wish::Perform(Manoeuvre::Watch(toward));
        }
        let short = seen.then(|| toward * gap.at_most(crate::limits::MAGNITUDE));
        Wish::Reach(Destination { short, ..Destination::at(unit.room_near(point)) })
    }
}

/// Whether a chaser has run out of patience, and has not yet rested.
fn stands_by(weary: &mut f32, dt: f32) -> bool {
    if *weary >= 1.0 {
        *weary = if *weary < 2.0 { *weary + dt / SECONDS_OF_STANDING_BY } else { 0.5 };
    }
    *weary >= 1.0
}

impl<const D: usize> Duty<D> for Chase {
    fn decide(
        &mut self,
        unit: &mut Unit<'_, D>,
        heading: Point<D>,
        target: Option<Target<D>>,
    ) -> Wish<D> {
        let lost = unit.status.has(Status::LOST);
        if let Some(target) = target.filter(|_| !lost) {
            return self.pursue(unit, heading, target);
        }
        // A unit that acquires on its own waits for its first target.
        if lost || self.pursuit != Pursuit::Waiting || !unit.status.has(Status::AUTO_LOCK) {
            self.pursuit = Pursuit::Lost;
        }
        Wish::Perform(Manoeuvre::Rest)
    }

    fn review(&mut self, _: &mut Unit<'_, D>, _: Report<'_, D>) -> Verdict<D> {
        Verdict::end_if(self.pursuit == Pursuit::Lost, EventKind::Cancelled)
    }

    fn status(&self) -> Status {
        let closing = self.pursuit == Pursuit::Closing;
        Status::LED | Status::CHASING | if closing { Status::GOING } else { Status::ENGAGED }
    }
}

impl<const D: usize> Given<D> for Chase {
    fn order(&self, _: Option<&Group<D>>) -> Order<D> {
        Order::chase(self.range)
    }
}
