//! The `reactions` pass: an offset away from, or toward, the nearest agent of some kind.

use std::collections::BTreeMap;

use super::job::{Job, JobVectors};
use crate::agents::Reaction;
use crate::exec::vectorised;
use crate::math::lanes::*;
use crate::math::{Point, Real};
use crate::spatial::{BLOCK, Finder, Reach};
use crate::state::State;

/// Going through this many costs less than a search, which would mostly find the flock itself.
const FEW: usize = 200;

/// The rows of each kind that some other answers and that has few agents.
pub(super) type Few = BTreeMap<usize, Vec<u32>>;

pub(super) fn rows_of_few<const D: usize>(state: &State<D>) -> Few {
    let answered =
        state.present().flat_map(|kind| &kind.reactions).map(|reaction| reaction.kind.index());
    let few = answered.filter(|&kind| state.populations[kind] <= FEW);
    few.map(|kind| (kind, state.agents.rows.of_kind(kind).collect())).collect()
}

#[inline(never)]
pub(super) fn run<const D: usize>(
    job: Job<'_, D>,
    few: &Few,
    finder: &mut Finder<D>,
    offset: &mut JobVectors<D>,
) {
    let (before, width) = (job.before, job.before.scene.isa.width());
    let mut kinds = Vec::from_iter(job.runs().map(|(kind, _)| kind));
    kinds.sort_unstable();
    kinds.dedup();
    for (kind, reaction) in kinds.into_iter().flat_map(|kind| {
        before.tunings[kind].reactions.iter().map(move |reaction| (kind, reaction))
    }) {
        let listed = few.get(&reaction.kind.index());
        for block in (0..job.len).step_by(BLOCK * width) {
            let mut reach = [Reach::NONE; BLOCK];
            let reach = &mut reach[..(job.len - block).div_ceil(width).min(BLOCK)];
            vectorised!(before.scene.isa, simd => for (tile, reach) in reach.iter_mut().enumerate() {
                *reach = Reach::new(reaction.range, job.of_kind(simd, block + tile * width, kind).to_bitmask() as u16);
            });
            if listed.is_none() && reach.iter().any(|tile| tile.lanes != 0) {
                before.index.find(before.scene, job.first + block, reach, finder);
            }
            vectorised!(before.scene.isa, simd => for (tile, reach) in reach.iter().enumerate() {
                if reach.lanes != 0 {
                    let (row, others) = (block + tile * width, listed.map_or_else(|| finder.found.tile(tile).rows, Vec::as_slice));
                    let old = Vectors::load(simd, offset, row);
                    Vectors::select(mask_of(simd, reach.lanes), old + answer(simd, job, row, reaction, others), old).store(offset, row);
                }
            });
        }
    }
}

#[inline(always)]
fn answer<S: Simd, const D: usize>(
    simd: S,
    job: Job<'_, D>,
    row: usize,
    reaction: &Reaction,
    others: &[u32],
) -> Vectors<S, D> {
    let (before, here, none) =
        (job.before, job.positions(simd, row), Vectors::splat(simd, Point::ZERO));
    let (mut nearest, mut least, mut slot) = (
        none,
        Floats::splat(simd, reaction.range * reaction.range),
        Ints::<S>::splat(simd, i32::MAX),
    );
    let screen = job.screen(row, least.constant(reaction.range));
    for &other in others {
        let other = other as usize;
        if before.kinds[other] as usize == reaction.kind.index() {
            let apart = before
                .scene
                .space
                .between(here, Vectors::broadcast(simd, &before.scene.positions, other));
            let squared = apart.length_squared();
            if !squared.within(least).any_true() {
                continue;
            }
            let other_slot = Ints::<S>::splat(simd, before.slots[other] as i32);
            let mut nearer = !apart.is_tiny()
                & (squared.below(least) | (squared.within(least) & other_slot.simd_lt(slot)));
            if let Some(screen) = &screen {
                nearer = screen.unhidden(simd, nearer, apart, other);
            }
            (nearest, least, slot) = (
                Vectors::select(nearer, apart, nearest),
                Floats::select(nearer, squared, least),
                nearer.select(other_slot, slot),
            );
        }
    }
    let pull = if reaction.flees {
        nearest - nearest.direction_or(none) * least.constant(reaction.range)
    } else {
        nearest
    };
    pull * least.constant(reaction.weight)
}
