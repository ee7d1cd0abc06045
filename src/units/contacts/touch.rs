//! What a mover learns from the bodies that it touches.

use crate::agents::Status;
use crate::math::Point;
use crate::orders::{Mode, site_of};
use crate::state::State;

/// What the mover in `row` learns from `other`, which lies at `apart` and gives up `their_share`
/// of an overlap.
#[inline]
pub(super) fn feel<const D: usize>(
    state: &State<D>,
    row: usize,
    other: usize,
    apart: Point<D>,
    their_share: f32,
) -> Status {
    let (rows, unit) = (&state.rows, &state.units[row]);
    let going = rows.status[other].has(Status::GOING);
    if apart.dot(rows.course.wanted.get(row)) <= 0.0 {
        return Status::NONE.with(Status::IN_TRAFFIC, going);
    }
    if going {
        // In the open a jam turns and clears. Walls stop that.
        return (Status::BLOCKED | Status::IN_TRAFFIC)
            .with(Status::OUTRANKED, !state.level.is_empty() && outranks(state, other, row));
    }
    let Some((goal, crowd)) = unit.goal() else { return Status::BLOCKED };
    let there = rows.position.get(other);
    let same_goal = rows.site[other] == site_of(goal);
    let covers =
        state.space.between(goal, there).length() < 0.98 * (rows.radius[row] + rows.radius[other]);
    let stays = || {
        their_share < 0.5
            || (same_goal && crowd == 0.0)
            || matches!(state.units[other].mode, Mode::Settled { own: true, goal } if goal == there)
    };
    Status::BLOCKED.with(Status::AT_CROWD, same_goal).with(Status::GOAL_TAKEN, covers && stays())
}

/// Whether the mover in `row` must back away from `other`, just ahead of it. Of two parties that
/// are deadlocked, the one with the lower digest goes first, and the retreat spreads back.
#[inline]
fn outranks<const D: usize>(state: &State<D>, other: usize, row: usize) -> bool {
    let rows = &state.rows;
    if !rows.status[row].has(Status::DEADLOCKED) {
        return false;
    }
    let [course, their_course] =
        [row, other].map(|row| rows.course.wanted.get(row).direction_or(Point::ZERO));
    if rows.status[other].has(Status::RETREATING) {
        // Only from those further on, or a retreat could feed itself.
        return course.dot(their_course) > 0.0
            && rows.course.remaining[other] < rows.course.remaining[row];
    }
    rows.site[other] < rows.site[row] && course.dot(their_course) < -0.3
}

/// Whether `settled` is on a point that the mover in `row`, on its own, is making for.
#[inline]
pub(super) fn got_there_first<const D: usize>(
    state: &State<D>,
    settled: usize,
    row: usize,
) -> bool {
    let rows = &state.rows;
    rows.status[row].has(Status::GOING)
        && !rows.status[settled].has(Status::GOING)
        && rows.site[settled] != 0
        && state.units[row]
            .goal()
            .is_some_and(|(goal, crowd)| crowd == 0.0 && site_of(goal) == rows.site[settled])
}
