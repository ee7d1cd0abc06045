//! The waypoints of an order.

use crate::codec::{require, wrapper};
use crate::math::{Point, Space};

/// Each point, with the length of the path from it to the end. Units count the points from the end.
#[derive(Debug)]
pub(crate) struct Path<const D: usize>(pub Vec<(Point<D>, f32)>);

wrapper!([const D: usize] Path<D>, check |path| {
    require(path.0.iter().all(|(_, beyond)| (0.0..f32::MAX).contains(beyond)), "a length is impossible")
});

impl<const D: usize> Path<D> {
    pub fn new(points: &[Point<D>], space: &Space<D>) -> Self {
        let mut legs: Vec<_> = points.iter().map(|&point| (point, 0.0)).collect();
        let mut beyond = 0.0;
        for leg in (1..points.len()).rev() {
            beyond += f64::from(space.between(points[leg - 1], points[leg]).length());
            legs[leg - 1].1 = beyond as f32;
        }
        Self(legs)
    }

    /// The point that has so many `after` it, and the length of the path beyond it.
    #[inline]
    pub fn leg(&self, after: u32) -> (Point<D>, f32) {
        self.0[self.0.len() - 1 - after as usize]
    }
}
