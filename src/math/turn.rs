//! Turning a unit vector by a bounded angle, without trigonometry from the platform.

use std::f32::consts::PI;

use super::{Real, Vector};

/// Two headings whose sine is below this are opposite to within rounding.
const OPPOSITE: f32 = 1e-6;

/// The angle that may be turned in a step of length `travel`: the tighter of the two limits.
#[inline(always)]
pub(crate) fn turn_limit<T: Real>(max_turn: T, radius: T, travel: T) -> T {
    T::select(travel.below(max_turn * radius), travel / radius, max_turn)
}

/// `heading` turned toward `wanted` by at most `limit` radians. Both are unit vectors.
/// A half turn goes left, about z where it can.
#[inline(always)]
pub(crate) fn turn_toward<T: Real, const D: usize>(
    heading: Vector<T, D>,
    wanted: Vector<T, D>,
    limit: T,
) -> Vector<T, D> {
    MostTurn::new(limit).toward(heading, wanted)
}

/// A limit on a turn, ready for any number of them.
#[derive(Clone, Copy)]
pub(crate) struct MostTurn<T> {
    sin: T,
    cos: T,
    /// The square of its chord. Chords tell small angles apart, where cosines would all round to 1.
    chord: T,
}

impl<T: Real> MostTurn<T> {
    #[inline(always)]
    pub fn new(limit: T) -> Self {
        let half_turn = limit.constant(PI);
        let (sin, cos) = sin_cos(limit.at_most(half_turn) * 0.5);
        let chord = T::select(limit.below(half_turn), sin * sin * 4.0, sin.constant(f32::INFINITY));
        Self { sin: sin * cos * 2.0, cos: cos * cos - sin * sin, chord }
    }

    /// See [`turn_toward`].
    #[inline(always)]
    pub fn toward<const D: usize>(
        self,
        heading: Vector<T, D>,
        wanted: Vector<T, D>,
    ) -> Vector<T, D> {
        let too_far = self.chord.below((wanted - heading).length_squared());
        if !T::any(too_far) {
            return wanted;
        }
        let turned = heading * self.cos + sideways(heading, wanted) * self.sin;
        // One Newton step keeps the length at 1 as rounding errors gather.
        let turned = turned * (turned.length_squared() * -0.5 + 1.5);
        Vector::select(too_far, turned, wanted)
    }
}

/// The unit vector square to `heading` on the side of `wanted`.
#[inline(always)]
fn sideways<T: Real, const D: usize>(heading: Vector<T, D>, wanted: Vector<T, D>) -> Vector<T, D> {
    let zero = heading[0].constant(0.0);
    let behind = heading.dot(wanted).below(zero);
    if D == 2 {
        let margin = T::select(behind, zero.constant(-OPPOSITE), zero);
        let right = heading.cross_z(wanted).below(margin);
        return Vector::select(right, -heading.left(), heading.left());
    }
    let mut side = cross(cross(heading, wanted), heading);
    let opposite = behind & side.length_squared().below(zero.constant(OPPOSITE * OPPOSITE));
    side = Vector::select(opposite, heading.left(), side);
    let mut x_axis = Vector([zero; D]);
    x_axis[0] = zero.constant(1.0);
    side.direction_or(x_axis)
}

#[inline(always)]
fn cross<T: Real, const D: usize>(a: Vector<T, D>, b: Vector<T, D>) -> Vector<T, D> {
    let mut product = a;
    for axis in 0..D {
        let (next, last) = ((axis + 1) % D, (axis + 2) % D);
        product[axis] = a[next] * b[last] - a[last] * b[next];
    }
    product
}

/// The sine and cosine of any angle.
#[inline(always)]
pub(crate) fn sin_cos_of_any<T: Real>(angle: T) -> (T, T) {
    let (sin, cos) = sin_cos((angle - (angle * (0.5 / PI) + 0.5).floor() * (2.0 * PI)) * 0.5);
    (sin * cos * 2.0, cos * cos - sin * sin)
}

/// A unit vector square to `heading`, at an `angle` round it from its left. In 2D it is the left.
#[inline(always)]
pub(crate) fn square_to<T: Real, const D: usize>(heading: Vector<T, D>, angle: T) -> Vector<T, D> {
    if D == 2 {
        return heading.left();
    }
    let (left, (sin, cos)) = (sideways(heading, -heading), sin_cos_of_any(angle));
    left * cos + cross(heading, left) * sin
}

/// The sine and cosine of an angle up to a quarter turn, by their Taylor series.
#[inline(always)]
fn sin_cos<T: Real>(angle: T) -> (T, T) {
    const SIN: [f32; 5] = [1.0 / 362_880.0, -1.0 / 5040.0, 1.0 / 120.0, -1.0 / 6.0, 1.0];
    const COS: [f32; 5] = [1.0 / 40_320.0, -1.0 / 720.0, 1.0 / 24.0, -0.5, 1.0];
    let square = angle * angle;
    let mut sin = angle.constant(-1.0 / 39_916_800.0);
    let mut cos = square * (1.0 / 479_001_600.0) + -1.0 / 3_628_800.0;
    for term in 0..5 {
        sin = sin * square + SIN[term];
        cos = cos * square + COS[term];
    }
    (sin * angle, cos)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_series_match_libm() {
        for part in 0..=100 {
            let angle = part as f32 * PI / 200.0;
            let (sin, cos) = sin_cos(angle);
            assert!((sin - libm::sinf(angle)).abs() < 3e-7, "sin {angle}");
            assert!((cos - libm::cosf(angle)).abs() < 3e-7, "cos {angle}");
        }
    }

    #[test]
    fn a_vertical_heading_can_reverse() {
        let turned = turn_toward(Vector([0.0, 0.0, 1.0]), Vector([0.0, 0.0, -1.0]), PI / 2.0);
        assert!((turned - Vector([1.0, 0.0, 0.0])).length() < 1e-6, "{turned:?}");
    }
}
