//! What a mover learns from the bodies that it touches.

use crate::agents::Status;
use crate::math::Point;
use crate::units::order::site_of;
use crate::units::{Crowd, Felt};

/// What the mover in `row` learns from `other`, which lies at `apart` and gives up `their_share`
/// of an overlap.
#[inline]
pub(super) fn feel<const D: usize>(
    crowd: &Crowd<'_, D>,
    row: usize,
    other: usize,
    apart: Point<D>,
    their_share: f32,
) -> Felt {
    let unit = &crowd.agenda[row];
    let going = crowd.status[other].has(Status::GOING);
    if apart.dot(crowd.wanted.get(row)) <= 0.0 {
        return Felt::NONE.with(Felt::IN_TRAFFIC, going);
    }
    if going {
        // In the open a jam turns and clears. Walls stop that.
        return (Felt::BLOCKED | Felt::IN_TRAFFIC)
            .with(Felt::OUTRANKED, !crowd.level.is_empty() && outranks(crowd, other, row));
    }
    let Some((goal, shared)) = unit.goal() else { return Felt::BLOCKED };
    let there = crowd.position.get(other);
    let same_goal = crowd.site[other] == site_of(goal);
    let covers = crowd.space.between(goal, there).length()
        < 0.98 * (crowd.radius[row] + crowd.radius[other]);
    let stays =
        || their_share < 0.5 || (same_goal && shared == 0.0) || crowd.agenda[other].owns(there);
    Felt::BLOCKED.with(Felt::AT_CROWD, same_goal).with(Felt::GOAL_TAKEN, covers && stays())
}

/// Whether the mover in `row` must back away from `other`, just ahead of it. Of two parties that
/// are deadlocked, the one with the lower digest goes first, and the retreat spreads back.
#[inline]
fn outranks<const D: usize>(crowd: &Crowd<'_, D>, other: usize, row: usize) -> bool {
    if !crowd.status[row].has(Status::DEADLOCKED) {
        return false;
    }
    let [course, their_course] =
        [row, other].map(|row| crowd.wanted.get(row).direction_or(Point::ZERO));
    if crowd.status[other].has(Status::RETREATING) {
        // Only from those further on, or a retreat could feed itself.
        return course.dot(their_course) > 0.0 && crowd.remaining[other] < crowd.remaining[row];
    }
    crowd.site[other] < crowd.site[row] && course.dot(their_course) < -0.3
}

/// Whether `settled` is on a point that the mover in `row`, on its own, is making for.
#[inline]
pub(super) fn got_there_first<const D: usize>(
    crowd: &Crowd<'_, D>,
    settled: usize,
    row: usize,
) -> bool {
    crowd.status[row].has(Status::GOING)
        && !crowd.status[settled].has(Status::GOING)
        && crowd.site[settled] != 0
        && crowd.agenda[row]
            .goal()
            .is_some_and(|(goal, shared)| shared == 0.0 && site_of(goal) == crowd.site[settled])
}
