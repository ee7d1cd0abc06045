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
        let speed = wanted
            .length()
            .at_least(job.setting(simd, row, |kind| kind.min_speed))
            .at_most(job.setting(simd, row, |kind| kind.max_speed));
        let travel = (Vectors::load(simd, velocity, row).length() + speed) * (job.before.dt * 0.5);
        let max_turn = job.setting(simd, row, |kind| kind.max_turn);
        let limit = turn_limit(max_turn, job.setting(simd, row, |kind| kind.turn_radius), travel);
        let facing = turn_toward(facing, wanted.direction_or(facing), limit);
        facing.store(heading, row);
        (facing * speed).store(next, row);
    });
}
