//! The steps that need no plan, which are taken a tile at a time.

use std::f32::consts::PI;

use super::{Moving, Steering, dodged};
use crate::agents::Status;
use crate::math::lanes::*;
use crate::math::turn::turn_toward;
use crate::math::{Boundary, Real, pace};
use crate::units::shared::Job;

/// Moves some `lanes` of the tile at `row` toward their wanted velocity. None is going backward.
#[inline(always)]
pub(super) fn step<S: Simd, const D: usize>(
    simd: S,
    job: &Job<'_, D>,
    steering: &Steering<'_, D>,
    moving: &mut Moving<'_, D>,
    status: &mut [Status],
    (row, lanes): (usize, u16),
) {
    let (cruising, kinds, tunings) = (mask_of(simd, lanes), &job.kinds[row..], job.shared.tunings);
    let top = Floats::load(simd, steering.pace, row);
    let toward = Vectors::load(simd, &steering.wanted, row) * (top.constant(1.0) / top);
    let (swerve, slowing) =
        (Vectors::load(simd, &steering.swerve, row), Floats::load(simd, steering.slowing, row));
    let (direction, target) = dodged(toward, top, swerve, slowing);
    let (old_heading, old_velocity) =
        (Vectors::load(simd, &moving.heading, row), Vectors::load(simd, &moving.velocity, row));
    let max_turn = by_kind(simd, kinds, tunings, |kind| kind.max_turn);
    let mut heading = turn_toward(old_heading, direction, max_turn);
    let aligned = (heading - direction).is_tiny();
    let target = Floats::select(
        aligned,
        target,
        target * heading.dot(direction).at_least(top.constant(0.0)),
    );

    let accel = by_kind(simd, kinds, tunings, |kind| kind.max_accel);
    let brake = by_kind(simd, kinds, tunings, |kind| kind.max_brake);
    let (length, speed) =
        pace::toward_in_lanes(old_velocity.length(), target, accel, brake, job.shared.dt);
    let (here, remainder) =
        (Vectors::load(simd, &moving.position, row), Vectors::load(simd, &moving.remainder, row));
    let travel = heading * length + remainder;
    let moved = here + travel;
    let (confined, mirror) = job.shared.space.confine(moved);
    if job.shared.space.boundary == Boundary::Bounce {
        heading =
            Vectors::select(max_turn.below(top.constant(PI)), heading, heading.scaled_by(mirror));
    }

    Vectors::select(cruising, confined, here).store(&mut moving.position, row);
    Vectors::select(cruising, travel - (moved - here), remainder).store(&mut moving.remainder, row);
    Vectors::select(cruising, heading, old_heading).store(&mut moving.heading, row);
    Vectors::select(cruising, heading * speed, old_velocity).store(&mut moving.velocity, row);
    Status::mark(simd, &mut status[row..], cruising, Status::MOVED, Status::DISTURBED);
}

/// Notes which of the tile's bodies without orders the flock rules have moved. The others fall asleep.
#[inline(always)]
pub(super) fn drift<S: Simd, const D: usize>(
    simd: S,
    job: &Job<'_, D>,
    moving: &Moving<'_, D>,
    status: &mut [Status],
    row: usize,
    awake: u16,
) {
    let free =
        mask_of(simd, awake) & !Status::lanes(simd, status, row, Status::LED | Status::KNOCKED);
    if !free.any_true() {
        return;
    }
    let lively =
        by_kind(simd, &job.kinds[row..], job.shared.tunings, |kind| f32::from(kind.never_rests()));
    let still = Vectors::load(simd, &moving.velocity, row).is_zero();
    let carried =
        by_kind(simd, &job.kinds[row..], job.shared.tunings, |kind| f32::from(kind.formulas.drift));
    let moved = !still
        | carried.constant(0.5).below(carried)
        | Status::lanes(simd, status, row, Status::DISTURBED);
    let status = &mut status[row..];
    Status::mark(simd, status, free, Status::NONE, Status::MOVED | Status::DISTURBED);
    Status::mark(simd, status, free & moved, Status::MOVED, Status::NONE);
    Status::mark(
        simd,
        status,
        free & still & lively.below(lively.constant(0.5)),
        Status::ASLEEP,
        Status::NONE,
    );
}
