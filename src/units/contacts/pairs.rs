//! One job's contacts, side by side. A contact concerns one or two lanes of a tile, and is measured
//! again in every round, so the rounds take a register of contacts at a time.

use branches::prefetch_read_data;

use super::MOVING;
use crate::math::lanes::*;
use crate::math::{Real, Vector};
use crate::units::tile::{Nearby, Tile};

/// An overlap beyond the slop starts a push only if it is this deep, so most pairs need one round.
const NEGLIGIBLE: f32 = 0.004;

/// The overlap that is let be, as a part of the smaller body's width, by how many of the two are on
/// their way. Two movers keep a little apart, and a crowd that has stopped has slack to stay still.
const SLOP: [f32; 3] = [0.025, 0.002, -0.05];

/// To a mover, a contact counts by its depth in radii and this much more, up to 1. To a body that
/// stands all count alike, which lets it come to rest.
const LEAST_STRESS: f32 = 0.3;

/// What no round changes about one body's side of a contact.
#[derive(Clone, Copy)]
pub(super) struct Pair<S: Simd, const D: usize> {
    /// From the body to the other, before any push.
    pub apart: Vectors<S, D>,
    /// The sum of their headings.
    pub headings: Vectors<S, D>,
    /// The distance that they keep, and the least overlap beyond that which starts a push.
    pub rest: Floats<S>,
    pub least_depth: Floats<S>,
    /// The part of the overlap that the body gives up, or [`ALIKE`].
    pub share: Floats<S>,
    pub per_radius: Floats<S>,
    pub least_stress: Floats<S>,
}

/// What the lanes of a tile bring to each of their pairs.
pub(super) struct Side<'a, S: Simd, const D: usize> {
    pub tile: Tile<'a, S, D>,
    heading: Vectors<S, D>,
    /// Against a body that stands, and against a mover.
    slops: [Floats<S>; 2],
    per_radius: Floats<S>,
    least_stress: Floats<S>,
}

impl<'a, S: Simd, const D: usize> Side<'a, S, D> {
    #[inline(always)]
    pub fn new(tile: Tile<'a, S, D>) -> Self {
        let (one, moving) = (tile.radius.constant(1.0), tile.having(MOVING));
        Self {
            tile,
            heading: Vectors::load(tile.simd, &tile.crowd.heading.axes(), tile.row),
            slops: [
                Floats::select(moving, one * SLOP[1], one * SLOP[0]) * 2.0,
                Floats::select(moving, one * SLOP[2], one * SLOP[1]) * 2.0,
            ],
            per_radius: one / tile.radius,
            least_stress: Floats::select(moving, one * LEAST_STRESS, one),
        }
    }

    #[inline(always)]
    fn pair(&self, other: usize, apart: Vectors<S, D>, share: Floats<S>) -> Pair<S, D> {
        let Tile { simd, crowd, radius, .. } = self.tile;
        let (theirs, moves) =
            (radius.constant(crowd.radius[other]), crowd.status[other].has(MOVING));
        let smaller = radius.min(theirs);
        Pair {
            apart,
            headings: self.heading + Vectors::broadcast(simd, &crowd.heading.axes(), other),
            rest: radius + theirs - smaller * self.slops[usize::from(moves)],
            least_depth: smaller * (2.0 * NEGLIGIBLE),
            share,
            per_radius: self.per_radius,
            least_stress: self.least_stress,
        }
    }
}

/// In place of a share, for two movers of one kind. Theirs are worked out in each round.
pub(super) const ALIKE: f32 = -1.0;

/// The rows of the body and of the other, and the fields of a [`Pair`] that are not vectors.
const SCALARS: usize = 7;

const fn fields(dimensions: usize) -> usize {
    SCALARS + 2 * dimensions
}

/// The pairs in one sheet. Each field of a sheet is followed by a register of slack.
pub(super) const SHEET: usize = 240;
const STRIDE: usize = SHEET + MAX_LANES;

/// This holds 15 pairs for each row of a job, which only a heap of bodies goes beyond.
const MOST_SHEETS: usize = 64;

