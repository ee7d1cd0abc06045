//! What an index is asked, and what it answers.

use std::ops::Range;

use super::tiles::Walk;
use crate::exec::Isa;
use crate::math::Space;
use crate::math::lanes::*;

/// Tiles that are searched for together. A tile is one SIMD register's worth of rows.
pub(crate) const BLOCK: usize = 16;

/// The agents as an index sees them.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a, const D: usize> {
    pub positions: [&'a [f32]; D],
    /// If there are bodies, their radii. A reach then counts from edge to edge.
    pub radii: Option<&'a [f32]>,
    pub len: usize,
    pub space: &'a Space<D>,
    pub isa: Isa,
}

/// Where the agents are heading, and a typical search distance: what an index plans its order by.
#[derive(Clone, Copy)]
pub(crate) struct Drift<'a, const D: usize> {
    pub velocities: [&'a [f32]; D],
    pub dt: f32,
    pub reach: f32,
}

/// The two distances within which a tile wants candidates. A negative one asks for none.
#[derive(Clone, Copy)]
pub(crate) struct Reach {
    pub far: f32,
    pub near: f32,
    /// One bit for each row that asks.
    pub lanes: u16,
}

impl Reach {
    pub const NONE: Self = Self { far: -1.0, near: -1.0, lanes: 0 };

    /// The reach of each tile of a block of `rows`, of which those ask that have a `range`.
    #[inline]
    pub fn of_rows(
        rows: Range<usize>,
        width: usize,
        mut range: impl FnMut(usize) -> Option<f32>,
    ) -> [Self; BLOCK] {
        let (mut reach, shift) = ([Self::NONE; BLOCK], width.ilog2());
        for (place, row) in rows.enumerate() {
            if let Some(far) = range(row) {
                reach[place >> shift] = reach[place >> shift].union(Self {
                    far,
                    near: -1.0,
                    lanes: 1 << (place & (width - 1)),
                });
            }
        }
        reach
    }

    #[inline(always)]
    pub fn longest(self) -> f32 {
        self.far.max(self.near)
    }

    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self {
            far: self.far.max(other.far),
            near: self.near.max(other.near),
            lanes: self.lanes | other.lanes,
        }
    }
}

/// The candidates of one tile: rows in any order, each once, those that asked among them.
#[derive(Clone, Copy)]
pub(crate) struct TileCandidates<'a, const D: usize> {
    pub far: &'a [u32],
    pub near: &'a [u32],
    /// The axes on which a pair in reach may lie across a wrap seam.
    pub seam: [bool; D],
}

/// The candidates of a block of tiles.
#[derive(Default)]
pub(crate) struct Candidates<const D: usize> {
    pub(super) far: List,
    pub(super) near: List,
    pub(super) spans: Vec<Span<D>>,
    pub(super) walk: Walk<D>,
}

pub(super) struct Span<const D: usize> {
    pub far: Range<usize>,
    pub near: Range<usize>,
    pub seam: [bool; D],
}

impl<const D: usize> Span<D> {
    pub const EMPTY: Self = Self { far: 0..0, near: 0..0, seam: [false; D] };
}

impl<const D: usize> Candidates<D> {
    pub(super) fn clear(&mut self) {
        self.far.len = 0;
        self.near.len = 0;
        self.spans.clear();
    }

    #[inline(always)]
    pub fn tiles(&self) -> usize {
        self.spans.len()
    }

    #[inline(always)]
    pub fn tile(&self, tile: usize) -> TileCandidates<'_, D> {
        let span = &self.spans[tile];
        TileCandidates {
            far: &self.far.items[span.far.clone()],
            near: &self.near.items[span.near.clone()],
            seam: span.seam,
        }
    }
}

/// A list of indices with slack at its end, so that a whole register can be appended at once.
#[derive(Default)]
pub(super) struct List {
    items: Vec<u32>,
    pub len: usize,
}

impl List {
    #[inline(always)]
    pub fn as_slice(&self) -> &[u32] {
        &self.items[..self.len]
    }

    /// Appends `first + lane` for each bit set in each `(first, lanes)`, without a branch. Returns
    /// where they lie.
    #[inline(always)]
    pub fn extend_lanes<S: Simd>(
        &mut self,
        simd: S,
        masks: impl ExactSizeIterator<Item = (u32, u16)>,
    ) -> Range<usize> {
        let (start, mut end) = (self.len, self.len);
        let room = start + (masks.len() + 1) * width::<S>();
        if self.items.len() < room {
            self.items.resize(room, 0);
        }
        let items = &mut self.items[..];
        for (first, lanes) in masks {
            let set = if width::<S>() <= 8 {
                load_ints(simd, &SET_LANES.0[usize::from(lanes as u8)], 0)
            } else {
                lane_numbers(simd).compress(mask_of(simd, lanes))
            };
            (set + first as i32)
                .store_slice(bytemuck::cast_slice_mut(&mut items[end..][..width::<S>()]));
            end += lanes.count_ones() as usize;
        }
        self.len = end;
        start..end
    }

    /// Appends `items`, and returns where they lie.
    pub fn extend(&mut self, items: impl Iterator<Item = u32>) -> Range<usize> {
        let start = self.len;
        self.items.truncate(start);
        self.items.extend(items);
        self.len = self.items.len();
        start..self.len
    }
}

#[repr(align(64))]
struct Aligned<T>(T);

/// For each 8-bit mask, the numbers of its set bits.
static SET_LANES: Aligned<[[u32; 8]; 256]> = {
    let mut table = [[0; 8]; 256];
    let mut mask = 0;
    while mask < table.len() {
        let (mut rest, mut count) = (mask, 0);
        while rest != 0 {
            table[mask][count] = rest.trailing_zeros();
            rest &= rest - 1;
            count += 1;
        }
        mask += 1;
    }
    Aligned(table)
};
