//! A tree of bounding boxes over the tiles. Node `n` has children `n * BLOCK` onward.
//!
//! In a wrapped world a box is periodic: it may reach past a seam, and then holds what lies just
//! inside the opposite edge. So a row that crosses the seam does not stretch its tile's box.

use crate::agents::{JOB, VectorColumn, set_point};
use crate::exec::{Crew, vectorised};
use crate::math::lanes::*;
use crate::math::{Point, Real, Space};
use crate::spatial::{BLOCK, Scene};

/// Boxes are widened by this part of their coordinates, which covers all rounding in the search.
pub(super) const ROUNDING: f32 = 4.0 * f32::EPSILON;

/// The half-width of a box that holds nothing and that nothing is near.
pub(super) const EMPTY: f32 = f32::NEG_INFINITY;

#[derive(Default)]
pub(super) struct Boxes<const D: usize> {
    pub centre: VectorColumn<D>,
    pub half: VectorColumn<D>,
    pub len: usize,
}

impl<const D: usize> Boxes<D> {
    /// Makes room for `len` boxes, and empties the padding after them.
    #[inline]
    pub fn fit(&mut self, len: usize) {
        self.len = len;
        self.centre.fit(len);
        self.half.fit(len);
        self.half.0.iter_mut().for_each(|half| half[len..].fill(EMPTY));
    }

    #[inline(always)]
    pub fn get(&self, node: usize) -> (Point<D>, Point<D>) {
        (self.centre.get(node), self.half.get(node))
    }
}

#[derive(Default)]
pub(super) struct BoxTree<const D: usize> {
    /// The tiles, then the blocks, and so on up to a single root.
    pub levels: Vec<Boxes<D>>,
}

impl<const D: usize> BoxTree<D> {
    /// Given the `places` of the rows in the last step, it brings those up to date too, and returns
    /// no less than the longest move from them.
    pub fn refit(
        &mut self,
        scene: Scene<'_, D>,
        places: Option<&mut VectorColumn<D>>,
        crew: Crew,
    ) -> f32 {
        let width = scene.isa.width();
        let mut counts = vec![scene.len.div_ceil(width)];
        while counts.len() < 2 || counts[counts.len() - 1] > 1 {
            counts.push(counts[counts.len() - 1].div_ceil(BLOCK));
        }
        self.levels.resize_with(counts.len(), Boxes::default);
        self.levels.iter_mut().zip(counts).for_each(|(level, count)| level.fit(count));

        const ROWS: usize = 4 * JOB;
        let Boxes { centre, half, .. } = &mut self.levels[0];
        let mut places = places.into_iter().flat_map(|places| {
            places.fit(scene.len);
            places.chunks(ROWS)
        });
        let jobs = centre.chunks(ROWS / width).zip(half.chunks(ROWS / width));
        let jobs = jobs.map(|boxes| (boxes, places.next())).enumerate();
        let moves = crew.map(jobs, |(job, ((centre, half), places))| {
            vectorised!(scene.isa, simd => {
                fit_tiles(simd, scene, job * ROWS, centre, half);
                match places {
                    Some(places) => follow(simd, scene, job * ROWS, places),
                    None => 0.0,
                }
            })
        });
        for level in 1..self.levels.len() {
            let (below, above) = self.levels.split_at_mut(level);
            let (children, parents) = (&below[level - 1], &mut above[0]);
            vectorised!(scene.isa, simd => fit_parents(simd, scene.space, children, parents));
        }
        moves.into_iter().fold(0.0, f32::max)
    }

    pub fn tiles(&self) -> usize {
        self.levels[0].len
    }

    /// A measure of the space within `reach` of the box of a `tile`.
    pub fn searched_volume(&self, tile: usize, reach: f32) -> f32 {
        self.levels[0].half.get(tile).0.iter().map(|half| half + reach.max(1e-6)).product()
    }
}

/// Fits the tiles from row `first` on, a register's worth of them at a time.
#[inline(always)]
fn fit_tiles<S: Simd, const D: usize>(
    simd: S,
    scene: Scene<'_, D>,
    first: usize,
    mut centre: [&mut [f32]; D],
    mut half: [&mut [f32]; D],
) {
    let width = width::<S>();
    let tiles = centre[0].len().min((scene.len - first).div_ceil(width));
    for tile in (0..tiles).step_by(width) {
        let row = first + tile * width;
        let mut awkward = first_lanes(simd, tiles - tile);
        if row + width * width <= scene.len {
            awkward = first_lanes(simd, 0);
            for axis in 0..D {
                let (low, high) = extremes(simd, scene, axis, row);
                let (middle, size, period) =
                    ((low + high) * 0.5, (high - low) * 0.5, scene.space.period[axis]);
                let magnitude =
                    if period.is_finite() { size.constant(period) } else { middle.abs() };
                middle.store(centre[axis], tile);
                (size + (magnitude + size) * ROUNDING).store(half[axis], tile);
                if period.is_finite() {
                    awkward |= size.constant(period * 0.25).below(size)
                        | middle.below(size.constant(0.0))
                        | size.constant(period).within(middle);
                }
            }
        }
        for lane in set_lanes(bits::<S>(awkward)) {
            let row = row + lane * width;
            let bounds = fit_lanes(simd, scene, row, bits::<S>(first_lanes(simd, scene.len - row)));
            set_point(&mut centre, tile + lane, bounds.0);
            set_point(&mut half, tile + lane, bounds.1);
        }
    }
}

