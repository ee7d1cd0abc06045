//! How a group stands and travels.

use crate::codec::by_name;
use crate::described::{AMOUNT, choices, settings};

/// The figure that a group forms.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Shape {
    /// No slots: they crowd round the goal.
    #[default]
    Gather,
    /// Ranks and files, about as wide as deep.
    Box,
    /// One rank, side by side.
    Line,
    /// As they stand now, relative to their middle.
    Keep,
    /// One at the point, and one more in each rank behind.
    Wedge,
    /// Two abreast.
    Column,
}

names!(Shape as "formation" { Gather = "gather", Box = "box", Line = "line", Keep = "keep", Wedge = "wedge", Column = "column" });
by_name!(Shape);
choices!(Shape);

settings! {
    /// How a group travels, and how it stands at its goal. Slots lie in the xy plane.
    #[derive(Debug, Clone, Copy, PartialEq)]
    pub struct Formation {
        /// Default: [`Shape::Gather`].
        shape: Shape = Shape::Gather => Plain;
        /// The heading that the ranks are square to, and that the units turn to on arriving, in
        /// radians. Default: the ranks face the way they came, and nobody turns.
        facing: Option<f32> = None => Heading;
        /// The distance between slots. Default: each body takes 3 of its radii, or 1 without bodies.
        spacing: Option<f32> = None => Length, AMOUNT;
        /// Whether all go at the slowest one's top speed. Default: no.
        match_speed: bool = false => Plain;
        /// Whether it holds its shape on the way, at the pace of its slowest. With no shape, it keeps
        /// the one that it has. Default: no.
        march: bool = false => Plain;
    }
}

impl Default for Formation {
    fn default() -> Self {
        Self::blank()
    }
}

impl Formation {
    /// A formation of this shape.
    pub fn new(shape: Shape) -> Self {
        Self { shape, ..Self::default() }
    }

    setters! { facing: f32, spacing: f32, match_speed: bool, march: bool }
}
