//! The waypoints order: go through some points in turn, and end at rest on the last.

use std::sync::Arc;

use super::{Assignment, Given, Giving, Order, Task};
use crate::agents::check_position;
use crate::codec::{Fault, record, require};
use crate::error::Result;
use crate::groups::{Formation, Group, Path};
use crate::math::{Point, Vector};
use crate::units::EventKind;
use crate::units::messages::{Destination, Felt, Finish, Wish};
use crate::units::order::duty::{Duty, Report, Verdict};
use crate::units::order::senses::Senses;
use crate::units::order::trip::{Phase, Trip};
use crate::units::order::unit::Unit;

#[derive(Debug, Clone)]
pub(crate) struct Waypoints<const D: usize> {
    /// How many points of its group's path come after the one in hand.
    pub after: u32,
    /// To the last point.
    pub trip: Trip<D>,
}

record!([const D: usize] Waypoints<D> { after, trip });

impl<const D: usize> Order<D> {
    /// Go through each point in turn, and end at rest on the last.
    pub fn waypoints(points: impl IntoIterator<Item = impl Into<[f32; D]>>) -> Self {
        Self::Waypoints { points: points.into_iter().map(Into::into).collect() }
    }
}

pub(super) fn assign<const D: usize>(
    giving: &mut Giving<'_, D>,
    points: &[[f32; D]],
) -> Result<Assignment<D>> {
    let space = giving.shared.space;
    let points = points.iter().map(|&point| check_position("waypoints", Vector(point), space));
    let points = points.collect::<Result<Vec<_>>>()?;
    let after = points.len() - 1;
    let mut group = Group::new(points[after], Formation::default());
    group.path = Some(Arc::new(Path::new(&points, space).into()));
    let first = (after > 0).then_some(points[0]);
    let trips = Trip::for_all(giving, &mut group, std::iter::repeat(points[after]), first);
    let task = |trip| Task::Waypoints(Waypoints { after: after as u32, trip });
    Ok((trips.into_iter().map(task).collect(), Some(group)))
}

impl<const D: usize> Waypoints<D> {
    /// Whether it has a point to go through before the last.
    fn is_on_the_way(&self) -> bool {
        self.after > 0 && self.trip.phase == Phase::Travelling
    }

    /// How near it must come to a point to have passed it.
    fn reach(&self, unit: &Unit<'_, D>) -> f32 {
        if follows_exactly(unit) { 0.0 } else { reach(unit, self.trip.crowd) }
    }
}

/// How near one of a crowd of this radius must come to a point, to have passed it.
pub(super) fn reach<const D: usize>(unit: &Unit<'_, D>, crowd: f32) -> f32 {
    let body = &unit.kind.body;
    let taken = unit.felt.has(Felt::BLOCKED) && unit.progress.stalled > 3.0 * body.beat;
    let beside = if taken { 4.0 * body.radius } else { body.radius };
    (unit.speed * unit.shared.dt).max(crowd).max(beside)
}

/// A point that turns freely follows the line exactly. Others round its corners.
fn follows_exactly<const D: usize>(unit: &Unit<'_, D>) -> bool {
    unit.gait.turns_freely() && unit.kind.body.radius == 0.0 && unit.shared.level.is_empty()
}

impl<const D: usize> Duty<D> for Waypoints<D> {
    fn decide(&mut self, unit: &mut Unit<'_, D>, senses: &mut Senses<'_, D>) -> Wish<D> {
        let before = self.after;
        while let Some(path) =
            unit.group.and_then(|group| group.path.as_ref()).filter(|_| self.is_on_the_way())
        {
            let (point, beyond) = path.leg(self.after);
            let point = unit.room_near(point);
            let distance = unit.shared.space.between(unit.position, point).length();
            if distance > self.reach(unit) || !unit.sees(point, unit.kind_number) {
                let mut destination = self.trip.destination(unit, point, point);
                if follows_exactly(unit) {
                    destination.margin = f32::INFINITY;
                    destination.finish = Finish::Follow(path.clone(), self.after);
                }
                return Wish::Reach(Destination {
                    is_new: self.after != before,
                    beyond,
                    ..destination
                });
            }
            self.after -= 1;
        }
        match self.trip.decide(unit, senses) {
            Wish::Reach(last) => Wish::Reach(Destination { is_new: self.after != before, ..last }),
            Wish::Perform(manoeuvre) => Wish::Perform(manoeuvre),
        }
    }

    fn review(&mut self, unit: &mut Unit<'_, D>, report: Report<'_, D>) -> Verdict<D> {
        let Report { bearing, outcome, stuck } = report;
        if !self.is_on_the_way() {
            self.trip.review(unit, report)
        } else if bearing.unreachable
            && (outcome.passed > 0 || bearing.to_point <= self.reach(unit))
        {
            self.trip.go_on_to(Phase::Stopping(EventKind::Unreachable))
        } else if outcome.passed > 0 {
            self.after -= outcome.passed;
            Verdict::NextPoint
        } else if stuck {
            self.trip.go_on_to(Phase::Stopping(EventKind::Stuck))
        } else {
            Verdict::Continue
        }
    }

    fn inner(&self) -> Option<&dyn Duty<D>> {
        Some(&self.trip)
    }

    fn crowd(&self) -> Option<f32> {
        self.trip.crowd().filter(|_| self.after == 0)
    }
}

impl<const D: usize> Given<D> for Waypoints<D> {
    fn order(&self, group: Option<&Group<D>>) -> Order<D> {
        Order::waypoints(self.stops(group).into_iter().map(|point| point.0))
    }

    fn stops(&self, group: Option<&Group<D>>) -> Vec<Point<D>> {
        let paths = group.into_iter().flat_map(|group| &group.path);
        paths.flat_map(|path| (0..=self.after).rev().map(|after| path.leg(after).0)).collect()
    }

    fn validate(&self, group: Option<&Group<D>>) -> Result<(), Fault> {
        let path = group.and_then(|group| group.path.as_ref());
        require(path.is_some_and(|path| (self.after as usize) < path.0.len()), "it is off its path")
    }
}
