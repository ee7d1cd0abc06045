//! A tree of bounding boxes over the tiles. Node `n` has children `n * BLOCK` onward.
//!
//! In a wrapped world a box is periodic: it may reach past a seam, and then holds what lies just
//! inside the opposite edge. So a row that crosses the seam does not stretch its tile's box.

use crate::agents::{JOB, VectorColumn};
use crate::exec::{Crew, vectorised};
use crate::math::lanes::*;
use crate::math::{Point, Real, Space};
use crate::spatial::{BLOCK, Scene};

/// Boxes are widened by this part of their coordinates, which covers all rounding in the search.
const ROUNDING: f32 = 4.0 * f32::EPSILON;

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
    pub fn refit(&mut self, scene: Scene<'_, D>, crew: Crew) {
        let width = scene.isa.width();
        let mut counts = vec![scene.len.div_ceil(width)];
        while counts.len() < 2 || counts[counts.len() - 1] > 1 {
            counts.push(counts[counts.len() - 1].div_ceil(BLOCK));
        }
        self.levels.resize_with(counts.len(), Boxes::default);
        self.levels.iter_mut().zip(counts).for_each(|(level, count)| level.fit(count));

        const ROWS: usize = 4 * JOB;
        let Boxes { centre, half, .. } = &mut self.levels[0];
        let jobs = centre.chunks(ROWS / width).zip(half.chunks(ROWS / width)).enumerate();
        crew.for_each(jobs, |(job, (centre, half))| {
            vectorised!(scene.isa, simd => fit_tiles(simd, scene, job * ROWS, centre, half));
        });
        for level in 1..self.levels.len() {
            let (below, above) = self.levels.split_at_mut(level);
            let (children, parents) = (&below[level - 1], &mut above[0]);
            vectorised!(scene.isa, simd => fit_parents(simd, scene.space, children, parents));
        }
    }

    /// For each tile, a measure of the space within `reach` of its box.
    pub fn searched_volumes(&self, reach: f32) -> impl ExactSizeIterator<Item = f32> {
        let tiles = &self.levels[0];
        let (half, reach) = (tiles.half.axes(), reach.max(1e-6));
        (0..tiles.len).map(move |tile| half.iter().map(|half| half[tile] + reach).product())
    }
}

#[inline(always)]
fn fit_tiles<S: Simd, const D: usize>(
    simd: S,
    scene: Scene<'_, D>,
    first: usize,
    centre: [&mut [f32]; D],
    half: [&mut [f32]; D],
) {
    for axis in 0..D {
        let (values, period) = (scene.positions[axis], scene.space.period[axis]);
        let rows = (first..scene.len).step_by(width::<S>());
        for (row, (centre, half)) in rows.zip(centre[axis].iter_mut().zip(&mut *half[axis])) {
            let anchor = Floats::splat(simd, values[row]);
            let live = first_lanes(simd, scene.len - row);
            let mut points = Floats::select(live, Floats::load(simd, values, row), anchor);
            if scene.space.wraps() {
                points = image_near(points, anchor, period);
            }
            (*centre, *half) = match scene.radii {
                Some(radii) => {
                    let radii = Floats::load(simd, radii, row).masked(live);
                    enclose(points - radii, points + radii, period)
                }
                None => enclose(points, points, period),
            };
        }
    }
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
