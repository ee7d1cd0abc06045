//! The patrol order: go round and round some points, and fight what comes into view.

use std::sync::Arc;

use super::{Assignment, Given, Giving, Order, Task, waypoints};
use crate::agents::{Status, Tuning, check_position};
use crate::codec::{Fault, record, require};
use crate::error::{Result, check_vector};
use crate::groups::{Formation, Group, Path};
use crate::math::{Point, Vector};
use crate::units::messages::{Destination, Manoeuvre, Wish};
use crate::units::order::duty::{Duty, Notice, Report, Verdict};
use crate::units::order::hunt::Hunt;
use crate::units::order::senses::Senses;
use crate::units::order::trip::{Trip, goal_key};
use crate::units::order::unit::Unit;

#[derive(Debug, Clone)]
pub(crate) struct Patrol<const D: usize> {
    /// The place in its round of the point in hand, and its trip to that.
    next: u32,
    trip: Trip<D>,
    /// Where it set out from, which is the second point of a round of one.
    start: Point<D>,
    hunt: Hunt<D>,
}

record!([const D: usize] Patrol<D> { next, trip, start, hunt } check |task| Ok(check_vector("start", &task.start.0)?));

impl<const D: usize> Order<D> {
    /// Go round and round these points, and fight as an [`attack_move`](Self::attack_move) does. With
    /// one point, go to and fro between there and here. It lasts until it is replaced.
    pub fn patrol(points: impl IntoIterator<Item = impl Into<[f32; D]>>) -> Self {
        Self::Patrol { points: points.into_iter().map(Into::into).collect(), range: None }
    }
}

pub(super) fn assign<const D: usize>(
    giving: &mut Giving<'_, D>,
    points: &[[f32; D]],
    &range: &Option<f32>,
) -> Result<Assignment<D>> {
    let (space, members) = (giving.shared.space, giving.members);
    let points = points.iter().map(|&point| check_position("patrol", Vector(point), space));
    let points = points.collect::<Result<Vec<_>>>()?;
    let mut group = Group::new(points[0], Formation::default());
    group.path = Some(Arc::new(Path::new(&points, space).into()));
    let trips = Trip::for_all(giving, &mut group, std::iter::repeat(points[0]), None);
    // A group turns back to one place, so that it shares a route.
    let starts = || members.iter().map(|member| member.start);
    let furthest = |start: &Point<D>| space.between(*start, points[0]).length().to_bits();
    let start = starts().max_by_key(furthest).unwrap_or(points[0]);
    let task = |trip| Task::Patrol(Patrol { next: 0, trip, start, hunt: Hunt::new(range) });
    Ok((trips.into_iter().map(task).collect(), Some(group)))
}

impl<const D: usize> Patrol<D> {
    /// The point that is so many `places` on from the one in hand, and its place in the round.
    fn point(&self, group: Option<&Group<D>>, places: u32) -> (Point<D>, u32) {
        let points = group.and_then(|group| group.path.as_ref()).map_or(&[][..], |path| &path.0);
        let place = (self.next + places) % points.len().max(2) as u32;
        (points.get(place as usize).map_or(self.start, |&(point, _)| point), place)
    }

    fn go_on(&mut self, unit: &mut Unit<'_, D>) {
        let point;
        (point, self.next) = self.point(unit.group, 1);
        let goal = unit.room_near(point);
        self.trip = Trip { goal, hub: goal, party: goal_key(goal), ..self.trip };
        self.hunt.turn();
    }

    fn is_there(&self, unit: &Unit<'_, D>) -> bool {
        let distance = unit.shared.space.between(unit.position, self.trip.goal).length();
        distance <= waypoints::reach(unit, self.trip.crowd)
            && unit.sees(self.trip.goal, unit.kind_number)
    }
}

impl<const D: usize> Duty<D> for Patrol<D> {
    fn decide(&mut self, unit: &mut Unit<'_, D>, senses: &mut Senses<'_, D>) -> Wish<D> {
        if let Some(wish) = self.hunt.decide(unit, senses, self.trip.goal) {
            return wish;
        }
        if self.is_there(unit) {
            self.go_on(unit);
            unit.start_afresh();
        }
        if self.is_there(unit) && unit.gait.min_speed == 0.0 {
            return Wish::Perform(Manoeuvre::Rest);
        }
        // It slows for a point at which it turns back.
        let (space, goal) = (unit.shared.space, self.trip.goal);
        let ahead = space.between(unit.position, goal).direction_or(Point::ZERO);
        let beyond = space.between(goal, self.point(unit.group, 1).0).dot(ahead).max(0.0);
        Wish::Reach(Destination { beyond, ..self.trip.destination(unit, goal, goal) })
    }

    fn review(&mut self, unit: &mut Unit<'_, D>, report: Report<'_, D>) -> Verdict<D> {
        if let Some(verdict) = self.hunt.review(unit, report) {
            return verdict;
        }
        let Report { bearing, outcome, stuck } = report;
        let is_cut_off =
            bearing.unreachable && bearing.to_point <= waypoints::reach(unit, self.trip.crowd);
        if stuck || is_cut_off || outcome.passed > 0 {
            self.go_on(unit);
            return Verdict::NextPhase;
        }
        Verdict::Continue
    }

    fn status(&self) -> Status {
        self.hunt.status(Status::LED | Status::GOING)
    }

    fn place(&self) -> Option<Point<D>> {
        Some(self.trip.goal)
    }

    fn site(&self) -> u32 {
        if self.hunt.is_fighting() { 0 } else { self.trip.party }
    }

    fn keeps_its_way(&self) -> bool {
        false
    }

    fn reach(&self, kind: &Tuning<D>) -> Option<f32> {
        Some(kind.reach(self.hunt.range))
    }

    fn tether(&self) -> Option<(Point<D>, f32)> {
        self.hunt.tether()
    }

    fn notice(&self) -> Option<Notice> {
        self.hunt.notice()
    }
}

impl<const D: usize> Given<D> for Patrol<D> {
    fn order(&self, group: Option<&Group<D>>) -> Order<D> {
        let points = group.into_iter().flat_map(|group| &group.path).flat_map(|path| &path.0);
        Order::Patrol { points: points.map(|(point, _)| point.0).collect(), range: self.hunt.range }
    }

    fn stops(&self, group: Option<&Group<D>>) -> Vec<Point<D>> {
        let count =
            group.and_then(|group| group.path.as_ref()).map_or(0, |path| path.0.len().max(2));
        (0..count as u32).map(|places| self.point(group, places).0).collect()
    }

    fn validate(&self, group: Option<&Group<D>>) -> Result<(), Fault> {
        let path = group.and_then(|group| group.path.as_ref());
        require(
            path.is_some_and(|path| (self.next as usize) < path.0.len().max(2)),
            "it is off its round",
        )
    }
}
