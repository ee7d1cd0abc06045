//! The `zones` pass: the heading that Couzin's three zones ask for.

use super::cohesion_alignment::{Pulls, count, in_view};
use super::job::{Job, JobVectors};
use crate::agents::{Model, Tuning, Zones};
use crate::exec::{Stopwatch, vectorised};
use crate::math::exact_sum::{ExactSum, RUN, scale_for};
use crate::math::lanes::*;
use crate::math::{Point, Real};
use crate::spatial::{Candidates, TileCandidates};

/// Sets `offset`, for those of the tiles from row `block` on that follow zones, to the change of
/// heading that they want. With a `watch`, it counts their pairs.
#[inline(never)]
pub(super) fn run<const D: usize>(
    job: Job<'_, D>,
    block: usize,
    candidates: &Candidates<D>,
    pulls: &Pulls<D>,
    heading: &[&mut [f32]; D],
    offset: &mut JobVectors<D>,
    mut watch: Option<&mut Stopwatch>,
) {
    vectorised!(job.before.scene.isa, simd => for tile in 0..candidates.tiles() {
        let (row, others) = (block + tile * width_of(simd), candidates.tile(tile));
        let zoned = Floats::splat(simd, -0.5).below(radius(simd, job, row, |zones| zones.attraction));
        if zoned.any_true() {
            let heading = Vectors::load(simd, heading, row);
            let (wanted, mates) = match others.seam.contains(&true) {
                _ if job.is_near_walls => wanted::<_, D, true, true>(simd, job, row, others, pulls, heading),
                false => wanted::<_, D, false, false>(simd, job, row, others, pulls, heading),
                true => wanted::<_, D, true, false>(simd, job, row, others, pulls, heading),
            };
            Vectors::select(zoned, wanted - heading, Vectors::load(simd, offset, row)).store(offset, row);
            if let Some(watch) = &mut watch {
                count(simd, job, row, others.far.len(), mates, watch);
            }
        }
    });
}

/// Negative for a lane that has no zones.
#[inline(always)]
fn radius<S: Simd, const D: usize>(
    simd: S,
    job: Job<'_, D>,
    row: usize,
    pick: fn(&Zones) -> f32,
) -> Floats<S> {
    job.setting(
        simd,
        row,
        |kind: &Tuning<D>| if let Model::Zones(zones) = &kind.model { pick(zones) } else { -1.0 },
    )
}

/// Each lane's wanted heading, and how many it sees.
#[inline(always)]
fn wanted<S: Simd, const D: usize, const SEAM: bool, const WALLED: bool>(
    simd: S,
    job: Job<'_, D>,
    row: usize,
    others: TileCandidates<'_, D>,
    pulls: &Pulls<D>,
    heading: Vectors<S, D>,
) -> (Vectors<S, D>, Ints<S>) {
    let (before, here, view) =
        (job.before, job.positions(simd, row), job.setting(simd, row, |kind| kind.view));
    let positions = same_length(before.scene.positions);
    let (kinds, headings) = (
        &before.kinds[..positions[0].len()],
        same_length(pulls.values.axes().map(|axis| &axis[..positions[0].len()])),
    );
    let (inner, middle, outer) = (
        radius(simd, job, row, |zones| zones.repulsion),
        radius(simd, job, row, |zones| zones.orientation),
        radius(simd, job, row, |zones| zones.attraction),
    );
    let screen = if WALLED { job.screen(row, outer) } else { None };
    let (inner, middle, outer) = (inner * inner, middle * middle, outer * outer);
    let (kind, zero) = (load_ints(simd, kinds, job.first + row), Ints::<S>::splat(simd, 0));
    let (scale, one_kind) = (inner.constant(scale_for(1.0)), before.one_kind);
    // A closure would not be inlined with the caller's instruction set.
    macro_rules! meet {
        ($other:expr) => {{
            let there = Vectors::broadcast(simd, &positions, $other);
            let apart = if SEAM { before.scene.space.between(here, there) } else { there - here };
            let mut mate = if one_kind {
                !apart.is_tiny()
            } else {
                kind.simd_eq(kinds[$other] as i32) & !apart.is_tiny()
            };
            if let Some(screen) = &screen {
                mate = screen.unhidden(
                    simd,
                    mate & apart.length_squared().within(outer),
                    apart,
                    $other,
                );
            }
            (apart, apart * (scale / apart.length()), mate)
        }};
    }

    let (mut along, mut toward, mut mates) = (ExactSum::new(simd), ExactSum::new(simd), zero);
    for run in others.far.chunks(RUN) {
        let [mut along_sum, mut toward_sum] = [[zero; D]; 2];
        for &other in run {
            let (apart, direction, mate) = meet!(other as usize);
            let squared = apart.length_squared();
            // Repulsion overrides the rest, so those in its zone may be summed with the next.
            let seen = mate & squared.within(outer) & in_view(heading, view, apart);
            let (aligns, attracts) = (seen & squared.below(middle), seen & middle.within(squared));
            for axis in 0..D {
                along_sum[axis] += aligns.to_vector() & headings[axis][other as usize] as i32;
                toward_sum[axis] += attracts.to_vector() & direction[axis].truncate();
            }
            mates -= seen.to_vector();
        }
        along.add(along_sum);
        toward.add(toward_sum);
    }

    let (mut away, mut crowded) = (ExactSum::new(simd), zero.simd_lt(0));
    for run in others.near.chunks(RUN) {
        let mut sum = [zero; D];
        for &other in run {
            let (apart, direction, mate) = meet!(other as usize);
            let repels = mate & apart.length_squared().below(inner);
            for axis in 0..D {
                sum[axis] -= repels.to_vector() & direction[axis].truncate();
            }
            crowded |= repels;
        }
        away.add(sum);
    }
    let none = Vectors::splat(simd, Point::ZERO);
    let sociable = along.total().direction_or(none) + toward.total().direction_or(none);
    (Vectors::select(crowded, away.total(), sociable).direction_or(heading), mates)
}
