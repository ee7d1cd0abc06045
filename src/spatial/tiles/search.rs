//! Narrowing from the whole tree to a tile's candidates, in three sieves: the tiles near the
//! block, those of them near the tile, and their rows near the tile.

use super::boxes::{BoxTree, fit_lanes};
use super::gauges::{Gauge, Probe, ToBox, ToLanes};
use super::walk::{Hit, Walk};
use crate::exec::vectorised;
use crate::math::lanes::*;
use crate::math::{Point, Real, Space};
use crate::spatial::candidates::Span;
use crate::spatial::{BLOCK, Finder, Reach, Scene};

/// The columns of more rows than this do not stay in cache from one step to the next.
const MOST_IN_CACHE: usize = 150_000;

/// The first `count` of `hits`, to be written.
#[inline(always)]
fn blank(hits: &mut Vec<Hit>, count: usize) -> &mut [Hit] {
    if hits.len() < count {
        hits.resize(count, Hit::default());
    }
    &mut hits[..count]
}

/// With a `skin`, the candidates are those that may come within reach by closing in that much. As
/// they will be used for several steps, they are sieved more finely.
pub(super) fn find<const D: usize>(
    tree: &BoxTree<D>,
    scene: Scene<'_, D>,
    first: usize,
    (reach, skin): (&[Reach], Option<f32>),
    finder: &mut Finder<D>,
) {
    vectorised!(scene.isa, simd => find_for_block(simd, tree, scene, first, reach, skin, finder));
}

#[inline(always)]
fn find_for_block<S: Simd, const D: usize>(
    simd: S,
    tree: &BoxTree<D>,
    scene: Scene<'_, D>,
    first: usize,
    reach: &[Reach],
    skin: Option<f32>,
    Finder { found, walk }: &mut Finder<D>,
) {
    let (first_tile, margin) = (first / width::<S>(), skin.unwrap_or(0.0));
    let longest = reach.iter().copied().fold(Reach::NONE, Reach::union).longest();
    let block = tree.levels[1].get(first_tile / BLOCK);
    descend(simd, tree, Probe::new(simd, scene.space, block), longest + margin, walk);

    found.clear();
    walk.used.clear();
    walk.used.resize(walk.chosen.len(), 0);
    for (tile, &reach) in (first_tile..).zip(reach) {
        if reach.longest() < 0.0 {
            found.spans.push(Span::EMPTY);
            continue;
        }
        let (row, whole) = (tile * width::<S>(), reach.whole - margin);
        let bounds = match reach.lanes.count_ones() as usize >= width::<S>() {
            true => tree.levels[0].get(tile),
            false => fit_lanes(simd, scene, row, reach.lanes),
        };
        let near = if reach.near < 0.0 { -1.0 } else { reach.near + margin };
        let (far, probe) = (reach.longest() + margin, Probe::new(simd, scene.space, bounds));
        let (mut seam, size) = (seams(scene.space, bounds, far), bounds.1.length());
        let mut count = match scene.space.wraps() {
            true => sieve_tiles::<_, D, true>(simd, probe, far, walk),
            false => sieve_tiles::<_, D, false>(simd, probe, far, walk),
        };
        walk.used.iter_mut().zip(&walk.chosen).for_each(|(used, chosen)| *used |= chosen);
        let has_wholes =
            whole > 4.0 * size + near && !seams(scene.space, bounds, margin).contains(&true);
        if has_wholes {
            count -= set_wholes_aside(simd, scene, probe, [near, whole, margin], walk);
        }
        let wraps = seam.contains(&true);
        if scene.radii.is_some() {
            // A large body may reach across a seam that the tile is far from.
            seam = [scene.space.wraps(); D];
            match scene.space.wraps() {
                true => sieve_rows(
                    simd,
                    scene,
                    ToBox::<S, D, true, true>(probe),
                    [near, far],
                    count,
                    walk,
                ),
                false => sieve_rows(
                    simd,
                    scene,
                    ToBox::<S, D, false, true>(probe),
                    [near, far],
                    count,
                    walk,
                ),
            }
        } else if skin.is_some()
            && !has_wholes
            && let Some(lanes) = ToLanes::new(simd, scene, row, bounds, far)
        {
            let (near, far) = (lanes.widened(near), lanes.widened(far));
            match wraps {
                true => sieve_rows(simd, scene, lanes.across_seams(), [near, far], count, walk),
                false => sieve_rows(simd, scene, lanes, [near, far], count, walk),
            }
        } else if wraps {
            sieve_rows(simd, scene, ToBox::<S, D, true, false>(probe), [near, far], count, walk);
        } else {
            sieve_rows(simd, scene, ToBox::<S, D, false, false>(probe), [near, far], count, walk);
        }

        let (hits, list) = (walk.hits[..count].iter(), &mut found.list);
        let start = list.len;
        if near >= 0.0 {
            list.extend_lanes(simd, hits.clone().map(|hit| (hit.first, hit.near)));
        }
        let mut ends = [list.len; 3];
        ends[1..].fill(list.extend_lanes(simd, hits.map(|hit| (hit.first, hit.far & !hit.near))));
        if has_wholes {
            let tiles = set_bits(&walk.whole).map(|place| walk.nodes.as_slice()[place]);
            ends[2] = list.extend(tiles.map(|tile| tile * width::<S>() as u32));
        }
        found.spans.push(Span::new(start, ends, seam));
    }
    if skin.is_some() && scene.len > MOST_IN_CACHE {
        let rows =
            set_bits(&walk.used).map(|place| walk.nodes.as_slice()[place] * width::<S>() as u32);
        found.note_sources(rows);
    }
}

