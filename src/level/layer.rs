//! A map as one movement class sees it.

use glam::{IVec2, Vec2};

use super::map::{Map, Patch};
use crate::agents::Class;

/// Room is counted up to this, so that an edit changes it only nearby.
pub(super) const MOST_ROOM: u8 = 32;

/// One byte a tile, inside a border of zeros one tile wide.
#[derive(Clone)]
pub(super) struct Grid {
    pub size: IVec2,
    pub stride: usize,
    pub cells: Vec<u8>,
}

impl Grid {
    pub fn new(size: IVec2) -> Self {
        let stride = size.x as usize + 2;
        Self { size, stride, cells: vec![0; stride * (size.y as usize + 2)] }
    }

    /// The place of a tile on the map or its border.
    #[inline]
    pub fn place(&self, tile: IVec2) -> usize {
        (tile.y + 1) as usize * self.stride + (tile.x + 1) as usize
    }

    /// Zero anywhere off the map.
    #[inline]
    pub fn get(&self, tile: IVec2) -> u8 {
        let inside = (tile.x as u32) < self.size.x as u32 && (tile.y as u32) < self.size.y as u32;
        if inside { self.cells[self.place(tile)] } else { 0 }
    }
}

#[inline]
pub(super) fn floor(value: f32) -> i32 {
    // The baseline x86-64 has no rounding instruction, and a call costs more than this.
    let truncated = value.clamp(-1e6, 1e6) as i32;
    truncated - i32::from(value < truncated as f32)
}

#[inline]
pub(super) fn tile_of(point: Vec2) -> IVec2 {
    IVec2::new(floor(point.x), floor(point.y))
}

#[derive(Clone)]
pub(crate) struct Layer {
    pub(super) class: Class,
    /// Zero where it is blocked.
    pub(super) cost: Grid,
    /// The king's moves from each tile to the nearest blocked one.
    pub(super) room: Grid,
    pub(super) cheapest: u8,
    pub(super) dearest: u8,
}

impl Layer {
    pub(super) fn new(map: &Map, class: Class) -> Self {
        let ((cheapest, dearest), grid) = (class.cost_range(), Grid::new(map.sides()));
        let mut layer = Self { class, cost: grid.clone(), room: grid, cheapest, dearest };
        layer.update(map, map.whole());
        layer
    }

    /// Follows an edit. Returns whether any tile became cheaper or open, and whether any changed.
    pub(super) fn update(&mut self, map: &Map, patch: Patch) -> (bool, bool) {
        let (mut eased, mut changed) = (false, false);
        for row in patch.min.y..=patch.max.y {
            let start = self.cost.place(IVec2::new(patch.min.x, row));
            let tiles = &map.row(row)[patch.min.x as usize..=patch.max.x as usize];
            for (cost, &terrain) in self.cost.cells[start..].iter_mut().zip(tiles) {
                let old = std::mem::replace(cost, self.class.cost_of(terrain).unwrap_or(0));
                eased |= cost.wrapping_sub(1) < old.wrapping_sub(1);
                changed |= *cost != old;
            }
        }
        if changed {
            self.measure_room(patch.grown(MOST_ROOM.into(), map.sides()));
        }
        (eased, changed)
    }

    /// A sweep forward and a sweep back. The room outside `patch` is already right.
    fn measure_room(&mut self, patch: Patch) {
        let stride = self.room.stride;
        let rows = (patch.min.y..=patch.max.y).map(|row| {
            self.cost.place(IVec2::new(patch.min.x, row))
                ..self.cost.place(IVec2::new(patch.max.x, row)) + 1
        });
        let room = &mut self.room.cells;
        for place in rows.clone().flatten() {
            let least = room[place - 1]
                .min(room[place - stride - 1])
                .min(room[place - stride])
                .min(room[place - stride + 1]);
            let fresh = (least + 1).min(MOST_ROOM);
            room[place] = if self.cost.cells[place] == 0 { 0 } else { fresh };
        }
        for place in rows.flatten().rev() {
            let least = room[place + 1]
                .min(room[place + stride - 1])
                .min(room[place + stride])
                .min(room[place + stride + 1]);
            room[place] = room[place].min(least + 1);
        }
    }

    #[inline]
    pub(super) fn is_blocked(&self, tile: IVec2) -> bool {
        self.room.get(tile) == 0
    }

    /// No wall is nearer to `point` than this. Inside one it is negative.
    #[inline]
    pub(super) fn clearance(&self, point: Vec2) -> f32 {
        f32::from(self.room.get(tile_of(point))) - 1.0
    }
}
