//! A rectangle of square cells, numbered row by row.

use glam::{IVec2, Vec2};

use super::tiles::tile_of;
use crate::codec::{record, require};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Grid {
    pub origin: Vec2,
    pub cell: f32,
    pub size: IVec2,
}

record!([] Grid { origin, cell, size } check |grid| {
    let is_sound = grid.origin.abs().max_element() < 1e13 && (1e-20..1e13).contains(&grid.cell);
    require(is_sound && grid.size.min_element() > 0 && grid.size.max_element() < 1 << 15, "it is no grid")
});

impl Grid {
    pub fn len(&self) -> usize {
        self.size.element_product() as usize
    }

    #[inline]
    pub fn cell_at(&self, point: Vec2) -> IVec2 {
        tile_of((point - self.origin) * (1.0 / self.cell))
    }

    #[inline]
    pub fn number(&self, cell: IVec2) -> Option<usize> {
        let inside = (cell.x as u32) < self.size.x as u32 && (cell.y as u32) < self.size.y as u32;
        inside.then(|| (cell.y * self.size.x + cell.x) as usize)
    }

    #[inline]
    pub fn number_at(&self, point: Vec2) -> Option<usize> {
        self.number(self.cell_at(point))
    }

    #[inline]
    pub fn centre_of(&self, cell: IVec2) -> Vec2 {
        self.origin + (cell.as_vec2() + 0.5) * self.cell
    }

    #[inline]
    pub fn centre(&self, number: usize) -> Vec2 {
        let (number, width) = (number as u32, self.size.x as u32);
        self.centre_of(IVec2::new((number % width) as i32, (number / width) as i32))
    }

    /// Its least and its greatest corner.
    pub fn corners(&self) -> [Vec2; 2] {
        [self.origin, self.origin + self.size.as_vec2() * self.cell]
    }
}
