//! What a mover learns from the bodies that it touches.

use crate::agents::Status;
use crate::math::Point;
use crate::units::order::goal_key;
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
    let going = crowd.is_going(other);
    if apart.dot(crowd.wanted.get(row)) <= 0.0 {
        return Felt::NONE.with(Felt::IN_TRAFFIC, going);
    }
    if going {
        return Felt::BLOCKED | Felt::IN_TRAFFIC;
    }
    let Some((goal, shared)) = unit.goal() else { return Felt::BLOCKED | Felt::AT_STANDING };
    let there = crowd.position.get(other);
    let same_goal = crowd.site[other] == goal_key(goal);
    let covers = crowd.space.between(goal, there).length()
        < 0.98 * (crowd.radius[row] + crowd.radius[other]);
    let stays =
        || their_share < 0.5 || (same_goal && shared == 0.0) || crowd.agenda[other].owns(there);
    (Felt::BLOCKED | Felt::AT_STANDING)
        .with(Felt::AT_CROWD, same_goal)
        .with(Felt::GOAL_TAKEN, covers && stays())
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
            .is_some_and(|(goal, shared)| shared == 0.0 && goal_key(goal) == crowd.site[settled])
}
