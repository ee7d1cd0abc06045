//! The `cohesion_alignment` pass.
//!
//! Both rules are a mean over flockmates of something linear, so each agent is given one *pull*,
//! `cohesion * position + alignment * horizon * velocity`, as a scaled integer. The two offsets
//! together are the flockmates' mean pull less the agent's own, and the inner loop only adds.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::job::{Before, Job, JobVectors};
use crate::agents::{JOB, Tuning, VectorColumn};
use crate::exec::{Crew, RowWork, Stopwatch, vectorised};
use crate::math::Real;
use crate::math::exact_sum::{ExactSum, RUN, scale_for, wrapping_round};
use crate::math::lanes::*;
use crate::spatial::{Candidates, TileCandidates};

#[derive(Default)]
pub(super) struct Pulls<const D: usize> {
    /// These wrap, but the difference of two flockmates' pulls is always in range.
    values: VectorColumn<D, u32>,
    scales: Vec<Scale<D>>,
}

/// How one kind's pulls are scaled in this step.
struct Scale<const D: usize> {
    position: f64,
    velocity: f64,
    /// From an integer back to a distance.
    inverse: f32,
    /// The pull of one whole period along each axis.
    period: [u32; D],
}

/// The largest coordinate and the largest part of a velocity that a kind has, as bits: those of
/// positive floats compare as the floats do.
#[derive(Default)]
struct Extremes {
    position: AtomicU32,
    velocity: AtomicU32,
}

impl<const D: usize> Pulls<D> {
    pub fn prepare(&mut self, before: &Before<'_, D>, velocity: [&[f32]; D], crew: Crew) {
        let Before { scene, tunings, .. } = *before;
        let extremes: Vec<Extremes> = tunings.iter().map(|_| Extremes::default()).collect();
        crew.for_each(0..scene.len.div_ceil(JOB), |number| {
            vectorised!(scene.isa, _simd => survey(Job::new(before, number), velocity, &extremes));
        });
        self.scales.clear();
        self.scales.extend(
            tunings.iter().zip(extremes).map(|(kind, most)| Scale::new(before, kind, most)),
        );

        self.values.fit(scene.len);
        crew.for_each(self.values.jobs().enumerate(), |(number, pulls)| {
            let job = Job::new(before, number);
            vectorised!(scene.isa, _simd => encode(job, velocity, &self.scales, pulls));
        });
    }
}

impl<const D: usize> Scale<D> {
    /// The scale follows the state and not the limits, so "no limit" costs no precision.
    fn new(before: &Before<'_, D>, kind: &Tuning<D>, most: Extremes) -> Self {
        let apart = kind.range.min(2.0 * f32::from_bits(most.position.into_inner())).max(0.0);
        let relative_speed = 2.0 * f32::from_bits(most.velocity.into_inner());
        let scale = scale_for(kind.cohesion * apart + kind.alignment_time * relative_speed);
        let position = f64::from(kind.cohesion) * f64::from(scale);
        let size = before.scene.space.size.map_or([0.0; D], |size| size.0);
        Self {
            position,
            velocity: f64::from(kind.alignment_time) * f64::from(scale),
            inverse: 1.0 / scale,
            period: size.map(|side| wrapping_round(f64::from(side) * position)),
        }
    }

    #[inline(always)]
    fn pull(&self, position: f32, velocity: f32) -> u32 {
        // Rounded apart, or a far position would swallow the velocity.
        wrapping_round(f64::from(position) * self.position)
            .wrapping_add(wrapping_round(f64::from(velocity) * self.velocity))
    }
}

#[inline(always)]
fn survey<const D: usize>(job: Job<'_, D>, velocity: [&[f32]; D], extremes: &[Extremes]) {
    #[inline(always)]
    fn raise<const D: usize>(most: &AtomicU32, axes: [&[f32]; D], first: usize, len: usize) {
        let mut bits = 0;
        for axis in axes {
            for value in &axis[first..first + len] {
                bits = bits.max(value.abs().to_bits());
            }
        }
        if bits > most.load(Relaxed) {
            most.fetch_max(bits, Relaxed);
        }
    }
    let run = if job.kind.is_some() { job.len } else { 1 };
    for row in (0..job.len).step_by(run) {
        let most = &extremes[job.kind_of(row)];
        raise(&most.position, job.before.scene.positions, job.first + row, run);
        raise(&most.velocity, velocity, job.first + row, run);
    }
}

#[inline(always)]
fn encode<const D: usize>(
    job: Job<'_, D>,
    velocity: [&[f32]; D],
    scales: &[Scale<D>],
    pulls: [&mut [u32]; D],
) {
    let rows = job.first..job.first + job.len;
    for (axis, pulls) in pulls.into_iter().enumerate() {
        let state = job.before.scene.positions[axis][rows.clone()]
            .iter()
            .zip(&velocity[axis][rows.clone()]);
        if let Some(kind) = job.kind {
            let scale = &scales[kind];
            for (pull, (&position, &velocity)) in pulls.iter_mut().zip(state) {
                *pull = scale.pull(position, velocity);
            }
        } else {
            for (row, (&position, &velocity)) in state.enumerate() {
                pulls[row] = scales[job.kind_of(row)].pull(position, velocity);
            }
        }
    }
}

