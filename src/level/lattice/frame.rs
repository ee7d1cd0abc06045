//! Where a lattice lies in the world, and how its nodes are named.

use glam::{IVec2, Vec2};

use crate::level::shapes::Bounds;
use crate::level::tiles::{Map, floor, tile_of};

/// A node is named by its place in the frame, in cells with this many bits after the point. So its
/// name outlasts an edit.
pub(in crate::level) const FRACTION: i32 = 16;

pub(in crate::level) type Node = IVec2;

/// The most cells across the obstacles of a world without a map.
const CELLS_FOR_A_BODY: f32 = 1024.0;
const CELLS_FOR_A_POINT: f32 = 256.0;

/// The open cells round those obstacles, beyond what the body needs.
const MARGIN: i32 = 3;

#[inline]
pub(in crate::level) fn centre_of(cell: IVec2) -> Node {
    (cell << FRACTION) + (1 << (FRACTION - 1))
}

#[inline]
pub(in crate::level) fn cell_of(node: Node) -> IVec2 {
    node >> FRACTION
}

#[inline]
pub(in crate::level) fn is_centre(node: Node) -> bool {
    centre_of(cell_of(node)) == node
}

/// A grid of square cells.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(in crate::level) struct Frame {
    pub origin: Vec2,
    pub cell: f32,
    pub size: IVec2,
}

impl Frame {
    pub fn of_map(map: &Map) -> Self {
        Self { origin: Vec2::ZERO, cell: map.tile_size, size: map.sides() }
    }

    /// Cells about as wide as a body of this `radius`, or wider if the `bounds` are vast.
    pub fn round(bounds: Bounds, radius: f32) -> Self {
        let (min, max) = (bounds.min.truncate(), bounds.max.truncate());
        let across = if radius == 0.0 { CELLS_FOR_A_POINT } else { CELLS_FOR_A_BODY };
        let rounding = 1e-3 + 1e-5 * min.abs().max(max.abs()).max_element();
        let least = ((max - min).max_element() / across).max(2.0 * radius).max(rounding);
        // A power of two puts every centre on a number that is exact.
        let cell = f32::from_bits((least.to_bits() + 0x7f_ffff) & !0x7f_ffff);
        let margin = MARGIN + floor(radius / cell) + 1;
        let (low, high) = (tile_of(min / cell) - margin, tile_of(max / cell) + margin);
        Self { origin: low.as_vec2() * cell, cell, size: high - low + 1 }
    }

    #[inline]
    pub fn has(&self, cell: IVec2) -> bool {
        (cell.x as u32) < self.size.x as u32 && (cell.y as u32) < self.size.y as u32
    }

    #[inline]
    pub fn point(&self, node: Node) -> Vec2 {
        self.origin + node.as_vec2() * (self.cell / (1 << FRACTION) as f32)
    }

    pub fn node(&self, point: Vec2) -> Node {
        ((point - self.origin) * ((1 << FRACTION) as f32 / self.cell) + 0.5).as_ivec2()
    }

    #[inline]
    pub fn cell_at(&self, point: Vec2) -> IVec2 {
        tile_of((point - self.origin) / self.cell)
    }

    /// The point of the frame that is nearest to `point`.
    #[inline]
    pub fn clamp(&self, point: Vec2) -> Vec2 {
        point.clamp(self.origin, self.origin + (self.size.as_vec2() - 1e-3) * self.cell)
    }

    /// The first and the last of its cells that overlap `bounds`.
    pub fn cells_in(&self, bounds: Bounds) -> [IVec2; 2] {
        let [min, max] = [bounds.min, bounds.max].map(|corner| self.cell_at(corner.truncate()));
        [min.max(IVec2::ZERO), max.min(self.size - 1)]
    }

    pub fn bounds_of(&self, [first, last]: [IVec2; 2]) -> Bounds {
        let corner = |cell: IVec2| (self.origin + cell.as_vec2() * self.cell).extend(0.0);
        Bounds { min: corner(first), max: corner(last + 1) }
    }
}

/// Each place from `first` to `last`, both included, row by row.
pub(in crate::level) fn each_within([first, last]: [IVec2; 2]) -> impl Iterator<Item = IVec2> {
    (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| IVec2::new(x, y)))
}
