//! The tiles of a map that are of some terrains, and how far every other tile is from those.

use std::ops::ControlFlow;

use glam::{IVec2, Vec2, Vec3};

use super::map::{Map, Patch};
use crate::level::shapes::{Bounds, Hit, Piece};

/// Room is counted up to this, so that an edit changes it only nearby.
const MOST_ROOM: u8 = 16;

/// Whether each terrain is a wall.
pub(super) type Blocking = [bool; 256];

#[inline]
pub(in crate::level) fn floor(value: f32) -> i32 {
    // The baseline x86-64 has no rounding instruction, and a call costs more than this.
    let truncated = value.clamp(-1e6, 1e6) as i32;
    truncated - i32::from(value < truncated as f32)
}

#[inline]
pub(in crate::level) fn tile_of(point: Vec2) -> IVec2 {
    IVec2::new(floor(point.x), floor(point.y))
}

/// It takes and gives world units.
#[derive(Clone)]
pub(crate) struct Layer {
    pub(super) blocking: Blocking,
    pub size: IVec2,
    pub tile_size: f32,
    /// The king's moves from each tile to the nearest wall, inside a border of walls.
    room: Vec<u8>,
}

impl Layer {
    pub(super) fn new(map: &Map, blocking: Blocking) -> Self {
        let size = map.sides();
        let room = vec![0; (size + 2).element_product() as usize];
        let mut layer = Self { blocking, size, tile_size: map.tile_size, room };
        layer.update(map, map.whole());
        layer
    }

    #[inline]
    fn place(&self, tile: IVec2) -> usize {
        (tile.y + 1) as usize * (self.size.x as usize + 2) + (tile.x + 1) as usize
    }

    /// Follows an edit, by a sweep down the rows and a sweep back up.
    pub(super) fn update(&mut self, map: &Map, patch: Patch) {
        let Patch { min, max } = patch.grown(MOST_ROOM.into(), self.size);
        let (width, stride) = ((max.x - min.x + 1) as usize, self.size.x as usize + 2);
        for row in min.y..=max.y {
            let start = self.place(IVec2::new(min.x, row));
            let (above, room) = self.room.split_at_mut(start - 1);
            for (room, terrain) in room[1..=width].iter_mut().zip(&map.row(row)[min.x as usize..]) {
                *room = if self.blocking[usize::from(terrain.0)] { 0 } else { MOST_ROOM };
            }
            let (before, room) = (room[0], &mut room[1..=width]);
            spread_across(room, &above[start - 1 - stride..]);
            spread_along(room.iter_mut(), before);
        }
        for row in (min.y..=max.y).rev() {
            let start = self.place(IVec2::new(min.x, row));
            let (room, below) = self.room[start..].split_at_mut(width);
            spread_across(room, &below[stride - 1 - width..]);
            spread_along(room.iter_mut().rev(), below[0]);
        }
    }

    /// Zero in a wall, and anywhere off the map.
    #[inline]
    pub fn room(&self, tile: IVec2) -> u8 {
        let inside = (tile.x as u32) < self.size.x as u32 && (tile.y as u32) < self.size.y as u32;
        if inside { self.room[self.place(tile)] } else { 0 }
    }

    #[inline]
    pub fn tile_at(&self, point: Vec2) -> IVec2 {
        tile_of(point / self.tile_size)
    }

    #[inline]
    pub fn is_wall(&self, point: Vec2) -> bool {
        self.room(self.tile_at(point)) == 0
    }

    /// No wall is nearer to `point` than this. Inside one it is negative.
    #[inline]
    pub fn clearance(&self, point: Vec2) -> f32 {
        (f32::from(self.room(self.tile_at(point))) - 1.0) * self.tile_size
    }

    #[inline]
    pub fn bounds_of(&self, min: IVec2, max: IVec2) -> Bounds {
        let corner = |tile: IVec2| (tile.as_vec2() * self.tile_size).extend(0.0);
        Bounds { min: corner(min), max: corner(max + 1) }
    }

