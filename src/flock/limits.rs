//! The `limits` pass: turns the heading toward the next velocity, and bounds the speed along it.

use super::job::{Job, JobVectors};
use crate::exec::vectorised;
use crate::math::Real;
use crate::math::lanes::*;
use crate::math::turn::{MostTurn, turn_limit};

#[inline(never)]
pub(super) fn run<const D: usize>(
    job: Job<'_, D>,
    velocity: &[&mut [f32]; D],
    heading: &mut [&mut [f32]; D],
    next: &mut JobVectors<D>,
) {
    let kind = job.kind.map(|kind| &job.before.tunings[kind]);
    let turn_of_all =
        kind.filter(|kind| kind.turn_radius == 0.0 && !job.is_scaled()).map(|kind| kind.max_turn);
    vectorised!(job.before.scene.isa, simd => {
        let mut most = MostTurn::new(Floats::splat(simd, turn_of_all.unwrap_or(0.0)));
        for row in job.tiles(simd) {
            let (facing, wanted) = (Vectors::load(simd, heading, row), Vectors::load(simd, next, row));
            // The square of a tiny speed rounds so coarsely that drag would never end it.
            let speed = wanted
                .length()
                .masked(!wanted.is_tiny())
                .at_least(job.limit(simd, row, |kind| kind.min_speed, |scale| scale.speed))
                .at_most(job.limit(simd, row, |kind| kind.max_speed, |scale| scale.speed));
            if turn_of_all.is_none() {
                let travel = (Vectors::load(simd, velocity, row).length() + speed) * (job.before.dt * 0.5);
                let max_turn = job.limit(simd, row, |kind| kind.max_turn, |scale| scale.turn);
                most = MostTurn::new(turn_limit(max_turn, job.setting(simd, row, |kind| kind.turn_radius), travel));
            }
            let turned = most.toward(facing, wanted.direction_or(facing));
            job.if_free(simd, row, Vectors::select(wanted.is_tiny(), facing, turned), facing).store(heading, row);
            (turned * speed).store(next, row);
        }
    });
}