/// Sets `offset` for the tiles from row `block` on, and counts their flockmates.
#[inline(never)]
pub(super) fn run<const D: usize>(
    job: Job<'_, D>,
    block: usize,
    candidates: &Candidates<D>,
    pulls: &Pulls<D>,
    offset: &mut JobVectors<D>,
    watch: &mut Stopwatch,
) {
    vectorised!(job.before.scene.isa, simd => for tile in 0..candidates.tiles() {
        let (row, candidates) = (block + tile * width_of(simd), candidates.tile(tile));
        let (sum, mates) = match (candidates.seam.contains(&true), job.before.one_kind) {
            (false, true) => sum_pulls::<_, D, false, false>(simd, job, row, candidates, pulls),
            (true, true) => sum_pulls::<_, D, true, false>(simd, job, row, candidates, pulls),
            (false, false) => sum_pulls::<_, D, false, true>(simd, job, row, candidates, pulls),
            (true, false) => sum_pulls::<_, D, true, true>(simd, job, row, candidates, pulls),
        };
        let inverse = job.by_kind(simd, row, &pulls.scales, |scale| scale.inverse);
        (sum * (inverse / Floats::from_ints(mates.max(1)))).store(offset, row);
        watch.stats.neighbours += (mates & job.live(simd, row).to_vector()).reduce_sum() as u64;
        watch.stats.pairs_tested += (candidates.far.len() * width_of(simd).min(job.len - row)) as u64;
        if let Some(detail) = &mut watch.detail {
            let rows = (job.first + row..job.first + job.len).zip(mates.as_slice());
            detail.rows.extend(rows.map(|(row, &kept)| RowWork { row: row as u32, tested: candidates.far.len() as u32, kept: kept as u32 }));
        }
    });
}

/// For each lane, the sum of its flockmates' pulls relative to its own, and their number.
#[inline(always)]
fn sum_pulls<S: Simd, const D: usize, const SEAM: bool, const MIXED: bool>(
    simd: S,
    job: Job<'_, D>,
    row: usize,
    candidates: TileCandidates<'_, D>,
    pulls: &Pulls<D>,
) -> (Vectors<S, D>, Ints<S>) {
    let space = job.before.scene.space;
    let positions = same_length(job.before.scene.positions);
    let kinds = &job.before.kinds[..positions[0].len()];
    let mut values = pulls.values.axes();
    values[0] = &values[0][..kinds.len()];
    let values = same_length(values);

    let (here, own_kind) = (job.positions(simd, row), load_ints(simd, kinds, job.first + row));
    let range = job.setting(simd, row, |kind| kind.range);
    let limit = range * range.abs();
    let zero = Ints::<S>::splat(simd, 0);
    // With mask registers, a 1 that the compiler cannot see is counted in one instruction and not two.
    let one = Ints::<S>::splat(simd, std::hint::black_box(1));
    let mut periods = [zero; D];
    if SEAM {
        for (axis, period) in periods.iter_mut().enumerate() {
            let bits = |scale: &Scale<D>| f32::from_bits(scale.period[axis]);
            *period = job.by_kind(simd, row, &pulls.scales, bits).0.bitcast();
        }
    }

    let (mut total, mut seen) = (ExactSum::new(simd), zero);
    for run in candidates.far.chunks(RUN) {
        let (mut sum, mut count) = ([zero; D], zero);
        for &other in run {
            let other = other as usize;
            let mut apart = Vectors::broadcast(simd, &positions, other) - here;
            let mut pull = [zero; D];
            for axis in 0..D {
                pull[axis] = Ints::<S>::splat(simd, values[axis][other] as i32);
                if SEAM && candidates.seam[axis] {
                    let (add, subtract) = space.crossings(axis, apart[axis]);
                    pull[axis] += periods[axis] & add.to_vector();
                    pull[axis] -= periods[axis] & subtract.to_vector();
                    apart[axis] = space.shortest_on(axis, apart[axis]);
                }
            }
            let mut mate = apart.length_squared().within(limit);
            if MIXED {
                mate &= own_kind.simd_eq(kinds[other] as i32);
            }
            count = if width::<S>() == MAX_LANES {
                count + (one & mate.to_vector())
            } else {
                count - mate.to_vector()
            };
            for axis in 0..D {
                sum[axis] += pull[axis] & mate.to_vector();
            }
        }
        for axis in 0..D {
            sum[axis] -= count * load_ints(simd, values[axis], job.first + row);
        }
        total.add(sum);
        seen += count;
    }
    // Each agent has met itself, which added nothing to the sum.
    (total.total(), (seen - 1).max(0))
}
