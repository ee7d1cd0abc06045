//! The `cohesion_alignment` pass: the mean [pull](super::pulls) of each agent's flockmates.

use std::ops::Range;

use super::found::Found;
use super::job::{Job, JobVectors};
use super::nearest::Cutoffs;
use super::pulls::{Pulls, Scale};
use super::separation::{Intrusions, Run};
use crate::exec::vectorised;
use crate::math::Real;
use crate::math::exact_sum::{ExactSum, RUN};
use crate::math::lanes::*;
use crate::spatial::TileCandidates;

/// What decides who is a flockmate, each with those before it. The last adds walls and the nearest few.
/// The inner loop is compiled for each, so that a flock pays only for what it uses.
const BY_RANGE: u8 = 0;
const BY_KIND: u8 = 1;
const BY_VIEW: u8 = 2;
const BY_ALL: u8 = 3;

/// What narrows the flockmates down from all in range, if some kind needs it.
#[derive(Clone, Copy)]
pub(super) struct Sight<'a, const D: usize> {
    pub cutoffs: Option<&'a Cutoffs>,
    pub heading: Option<&'a [&'a [f32]; D]>,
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

impl<const D: usize> Sight<'_, D> {
    fn sieve(self, job: Job<'_, D>) -> u8 {
        match job.before.one_kind {
            _ if self.cutoffs.is_some() || job.is_near_walls => BY_ALL,
            _ if self.heading.is_some() => BY_VIEW,
            false => BY_KIND,
            true => BY_RANGE,
        }
    }

    /// Whether this pass can do the separation of a job too.
    pub fn can_separate(self, job: Job<'_, D>) -> bool {
        self.sieve(job) != BY_ALL
    }
}

