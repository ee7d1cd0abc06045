//! The `limits` pass: turns the heading toward the next velocity, and bounds the speed along it.

use super::job::{Job, JobVectors};
use crate::exec::vectorised;
use crate::math::Real;
use crate::math::lanes::*;
use crate::math::turn::{turn_limit, turn_toward};

#[inline(never)]
pub(super) fn run<const D: usize>(
    job: Job<'_, D>,
    velocity: &[&mut [f32]; D],
    heading: &mut [&mut [f32]; D],
    next: &mut JobVectors<D>,
) {
    vectorised!(job.before.scene.isa, simd => for row in job.tiles(simd) {
        let (facing, wanted) = (Vectors::load(simd, heading, row), Vectors::load(simd, next, row));
        // The square of a tiny speed rounds so coarsely that drag would never end it.
        let speed = wanted
            .length()
            .masked(!wanted.is_tiny())
            .at_least(job.limit(simd, row, |kind| kind.min_speed, |scale| scale.speed))
            .at_most(job.limit(simd, row, |kind| kind.max_speed, |scale| scale.speed));
        let travel = (Vectors::load(simd, velocity, row).length() + speed) * (job.before.dt * 0.5);
        let max_turn = job.limit(simd, row, |kind| kind.max_turn, |scale| scale.turn);
        let limit = turn_limit(max_turn, job.setting(simd, row, |kind| kind.turn_radius), travel);
        let turned = turn_toward(facing, wanted.direction_or(facing), limit);
        job.if_free(simd, row, Vectors::select(wanted.is_tiny(), facing, turned), facing).store(heading, row);
        (turned * speed).store(next, row);
    });
}
