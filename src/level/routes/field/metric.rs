//! Lengths on a lattice, as integers.

use crate::codec::record;
use crate::level::lattice::{FRACTION, Node};

/// Lengths are measured between places that are rounded to this many bits of a cell.
pub(super) const GRAIN: i32 = 4;

/// The integer lengths of a straight move and of a diagonal one.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::level) struct Metric {
    pub(super) straight: u32,
    pub(super) diagonal: u32,
}

record!([] Metric { straight, diagonal });

impl Metric {
    /// Within 1%, which straightening a route more than makes up for, and quick.
    pub const COARSE: Self = Self { straight: 5, diagonal: 7 };
    /// Within 2 parts in a million.
    pub const FINE: Self = Self { straight: 408, diagonal: 577 };

    /// The length of one cell.
    pub const fn cell(self) -> u32 {
        self.straight << GRAIN
    }

    #[inline]
    pub fn between(self, from: Node, to: Node) -> u32 {
        let apart = ((from >> (FRACTION - GRAIN)) - (to >> (FRACTION - GRAIN))).abs().as_uvec2();
        apart.max_element() * self.straight + apart.min_element() * (self.diagonal - self.straight)
    }
}