/// Descends the tree a level at a time, and gathers the tiles within `reach` of `block`.
#[inline(always)]
fn descend<S: Simd, const D: usize>(
    simd: S,
    tree: &BoxTree<D>,
    block: Probe<S, D>,
    reach: f32,
    walk: &mut Walk<D>,
) {
    let limit = squared_limit(simd, reach);
    walk.nodes.len = 0;
    walk.nodes.extend(0..1);
    for level in tree.levels.iter().rev().skip(1) {
        let (centres, halves) = (level.centre.axes(), level.half.axes());
        let parts = BLOCK / width::<S>();
        let hits = blank(&mut walk.hits, walk.nodes.len * parts);
        for (&parent, hits) in walk.nodes.as_slice().iter().zip(hits.chunks_exact_mut(parts)) {
            for (part, hit) in hits.iter_mut().enumerate() {
                let child = parent as usize * BLOCK + part * width::<S>();
                let near = block.to_boxes::<true>(simd, &centres, &halves, child).within(limit);
                (hit.first, hit.far) = (child as u32, bits::<S>(near));
            }
        }
        walk.nodes.len = 0;
        walk.nodes.extend_lanes(simd, hits.iter().map(|hit| (hit.first, hit.far)));
    }

    let (tiles, nearby) = (&tree.levels[0], &mut walk.nearby);
    nearby.fit(walk.nodes.len);
    walk.chosen.resize(walk.nodes.len.div_ceil(64), 0);
    for (to, from) in [(&mut nearby.centre, &tiles.centre), (&mut nearby.half, &tiles.half)] {
        for (to, from) in to.0.iter_mut().zip(from.axes()) {
            to.iter_mut()
                .zip(walk.nodes.as_slice())
                .for_each(|(to, &tile)| *to = from[tile as usize]);
        }
    }
}

/// Sets `walk.chosen` to the tiles within `reach` of `tile`, and counts them.
#[inline(always)]
fn sieve_tiles<S: Simd, const D: usize, const SEAM: bool>(
    simd: S,
    tile: Probe<S, D>,
    reach: f32,
    walk: &mut Walk<D>,
) -> usize {
    let limit = squared_limit(simd, reach);
    let (centres, halves) =
        (same_length(walk.nearby.centre.axes()), same_length(walk.nearby.half.axes()));
    let mut count = 0;
    for (first, chosen) in (0..).step_by(64).zip(&mut walk.chosen) {
        let mut bits = 0;
        for part in 0..(walk.nearby.len - first).min(64).div_ceil(width::<S>()) {
            let near = tile
                .to_boxes::<SEAM>(simd, &centres, &halves, first + part * width::<S>())
                .within(limit);
            bits |= near.to_bitmask() << (part * width::<S>());
        }
        *chosen = bits;
        count += bits.count_ones() as usize;
    }
    count
}

