//! The bridge between a number of dimensions and glam's vector types.

use std::fmt::Debug;
use std::ops::{Add, Mul, Sub};

use glam::{Vec2, Vec3};

use super::Point;

/// A number of dimensions as a type. Code for both 2D and 3D asks for `Dim<D>: Dimension<D>`.
#[derive(Debug)]
pub struct Dim<const D: usize>;

/// Implemented for `Dim<2>` and `Dim<3>` alone.
pub trait Dimension<const D: usize>: sealed::Sealed {
    /// glam's vector with `D` axes.
    type Vector: Copy
        + Debug
        + PartialEq
        + Send
        + Sync
        + bytemuck::Pod
        + From<[f32; D]>
        + Into<[f32; D]>
        + Add<Output = Self::Vector>
        + Sub<Output = Self::Vector>
        + Mul<f32, Output = Self::Vector>;
}

/// [`Vec2`] in 2D and [`Vec3`] in 3D.
pub type VecN<const D: usize> = <Dim<D> as Dimension<D>>::Vector;

impl Dimension<2> for Dim<2> {
    type Vector = Vec2;
}

impl Dimension<3> for Dim<3> {
    type Vector = Vec3;
}

impl<const D: usize> Point<D>
where
    Dim<D>: Dimension<D>,
{
    #[inline]
    pub fn to_glam(self) -> VecN<D> {
        self.0.into()
    }
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for super::Dim<2> {}
    impl Sealed for super::Dim<3> {}
}