#[derive(Default)]
pub(super) struct Pairs<const D: usize> {
    /// The fields of each sheet in turn.
    fields: Vec<[f32; STRIDE]>,
    /// How many pairs each sheet holds.
    lens: Vec<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct Sheet<'a, const D: usize> {
    fields: &'a [[f32; STRIDE]],
    pub len: usize,
}

impl<const D: usize> Pairs<D> {
    pub fn clear(&mut self) {
        self.lens.clear();
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.lens.len() >= MOST_SHEETS
    }

    /// Adds the pairs between one `side` and an `other` body that lies at `apart`.
    #[inline(always)]
    pub fn extend<S: Simd>(
        &mut self,
        side: &Side<'_, S, D>,
        other: Nearby,
        apart: Vectors<S, D>,
        share: Floats<S>,
    ) {
        let (tile, pair) = (side.tile, side.pair(other.row as usize, apart, share));
        let chosen = tile.mask(other.lanes);
        let rows = [
            lane_numbers(tile.simd) + tile.row as i32,
            Ints::<S>::splat(tile.simd, other.row as i32),
        ];
        if self.lens.last().is_none_or(|&len| len > SHEET - width::<S>()) {
            self.add_sheet();
        }
        let sheet = self.lens.len() - 1;
        let (len, columns) =
            (self.lens[sheet].min(SHEET), &mut self.fields[sheet * fields(D)..][..fields(D)]);
        let Pair { apart, headings, rest, least_depth, share, per_radius, least_stress } = pair;
        let (own, other) = (Floats(rows[0].bitcast()), Floats(rows[1].bitcast()));
        let mut all = [own; fields(3)];
        all[..SCALARS].copy_from_slice(&[
            own,
            other,
            rest,
            least_depth,
            share,
            per_radius,
            least_stress,
        ]);
        all[SCALARS..][..D].copy_from_slice(&apart.0);
        all[SCALARS + D..][..D].copy_from_slice(&headings.0);
        for field in &mut all[..columns.len()] {
            field.0 = field.0.compress(chosen);
        }
        for (field, column) in all.iter().zip(&mut *columns) {
            field.store(column, len);
        }
        Sheet::<D> { fields: columns, len }.look_ahead(len);
        self.lens[sheet] += bits::<S>(chosen).count_ones() as usize;
    }

    #[cold]
    fn add_sheet(&mut self) {
        self.lens.push(0);
        let needed = self.lens.len() * fields(D);
        if let Some(more) = needed.checked_sub(self.fields.len()) {
            self.fields.reserve_exact(more);
            self.fields.resize(needed, [0.0; STRIDE]);
        }
    }

    #[inline(always)]
    pub fn sheets(&self) -> impl Iterator<Item = Sheet<'_, D>> {
        let sheets = self.fields.chunks_exact(fields(D)).zip(&self.lens);
        sheets.map(|(fields, &len)| Sheet { fields, len: len.min(SHEET) })
    }
}

impl<'a, const D: usize> Sheet<'a, D> {
    /// The rows of the bodies, and those of the others.
    #[inline(always)]
    pub fn rows(self) -> [&'a [u32]; 2] {
        [0, 1].map(|field| bytemuck::cast_slice(&self.fields[field][..self.len]))
    }

    /// Starts to bring the fields of the next sheet into the cache, from pair `first` on.
    #[inline(always)]
    pub fn look_ahead(self, first: usize) {
        let next = self.fields.as_ptr_range().end.cast::<f32>();
        for field in 0..fields(D) {
            prefetch_read_data::<_, 0>(next.wrapping_add(field * STRIDE + first));
        }
    }

    /// A register of pairs from `first` on.
    #[inline(always)]
    pub fn get<S: Simd>(self, simd: S, first: usize) -> Pair<S, D> {
        let mut all = [Floats::splat(simd, 0.0); fields(3)];
        for field in 2..fields(D) {
            all[field] = Floats::load(simd, &self.fields[field], first);
        }
        let [_, _, rest, least_depth, share, per_radius, least_stress, vectors @ ..] = all;
        let (mut apart, mut headings) = (Vector([rest; D]), Vector([rest; D]));
        for axis in 0..D {
            (apart[axis], headings[axis]) = (vectors[axis], vectors[D + axis]);
        }
        Pair { apart, headings, rest, least_depth, share, per_radius, least_stress }
    }
}