/// Moves from `walk.chosen` to `walk.whole` the tiles that lie wholly beyond `near` and within `whole`
/// of all of `tile`, and more than a `margin` from any seam. Returns how many they are.
#[inline(always)]
fn set_wholes_aside<S: Simd, const D: usize>(
    simd: S,
    scene: Scene<'_, D>,
    tile: Probe<S, D>,
    [near, whole, margin]: [f32; 3],
    walk: &mut Walk<D>,
) -> usize {
    let (near, whole) = (squared_limit(simd, near), Floats::splat(simd, whole * whole * 0.999_99));
    let (centres, halves) = (walk.nearby.centre.axes(), walk.nearby.half.axes());
    // The last tile may hold padding.
    let is_full = |tile: &u32| (*tile as usize + 1) * width::<S>() <= scene.len;
    let len = walk.nearby.len - usize::from(!walk.nodes.as_slice().last().is_none_or(is_full));
    walk.whole.clear();
    walk.whole.resize(walk.chosen.len(), 0);
    for first in (0..len).step_by(width::<S>()) {
        let (centre, half) =
            (Vectors::load(simd, &centres, first), Vectors::load(simd, &halves, first));
        let mut is_whole = first_lanes(simd, len - first)
            & near.below(tile.to_boxes::<true>(simd, &centres, &halves, first));
        let mut furthest = centre - tile.centre;
        for axis in 0..D {
            let (apart, clear) = (furthest[axis].abs(), half[axis] + margin);
            furthest[axis] = apart + half[axis] + tile.half[axis];
            if scene.space.wraps() {
                is_whole &= clear.below(centre[axis])
                    & (centre[axis] + clear).below(tile.period[axis])
                    & (furthest[axis] + margin).below(tile.period[axis] * 0.499);
            }
        }
        is_whole &= furthest.length_squared().within(whole);
        walk.whole[first / 64] |= is_whole.to_bitmask() << (first % 64);
    }
    walk.chosen.iter_mut().zip(&walk.whole).for_each(|(chosen, whole)| *chosen &= !whole);
    walk.whole.iter().map(|bits| bits.count_ones() as usize).sum()
}

/// Sets `walk.hits` to the rows of the `count` chosen tiles that the `gauge` finds in reach.
#[inline(always)]
fn sieve_rows<S: Simd, const D: usize>(
    simd: S,
    scene: Scene<'_, D>,
    gauge: impl Gauge<S, D>,
    [near, far]: [f32; 2],
    count: usize,
    walk: &mut Walk<D>,
) {
    let (far, near) = (squared_limit(simd, far), squared_limit(simd, near));
    let (tiles, positions) = (walk.nodes.as_slice(), same_length(scene.positions));
    let (mut word, mut bits) = (0, walk.chosen[0]);
    for hit in blank(&mut walk.hits, count) {
        while bits == 0 {
            word += 1;
            bits = walk.chosen[word];
        }
        let row = tiles[word * 64 + bits.trailing_zeros() as usize] as usize * width::<S>();
        bits &= bits - 1;
        let distance = gauge.squared(simd, scene, row, Vectors::load(simd, &positions, row));
        let (far, near) = (distance.within(far).to_bitmask(), distance.within(near).to_bitmask());
        *hit = Hit { first: row as u32, far: far as u16, near: near as u16 };
    }
    // Tiles are listed in order, so only the last can hold padding.
    if let Some(last) = walk.hits[..count].last_mut() {
        let live = (1_u32 << (scene.len - last.first as usize).min(MAX_LANES)) - 1;
        last.far &= live as u16;
        last.near &= live as u16;
    }
}

/// `reach` squared with room for rounding, or a limit that nothing meets if it is negative.
#[inline(always)]
fn squared_limit<S: Simd>(simd: S, reach: f32) -> Floats<S> {
    Floats::splat(
        simd,
        if reach < 0.0 { f32::NEG_INFINITY } else { reach * reach * 1.000_01 + 1e-30 },
    )
}

/// The axes on which a box comes within `reach` of a wrap seam.
#[inline(always)]
fn seams<const D: usize>(
    space: &Space<D>,
    (centre, half): (Point<D>, Point<D>),
    reach: f32,
) -> [bool; D] {
    std::array::from_fn(|axis| {
        let margin = half[axis] + reach * 1.000_01;
        space.wraps() & ((centre[axis] <= margin) | (centre[axis] + margin >= space.period[axis]))
    })
}
