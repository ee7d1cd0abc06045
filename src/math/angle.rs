//! Angles in radians. Zero is +x, and positive turns toward +y, which is called left.

use super::Point;

/// The unit vector at `angle` in the xy plane.
pub(crate) fn direction<const D: usize>(angle: f32) -> Point<D> {
    direction_exactly(angle.into())
}

pub(crate) fn direction_exactly<const D: usize>(angle: f64) -> Point<D> {
    let (sin, cos) = libm::sincos(angle);
    Point::flat(cos as f32, sin as f32)
}

/// The angle of `vector` in the xy plane, from -π to π.
pub(crate) fn of<const D: usize>(vector: Point<D>) -> f32 {
    libm::atan2(f64::from(vector[1]), f64::from(vector[0])) as f32
}
