//! The `move` pass: advances by the mean of the old and new velocity, which is exact under
//! constant acceleration, and keeps agents in the world.

use super::job::{Job, JobVectors, Motion};
use crate::agents::JOB;
use crate::exec::vectorised;
use crate::math::lanes::*;
use crate::math::{Boundary, Point, Real, Vector};

/// An agent this many steps from the origin would lose 0.4% of a step to rounding. So from there on
/// it carries what is lost over to its next step.
const FAR: f32 = 65_536.0;

/// The rows that have something to carry over, in a world that has no column for that yet.
pub(super) type Remainders<const D: usize> = Vec<(usize, Point<D>)>;

#[inline(never)]
pub(super) fn run<const D: usize>(
    job: Job<'_, D>,
    next: &JobVectors<D>,
    (aimed, drift): (Option<&[f32; JOB]>, Option<[&[f32]; D]>),
    Motion { position, velocity, heading, remainder }: &mut Motion<'_, D>,
) -> Remainders<D> {
    let (space, has_column, mut spilled) =
        (job.before.scene.space, !remainder[0].is_empty(), Vec::new());
    vectorised!(job.before.scene.isa, simd => for row in job.tiles(simd) {
        let (here, old) = (job.positions(simd, row), Vectors::load(simd, velocity, row));
        let (mut next, none) = (Vectors::load(simd, next, row), Vectors::splat(simd, Point::ZERO));
        // One that has chosen a heading goes along it for the whole step.
        let start = match aimed {
            Some(aimed) => Vectors::select(Floats::splat(simd, 0.0).below(Floats::load(simd, aimed, row)), next, old),
            None => old,
        };
        let mut travel = (start + next) * Floats::splat(simd, job.before.dt * 0.5);
        // An agent at rest keeps its bits, as it does in a job that is skipped.
        let mut still = old.is_zero() & next.is_zero();
        if let Some(drift) = &drift {
            let drift = Vectors::load(simd, drift, job.first + row);
            travel += drift * Floats::splat(simd, job.before.dt);
            still &= drift.is_zero();
        }
        let moves = job.free(simd, row) & !still;
        let is_far = (travel.length_squared() * (FAR * FAR)).below(here.length_squared());
        let carried = if has_column { Vectors::load(simd, remainder, row) } else { none };
        let travel = travel + (carried + none);
        let (moved, mirror) = space.confine(here + travel);
        if has_column || (is_far & moves).any_true() {
            let lost = Vectors::select(is_far, (travel - (here + travel - here)).scaled_by(mirror), none);
            if has_column {
                Vectors::select(moves, lost, carried).store(remainder, row);
            } else {
                for lane in set_lanes((is_far & moves & job.live(simd, row)).to_bitmask() as u16) {
                    spilled.push((job.first + row + lane, Vector(lost.0.map(|axis| axis.0[lane]))));
                }
            }
        }
        if space.boundary == Boundary::Bounce {
            next = next.scaled_by(mirror);
            let facing = Vectors::load(simd, heading, row);
            job.if_free(simd, row, facing.scaled_by(mirror), facing).store(heading, row);
        }
        Vectors::select(moves, moved, here).store(position, row);
        Vectors::select(moves, next, old).store(velocity, row);
    });
    spilled
}

/// Leaves all of a job's rows where they were.
pub(super) fn stay<const D: usize>(job: Job<'_, D>, position: &mut [&mut [f32]; D]) {
    for (now, before) in position.iter_mut().zip(job.before.scene.positions) {
        now.copy_from_slice(&before[job.first..][..now.len()]);
    }
}
