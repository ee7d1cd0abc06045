//! Putting rows in kd-tree order.
//!
//! Cells are cut at power-of-two numbers of tiles, so every node of the box tree is one cell. Cuts
//! along the same axis are made together, by one counting sort, which beats one median search a
//! cut because it has no branch to mispredict.

use std::ops::Range;

use crate::agents::{JOB, point_at};
use crate::exec::Crew;
use crate::spatial::{BLOCK, Drift, Scene};

const MOST_BUCKETS: usize = 1024;

/// Cells with fewer rows than this are not worth sharing between threads.
const FEWEST_TO_SHARE: usize = 4 * JOB;

/// The rows that one thread takes at a time in the first cut.
const ROWS: usize = 8 * JOB;

#[derive(Clone, Copy)]
struct Entry<const D: usize> {
    position: [f32; D],
    row: u32,
}

impl<const D: usize> Entry<D> {
    const BLANK: Self = Self { position: [0.0; D], row: 0 };
}

/// A sort that can be spread over several steps. It works on a copy of the positions, and an order
/// that is a few steps old is nearly as good.
#[derive(Default)]
pub(super) struct KdOrder<const D: usize> {
    entries: Vec<Entry<D>>,
    order: Vec<u32>,
    /// The rows in each slab of the first cut, and how many slabs have been divided since.
    slab: usize,
    divided: usize,
}

impl<const D: usize> KdOrder<D> {
    /// Copies the positions as they will be in so many `steps`, and makes the first cut.
    pub fn begin(&mut self, scene: Scene<'_, D>, drift: Drift<'_, D>, steps: f32, crew: Crew) {
        let pieces =
            || (0..scene.len).step_by(ROWS).map(|first| first..scene.len.min(first + ROWS));
        let (positions, velocities) = (scene.positions, drift.velocities);
        let entry = move |row: usize| {
            let ahead = point_at(&velocities, row) * (drift.dt * steps);
            Entry { position: (point_at(&positions, row) + ahead).0, row: row as u32 }
        };
        let corners = crew.map(pieces(), |rows| bounds(rows.map(|row| entry(row).position)));
        let cut = Cut::choose(bounds(corners.into_iter().flatten()), scene.len, scene.isa.width());
        self.entries.resize(scene.len, Entry::BLANK);
        self.order.resize(scene.len, 0);
        cut.share(&Vec::from_iter(pieces()), entry, &mut self.entries, crew);
        (self.slab, self.divided) = (cut.rows, 0);
    }

    /// Divides another one part in `parts` of the slabs. Returns whether that was the last.
    pub fn advance(&mut self, parts: usize, width: usize, crew: Crew) -> bool {
        let total = self.entries.len().div_ceil(self.slab);
        let count = total.div_ceil(parts).next_multiple_of(2);
        let slabs = self.entries.chunks_mut(self.slab).zip(self.order.chunks_mut(self.slab));
        crew.for_each(slabs.skip(self.divided).take(count), |(entries, order)| {
            divide(entries, &mut vec![Entry::BLANK; order.len()], order, width, crew)
        });
        self.divided += count;
        self.divided >= total
    }

    /// How many rows it has sorted.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// The rows in their new order, now that there are `len` of them.
    pub fn finish(&mut self, len: usize) -> &[u32] {
        let sorted = self.order.len();
        if len < sorted {
            self.order.retain(|&row| (row as usize) < len);
        }
        self.order.extend(sorted as u32..len as u32);
        &self.order
    }
}

/// Cuts a cell down to tiles of `width` rows, and writes their rows to `order`.
fn divide<const D: usize>(
    entries: &mut [Entry<D>],
    spare: &mut [Entry<D>],
    order: &mut [u32],
    width: usize,
    crew: Crew,
) {
    if entries.len() <= width {
        order.iter_mut().zip(entries).for_each(|(row, entry)| *row = entry.row);
        return;
    }
    let cut = Cut::choose(bounds(entries.iter().map(|entry| entry.position)), entries.len(), width);
    cut.apply(entries, spare);
    let parts = spare.chunks_mut(cut.rows).zip(entries.chunks_mut(cut.rows));
    let parts = parts.zip(order.chunks_mut(cut.rows));
    let recurse = |((entries, spare), order)| divide(entries, spare, order, width, crew);
    if cut.rows >= FEWEST_TO_SHARE {
        crew.for_each(parts, recurse)
    } else {
        parts.for_each(recurse)
    }
}

/// A cut of a cell into slabs of `rows` rows along `axis`.
#[derive(Clone, Copy)]
struct Cut {
    axis: usize,
    low: f32,
    extent: f32,
    rows: usize,
}

