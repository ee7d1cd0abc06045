//! When a unit that is not getting there tries another way, settles for less, or gives up.

use crate::agents::{Body, Status};
use crate::math::Real;
use crate::orders::{Mode, Task, Trip, Unit};

/// Seconds without progress after which a unit is stuck, and the same in beats for a slow body.
const PATIENCE: (f32, f32) = (4.0, 24.0);

/// The same among others who are on their way too, where a jam may yet clear.
const PATIENCE_IN_TRAFFIC: (f32, f32) = (60.0, 360.0);

/// The depth of the crowd round a target, in radii.
const FRONT: f32 = 40.0;

/// Beats without progress after which the edge of the crowd at its goal will do.
const BEATS_BEFORE_SETTLING: f32 = 6.0;

/// Beats without progress after which it gives way to oncoming traffic, and for how many at a time.
const BEATS_BEFORE_RETREAT: f32 = 9.0;
const BEATS_OF_RETREAT: f32 = 4.0;

/// Notes how much of the way is left, and for how long the unit has been `hindered` since the last
/// note. Returns whether it is stuck.
#[inline]
pub(crate) fn note<const D: usize>(
    unit: &mut Unit<D>,
    remaining: f32,
    hindered: f32,
    status: Status,
    body: &Body,
) -> bool {
    let progress = &mut unit.progress;
    let gained = std::mem::replace(&mut progress.last, remaining) - remaining;
    if remaining < progress.best - 0.5 * body.radius {
        (progress.best, progress.stalled, progress.weary, progress.patient) =
            (remaining, 0.0, 0.0, false);
        return false;
    }
    // Close to its target, what is in a chaser's way is the fight itself, which shoving will not clear.
    let at_the_front = status.has(Status::CHASING) && remaining < FRONT * body.radius;
    progress.patient = (progress.patient || status.has(Status::IN_TRAFFIC)) && !at_the_front;
    let (seconds, beats) = if progress.patient { PATIENCE_IN_TRAFFIC } else { PATIENCE };
    // A large group takes long to get through anywhere.
    let queue = match &unit.mode {
        Mode::Busy(_, Task::Move(Trip { group: Some(group), .. })) if progress.patient => {
            group.breadth / (8.0 * body.radius)
        }
        _ => 1.0,
    };
    let patience =
        seconds.max((beats * body.beat).min(60.0 * seconds)) * queue.at_least(1.0).at_most(10.0);
    let turns = |stalled: f32| (stalled / (BEATS_BEFORE_SETTLING * body.beat)) as u32;
    if status.has(Status::WALLED) && turns(progress.stalled + hindered) > turns(progress.stalled) {
        // The way round that it chose ends at a wall.
        progress.detour = -progress.detour;
    }
    progress.stalled += hindered;
    // In traffic, winning back lost ground restores its patience, and giving way costs none.
    let regained = if progress.patient && body.radius > 0.0 {
        gained / body.radius * body.beat * 3.0
    } else {
        0.0
    };
    if progress.retreat == 0.0 && hindered > 0.0 {
        progress.weary = (progress.weary
            + (hindered - regained.clamp(-3.0 * hindered, 3.0 * hindered)) / patience)
            .max(0.0);
    }
    progress.weary >= 1.0
}

/// Whether others have left a body no better place than this, `distance` from a goal that it
/// shares with a group of radius `crowd`.
#[inline]
pub(crate) fn is_near_enough<const D: usize>(
    unit: &Unit<D>,
    distance: f32,
    crowd: f32,
    status: Status,
    body: &Body,
) -> bool {
    if !status.has(Status::BLOCKED | Status::AT_CROWD) {
        return false;
    }
    let stalled = unit.progress.stalled > BEATS_BEFORE_SETTLING * body.beat;
    let in_crowd = distance < crowd;
    status.has(Status::GOAL_TAKEN)
        || (status.has(Status::AT_CROWD) && (in_crowd || stalled))
        || (in_crowd && (distance < body.radius || stalled))
        || (distance < 2.0 * body.radius && unit.progress.weary > 0.6)
}

/// Whether a chaser that has found no way in is standing by. It tries again after a while.
pub(crate) fn waits_its_turn<const D: usize>(unit: &mut Unit<D>, dt: f32) -> bool {
    const SECONDS: f32 = 3.0;
    let weary = &mut unit.progress.weary;
    if *weary >= 1.0 {
        *weary = if *weary < 2.0 { *weary + dt / SECONDS } else { 0.5 };
    }
    *weary >= 1.0
}

/// Whether a unit should back away in this step, to let oncoming traffic out of a narrow place.
#[inline]
pub(crate) fn retreats<const D: usize>(
    unit: &mut Unit<D>,
    status: Status,
    body: &Body,
    dt: f32,
) -> bool {
    let progress = &mut unit.progress;
    if status.has(Status::OUTRANKED) && progress.retreat < body.beat {
        progress.retreat = BEATS_OF_RETREAT * body.beat;
    }
    progress.retreat = (progress.retreat - dt).max(0.0);
    progress.retreat > 0.0
}

/// Whether a unit has been held up for long enough to give way to oncoming traffic.
#[inline]
pub(crate) fn is_deadlocked<const D: usize>(unit: &Unit<D>, body: &Body) -> bool {
    unit.progress.stalled > BEATS_BEFORE_RETREAT * body.beat
}