/// Sets the `offset` of each row of some `tiles`, and its number of `mates`. If it is `separating`, the
/// offset has that too: the roots of separation take so long that the other sums are free beside them.
#[inline(never)]
pub(super) fn run<const D: usize>(
    job: Job<'_, D>,
    (found, tiles): (&Found<'_, D>, Range<usize>),
    pulls: Pulls<'_, D>,
    sight: Sight<'_, D>,
    separating: bool,
    (offset, mates): (&mut JobVectors<D>, &mut [u32]),
) {
    let sieve = sight.sieve(job);
    vectorised!(job.before.scene.isa, simd => for tile in tiles {
        found.look_ahead(tile);
        let (row, mut others) = (tile * width_of(simd), found.tile(tile));
        others.near *= usize::from(separating);
        let mut near = Intrusions::new(simd, job, row);
        let (sum, count) = match (others.seam.contains(&true), sieve) {
            (false, BY_RANGE) => sum_pulls::<_, D, false, BY_RANGE>(simd, job, row, others, pulls, sight, &mut near),
            (false, BY_KIND) => sum_pulls::<_, D, false, BY_KIND>(simd, job, row, others, pulls, sight, &mut near),
            (false, BY_VIEW) => sum_pulls::<_, D, false, BY_VIEW>(simd, job, row, others, pulls, sight, &mut near),
            (true, BY_RANGE) => sum_pulls::<_, D, true, BY_RANGE>(simd, job, row, others, pulls, sight, &mut near),
            (true, BY_KIND | BY_VIEW) => sum_pulls::<_, D, true, BY_VIEW>(simd, job, row, others, pulls, sight, &mut near),
            _ => sum_pulls::<_, D, true, BY_ALL>(simd, job, row, others, pulls, sight, &mut near),
        };
        let inverse = job.by_kind(simd, row, pulls.scales, |scale| scale.inverse);
        // Vicsek's mean includes the agent's own heading.
        let counted = Floats::from_ints(count) + job.setting(simd, row, |kind| f32::from(kind.aims()));
        let mean = sum * (inverse / counted.max(counted.constant(1.0)));
        (if separating { mean - near.finish(job, row, &others.rows[..others.near]) } else { mean }).store(offset, row);
        store_ints(simd, count, mates, row);
    });
}

/// For each lane, the sum of its flockmates' pulls relative to its own, and their number.
/// The near candidates are added to the `intrusions` as well.
#[inline(always)]
fn sum_pulls<S: Simd, const D: usize, const SEAM: bool, const SIEVE: u8>(
    simd: S,
    job: Job<'_, D>,
    row: usize,
    candidates: TileCandidates<'_, D>,
    pulls: Pulls<'_, D>,
    sight: Sight<'_, D>,
    intrusions: &mut Intrusions<S, D>,
) -> (Vectors<S, D>, Ints<S>) {
    let space = job.before.scene.space;
    let positions = same_length(job.before.scene.positions);
    let kinds = &job.before.kinds[..positions[0].len()];
    let mut values = pulls.values;
    values[0] = &values[0][..kinds.len()];
    let values = same_length(values);

    let (here, own_kind) = (job.positions(simd, row), load_ints(simd, kinds, job.first + row));
    let own_row = lane_numbers(simd) + (job.first + row) as i32;
    let range = job.look(simd, row, |look| look.range);
    let (mut limit, zero) = (range * range.abs(), Ints::<S>::splat(simd, 0));
    let (mut last_slot, mut view) = (None, None);
    if SIEVE == BY_ALL
        && let Some(cutoffs) = sight.cutoffs
    {
        limit = Floats::load(simd, &cutoffs.squared, row);
        let slots = load_ints(simd, &cutoffs.last_slot, row);
        last_slot = slots.simd_lt(i32::MAX).any_true().then_some(slots);
    }
    if SIEVE >= BY_VIEW
        && let Some(heading) = sight.heading
    {
        view = Some((Vectors::load(simd, heading, row), job.setting(simd, row, |kind| kind.view)));
    }
    let screen = if SIEVE == BY_ALL {
        job.screen(row, limit.at_least(limit.constant(0.0)).sqrt() * 1.001)
    } else {
        None
    };
    // With mask registers, a 1 that the compiler cannot see is counted in one instruction and not two.
    let one = Ints::<S>::splat(simd, std::hint::black_box(1));
    // From either half of the world, only one seam can be nearer than the way across it.
    let (mut periods, mut pulled) = (here, [zero; D]);
    for axis in (0..D).filter(|_| SEAM) {
        let bits = |scale: &Scale<D>| f32::from_bits(scale.period[axis]);
        let pull: Ints<S> = job.by_kind(simd, row, pulls.scales, bits).0.bitcast();
        let period = range.constant(space.period[axis]);
        let is_low = here[axis].below(period * 0.5);
        (periods[axis], pulled[axis]) =
            (Floats::select(is_low, period, -period), is_low.select(pull, -pull));
    }

    let (mut total, mut seen) = (ExactSum::new(simd), zero);
    let (mut sum, mut count) = ([zero; D], zero);
    // A closure would not be inlined with the caller's instruction set.
    macro_rules! meet {
        ($other:expr) => {{
            let other = $other as usize;
            let mut apart = Vectors::broadcast(simd, &positions, other) - here;
            let mut pull = [zero; D];
            for axis in 0..D {
                pull[axis] = Ints::<S>::splat(simd, values[axis][other] as i32);
                if SEAM && candidates.seam[axis] {
                    let crosses = range.constant(space.period[axis] * 0.5).below(apart[axis].abs());
                    pull[axis] -= pulled[axis] & crosses.to_vector();
                    apart[axis] = apart[axis] - periods[axis].masked(crosses);
                }
            }
            let squared = apart.length_squared();
            let mut mate = squared.within(limit);
            if let Some(last_slot) = last_slot {
                mate &= squared.below(limit)
                    | last_slot.simd_ge(job.before.slots[other] as i32)
                    | own_row.simd_eq(other as i32);
            }
            if let Some((heading, view)) = view {
                mate &= in_view(heading, view, apart);
            }
            if SIEVE >= BY_KIND {
                mate &= own_kind.simd_eq(kinds[other] as i32);
            }
            if SIEVE == BY_ALL
                && let Some(screen) = &screen
            {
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
            apart
        }};
    }
    macro_rules! end_run {
        () => {
            for axis in 0..D {
                sum[axis] -= count * load_ints(simd, values[axis], job.first + row);
            }
            total.add(std::mem::replace(&mut sum, [zero; D]));
            seen += std::mem::replace(&mut count, zero);
        };
    }

    let mut near = if SIEVE == BY_ALL { 0 } else { candidates.near };
    for run in candidates.rows.chunks(RUN) {
        let (close, rest) = run.split_at(near.min(run.len()));
        let mut intruding = Run::new(simd);
        for &other in close {
            intrusions.meet(&mut intruding, meet!(other), None);
        }
        intrusions.add(intruding);
        for &other in rest {
            meet!(other);
        }
        near -= close.len();
        end_run!();
    }
    for run in candidates.whole.chunks(RUN / width::<S>()).filter(|_| SIEVE == BY_RANGE) {
        for &first in run {
            for axis in 0..D {
                sum[axis] += load_ints(simd, values[axis], first as usize);
            }
        }
        for axis in 0..D {
            sum[axis] = Ints::<S>::splat(simd, sum[axis].reduce_sum());
        }
        count += (run.len() * width::<S>()) as i32;
        end_run!();
    }
    // Each agent has met itself, which added nothing to the sum.
    (total.total(), (seen - 1).max(0))
}
