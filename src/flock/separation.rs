//! The `separation` pass: an offset away from each agent that is too near, by how much too near.

use std::ops::Range;

use super::found::Found;
use super::job::{Job, JobVectors};
use crate::exec::vectorised;
use crate::math::exact_sum::{ExactSum, RUN};
use crate::math::lanes::*;
use crate::math::random::parting_point;
use crate::math::{Point, Real};
use crate::spatial::TileCandidates;

/// The sum of `d / |d| * (range - |d|)` for each lane of a tile.
pub(super) struct Intrusions<S: Simd, const D: usize> {
    scale: Floats<S>,
    scaled_range: Floats<S>,
    total: ExactSum<S, D>,
    stacked: Ints<S>,
}

/// A part of that sum, of up to a [`RUN`] of agents.
pub(super) struct Run<S: Simd, const D: usize> {
    sum: [Ints<S>; D],
    /// How many it has met on its own point, itself included. For them there is no such direction.
    stacked: Ints<S>,
}

impl<S: Simd, const D: usize> Run<S, D> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let zero = Ints::<S>::splat(simd, 0);
        Self { sum: [zero; D], stacked: zero }
    }
}

impl<S: Simd, const D: usize> Intrusions<S, D> {
    #[inline(always)]
    pub fn new(simd: S, job: Job<'_, D>, row: usize) -> Self {
        let (scale, zero) =
            (job.setting(simd, row, |kind| kind.separation_scale), Ints::<S>::splat(simd, 0));
        let scaled_range = job.setting(simd, row, |kind| kind.separation_range) * scale;
        Self { scale, scaled_range, total: ExactSum::new(simd), stacked: zero }
    }

    /// Adds to a `run` an agent that lies at `apart`, but for the lanes from which it is `hidden`.
    #[inline(always)]
    pub fn meet(&self, run: &mut Run<S, D>, apart: Vectors<S, D>, hidden: Option<Mask<S>>) {
        let (length, stacked) = (apart.length(), apart.is_tiny());
        let weight = (self.scaled_range / length - self.scale).max(length.constant(0.0));
        let weight = weight.masked(match hidden {
            Some(hidden) => !stacked & !hidden,
            None => !stacked,
        });
        for axis in 0..D {
            run.sum[axis] += (apart[axis] * weight).truncate();
        }
        run.stacked -= stacked.to_vector();
    }

    #[inline(always)]
    pub fn add(&mut self, run: Run<S, D>) {
        self.total.add(run.sum);
        self.stacked += run.stacked;
    }

    /// What to take from the offset, once all the `near` rows have been added.
    #[inline(always)]
    pub fn finish(mut self, job: Job<'_, D>, row: usize, near: &[u32]) -> Vectors<S, D> {
        let simd = self.stacked.token();
        if (self.stacked.simd_gt(1) & job.live(simd, row)).any_true() {
            sum_stacked(simd, job, row, near, &mut self.total);
        }
        self.total.total() * job.setting(simd, row, |kind| kind.separation_weight)
    }
}

/// Adds to the `offset` of some `tiles`, for which `cohesion_alignment` has not done so.
#[inline(never)]
pub(super) fn run<const D: usize>(
    job: Job<'_, D>,
    found: &Found<'_, D>,
    tiles: Range<usize>,
    offset: &mut JobVectors<D>,
) {
    vectorised!(job.before.scene.isa, simd => for tile in tiles {
        let (row, others) = (tile * width_of(simd), found.tile(tile));
        let push = match others.seam.contains(&true) || job.is_near_walls {
            false => push::<_, D, false>(simd, job, row, others),
            true => push::<_, D, true>(simd, job, row, others),
        };
        (Vectors::load(simd, offset, row) - push).store(offset, row);
    });
}

/// An `AWKWARD` tile is near a seam or a wall.
#[inline(always)]
fn push<S: Simd, const D: usize, const AWKWARD: bool>(
    simd: S,
    job: Job<'_, D>,
    row: usize,
    candidates: TileCandidates<'_, D>,
) -> Vectors<S, D> {
    let (space, near) = (job.before.scene.space, &candidates.rows[..candidates.near]);
    let (positions, here) = (same_length(job.before.scene.positions), job.positions(simd, row));
    let range = job.setting(simd, row, |kind| kind.separation_range);
    let screen = if AWKWARD { job.screen(row, range * 1.001) } else { None };
    let mut sum = Intrusions::new(simd, job, row);
    for others in near.chunks(RUN) {
        let mut run = Run::new(simd);
        for &other in others {
            let mut apart = Vectors::broadcast(simd, &positions, other as usize) - here;
            for axis in 0..D {
                if AWKWARD && candidates.seam[axis] {
                    apart[axis] = space.shortest_on(axis, apart[axis]);
                }
            }
            let mut hidden = None;
            if AWKWARD && let Some(screen) = &screen {
                let intrudes =
                    apart.length_squared().below(range * range * 1.001) & !apart.is_tiny();
                hidden = Some(!screen.unhidden(simd, intrudes, apart, other as usize));
            }
            sum.meet(&mut run, apart, hidden);
        }
        sum.add(run);
    }
    sum.finish(job, row, near)
}

/// Sums the same for agents on the same point, with directions drawn from their ids.
#[inline(always)]
fn sum_stacked<S: Simd, const D: usize>(
    simd: S,
    job: Job<'_, D>,
    row: usize,
    near: &[u32],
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

    for run in near.chunks(RUN) {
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
