//! One kind of point for worlds of 2 and 3 dimensions.

use throng::glam::Vec3;
use throng::{Agent, Dim, Dimension, World};

/// A point of the engine's, with a z of zero in 2D.
pub fn solid<const D: usize>(point: impl Into<[f32; D]>) -> Vec3 {
    let point = point.into();
    Vec3::from_array(std::array::from_fn(|axis| point.get(axis).copied().unwrap_or(0.0)))
}

/// A point for the engine.
pub fn plain<const D: usize>(point: Vec3) -> [f32; D] {
    std::array::from_fn(|axis| point[axis])
}

/// A point of a world, as text in the coordinates of files.
pub fn coordinates<const D: usize>(world: &World<D>, point: [f32; D]) -> String {
    world.settings().absolute(point).map(|part| format!("{part:.1}")).join(", ")
}

/// The points that an agent's orders send it to.
pub fn stops<const D: usize>(agent: Agent<'_, D>) -> Vec<Vec3>
where
    Dim<D>: Dimension<D>,
{
    agent.stops().into_iter().map(solid).collect()
}

/// A box along the axes.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    /// The box with these opposite corners.
    pub fn new(corner: Vec3, opposite: Vec3) -> Self {
        Self { min: corner.min(opposite), max: corner.max(opposite) }
    }

    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        points.into_iter().map(|point| Self::new(point, point)).reduce(Self::union)
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn centre(self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    /// How far a point is outside it.
    pub fn distance(self, point: Vec3) -> f32 {
        point.distance(point.max(self.min).min(self.max))
    }

    pub fn meets(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    /// Bit `axis` of a corner's place says whether it is at the high end of that axis.
    pub fn corners(self) -> [Vec3; 8] {
        let ends = [self.min, self.max];
        std::array::from_fn(|bits| [0, 1, 2].map(|axis| ends[bits >> axis & 1][axis]).into())
    }
}
