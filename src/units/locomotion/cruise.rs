//! The steps in which a unit has nothing to decide: at rest, or on a move and far from any braking
//! point, turning circle or bend in its route. Most steps are, so these take them a tile at a time.

use super::mover::dodged;
use crate::agents::{Status, Tuning};
use crate::math::Real;
use crate::math::lanes::*;
use crate::math::turn::turn_toward;
use crate::units::order::Job;

/// A unit with one of these has something to decide.
const ALERT: Status = Status(Status::AT_CROWD.0 | Status::GOAL_TAKEN.0 | Status::OUTRANKED.0);

/// Steps those of the tile at `row` that are cruising and may go on, and returns their lanes.
#[inline(always)]
pub(crate) fn step<S: Simd, const D: usize>(
    simd: S,
    job: &mut Job<'_, D>,
    row: usize,
    awake: u16,
) -> u16 {
    let (space, dt, course) = (job.stage.space, job.stage.dt, &mut job.course);
    let status = load_ints(simd, bytemuck::cast_slice(job.status), row);
    let cruising = (status & (Status::CRUISING | ALERT).0 as i32)
        .simd_eq(Status::CRUISING.0 as i32)
        & mask_of(simd, awake);
    if !cruising.any_true() {
        return 0;
    }
    let (here, remainder) =
        (Vectors::load(simd, &job.position, row), Vectors::load(simd, &course.remainder, row));
    let offset = space.between(here, Vectors::load(simd, &course.aim, row)) - remainder;
    let (distance, credit) = (offset.length(), Floats::load(simd, course.credit, row));
    let (zero, one) = (distance.constant(0.0), distance.constant(1.0));
    let cruising =
        cruising & Floats::load(simd, course.leash, row).below(distance) & zero.below(credit);

    let kinds = &job.kinds[row..];
    let (accel, brake) = (
        by_kind(simd, kinds, job.tunings, |kind: &Tuning<D>| kind.max_accel),
        by_kind(simd, kinds, job.tunings, |kind| kind.max_brake),
    );
    let (toward, slowing) = (offset * (one / distance), Floats::load(simd, job.slowing, row));
    let top = by_kind(simd, kinds, job.tunings, |kind| kind.max_speed);
    let (direction, target) = dodged(toward, top, Vectors::load(simd, &job.swerve, row), slowing);
    let (old_heading, old_velocity) =
        (Vectors::load(simd, &job.heading, row), Vectors::load(simd, &job.velocity, row));
    let heading = turn_toward(
        old_heading,
        direction,
        by_kind(simd, kinds, job.tunings, |kind| kind.max_turn),
    );
    let aligned = (heading - direction).is_tiny();
    let target = Floats::select(aligned, target, target * heading.dot(direction).at_least(zero));

    let old_speed = old_velocity.length();
    let rate = Floats::select(old_speed.below(target), accel, brake);
    let speed = target.at_most(old_speed + rate * dt).at_least(old_speed - rate * dt);
    let change = speed - old_speed;
    let travel = heading * (speed * dt - change * change.abs() / (rate * 2.0)) + remainder;
    let moved = here + travel;
    // An edge of the world is something to decide.
    let cruising = cruising & !space.bounces(moved);

    Vectors::select(cruising, space.confine(moved).0, here).store(&mut job.position, row);
    Vectors::select(cruising, travel - (moved - here), remainder).store(&mut course.remainder, row);
    Vectors::select(cruising, heading, old_heading).store(&mut job.heading, row);
    Vectors::select(cruising, heading * speed, old_velocity).store(&mut job.velocity, row);
    Vectors::select(cruising, toward * top, Vectors::load(simd, &course.wanted, row))
        .store(&mut course.wanted, row);
    let none = Vectors::splat(simd, Default::default());
    Vectors::select(cruising, none, Vectors::load(simd, &job.pushed, row))
        .store(&mut job.pushed, row);
    let remaining = distance + Floats::load(simd, course.beyond, row);
    Floats::select(cruising, remaining, Floats::load(simd, course.remaining, row))
        .store(course.remaining, row);
    (credit - one.masked(cruising)).store(course.credit, row);
    let hindered = !(status
        & (Status::BLOCKED | Status::WALLED | Status::SKIRTING | Status::DEADLOCKED).0 as i32)
        .simd_eq(0)
        | (one * 0.5).below(slowing);
    (Floats::load(simd, course.hindered, row) + (one * dt).masked(cruising & hindered))
        .store(course.hindered, row);
    let fresh = status & !(Status::FELT | Status::DISTURBED).0 as i32 | Status::MOVED.0 as i32;
    cruising
        .select(fresh, status)
        .store_slice(bytemuck::cast_slice_mut(&mut job.status[row..][..width::<S>()]));
    bits::<S>(cruising)
}

/// Steps those of the tile at `row` that have no orders and are at rest, which only puts them to
/// sleep, and returns their lanes.
#[inline(always)]
pub(crate) fn doze<S: Simd, const D: usize>(
    simd: S,
    job: &mut Job<'_, D>,
    row: usize,
    awake: u16,
) -> u16 {
    let status = load_ints(simd, bytemuck::cast_slice(job.status), row);
    let free =
        (status & (Status::LED | Status::KNOCKED).0 as i32).simd_eq(0) & mask_of(simd, awake);
    if !free.any_true() {
        return 0;
    }
    let lively = by_kind(simd, &job.kinds[row..], job.tunings, |kind| {
        f32::from(kind.is_steered() || kind.min_speed > 0.0)
    });
    let dozing = free
        & lively.below(lively.constant(0.5))
        & Vectors::load(simd, &job.velocity, row).is_zero();
    let moved = (status & Status::DISTURBED.0 as i32)
        .simd_eq(0)
        .select(Ints::<S>::splat(simd, 0), Ints::<S>::splat(simd, Status::MOVED.0 as i32));
    let asleep =
        status & !(Status::OF_STEP | Status::DISTURBED).0 as i32 | Status::ASLEEP.0 as i32 | moved;
    dozing
        .select(asleep, status)
        .store_slice(bytemuck::cast_slice_mut(&mut job.status[row..][..width::<S>()]));
    let none = Vectors::splat(simd, Default::default());
    Vectors::select(dozing, none, Vectors::load(simd, &job.pushed, row))
        .store(&mut job.pushed, row);
    Vectors::select(dozing, none, Vectors::load(simd, &job.course.wanted, row))
        .store(&mut job.course.wanted, row);
    bits::<S>(dozing)
}
