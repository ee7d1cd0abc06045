//! The `solve` pass: the acceleration that covers the rules' offsets within the horizon.

use super::job::{Job, JobVectors};
use crate::exec::vectorised;
use crate::math::lanes::*;

/// Sets `next` to the velocity after a step of that acceleration, from `velocity` or else from itself.
#[inline(never)]
pub(super) fn run<const D: usize>(
    job: Job<'_, D>,
    offset: &JobVectors<D>,
    velocity: Option<&[&mut [f32]; D]>,
    next: &mut JobVectors<D>,
) {
    vectorised!(job.before.scene.isa, simd => for row in job.tiles(simd) {
        let velocity = match velocity {
            Some(velocity) => Vectors::load(simd, velocity, row),
            None => Vectors::load(simd, next, row),
        };
        // `R - v t`, with the terms in `v` gathered so that they cancel exactly when coasting.
        let carry = job.setting(simd, row, |kind| kind.carry);
        let shortfall = Vectors::load(simd, offset, row) + velocity * carry;
        let acceleration = (shortfall * job.setting(simd, row, |kind| kind.gain))
            .shortened(job.limit(simd, row, |kind| kind.max_accel, |scale| scale.accel));
        (velocity + acceleration * Floats::splat(simd, job.before.dt)).store(next, row);
    });
}
