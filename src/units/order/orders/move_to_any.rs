//! The `move_to_any` order: each unit goes to whichever of several goals it can reach soonest.

use std::sync::Arc;

use glam::Vec2;

use super::{Assignment, Given, Giving, Order, Task};
use crate::agents::check_position;
use crate::codec::{Fault, record, require};
use crate::error::Result;
use crate::groups::{Formation, Group, Path};
use crate::math::{Point, Vector};
use crate::units::messages::{Destination, Wish};
use crate::units::order::duty::{Duty, Report, Verdict};
use crate::units::order::senses::Senses;
use crate::units::order::trip::{Phase, Trip};
use crate::units::order::unit::Unit;

/// It starts for the goal that is nearest as the crow flies, until a route shows a sooner one.
#[derive(Debug, Clone)]
pub(crate) struct MoveToAny<const D: usize> {
    pub trip: Trip<D>,
}

record!([const D: usize] MoveToAny<D> { trip });

impl<const D: usize> Order<D> {
    /// Go to whichever of these goals is soonest, and end there at rest. Each unit chooses for
    /// itself, from one search that they all share.
    pub fn move_to_any(goals: impl IntoIterator<Item = impl Into<[f32; D]>>) -> Self {
        Self::MoveToAny { goals: goals.into_iter().map(Into::into).collect(), within: 0.0 }
    }
}

pub(super) fn assign<const D: usize>(
    giving: &mut Giving<'_, D>,
    goals: &[[f32; D]],
    &within: &f32,
) -> Result<Assignment<D>> {
    let (space, members) = (giving.shared.space, giving.members);
    let goals = goals.iter().map(|&goal| check_position("move_to_any", Vector(goal), space));
    let goals = goals.collect::<Result<Vec<_>>>()?;
    let places = places(giving, &goals);
    let nearest = Vec::from_iter(members.iter().map(|member| {
        let distance = |place: &&Point<D>| space.between(member.start, **place).length().to_bits();
        places.iter().min_by_key(distance).copied().unwrap_or(goals[0])
    }));
    let mut group = Group { within, ..Group::new(places[0], Formation::default()) };
    group.path = Some(Arc::new(Path::new(&goals, space).into()));
    group.places = Some(Arc::new(places.into_iter().map(Point::xy).collect()));
    let mut trips = Trip::for_all(giving, &mut group, nearest, None);
    // Any two may come to share a goal.
    for (trip, member) in trips.iter_mut().zip(members).filter(|_| members.len() > 1) {
        trip.crowd = trip.crowd.max(member.kind.body.radius);
    }
    Ok((trips.into_iter().map(|trip| Task::MoveToAny(MoveToAny { trip })).collect(), Some(group)))
}

/// Each goal or, for one that is in a wall, each side of that wall where the widest member has room.
fn places<const D: usize>(giving: &Giving<'_, D>, goals: &[Point<D>]) -> Vec<Point<D>> {
    let widest = giving.members.iter().max_by_key(|member| member.kind.body.radius.to_bits());
    let round = |&goal: &Point<D>| {
        let sides =
            widest.map_or_else(Vec::new, |member| giving.walls(member).sides(goal.solid()).places);
        let inside = |side| giving.shared.space.nearest_inside(Point::of_solid(side));
        if sides.is_empty() { vec![goal] } else { sides.into_iter().map(inside).collect() }
    };
    goals.iter().flat_map(round).collect()
}

impl<const D: usize> Duty<D> for MoveToAny<D> {
    fn decide(&mut self, unit: &mut Unit<'_, D>, senses: &mut Senses<'_, D>) -> Wish<D> {
        match self.trip.decide(unit, senses) {
            Wish::Reach(destination) => {
                let choices = unit.group.and_then(|group| group.places.clone());
                Wish::Reach(Destination { choices, ..destination })
            }
            Wish::Perform(manoeuvre) => Wish::Perform(manoeuvre),
        }
    }

    fn review(&mut self, unit: &mut Unit<'_, D>, report: Report<'_, D>) -> Verdict<D> {
        let place = |place: u32| unit.group?.places.as_ref()?.get(place as usize).copied();
        match report.bearing.sooner.and_then(place) {
            Some(Vec2 { x, y }) if self.trip.phase == Phase::Travelling => {
                self.trip.goal = unit.shared.space.nearest_inside(Point::flat(x, y));
                Verdict::NextPoint
            }
            _ => self.trip.review(unit, report),
        }
    }

    fn keeps_its_way(&self) -> bool {
        false
    }

    fn inner(&self) -> Option<&dyn Duty<D>> {
        Some(&self.trip)
    }
}

impl<const D: usize> Given<D> for MoveToAny<D> {
    fn order(&self, group: Option<&Group<D>>) -> Order<D> {
        let goals = group.into_iter().flat_map(|group| &group.path).flat_map(|path| &path.0);
        Order::move_to_any(goals.map(|(goal, _)| goal.0))
            .within(group.map_or(0.0, |group| group.within))
    }

    fn validate(&self, group: Option<&Group<D>>) -> Result<(), Fault> {
        require(group.is_some_and(|group| group.path.is_some()), "it has no goals")
    }
}
