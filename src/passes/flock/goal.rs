//! The `goal` pass: an offset toward the kind's goal, by the shortest way.

use super::job::{Job, JobVectors};
use crate::exec::vectorised;
use crate::math::lanes::*;

#[inline(never)]
pub(super) fn run<const D: usize>(job: Job<'_, D>, offset: &mut JobVectors<D>) {
    vectorised!(job.before.scene.isa, simd => for row in job.tiles(simd) {
        let here = job.positions(simd, row);
        let mut goal = here;
        for axis in 0..D {
            goal[axis] = job.setting(simd, row, |kind| kind.goal[axis]);
        }
        let weight = job.setting(simd, row, |kind| kind.goal_weight);
        let pull = job.before.scene.space.between(here, goal) * weight;
        (Vectors::load(simd, offset, row) + pull).store(offset, row);
    });
}
