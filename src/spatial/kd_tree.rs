//! kiddo's tree, used for candidates only: its rounding and its order are its own.

use std::num::NonZero;

use kiddo::{ImmutableKdTree, SquaredEuclidean};

use crate::exec::Crew;
use crate::math::{Point, Space};

/// A tree over points, which it knows by their place in the sequence it was built from.
#[derive(Default)]
pub(crate) struct KdTree<const D: usize>(Option<ImmutableKdTree<f32, D>>);

impl<const D: usize> KdTree<D> {
    pub fn new(points: impl Iterator<Item = Point<D>>, crew: Crew) -> Self {
        let points: Vec<[f32; D]> = points.map(|point| point.0).collect();
        if points.is_empty() {
            return Self(None);
        }
        let builder = ImmutableKdTree::<f32, D>::builder();
        // Left to itself, kiddo builds a large tree on rayon's global pool.
        let tree = match crew.is_parallel() {
            true => builder.build_from_slice(&points),
            false => builder.with_serial_construction().build_from_slice(&points),
        };
        Self(Some(tree.expect("an immutable tree takes any points that a u32 can number")))
    }

    /// Visits every point within `radius` of `centre`, and perhaps a few just beyond. In a wrapped
    /// world a point may be visited more than once.
    pub fn around(
        &self,
        space: &Space<D>,
        centre: Point<D>,
        radius: f32,
        mut visit: impl FnMut(u32),
    ) {
        let Some(tree) = &self.0 else { return };
        // Shifting the centre by a period rounds it.
        let rounding =
            space.size.filter(|_| space.wraps()).map_or(0.0, |size| size.length() * 5e-7);
        let radius = radius * 1.000_01 + rounding + 1e-15;
        'images: for shifted_axes in 0..1_usize << D {
            let mut image = centre;
            for axis in (0..D).filter(|axis| shifted_axes >> axis & 1 == 1) {
                let (here, period) = (centre[axis], space.period[axis]);
                if !space.wraps() || here.min(period - here) > radius {
                    continue 'images;
                }
                image[axis] += if here < period * 0.5 { period } else { -period };
            }
            tree.query(&image.0)
                .within::<SquaredEuclidean<f32>>((radius * radius).min(f32::MAX))
                .unsorted()
                .visit(|found| visit(found.item));
        }
    }

    /// A radius round `centre` that holds at least `count` points, or all that there are.
    pub fn radius_holding(&self, centre: Point<D>, count: NonZero<usize>) -> f32 {
        let Some(tree) = &self.0 else { return 0.0 };
        let nearest = tree.query(&centre.0).nearest_n::<SquaredEuclidean<f32>>(count).execute();
        nearest.iter().map(|found| found.distance).fold(0.0, f32::max).sqrt() * 1.000_01
    }
}