    /// Shows `meet` each wall that may be within `reach` of a line, from its start on.
    #[inline]
    pub(in crate::level) fn along(
        &self,
        from: Vec2,
        to: Vec2,
        reach: f32,
        mut meet: impl FnMut(Piece) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (from, to, reach) =
            (from / self.tile_size, to / self.tile_size, reach / self.tile_size);
        let apart = to - from;
        if apart == Vec2::ZERO {
            let on_map = |corner: Vec2| tile_of(corner).clamp(IVec2::NEG_ONE, self.size);
            let (first, last) = (on_map(from - reach), on_map(from + reach));
            for row in first.y..last.y + 1 {
                let room = &self.room[self.place(first.with_y(row))..=self.place(last.with_y(row))];
                for (column, _) in (first.x..).zip(room).filter(|&(_, &room)| room == 0) {
                    let tile = IVec2::new(column, row);
                    meet(Piece::upright(self.bounds_of(tile, tile)))?;
                }
            }
            return ControlFlow::Continue(());
        }
        // It walks the strips of tiles across the longer axis, and leaps over those that have room.
        let (major, minor) = if apart.x.abs() >= apart.y.abs() { (0, 1) } else { (1, 0) };
        let slope = apart[minor] / apart[major];
        let half = reach * (1.0 + slope * slope).sqrt() + 0.5 * slope.abs();
        let (sign, spare) = (if apart[major] < 0.0 { -1 } else { 1 }, floor(half) + 2);
        let on_map = |axis: usize, part: f32| floor(part).clamp(-1, self.size[axis]);
        let mut strip = on_map(major, from[major] - reach * sign as f32);
        let (last, mut tile) = (on_map(major, to[major] + reach * sign as f32), IVec2::ZERO);
        while (last - strip) * sign >= 0 {
            let middle = from[minor] + (strip as f32 + 0.5 - from[major]) * slope;
            (tile[major], tile[minor]) = (strip, floor(middle));
            let free = i32::from(self.room(tile)) - spare;
            if free < 0 {
                for across in on_map(minor, middle - half)..=on_map(minor, middle + half) {
                    tile[minor] = across;
                    if self.room(tile) == 0 {
                        meet(Piece::upright(self.bounds_of(tile, tile)))?;
                    }
                }
            }
            strip += sign * free.max(1);
        }
        ControlFlow::Continue(())
    }

    /// Where a ray along the unit vector `direction` meets a wall, if that is within `length`.
    /// From inside a wall it meets it at once.
    pub fn ray(&self, from: Vec3, direction: Vec3, length: f32) -> Option<Hit> {
        match self.clearance(from.truncate()) {
            room if room < 0.0 => return Some(Hit { distance: 0.0, normal: -direction }),
            room if room > length => return None,
            _ => {}
        }
        let mut tile = self.tile_at(from.truncate());
        let step = IVec2::select(direction.truncate().cmplt(Vec2::ZERO), -IVec2::ONE, IVec2::ONE);
        let to_edge = |tile: IVec2, axis: usize| match direction[axis] {
            0.0 => f32::INFINITY,
            slope => {
                ((tile[axis] + step[axis].max(0)) as f32 * self.tile_size - from[axis]) / slope
            }
        };
        let mut edges = [to_edge(tile, 0), to_edge(tile, 1)];
        loop {
            // One axis at a time, so that a ray cannot slip between two tiles that meet at a corner.
            let axis = usize::from(edges[1] < edges[0]);
            if edges[axis] > length {
                return None;
            }
            tile[axis] += step[axis];
            if self.room(tile) == 0 {
                let normal = Vec3::AXES[axis] * -step[axis] as f32;
                return Some(Hit { distance: edges[axis].abs(), normal });
            }
            edges[axis] = to_edge(tile, axis);
        }
    }
}

/// Limits a row's room by that of the next row, which starts one tile earlier.
fn spread_across(room: &mut [u8], next: &[u8]) {
    let near = next.iter().zip(&next[1..]).zip(&next[2..]);
    for (room, ((&left, &middle), &right)) in room.iter_mut().zip(near) {
        *room = (*room).min(left.min(middle).min(right) + 1);
    }
}

fn spread_along<'a>(room: impl Iterator<Item = &'a mut u8>, mut before: u8) {
    for room in room {
        before = (*room).min(before + 1);
        *room = before;
    }
}
