//! The move order: go to a point, or to the slots of a formation round it.

use std::sync::Arc;

use super::{Assignment, Given, Giving, Order, Task};
use crate::agents::{Status, check_position};
use crate::codec::record;
use crate::error::{Error, Result};
use crate::groups::{Formation, Group, Place};
use crate::math::random::mix;
use crate::math::{Point, Vector};
use crate::units::EventKind;
use crate::units::messages::Wish;
use crate::units::order::duty::{Duty, Report, Verdict};
use crate::units::order::marching::keep_step;
use crate::units::order::muster::Muster;
use crate::units::order::senses::Senses;
use crate::units::order::trip::{Phase, Trip, goal_key};
use crate::units::order::unit::Unit;

#[derive(Debug, Clone)]
pub(crate) struct Move<const D: usize> {
    pub trip: Trip<D>,
    /// Its place in its group's march, until it leaves that for its slot.
    pub place: Option<Box<Place>>,
}

record!([const D: usize] Move<D> { trip, place });

impl<const D: usize> Order<D> {
    /// Go to a point and end there at rest. A group of bodies gathers round it.
    pub fn move_to(goal: impl Into<[f32; D]>) -> Self {
        Self::move_in(Formation::default(), goal)
    }

    /// Go to the slots of a formation whose middle is `goal`.
    pub fn move_in(formation: Formation, goal: impl Into<[f32; D]>) -> Self {
        Self::Move { goal: goal.into(), formation, within: 0.0, slots: Vec::new() }
    }

    /// Gives a move slots of the host's own, one or more for each member. Each is an offset from the
    /// goal, with x along the formation's facing and y to its left. Other orders are left as they are.
    #[must_use]
    pub fn slots(mut self, offsets: impl IntoIterator<Item = impl Into<[f32; D]>>) -> Self {
        if let Self::Move { slots, .. } = &mut self {
            *slots = offsets.into_iter().map(Into::into).collect();
        }
        self
    }

    /// Has a move end early, with `arrived`, as soon as a unit is within `distance` of its goal with
    /// no wall to go round. Orders other than [`move_to`](Self::move_to), [`move_in`](Self::move_in)
    /// and [`move_to_any`](Self::move_to_any) are left as they are.
    #[must_use]
    pub fn within(mut self, distance: f32) -> Self {
        if let Self::Move { within, .. } | Self::MoveToAny { within, .. } = &mut self {
            *within = distance;
        }
        self
    }
}

pub(super) fn assign<const D: usize>(
    giving: &mut Giving<'_, D>,
    &given: &[f32; D],
    &formation: &Formation,
    &within: &f32,
    slots: &[[f32; D]],
) -> Result<Assignment<D>> {
    let (goal, members) =
        (check_position("goal", Vector(given), giving.shared.space)?, giving.members);
    if (1..members.len()).contains(&slots.len()) {
        let remedy = format!("give one for each of the {} units", members.len());
        return Err(Error::invalid("slots", format!("{} points", slots.len()), remedy));
    }
    let slots =
        (!slots.is_empty()).then(|| Arc::new(Vec::from_iter(slots.iter().copied().map(Vector))));
    let mut group = Group { within, slots, ..Group::new(Vector(given), formation) };
    if formation.match_speed || formation.march {
        let speeds = members.iter().map(|member| member.kind.max_speed * member.scale.speed);
        group.top_speed = speeds.filter(|&speed| speed > 0.0).fold(f32::INFINITY, f32::min);
    }
    if group.has_slots() && !members.is_empty() {
        return Ok((draw_up(giving, goal, &mut group), Some(group)));
    }
    let mut trips = Trip::for_all(giving, &mut group, std::iter::repeat(goal), None);
    // Those who have gathered there already stay where they are.
    let crowd = trips.iter().map(|trip| trip.crowd).fold(0.0, f32::max);
    for (trip, member) in trips.iter_mut().zip(members).filter(|_| within == 0.0) {
        let settled = member.station_of(trip.party).filter(|_| !member.is_busy);
        let distance = giving.shared.space.between(member.position, trip.goal).length();
        if settled == Some(trip.goal)
            && distance > 0.0
            && distance < 2.0 * crowd
            && member.kind.min_speed == 0.0
        {
            trip.phase = Phase::Settling(EventKind::ArrivedNear);
        }
    }
    let says_it_all = matches!(&trips[..], [trip] if trip.goal.0 == given && formation == Formation::default() && within == 0.0);
    Ok((
        trips.into_iter().map(|trip| Task::Move(Move { trip, place: None })).collect(),
        (!says_it_all).then_some(group),
    ))
}

