//! The `move` pass: advances by the mean of the old and new velocity, which is exact under
//! constant acceleration, and keeps agents in the world.

use super::job::{Job, JobVectors};
use super::sweep::Motion;
use crate::agents::JOB;
use crate::exec::vectorised;
use crate::math::lanes::*;
use crate::math::{Boundary, Real};

#[inline(never)]
pub(super) fn run<const D: usize>(
    job: Job<'_, D>,
    next: &JobVectors<D>,
    aimed: Option<&[f32; JOB]>,
    Motion { position, velocity, heading }: &mut Motion<'_, D>,
) {
    let space = job.before.scene.space;
    vectorised!(job.before.scene.isa, simd => for row in job.tiles(simd) {
        let (here, old) = (job.positions(simd, row), Vectors::load(simd, velocity, row));
        let mut next = Vectors::load(simd, next, row);
        // One that has chosen a heading goes along it for the whole step.
        let start = match aimed {
            Some(aimed) => Vectors::select(Floats::splat(simd, 0.0).below(Floats::load(simd, aimed, row)), next, old),
            None => old,
        };
        let (moved, mirror) = space.confine(here + (start + next) * Floats::splat(simd, job.before.dt * 0.5));
        if space.boundary == Boundary::Bounce {
            next = next.scaled_by(mirror);
            let facing = Vectors::load(simd, heading, row);
            job.if_free(simd, row, facing.scaled_by(mirror), facing).store(heading, row);
        }
        // An agent at rest keeps its bits, as it does in a job that is skipped.
        let still = old.is_zero() & next.is_zero();
        job.if_free(simd, row, Vectors::select(still, here, moved), here).store(position, row);
        job.if_free(simd, row, Vectors::select(still, old, next), old).store(velocity, row);
    });
}

/// Leaves all of a job's rows where they were.
pub(super) fn stay<const D: usize>(job: Job<'_, D>, position: &mut [&mut [f32]; D]) {
    for (now, before) in position.iter_mut().zip(job.before.scene.positions) {
        now.copy_from_slice(&before[job.first..][..now.len()]);
    }
}