impl Cut {
    fn choose<const D: usize>([low, high]: [[f32; D]; 2], len: usize, width: usize) -> Self {
        let mut extents: [f32; D] = std::array::from_fn(|axis| high[axis] - low[axis]);
        let widest = |extents: &[f32; D]| {
            (1..D).fold(0, |best, axis| if extents[axis] > extents[best] { axis } else { best })
        };
        let axis = widest(&extents);
        let extent = extents[axis];

        // Play out the next halvings, stopping at whole blocks, and make those on `axis` now.
        let tiles = len.div_ceil(width).next_power_of_two();
        let cells = if tiles > BLOCK { tiles / BLOCK } else { tiles };
        let mut rows = tiles * width;
        for _ in 0..cells.ilog2().min(4 * D as u32) {
            let next = widest(&extents);
            extents[next] *= 0.5;
            rows >>= usize::from(next == axis);
        }
        Self { axis, low: low[axis], extent, rows }
    }

    fn apply<const D: usize>(&self, entries: &[Entry<D>], sorted: &mut [Entry<D>]) {
        match entries.len() {
            ..=64 => self.refine(&self.sort::<D, 32>(entries, sorted), sorted),
            65..=1024 => self.refine(&self.sort::<D, 128>(entries, sorted), sorted),
            _ => self.refine(&self.sort::<D, MOST_BUCKETS>(entries, sorted), sorted),
        }
    }

    /// The same on all threads, for the `entry` of each row of some `pieces`.
    fn share<const D: usize>(
        &self,
        pieces: &[Range<usize>],
        entry: impl Fn(usize) -> Entry<D> + Sync,
        sorted: &mut [Entry<D>],
        crew: Crew,
    ) {
        const BUCKETS: usize = 512;
        let bucket = self.bucket::<D, BUCKETS>();
        let counts = crew.map(pieces, |rows| {
            let mut counts = [0; BUCKETS];
            rows.clone().for_each(|row| counts[bucket(&entry(row))] += 1);
            counts
        });
        // Each piece gets a stretch of each bucket to itself.
        let mut places = Vec::from_iter(pieces.iter().map(|_| Vec::with_capacity(BUCKETS)));
        let (len, mut rest, mut ends) = (sorted.len(), &mut *sorted, [0; BUCKETS]);
        for (bucket, end) in ends.iter_mut().enumerate() {
            for (places, counts) in places.iter_mut().zip(&counts) {
                places.push(rest.split_off_mut(..counts[bucket]).unwrap_or_default().iter_mut());
            }
            *end = (len - rest.len()) as u32;
        }
        crew.for_each(pieces.iter().zip(places), |(rows, mut places)| {
            for entry in rows.clone().map(&entry) {
                places[bucket(&entry)].next().into_iter().for_each(|place| *place = entry);
            }
        });
        self.refine(&ends, sorted);
    }

    #[inline(always)]
    fn bucket<const D: usize, const BUCKETS: usize>(&self) -> impl Fn(&Entry<D>) -> usize {
        /// Adding this leaves a small number's nearest integer in the low bits.
        const ROUND: f32 = (1 << 23) as f32;
        let (Self { axis, low, .. }, scale) =
            (*self, (BUCKETS - 1) as f32 / self.extent.max(1e-30));
        move |entry| ((entry.position[axis] - low) * scale + ROUND).to_bits() as usize % BUCKETS
    }

    /// Sorts into buckets, and returns where each ends.
    #[inline(always)]
    fn sort<const D: usize, const BUCKETS: usize>(
        &self,
        entries: &[Entry<D>],
        sorted: &mut [Entry<D>],
    ) -> [u32; BUCKETS] {
        let (bucket, mut ends) = (self.bucket::<D, BUCKETS>(), [0_u32; BUCKETS]);
        entries.iter().for_each(|entry| ends[bucket(entry)] += 1);
        let mut total = 0;
        ends.iter_mut().for_each(|count| total += std::mem::replace(count, total));
        for entry in entries {
            let end = &mut ends[bucket(entry)];
            sorted[*end as usize] = *entry;
            *end += 1;
        }
        ends
    }

    /// Splits the buckets that a cut meets. A far outlier puts everybody else in one.
    fn refine<const D: usize, const BUCKETS: usize>(
        &self,
        ends: &[u32; BUCKETS],
        sorted: &mut [Entry<D>],
    ) {
        /// A bucket this small may be cut anywhere without making a tile much wider.
        const NEGLIGIBLE: usize = 4;
        let bucket = self.bucket::<D, BUCKETS>();
        for cut in (self.rows..sorted.len()).step_by(self.rows) {
            let met = bucket(&sorted[cut]);
            let start = met.checked_sub(1).map_or(0, |before| ends[before] as usize);
            let (start, end) = (start.max(cut - self.rows), ends[met] as usize);
            if start < cut && end - start > NEGLIGIBLE {
                sorted[start..end].select_nth_unstable_by(cut - start, |a, b| {
                    a.position[self.axis].total_cmp(&b.position[self.axis])
                });
            }
        }
    }
}

/// The low and high corners of the box round some `points`.
fn bounds<const D: usize>(points: impl Iterator<Item = [f32; D]>) -> [[f32; D]; 2] {
    let (mut low, mut high) = ([f32::INFINITY; D], [f32::NEG_INFINITY; D]);
    for point in points {
        for (axis, value) in point.into_iter().enumerate() {
            low[axis] = if value < low[axis] { value } else { low[axis] };
            high[axis] = if value > high[axis] { value } else { high[axis] };
        }
    }
    [low, high]
}
