//! What an index is asked, and what it answers.

use branches::prefetch_read_data;

use super::sorting::sort_by;
use crate::exec::{Isa, vectorised};
use crate::math::{List, Real, Space};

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
    /// Whether some pass would keep its candidates from one step to the next.
    pub is_kept: bool,
}

/// The distances within which a tile wants candidates. A negative one asks for none.
#[derive(Clone, Copy)]
pub(crate) struct Reach {
    pub far: f32,
    pub near: f32,
    /// A tile whose rows are all this near to every lane, but are not `near`, may be listed as one.
    pub whole: f32,
    /// One bit for each row that asks.
    pub lanes: u16,
}

impl Reach {
    pub const NONE: Self = Self { far: -1.0, near: -1.0, whole: -1.0, lanes: 0 };

    pub const fn new(far: f32, lanes: u16) -> Self {
        if lanes == 0 { Self::NONE } else { Self { far, lanes, ..Self::NONE } }
    }

    /// Equality, without a branch.
    #[inline(always)]
    pub fn is(self, other: Self) -> bool {
        let bits = |reach: Self| [reach.far, reach.near, reach.whole].map(f32::to_bits);
        (bits(self) == bits(other)) & (self.lanes == other.lanes)
    }

    #[inline(always)]
    pub fn longest(self) -> f32 {
        self.far.at_least(self.near)
    }

    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self {
            far: self.far.at_least(other.far),
            near: self.near.at_least(other.near),
            whole: self.whole.at_most(other.whole),
            lanes: self.lanes | other.lanes,
        }
    }
}

/// The candidates of one tile: rows in any order, each once, those that asked among them.
#[derive(Clone, Copy)]
pub(crate) struct TileCandidates<'a, const D: usize> {
    /// The first so many of `rows` are those that may be near.
    pub rows: &'a [u32],
    pub near: usize,
    /// The first row of each tile that is listed as one. No seam parts it from any lane.
    pub whole: &'a [u32],
    /// The axes on which a pair in reach may lie across a wrap seam.
    pub seam: [bool; D],
}

impl<const D: usize> TileCandidates<'_, D> {
    /// A tile that is listed as one counts as one.
    #[inline(always)]
    pub fn len(self) -> usize {
        self.rows.len() + self.whole.len()
    }
}

/// The candidates of a block of tiles.
#[derive(Default)]
pub(crate) struct Candidates<const D: usize> {
    pub(super) list: List,
    pub(super) spans: Vec<Span<D>>,
    /// If they are to be kept, the first row of each cache line that they lie in.
    sources: Vec<u32>,
    /// The edition of the keys that they have been sorted by, if they have.
    sorted_by: Option<u64>,
}

/// The 32-bit values in a cache line.
const LINE: usize = 16;

/// Where the parts of one tile's candidates lie in the list.
#[derive(Clone, Copy)]
pub(super) struct Span<const D: usize> {
    start: u32,
    ends: [u32; 3],
    seam: [bool; D],
}

impl<const D: usize> Span<D> {
    pub const EMPTY: Self = Self { start: 0, ends: [0; 3], seam: [false; D] };

    /// The `ends` are of the near rows, the other rows, and the whole tiles.
    #[inline(always)]
    pub fn new(start: usize, ends: [usize; 3], seam: [bool; D]) -> Self {
        Self { start: start as u32, ends: ends.map(|end| end as u32), seam }
    }
}

impl<const D: usize> Candidates<D> {
    pub(super) fn clear(&mut self) {
        self.list.len = 0;
        self.spans.clear();
        self.sources.clear();
        self.sorted_by = None;
    }

    /// Takes note of the lines that hold some `rows`, which are in order.
    #[inline(always)]
    pub(super) fn note_sources(&mut self, rows: impl Iterator<Item = u32>) {
        let mut last = u32::MAX;
        for line in rows.map(|row| row & !(LINE as u32 - 1)) {
            self.sources.push(line);
            self.sources.truncate(self.sources.len() - usize::from(line == last));
            last = line;
        }
    }

    pub(super) fn copy(&mut self, other: &Self) {
        self.list.copy(&other.list);
        self.spans.clone_from(&other.spans);
        self.sources.clone_from(&other.sources);
        self.sorted_by = other.sorted_by;
    }

    /// Starts to bring one `part` in [`BLOCK`] of them into the cache.
    #[inline(always)]
    pub fn prefetch(&self, part: usize) {
        /// The processor follows a longer list by itself.
        const MOST_LINES: usize = 12;
        let (start, lines) = (self.list.as_slice().as_ptr(), self.list.len.div_ceil(BLOCK * LINE));
        for line in 0..lines.min(MOST_LINES) {
            prefetch_read_data::<_, 0>(start.wrapping_add((part * lines + line) * LINE));
        }
        prefetch_read_data::<_, 0>(self.spans.as_ptr().wrapping_add(part));
    }

    /// The same for their rows in some `columns`.
    #[inline(always)]
    pub fn prefetch_rows(&self, part: usize, columns: &[[&[u32]; D]]) {
        let count = self.sources.len().div_ceil(BLOCK);
        for place in part * count..(part + 1) * count {
            let row = self.sources[place.min(self.sources.len() - 1)] as usize;
            for column in columns.as_flattened() {
                prefetch_read_data::<_, 1>(column.as_ptr().wrapping_add(row));
            }
        }
    }

    /// Puts each tile's rows in the order of their `keys`, for a search that asked for none as near.
    /// A list that is kept stays sorted until the keys have another `edition`.
    #[inline(never)]
    pub fn sort_by(&mut self, isa: Isa, (keys, edition): (&[u32], u64), spare: &mut Vec<u32>) {
        if self.sorted_by.replace(edition) == Some(edition) {
            return;
        }
        vectorised!(isa, simd => for span in &self.spans {
            sort_by(simd, &mut self.list.as_mut_slice()[span.start as usize..span.ends[1] as usize], keys, spare);
        });
    }

    /// How many all the tiles have together.
    pub fn len(&self) -> usize {
        self.spans.iter().map(|span| (span.ends[2] - span.start) as usize).sum()
    }

    #[inline(always)]
    pub fn tile(&self, tile: usize) -> TileCandidates<'_, D> {
        let Span { start, ends, seam } = self.spans[tile];
        let (start, [near, far, end]) = (start as usize, ends.map(|end| end as usize));
        let (rows, whole) = self.list.as_slice()[start..end].split_at(far - start);
        TileCandidates { rows, near: near - start, whole, seam }
    }
}
