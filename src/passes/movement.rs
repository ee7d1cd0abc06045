//! The `move` pass: advances by the mean of the old and new velocity, which is exact under
//! constant acceleration, and keeps agents in the world.

use super::job::{Job, JobVectors};
use crate::exec::vectorised;
use crate::math::Boundary;
use crate::math::lanes::*;

#[inline(never)]
pub(super) fn run<const D: usize>(
    job: Job<'_, D>,
    next: &JobVectors<D>,
    position: &mut [&mut [f32]; D],
    velocity: &mut [&mut [f32]; D],
    heading: &mut [&mut [f32]; D],
) {
    let space = job.before.scene.space;
    vectorised!(job.before.scene.isa, simd => for row in job.tiles(simd) {
        let mut next = Vectors::load(simd, next, row);
        let travel = (Vectors::load(simd, velocity, row) + next) * Floats::splat(simd, job.before.dt * 0.5);
        let (moved, mirror) = space.confine(job.positions(simd, row) + travel);
        if space.boundary == Boundary::Bounce {
            next = next.scaled_by(mirror);
            Vectors::load(simd, heading, row).scaled_by(mirror).store(heading, row);
        }
        moved.store(position, row);
        next.store(velocity, row);
    });
}