/// The least and the most on an `axis` of each tile from `row` on, a lane a tile. Seams are ignored.
#[inline(always)]
fn extremes<S: Simd, const D: usize>(
    simd: S,
    scene: Scene<'_, D>,
    axis: usize,
    row: usize,
) -> (Floats<S>, Floats<S>) {
    let (zero, rows) = (Floats::splat(simd, 0.0), row..row + width::<S>() * width::<S>());
    let (values, mut ranges) = (&scene.positions[axis][rows.clone()], [(zero, zero); MAX_LANES]);
    for (tile, range) in ranges[..width::<S>()].iter_mut().enumerate() {
        let points = Floats::load(simd, values, tile * width::<S>());
        *range = (points, points);
        if let Some(radii) = scene.radii {
            let radii = Floats::load(simd, &radii[rows.clone()], tile * width::<S>());
            *range = (points - radii, points + radii);
        }
    }
    // Each round halves the lanes of a tile, and so packs two registers into one.
    for round in 1..=width::<S>().ilog2() {
        for pair in 0..width::<S>() >> round {
            let (one, other) = (ranges[2 * pair], ranges[2 * pair + 1]);
            let (low, high) = (one.0.0.deinterleave(other.0.0), one.1.0.deinterleave(other.1.0));
            ranges[pair] = (Floats(low.0.min(low.1)), Floats(high.0.max(high.1)));
        }
    }
    ranges[0]
}

/// Sets `places` to the positions from row `first` on, and returns no less than the longest change.
#[inline(always)]
fn follow<S: Simd, const D: usize>(
    simd: S,
    scene: Scene<'_, D>,
    first: usize,
    mut places: [&mut [f32]; D],
) -> f32 {
    let (len, mut longest) = (places[0].len().min(scene.len - first), Floats::splat(simd, 0.0));
    for row in (0..len).step_by(width::<S>()) {
        let now = Vectors::load(simd, &scene.positions, first + row);
        let mut change = now - Vectors::load(simd, &places, row);
        for axis in 0..D {
            let length = change[axis].abs();
            change[axis] = length.min(-length + scene.space.period[axis]);
        }
        longest = longest.max(change.length_squared().masked(first_lanes(simd, len - row)));
        now.store(&mut places, row);
    }
    let rounding = if scene.space.wraps() { scene.space.period.length() * ROUNDING } else { 0.0 };
    longest.0.reduce_max().sqrt() * 1.000_01 + rounding + 1e-18
}

/// The box of some `lanes` of the tile at `row`. There is at least one, and none is padding.
#[inline(always)]
pub(super) fn fit_lanes<S: Simd, const D: usize>(
    simd: S,
    scene: Scene<'_, D>,
    row: usize,
    lanes: u16,
) -> (Point<D>, Point<D>) {
    let chosen = mask_of(simd, lanes);
    let radii = match scene.radii {
        Some(radii) => Floats::load(simd, radii, row).masked(chosen),
        None => Floats::splat(simd, 0.0),
    };
    let (mut centre, mut half) = (Point::ZERO, Point::ZERO);
    for axis in 0..D {
        let (values, period) = (scene.positions[axis], scene.space.period[axis]);
        let anchor = Floats::splat(simd, values[row + lanes.trailing_zeros() as usize]);
        let points = image_near(
            Floats::select(chosen, Floats::load(simd, values, row), anchor),
            anchor,
            period,
        );
        (centre[axis], half[axis]) = enclose(points - radii, points + radii, period);
    }
    (centre, half)
}

#[inline(always)]
fn fit_parents<S: Simd, const D: usize>(
    simd: S,
    space: &Space<D>,
    children: &Boxes<D>,
    parents: &mut Boxes<D>,
) {
    for axis in 0..D {
        let (centres, halves) = (&*children.centre.0[axis], &*children.half.0[axis]);
        for parent in 0..parents.len {
            let anchor = Floats::splat(simd, centres[parent * BLOCK]);
            let (mut low, mut high) = (anchor, anchor);
            for child in (parent * BLOCK..(parent + 1) * BLOCK).step_by(width::<S>()) {
                let centre =
                    image_near(Floats::load(simd, centres, child), anchor, space.period[axis]);
                let half = Floats::load(simd, halves, child);
                (low, high) = (low.min(centre - half), high.max(centre + half));
            }
            (parents.centre.0[axis][parent], parents.half.0[axis][parent]) =
                enclose(low, high, space.period[axis]);
        }
    }
}

/// The image of each value that is nearest to `anchor`.
#[inline(always)]
fn image_near<S: Simd>(values: Floats<S>, anchor: Floats<S>, period: f32) -> Floats<S> {
    let (apart, period) = (values - anchor, values.constant(period));
    values + period.masked(apart.below(period * -0.5)) - period.masked((period * 0.5).below(apart))
}

/// The centre, within one period, and the half-width of an interval that holds every lane's.
#[inline(always)]
fn enclose<S: Simd>(low: Floats<S>, high: Floats<S>, period: f32) -> (f32, f32) {
    let (low, high) = (low.0.reduce_min(), high.0.reduce_max());
    let (mut centre, half) = ((low + high) * 0.5, (high - low) * 0.5);
    let mut magnitude = centre.abs();
    if period.is_finite() {
        magnitude = period;
        if !(0.0..period).contains(&centre) {
            centre -= (centre / period).floor() * period;
        }
    }
    (centre, half + (magnitude + half) * ROUNDING)
}
