//! The settings of a world.

use crate::described::{DURATION, check_ranges, settings};
use crate::error::{Error, Result};
use crate::limits;
use crate::math::{Boundary, Space, Vector};

settings! {
    /// The shape and the pace of a world. Peers in lockstep need equal settings.
    #[derive(Debug, Clone, PartialEq)]
    pub struct Settings<const D: usize> {
        /// Seconds a step. Default: 1/60.
        dt: f32 = 1.0 / 60.0 => Time, DURATION;
        /// Keys every random number. Default: 1.
        seed: u64 = 1 => Plain;
        /// The far corner of a box from the origin. A world that wraps or bounces needs one.
        size: Option<[f32; D]> = None => Length, 1e-6..=limits::MAGNITUDE;
        /// Default: [`Boundary::Open`].
        boundary: Boundary = Boundary::Open => Plain;
        /// Where the world's zero is in the coordinates of files, such as those of a map grid. Every
        /// call takes and gives points that are measured from here. Default: zero.
        origin: [f64; D] = [0.0; D] => Length, -limits::ORIGIN..=limits::ORIGIN;
    }
}

impl<const D: usize> Default for Settings<D> {
    fn default() -> Self {
        Self::blank()
    }
}

impl<const D: usize> Settings<D> {
    /// An open world at 60 steps a second.
    pub fn new() -> Self {
        Self::default()
    }

    setters! { dt: f32, seed: u64, boundary: Boundary, origin: [f64; D] }

    /// Sets [`size`](field@Self::size).
    #[must_use]
    pub fn size(mut self, size: impl Into<[f32; D]>) -> Self {
        self.size = Some(size.into());
        self
    }

    /// A point of the world in the coordinates of files.
    pub fn absolute(&self, point: impl Into<[f32; D]>) -> [f64; D] {
        let point = point.into();
        std::array::from_fn(|axis| self.origin[axis] + f64::from(point[axis]))
    }

    /// A point in the coordinates of files, as the world's calls take it.
    pub fn relative(&self, point: [f64; D]) -> [f32; D] {
        std::array::from_fn(|axis| (point[axis] - self.origin[axis]) as f32)
    }

    /// Checks them, and gives the space that they describe.
    pub(super) fn space(&self) -> Result<Space<D>> {
        check_ranges(&mut self.clone())?;
        if self.size.is_none() && self.boundary != Boundary::Open {
            return Err(Error::invalid(
                "size",
                "missing",
                "a world that wraps or bounces needs one",
            ));
        }
        Ok(Space::new(self.boundary, self.size.map(Vector)))
    }
}
