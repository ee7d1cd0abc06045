//! The move order: go to a point, or to the slots of a formation round it.

use glam::Vec2;

use super::{Assignment, Given, Giving, Order, Task};
use crate::agents::check_position;
use crate::error::Result;
use crate::groups::{Formation, Group, Shape};
use crate::math::{Point, Vector};
use crate::units::order::Member;
pub(crate) use crate::units::order::trip::Trip;

impl<const D: usize> Order<D> {
    /// Go to a point and end there at rest. A group of bodies gathers round it.
    pub fn move_to(goal: impl Into<[f32; D]>) -> Self {
        Self::move_in(Formation::default(), goal)
    }

    /// Go to the slots of a formation whose middle is `goal`.
    pub fn move_in(formation: Formation, goal: impl Into<[f32; D]>) -> Self {
        Self::Move { goal: goal.into(), formation, within: 0.0 }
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
) -> Result<Assignment<D>> {
    let goal = check_position("goal", Vector(given), giving.shared.space)?;
    let mut group = Group { within, ..Group::new(Vector(given), formation) };
    if formation.match_speed {
        let speeds = giving.members.iter().map(|member| member.kind.max_speed * member.scale.speed);
        group.top_speed = speeds.filter(|&speed| speed > 0.0).fold(f32::INFINITY, f32::min);
    }
    let slots = slots(giving, goal, formation);
    let trips = Trip::for_all(giving, &mut group, slots, None);
    let says_it_all = matches!(&trips[..], [trip] if trip.goal.0 == given && formation == Formation::default() && within == 0.0);
    Ok((trips.into_iter().map(Task::Move).collect(), (!says_it_all).then_some(group)))
}

fn slots<const D: usize>(
    giving: &Giving<'_, D>,
    goal: Point<D>,
    formation: Formation,
) -> Vec<Point<D>> {
    let (members, space) = (giving.members, giving.shared.space);
    let starts = members.iter().map(Member::start);
    let Some(anchor) = starts.clone().next().filter(|_| formation.shape != Shape::Gather) else {
        return vec![goal; members.len()];
    };
    // Measured from one member, a group that straddles a wrap seam stays in one piece.
    let lead = space.between(goal, anchor);
    let starts = starts.map(|start| lead + space.between(anchor, start));
    let starts = Vec::from_iter(starts.map(|start| Vec2::new(start[0], start[1])));
    let largest = members.iter().map(|member| member.kind.body.radius).fold(0.0, f32::max);
    let slots = formation.slots(&starts, largest).into_iter();
    slots.map(|slot| space.nearest_inside(goal + Point::flat(slot.x, slot.y))).collect()
}

impl<const D: usize> Given<D> for Trip<D> {
    fn order(&self, group: Option<&Group<D>>) -> Order<D> {
        group.map_or(Order::move_to(self.goal.0), |group| {
            Order::move_in(group.formation, group.goal.0).within(group.within)
        })
    }
}
