//! Moving a disc over a layer, so that its centre never enters a wall.

use glam::{IVec2, Vec2};

use super::layer::{Layer, floor, tile_of};

/// A move is taken in pieces this long, which cannot jump a tile.
const PIECE: f32 = 0.4;

/// The part of its radius by which a disc may stay wedged between walls.
const WEDGE: f32 = 0.02;

impl Layer {
    /// Where a disc ends that tries to go `from` by `travel`, if a wall changed that.
    #[inline]
    pub(super) fn slide(&self, from: Vec2, travel: Vec2, radius: f32) -> Option<Vec2> {
        let reach = radius + travel.x.abs() + travel.y.abs();
        if self.clearance(from) >= reach {
            None
        } else {
            self.slide_near_walls(from, travel, radius)
        }
    }

    fn slide_near_walls(&self, from: Vec2, travel: Vec2, radius: f32) -> Option<Vec2> {
        if self.is_blocked(tile_of(from)) {
            return Some(from);
        }
        let longest = (self.room.size.x + self.room.size.y) as f32;
        let (length, mut hit) = (travel.length(), false);
        let pieces = floor(length.min(longest) / PIECE) + 1;
        let piece =
            travel * (if length > longest { longest / length } else { 1.0 } / pieces as f32);
        let mut at = from;
        for _ in 0..pieces {
            let moved = self.nudge(at, piece);
            let (freed, depth) = self.push_out(moved, radius);
            hit |= freed != at + piece;
            // A gap that is too narrow pushes from both sides, and must not be squeezed through.
            if depth > WEDGE * radius
                && depth > self.intrusion(at, radius).map_or(0.0, |push| push.length())
            {
                return Some(at);
            }
            at = freed;
        }
        hit.then_some(at)
    }

    /// Moves a point by less than a tile, along those axes on which no wall stops it.
    fn nudge(&self, mut point: Vec2, by: Vec2) -> Vec2 {
        for axis in Vec2::AXES {
            let next = point + by * axis;
            point = if self.is_blocked(tile_of(next)) { point } else { next };
        }
        point
    }

    /// Pushes a disc out of the walls, the nearest first, so that the joins between tiles do not
    /// catch it. Returns how deep it still is.
    fn push_out(&self, mut at: Vec2, radius: f32) -> (Vec2, f32) {
        for _ in 0..4 {
            let Some(push) = self.intrusion(at, radius) else { return (at, 0.0) };
            at = self.nudge(at, push.clamp_length_max(2.0 * PIECE));
        }
        (at, self.intrusion(at, radius).map_or(0.0, |push| push.length()))
    }

    /// The push that takes a disc off the nearest wall that it overlaps.
    pub(super) fn intrusion(&self, at: Vec2, radius: f32) -> Option<Vec2> {
        if self.clearance(at) >= radius {
            return None;
        }
        let (low, high) = (tile_of(at - radius), tile_of(at + radius));
        // Rounding leaves a disc that was pushed out a hair inside, which must not count.
        let (mut least, mut nearest) = ((radius - 1e-3) * (radius - 1e-3), None);
        for tile in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| IVec2::new(x, y))) {
            if self.is_blocked(tile) {
                let away = at - at.clamp(tile.as_vec2(), tile.as_vec2() + 1.0);
                if away.length_squared() < least {
                    (least, nearest) = (away.length_squared(), Some((away, tile)));
                }
            }
        }
        let (away, tile) = nearest?;
        // On the very edge of a wall, its own tile shows the way out.
        let out = away
            .try_normalize()
            .unwrap_or_else(|| (tile_of(at) - tile).as_vec2().normalize_or_zero());
        Some(out * (radius - least.sqrt()))
    }
}
