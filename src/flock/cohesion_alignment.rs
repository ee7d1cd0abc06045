//! The `cohesion_alignment` pass.
//!
//! Both rules are a mean over flockmates of something linear, so each agent is given one *pull*,
//! `cohesion * position + alignment * horizon * velocity`, as a scaled integer. The two offsets
//! together are the flockmates' mean pull less the agent's own, and the inner loop only adds.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::job::{Before, Job, JobVectors};
use super::nearest::Cutoffs;
use crate::agents::{JOB, Tuning, VectorColumn};
use crate::exec::{Crew, RowWork, Stopwatch, vectorised};
use crate::math::Real;
use crate::math::exact_sum::{ExactSum, RUN, scale_for, wrapping_round};
use crate::math::lanes::*;
use crate::spatial::{Candidates, TileCandidates};

#[derive(Default)]
pub(super) struct Pulls<const D: usize> {
    /// These wrap, but the difference of two flockmates' pulls is always in range.
    pub values: VectorColumn<D, u32>,
    scales: Vec<Scale<D>>,
}

/// Everybody's velocities, and their headings, which the published models use in their place.
type Sources<'a, const D: usize> = [[&'a [f32]; D]; 2];

/// What narrows the flockmates down from all in range, if some kind needs it.
#[derive(Clone, Copy)]
pub(super) struct Sight<'a, 'b, const D: usize> {
    pub cutoffs: Option<&'a Cutoffs>,
    pub heading: Option<&'a [&'b mut [f32]; D]>,
}

