//! What the units of one group know of the route that they share.

use crate::codec::{record, require};
use crate::math::Point;

/// No point of a route is this far from the origin.
pub(super) const FURTHEST: f32 = 1e14;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Stream<const D: usize> {
    /// The point that they share a route to.
    pub hub: Point<D>,
    /// The radius of a disc with the area of all their bodies.
    pub breadth: f32,
}

record!([const D: usize] Stream<D> { hub, breadth } check |stream| {
    require((0.0..FURTHEST).contains(&stream.breadth), "a length is impossible")
});
