//! The `drag` pass: exponential decay, which is the same at any step length.

use super::job::{Job, JobVectors};
use crate::exec::vectorised;
use crate::math::lanes::*;

#[inline(never)]
pub(super) fn run<const D: usize>(job: Job<'_, D>, next: &mut JobVectors<D>) {
    vectorised!(job.before.scene.isa, simd => for row in job.tiles(simd) {
        let factor = job.setting(simd, row, |kind| kind.drag_factor);
        (Vectors::load(simd, next, row) * factor).store(next, row);
    });
}