/// Whether what lies at `apart` is within a `view`, as [`Tuning`] gives it.
#[inline(always)]
pub(super) fn in_view<S: Simd, const D: usize>(
    heading: Vectors<S, D>,
    view: Floats<S>,
    apart: Vectors<S, D>,
) -> Mask<S> {
    let ahead = heading.dot(apart);
    (view * apart.length_squared()).within(ahead * ahead.abs())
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
    pub fn prepare(&mut self, before: &Before<'_, D>, sources: Sources<'_, D>, crew: Crew) {
        let Before { scene, tunings, .. } = *before;
        let extremes: Vec<Extremes> = tunings.iter().map(|_| Extremes::default()).collect();
        crew.for_each(0..scene.len.div_ceil(JOB), |number| {
            vectorised!(scene.isa, _simd => survey(Job::new(before, number), sources, &extremes));
        });
        self.scales.clear();
        self.scales.extend(
            tunings.iter().zip(extremes).map(|(kind, most)| Scale::new(before, kind, most)),
        );

        self.values.fit(scene.len);
        crew.for_each(self.values.jobs().enumerate(), |(number, pulls)| {
            let job = Job::new(before, number);
            vectorised!(scene.isa, _simd => encode(job, sources, &self.scales, pulls));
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
fn survey<const D: usize>(job: Job<'_, D>, sources: Sources<'_, D>, extremes: &[Extremes]) {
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
        raise(&most.velocity, source_of(job, row, sources), job.first + row, run);
    }
}

#[inline(always)]
fn encode<const D: usize>(
    job: Job<'_, D>,
    sources: Sources<'_, D>,
    scales: &[Scale<D>],
    pulls: [&mut [u32]; D],
) {
    let rows = job.first..job.first + job.len;
    for (axis, pulls) in pulls.into_iter().enumerate() {
        let positions = &job.before.scene.positions[axis][rows.clone()];
        if let Some(kind) = job.kind {
            let (scale, velocities) =
                (&scales[kind], &source_of(job, 0, sources)[axis][rows.clone()]);
            for (pull, (&position, &velocity)) in
                pulls.iter_mut().zip(positions.iter().zip(velocities))
            {
                *pull = scale.pull(position, velocity);
            }
        } else {
            for (row, &position) in positions.iter().enumerate() {
                pulls[row] = scales[job.kind_of(row)]
                    .pull(position, source_of(job, row, sources)[axis][job.first + row]);
            }
        }
    }
}

#[inline(always)]
fn source_of<'a, const D: usize>(
    job: Job<'_, D>,
    row: usize,
    sources: Sources<'a, D>,
) -> [&'a [f32]; D] {
    sources[usize::from(job.before.tunings[job.kind_of(row)].aims())]
}

/// Counts the pairs of the tile at `row`.
#[inline(always)]
pub(super) fn count<S: Simd, const D: usize>(
    simd: S,
    job: Job<'_, D>,
    row: usize,
    tested: usize,
    mates: Ints<S>,
    watch: &mut Stopwatch,
) {
    watch.stats.neighbours += (mates & job.live(simd, row).to_vector()).reduce_sum() as u64;
    watch.stats.pairs_tested += (tested * width::<S>().min(job.len - row)) as u64;
    if let Some(detail) = &mut watch.detail {
        let rows = (job.first + row..job.first + job.len).zip(mates.as_slice());
        detail.rows.extend(rows.map(|(row, &kept)| RowWork {
            row: row as u32,
            tested: tested as u32,
            kept: kept as u32,
        }));
    }
}

/// Sets `offset` for the tiles from row `block` on, and counts their flockmates.
#[inline(never)]
pub(super) fn run<const D: usize>(
    job: Job<'_, D>,
    block: usize,
    candidates: &Candidates<D>,
    pulls: &Pulls<D>,
    sight: Sight<'_, '_, D>,
    offset: &mut JobVectors<D>,
    watch: &mut Stopwatch,
) {
    let narrowed = sight.cutoffs.is_some() || sight.heading.is_some() || job.is_near_walls;
    vectorised!(job.before.scene.isa, simd => for tile in 0..candidates.tiles() {
        let (row, others) = (block + tile * width_of(simd), candidates.tile(tile));
        let (sum, mates) = match (others.seam.contains(&true), job.before.one_kind) {
            (false, _) if narrowed => sum_pulls::<_, D, false, true, true>(simd, job, row, others, pulls, sight),
            (true, _) if narrowed => sum_pulls::<_, D, true, true, true>(simd, job, row, others, pulls, sight),
            (false, true) => sum_pulls::<_, D, false, false, false>(simd, job, row, others, pulls, sight),
            (false, false) => sum_pulls::<_, D, false, true, false>(simd, job, row, others, pulls, sight),
            (true, _) => sum_pulls::<_, D, true, true, false>(simd, job, row, others, pulls, sight),
        };
        let inverse = job.by_kind(simd, row, &pulls.scales, |scale| scale.inverse);
        // Vicsek's mean includes the agent's own heading.
        let counted = Floats::from_ints(mates) + job.setting(simd, row, |kind| f32::from(kind.aims()));
        (sum * (inverse / counted.max(counted.constant(1.0)))).store(offset, row);
        count(simd, job, row, others.far.len(), mates, watch);
    });
}

/// For each lane, the sum of its flockmates' pulls relative to its own, and their number.
#[inline(always)]
fn sum_pulls<S: Simd, const D: usize, const SEAM: bool, const MIXED: bool, const NARROWED: bool>(
    simd: S,
    job: Job<'_, D>,
    row: usize,
    candidates: TileCandidates<'_, D>,
    pulls: &Pulls<D>,
    sight: Sight<'_, '_, D>,
) -> (Vectors<S, D>, Ints<S>) {
    let space = job.before.scene.space;
    let positions = same_length(job.before.scene.positions);
    let kinds = &job.before.kinds[..positions[0].len()];
    let mut values = pulls.values.axes();
    values[0] = &values[0][..kinds.len()];
    let values = same_length(values);

    let (here, own_kind) = (job.positions(simd, row), load_ints(simd, kinds, job.first + row));
    let own_row = lane_numbers(simd) + (job.first + row) as i32;
    let range = job.setting(simd, row, |kind| kind.range);
    let (mut limit, zero) = (range * range.abs(), Ints::<S>::splat(simd, 0));
    let (mut last_slot, mut view) = (None, None);
    if NARROWED && let Some(cutoffs) = sight.cutoffs {
        limit = Floats::load(simd, &cutoffs.squared, row);
        let slots = load_ints(simd, &cutoffs.last_slot, row);
        last_slot = slots.simd_lt(i32::MAX).any_true().then_some(slots);
    }
    if NARROWED && let Some(heading) = sight.heading {
        view = Some((Vectors::load(simd, heading, row), job.setting(simd, row, |kind| kind.view)));
    }
    let screen = if NARROWED {
        job.screen(row, limit.at_least(limit.constant(0.0)).sqrt() * 1.001)
    } else {
        None
    };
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
            if let Some(last_slot) = last_slot {
                mate &= apart.length_squared().below(limit)
                    | last_slot.simd_ge(job.before.slots[other] as i32)
                    | own_row.simd_eq(other as i32);
            }
            if let Some((heading, view)) = view {
                mate &= in_view(heading, view, apart);
            }
            if MIXED {
                mate &= own_kind.simd_eq(kinds[other] as i32);
            }
            if let Some(screen) = &screen {
                mate = screen.unhidden(simd, mate, apart, other);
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
