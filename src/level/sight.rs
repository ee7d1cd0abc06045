//! Straight lines over a layer.

use glam::{IVec2, Vec2};

use super::layer::{Layer, floor, tile_of};

impl Layer {
    /// How far a ray along the unit vector `direction` goes before it meets a wall, if that is
    /// within `length`, and the wall's normal. From inside a wall it is zero.
    pub(super) fn cast(&self, from: Vec2, direction: Vec2, length: f32) -> Option<(f32, Vec2)> {
        let mut tile = tile_of(from);
        match f32::from(self.room.get(tile)) {
            0.0 => return Some((0.0, -direction)),
            room if room - 1.0 > length => return None,
            _ => {}
        }
        let step = IVec2::new(
            if direction.x < 0.0 { -1 } else { 1 },
            if direction.y < 0.0 { -1 } else { 1 },
        );
        let to_edge = |tile: IVec2, axis: usize| match direction[axis] {
            0.0 => f32::INFINITY,
            slope => ((tile[axis] + step[axis].max(0)) as f32 - from[axis]) / slope,
        };
        let mut edges = [to_edge(tile, 0), to_edge(tile, 1)];
        loop {
            // One axis at a time, so that a ray cannot slip between two tiles that meet at a corner.
            let axis = usize::from(edges[1] < edges[0]);
            if edges[axis] > length {
                return None;
            }
            tile[axis] += step[axis];
            if self.is_blocked(tile) {
                return Some((edges[axis].abs(), Vec2::AXES[axis] * -step[axis] as f32));
            }
            edges[axis] = to_edge(tile, axis);
        }
    }

    /// Whether a disc can go straight from one point to another.
    pub(super) fn is_clear(&self, from: Vec2, to: Vec2, radius: f32) -> bool {
        if self.is_blocked(tile_of(from)) || self.is_blocked(tile_of(to)) {
            return false;
        }
        // Walk the strips across the longer axis, from `from`, where a blocked line most often fails.
        let apart = to - from;
        let (major, minor) = if apart.x.abs() >= apart.y.abs() { (0, 1) } else { (1, 0) };
        let slope = if apart[major] == 0.0 { 0.0 } else { apart[minor] / apart[major] };
        let half = radius * (1.0 + slope * slope).sqrt() + 0.5 * slope.abs();
        let (sign, spare) = (if apart[major] < 0.0 { -1 } else { 1 }, floor(half) + 2);
        let (mut strip, last) =
            (floor(from[major] - radius * sign as f32), floor(to[major] + radius * sign as f32));
        let mut tile = IVec2::ZERO;
        while (last - strip) * sign >= 0 {
            let middle = from[minor] + (strip as f32 + 0.5 - from[major]) * slope;
            (tile[major], tile[minor]) = (strip, floor(middle));
            let free = i32::from(self.room.get(tile)) - spare;
            if free < 0 {
                for across in floor(middle - half)..=floor(middle + half) {
                    tile[minor] = across;
                    if self.is_blocked(tile) && touches(from, apart, radius, tile.as_vec2()) {
                        return false;
                    }
                }
            }
            strip += sign * free.max(1);
        }
        true
    }

    /// The cost of going straight from one point to another, sampled twice a tile.
    pub(super) fn cost_along(&self, from: Vec2, to: Vec2) -> f32 {
        let length = from.distance(to);
        let samples = floor(length * 2.0) + 1;
        let cost = |sample: i32| {
            u32::from(
                self.cost
                    .get(tile_of(from + (to - from) * ((sample as f32 + 0.5) / samples as f32))),
            )
        };
        (0..samples).map(cost).sum::<u32>() as f32 * length / samples as f32
    }

    /// How far a unit at `point` sees along -x, -y, +x and +y, if some wall is within `range`.
    /// What lies beyond is on the other side of a wall.
    pub(super) fn horizon(&self, point: Vec2, range: f32) -> Option<[f32; 4]> {
        let tile = tile_of(point);
        let (room, most) = (i32::from(self.room.get(tile)), floor(range).min(64));
        (room <= most).then(|| {
            [IVec2::NEG_X, IVec2::NEG_Y, IVec2::X, IVec2::Y].map(|step| {
                let wall = (room..=most)
                    .map(|count| tile + step * count)
                    .find(|&tile| self.is_blocked(tile));
                wall.map_or(f32::INFINITY, |wall| {
                    (wall.as_vec2() + 0.5 - point).dot(step.as_vec2()) + 0.5
                })
            })
        })
    }
}

/// Whether a disc that goes from `from` by `apart` overlaps the tile at `corner`.
fn touches(from: Vec2, apart: Vec2, radius: f32, corner: Vec2) -> bool {
    let (to, centre) = (from + apart, corner + 0.5);
    let overlaps = from.min(to).cmple(corner + 1.0).all() && from.max(to).cmpge(corner).all();
    if overlaps && apart.perp_dot(centre - from).abs() <= 0.5 * (apart.x.abs() + apart.y.abs()) {
        return true;
    }
    let near = |offset: Vec2| offset.length_squared() < radius * radius;
    let near_line = |point: Vec2| {
        near(
            point
                - from
                - apart
                    * ((point - from).dot(apart) / apart.length_squared().max(1e-12))
                        .clamp(0.0, 1.0),
        )
    };
    [from, to].into_iter().any(|end| near(end - end.clamp(corner, corner + 1.0)))
        || [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE]
            .into_iter()
            .any(|offset| near_line(corner + offset))
}
