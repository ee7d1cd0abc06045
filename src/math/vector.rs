//! A vector with `D` axes, over one number or over SIMD lanes.
//!
//! The bodies are plain loops: a closure that is not inlined would lose the caller's instruction set.

use std::ops::{Add, AddAssign, Index, IndexMut, Mul, Neg, Sub};

use super::Real;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Vector<T, const D: usize>(pub [T; D]);

/// One agent's position, velocity or direction.
pub(crate) type Point<const D: usize> = Vector<f32, D>;

/// A squared length below this has no direction worth trusting.
const NO_LENGTH: f32 = 1e-30;

impl<T: Real, const D: usize> Vector<T, D> {
    #[inline(always)]
    pub fn dot(self, other: Self) -> T {
        let mut sum = self[0] * other[0];
        for axis in 1..D {
            sum = sum + self[axis] * other[axis];
        }
        sum
    }

    #[inline(always)]
    pub fn length_squared(self) -> T {
        self.dot(self)
    }

    #[inline(always)]
    pub fn length(self) -> T {
        self.length_squared().sqrt()
    }

    /// Whether the vector is too short to point anywhere.
    #[inline(always)]
    pub fn is_tiny(self) -> T::Mask {
        self.length_squared().below(self[0].constant(NO_LENGTH))
    }

    #[inline(always)]
    pub fn is_zero(self) -> T::Mask {
        let mut size = self[0].abs();
        for axis in 1..D {
            size = size + self[axis].abs();
        }
        !size.constant(0.0).below(size)
    }

    /// The unit vector along `self`, or `fallback` if there is none.
    #[inline(always)]
    pub fn direction_or(self, fallback: Self) -> Self {
        Self::select(self.is_tiny(), fallback, self * (self[0].constant(1.0) / self.length()))
    }

    /// `self`, shortened to `limit` if it is longer.
    #[inline(always)]
    pub fn shortened(self, limit: T) -> Self {
        let length = self.length();
        Self::select(limit.below(length), self * (limit / length), self)
    }

    /// The product axis by axis.
    #[inline(always)]
    pub fn scaled_by(mut self, factors: Self) -> Self {
        for axis in 0..D {
            self[axis] = self[axis] * factors[axis];
        }
        self
    }

    /// The z of the cross product: positive when `other` lies to the left.
    #[inline(always)]
    pub fn cross_z(self, other: Self) -> T {
        self[0] * other[1] - self[1] * other[0]
    }

    /// The part in the xy plane, turned a quarter left.
    #[inline(always)]
    pub fn left(self) -> Self {
        let mut left = Self([self[0].constant(0.0); D]);
        left[0] = -self[1];
        left[1] = self[0];
        left
    }

    #[inline(always)]
    pub fn select(mask: T::Mask, mut yes: Self, no: Self) -> Self {
        for axis in 0..D {
            yes[axis] = T::select(mask, yes[axis], no[axis]);
        }
        yes
    }
}

impl<const D: usize> Point<D> {
    pub const ZERO: Self = Self([0.0; D]);

    /// A vector in the xy plane.
    #[inline]
    pub const fn flat(x: f32, y: f32) -> Self {
        let mut flat = Self::ZERO;
        flat.0[0] = x;
        flat.0[1] = y;
        flat
    }

    #[inline]
    pub fn of_plane(point: glam::Vec2) -> Self {
        Self::flat(point.x, point.y)
    }

    /// Its part in the xy plane.
    #[inline]
    pub fn xy(self) -> glam::Vec2 {
        glam::Vec2::new(self[0], self[1])
    }

    /// As a level takes it, whatever the dimensions.
    #[inline]
    pub fn solid(self) -> glam::Vec3 {
        self.padded().into()
    }

    #[inline]
    pub fn of_solid(solid: glam::Vec3) -> Self {
        Self(std::array::from_fn(|axis| solid[axis]))
    }

    /// The same vector with three axes.
    #[inline]
    pub fn padded(self) -> [f32; 3] {
        std::array::from_fn(|axis| if axis < D { self[axis] } else { 0.0 })
    }
}

impl<const D: usize> Default for Point<D> {
    fn default() -> Self {
        Self::ZERO
    }
}

impl<T, const D: usize> Index<usize> for Vector<T, D> {
    type Output = T;
    #[inline(always)]
    fn index(&self, axis: usize) -> &T {
        &self.0[axis]
    }
}

impl<T, const D: usize> IndexMut<usize> for Vector<T, D> {
    #[inline(always)]
    fn index_mut(&mut self, axis: usize) -> &mut T {
        &mut self.0[axis]
    }
}

impl<T: Real, const D: usize> Add for Vector<T, D> {
    type Output = Self;
    #[inline(always)]
    fn add(mut self, other: Self) -> Self {
        for axis in 0..D {
            self[axis] = self[axis] + other[axis];
        }
        self
    }
}

impl<T: Real, const D: usize> AddAssign for Vector<T, D> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<T: Real, const D: usize> Sub for Vector<T, D> {
    type Output = Self;
    #[inline(always)]
    fn sub(mut self, other: Self) -> Self {
        for axis in 0..D {
            self[axis] = self[axis] - other[axis];
        }
        self
    }
}

impl<T: Real, const D: usize> Mul<T> for Vector<T, D> {
    type Output = Self;
    #[inline(always)]
    fn mul(mut self, factor: T) -> Self {
        for axis in 0..D {
            self[axis] = self[axis] * factor;
        }
        self
    }
}

impl<T: Real, const D: usize> Neg for Vector<T, D> {
    type Output = Self;
    #[inline(always)]
    fn neg(mut self) -> Self {
        for axis in 0..D {
            self[axis] = -self[axis];
        }
        self
    }
}
