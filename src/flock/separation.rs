//! The `separation` pass: an offset away from each agent that is too near, by how much too near.

use super::job::{Job, JobVectors};
use crate::exec::vectorised;
use crate::math::exact_sum::{ExactSum, RUN};
use crate::math::lanes::*;
use crate::math::random::parting_point;
use crate::math::{Point, Real};
use crate::spatial::{Candidates, TileCandidates};

/// Adds to `offset` for the tiles from row `block` on.
#[inline(never)]
pub(super) fn run<const D: usize>(
    job: Job<'_, D>,
    block: usize,
    candidates: &Candidates<D>,
    offset: &mut JobVectors<D>,
) {
    vectorised!(job.before.scene.isa, simd => for tile in 0..candidates.tiles() {
        let (row, candidates) = (block + tile * width_of(simd), candidates.tile(tile));
        let mut sum = ExactSum::new(simd);
        let stacked = match candidates.seam.contains(&true) {
            _ if job.is_near_walls => sum_intrusions::<_, D, true, true>(simd, job, row, candidates, &mut sum),
            false => sum_intrusions::<_, D, false, false>(simd, job, row, candidates, &mut sum),
            true => sum_intrusions::<_, D, true, false>(simd, job, row, candidates, &mut sum),
        };
        if (stacked & job.live(simd, row)).any_true() {
            sum_stacked(simd, job, row, candidates, &mut sum);
        }
        let weight = job.setting(simd, row, |kind| kind.separation / kind.separation_scale);
        (Vectors::load(simd, offset, row) - sum.total() * weight).store(offset, row);
    });
}

/// Sums `d / |d| * (range - |d|)`. Returns the lanes that share their point with another agent,
/// for which there is no such direction.
#[inline(always)]
fn sum_intrusions<S: Simd, const D: usize, const SEAM: bool, const WALLED: bool>(
    simd: S,
    job: Job<'_, D>,
    row: usize,
    candidates: TileCandidates<'_, D>,
    total: &mut ExactSum<S, D>,
) -> Mask<S> {
    let space = job.before.scene.space;
    let positions = same_length(job.before.scene.positions);
    let here = job.positions(simd, row);
    let range = job.setting(simd, row, |kind| kind.separation_range);
    let scale = job.setting(simd, row, |kind| kind.separation_scale);
    let (limit, scaled_range) = (range * range, range * scale);
    let screen = if WALLED { job.screen(row, range) } else { None };

    let zero = Ints::<S>::splat(simd, 0);
    let mut on_this_point = zero;
    for run in candidates.near.chunks(RUN) {
        let mut sum = [zero; D];
        for &other in run {
            let mut apart = Vectors::broadcast(simd, &positions, other as usize) - here;
            for axis in 0..D {
                if SEAM && candidates.seam[axis] {
                    apart[axis] = space.shortest_on(axis, apart[axis]);
                }
            }
            let (squared, stacked) = (apart.length_squared(), apart.is_tiny());
            on_this_point -= stacked.to_vector();
            let mut intrudes = squared.below(limit) & !stacked;
            if let Some(screen) = &screen {
                intrudes = screen.unhidden(simd, intrudes, apart, other as usize);
            }
            let weight = (scaled_range / squared.sqrt() - scale).masked(intrudes);
            for axis in 0..D {
                sum[axis] += (apart[axis] * weight).truncate();
            }
        }
        total.add(sum);
    }
    on_this_point.simd_gt(1)
}

/// Sums the same for agents on the same point, with directions drawn from their ids.
#[inline(always)]
fn sum_stacked<S: Simd, const D: usize>(
    simd: S,
    job: Job<'_, D>,
    row: usize,
    candidates: TileCandidates<'_, D>,
    total: &mut ExactSum<S, D>,
) {
    let before = job.before;
    let pretended = |row: usize| -> Point<D> {
        parting_point(before.seed, before.registry.id(before.slots[row]).number())
    };
    let mut own = [[0.0; MAX_LANES]; D];
    for lane in 0..width::<S>().min(job.len - row) {
        let point = pretended(job.first + row + lane);
        (0..D).for_each(|axis| own[axis][lane] = point[axis]);
    }
    let (here, own) = (job.positions(simd, row), Vectors::load(simd, &own, 0));
    let push = job.setting(simd, row, |kind| kind.separation_range * kind.separation_scale);
    let nowhere = Vectors::splat(simd, Point::ZERO);

    for run in candidates.near.chunks(RUN) {
        let mut sum = [Ints::<S>::splat(simd, 0); D];
        for &other in run {
            let there = Vectors::broadcast(simd, &before.scene.positions, other as usize);
            let stacked = before.scene.space.between(here, there).is_tiny();
            if stacked.any_true() {
                let toward =
                    (Vectors::splat(simd, pretended(other as usize)) - own).direction_or(nowhere);
                for axis in 0..D {
                    sum[axis] += (toward[axis] * push).masked(stacked).truncate();
                }
            }
        }
        total.add(sum);
    }
}
