//! Narrowing from the whole tree to a tile's candidates, in three sieves: the tiles near the
//! block, those of them near the tile, and their rows near the tile.

use super::boxes::{BoxTree, Boxes, fit_lanes};
use crate::exec::vectorised;
use crate::math::lanes::*;
use crate::math::{Point, Real, Space, Vector};
use crate::spatial::candidates::{List, Span};
use crate::spatial::{BLOCK, Candidates, Reach, Scene};

/// Working memory for a search.
#[derive(Default)]
pub(in crate::spatial) struct Walk<const D: usize> {
    /// The nodes of one level that are near the block. At the end they are tiles.
    nodes: List,
    /// The boxes of those tiles, side by side.
    nearby: Boxes<D>,
    /// One bit for each of them: whether it is near the tile in hand.
    chosen: Vec<u64>,
    hits: Vec<Hit>,
}

/// Which of a register's worth of nodes or rows are in reach, one bit a lane.
#[derive(Clone, Copy, Default)]
struct Hit {
    first: u32,
    far: u16,
    near: u16,
}

/// The first `count` of `hits`, to be written.
#[inline(always)]
fn blank(hits: &mut Vec<Hit>, count: usize) -> &mut [Hit] {
    if hits.len() < count {
        hits.resize(count, Hit::default());
    }
    &mut hits[..count]
}

pub(super) fn find<const D: usize>(
    tree: &BoxTree<D>,
    scene: Scene<'_, D>,
    first: usize,
    reach: &[Reach],
    out: &mut Candidates<D>,
) {
    vectorised!(scene.isa, simd => find_for_block(simd, tree, scene, first, reach, out));
}

#[inline(always)]
fn find_for_block<S: Simd, const D: usize>(
    simd: S,
    tree: &BoxTree<D>,
    scene: Scene<'_, D>,
    first: usize,
    reach: &[Reach],
    out: &mut Candidates<D>,
) {
    let first_tile = first / width::<S>();
    let longest = reach.iter().copied().fold(Reach::NONE, Reach::union).longest();
    let block = tree.levels[1].get(first_tile / BLOCK);
    walk(simd, tree, Probe::new(simd, scene.space, block), longest, &mut out.walk);

    for (tile, &reach) in (first_tile..).zip(reach) {
        if reach.longest() < 0.0 {
            out.spans.push(Span::EMPTY);
            continue;
        }
        let bounds = match reach.lanes.count_ones() as usize >= width::<S>() {
            true => tree.levels[0].get(tile),
            false => fit_lanes(simd, scene, tile * width::<S>(), reach.lanes),
        };
        let probe = Probe::new(simd, scene.space, bounds);
        let mut seam = seams(scene.space, bounds, reach.longest());
        let count = sieve_tiles(simd, probe, reach.longest(), &mut out.walk);
        if scene.radii.is_some() {
            // A large body may reach across a seam that the tile is far from.
            seam = [scene.space.wraps(); D];
            sieve_rows::<S, D, true, true>(simd, scene, probe, reach, count, &mut out.walk);
        } else if seam.contains(&true) {
            sieve_rows::<S, D, true, false>(simd, scene, probe, reach, count, &mut out.walk);
        } else {
            sieve_rows::<S, D, false, false>(simd, scene, probe, reach, count, &mut out.walk);
        }
        let hits = out.walk.hits[..count].iter();
        let far = out.far.extend_lanes(simd, hits.clone().map(|hit| (hit.first, hit.far)));
        let near = match reach.near < 0.0 {
            true => 0..0,
            false => out.near.extend_lanes(simd, hits.map(|hit| (hit.first, hit.near))),
        };
        out.spans.push(Span { far, near, seam });
    }
}

/// Descends the tree a level at a time, and gathers the tiles within `reach` of `block`.
#[inline(always)]
fn walk<S: Simd, const D: usize>(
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
                let near = block.to_boxes(simd, &centres, &halves, child).within(limit);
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
fn sieve_tiles<S: Simd, const D: usize>(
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
            let near =
                tile.to_boxes(simd, &centres, &halves, first + part * width::<S>()).within(limit);
            bits |= near.to_bitmask() << (part * width::<S>());
        }
        *chosen = bits;
        count += bits.count_ones() as usize;
    }
    count
}

/// Sets `walk.hits` to the rows of the `count` chosen tiles that are in reach of `tile`.
#[inline(always)]
fn sieve_rows<S: Simd, const D: usize, const SEAM: bool, const BODIES: bool>(
    simd: S,
    scene: Scene<'_, D>,
    tile: Probe<S, D>,
    reach: Reach,
    count: usize,
    walk: &mut Walk<D>,
) {
    let (far, near) = (squared_limit(simd, reach.far), squared_limit(simd, reach.near));
    let (tiles, positions) = (walk.nodes.as_slice(), same_length(scene.positions));
    let (mut word, mut bits) = (0, walk.chosen[0]);
    for hit in blank(&mut walk.hits, count) {
        while bits == 0 {
            word += 1;
            bits = walk.chosen[word];
        }
        let row = tiles[word * 64 + bits.trailing_zeros() as usize] as usize * width::<S>();
        bits &= bits - 1;
        let mut grown = tile;
        if BODIES && let Some(radii) = scene.radii {
            grown.half += Vector([Floats::load(simd, radii, row); D]);
        }
        let distance = grown.to_points::<SEAM>(Vectors::load(simd, &positions, row));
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
    Floats::splat(simd, if reach < 0.0 { -1.0 } else { reach * reach * 1.000_01 + 1e-30 })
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

/// One box in every lane, which measures its squared distance to others.
#[derive(Clone, Copy)]
struct Probe<S: Simd, const D: usize> {
    centre: Vectors<S, D>,
    half: Vectors<S, D>,
    period: Vectors<S, D>,
}

impl<S: Simd, const D: usize> Probe<S, D> {
    #[inline(always)]
    fn new(simd: S, space: &Space<D>, (centre, half): (Point<D>, Point<D>)) -> Self {
        Self {
            centre: Vectors::splat(simd, centre),
            half: Vectors::splat(simd, half),
            period: Vectors::splat(simd, space.period),
        }
    }

    #[inline(always)]
    fn to_points<const SEAM: bool>(self, points: Vectors<S, D>) -> Floats<S> {
        let mut gap = points - self.centre;
        for axis in 0..D {
            let mut apart = gap[axis].abs();
            if SEAM {
                apart = apart.min(self.period[axis] - apart);
            }
            gap[axis] = (apart - self.half[axis]).max(apart.constant(0.0));
        }
        gap.length_squared()
    }

    #[inline(always)]
    fn to_boxes(
        self,
        simd: S,
        centres: &[&[f32]; D],
        halves: &[&[f32]; D],
        first: usize,
    ) -> Floats<S> {
        let grown = Self { half: self.half + Vectors::load(simd, halves, first), ..self };
        grown.to_points::<true>(Vectors::load(simd, centres, first))
    }
}