/// The tasks of a group that has slots. The same order again gives each member the same one.
fn draw_up<const D: usize>(
    giving: &mut Giving<'_, D>,
    goal: Point<D>,
    group: &mut Group<D>,
) -> Vec<Task<D>> {
    let (members, formation) = (giving.members, group.formation);
    let given =
        Vec::from_iter(group.slots.iter().flat_map(|slots| slots.iter()).map(|slot| slot.xy()));
    let numbers =
        [formation.facing, formation.spacing].map(|number| number.unwrap_or(f32::INFINITY));
    let numbers = numbers.into_iter().chain(given.iter().flat_map(|slot| slot.to_array()));
    let parts = numbers
        .map(|number| number.to_bits().into())
        .chain(members.iter().map(|member| member.id.number()));
    let party = parts.fold(mix(goal_key(goal).into(), formation.shape as u64), mix) as u32 | 1;

    let stations =
        members.iter().map(|member| member.station_of(party).filter(|_| !member.is_queued));
    let (muster, mut places) = (Muster::new(giving, goal, formation, &given), Vec::new());
    let slots = stations.collect::<Option<Vec<_>>>().unwrap_or_else(|| {
        match formation.march.then(|| muster.march(group.top_speed)).flatten() {
            Some((march, own, slots)) => {
                (group.march, places) = (Some(Box::new(march)), own);
                slots
            }
            None => muster.slots(None),
        }
    });
    let (trips, mut places) = (Trip::for_all(giving, group, slots, None), places.into_iter());
    group.stream.take_if(|_| group.march.is_some());
    let task = |trip| {
        Task::Move(Move { trip: Trip { party, ..trip }, place: places.next().map(Box::new) })
    };
    trips.into_iter().map(task).collect()
}

impl<const D: usize> Duty<D> for Move<D> {
    fn decide(&mut self, unit: &mut Unit<'_, D>, senses: &mut Senses<'_, D>) -> Wish<D> {
        if let Some(place) = self.place.as_deref() {
            if let Some(wish) = keep_step(unit, *place) {
                return wish;
            }
            self.place = None;
            unit.start_afresh();
        }
        self.trip.decide(unit, senses)
    }

    fn review(&mut self, unit: &mut Unit<'_, D>, report: Report<'_, D>) -> Verdict<D> {
        if self.place.is_none() {
            return self.trip.review(unit, report);
        }
        // One that cannot keep its place goes by itself.
        match self.place.take_if(|_| report.stuck || report.bearing.unreachable) {
            Some(_) => Verdict::NextPhase,
            None => Verdict::Continue,
        }
    }

    fn inner(&self) -> Option<&dyn Duty<D>> {
        Some(&self.trip)
    }

    fn status(&self) -> Status {
        self.trip.status().with(Status::MARCHING, self.place.is_some())
    }
}

impl<const D: usize> Given<D> for Move<D> {
    fn order(&self, group: Option<&Group<D>>) -> Order<D> {
        group.map_or(Order::move_to(self.trip.goal.0), |group| {
            let slots = group.slots.iter().flat_map(|slots| slots.iter()).map(|slot| slot.0);
            Order::move_in(group.formation, group.goal.0).within(group.within).slots(slots)
        })
    }
}
