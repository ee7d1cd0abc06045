//! Steering past what lies ahead, for those that have no route.

use glam::Vec3;

use super::Walls;
use crate::level::shapes::{Hit, Piece};

/// The cosine and sine of each turn that is tried, to either side, when the way ahead is blocked.
const TURNS: [(f32, f32); 6] = [
    (0.965_925_8, 0.258_819),
    (0.866_025_4, 0.5),
    (0.642_787_6, 0.766_044_4),
    (0.342_020_1, 0.939_692_6),
    (0.0, 1.0),
    (-0.6, 0.8),
];

impl Walls<'_> {
    /// If something lies within `range` along `heading`: how far off it is, and the heading that
    /// turns least to miss it by `margin` or, failing that, goes furthest. One that is already going
    /// round keeps to the side that it `leans` to.
    pub fn way_past(
        &self,
        from: Vec3,
        heading: Vec3,
        leans: Option<Vec3>,
        range: f32,
        margin: f32,
    ) -> Option<(f32, Vec3)> {
        let solid = |direction| self.without_tiles().cast(from, direction, range, margin);
        // A margin would close a corridor of tiles, so a thin ray looks for those.
        let tile = |direction| self.tiles.and_then(|tiles| tiles.ray(from, direction, range));
        let ahead = solid(heading);
        let hit = Hit::nearer(tile(heading), ahead.map(|(hit, _)| hit))?;

        let sideways = |vector: Vec3| {
            let side = vector.reject_from_normalized(heading);
            (side.length_squared() > 1e-2).then(|| side.normalize())
        };
        let rim = ahead.and_then(|(hit, piece)| {
            self.toward_rim(piece, from + heading * hit.distance, hit.normal, margin)
        });
        let kept = leans.and_then(sideways).or(rim.and_then(sideways));
        let right = Vec3::new(heading.y, -heading.x, 0.0).normalize_or(Vec3::X);
        let side = kept.or(sideways(hit.normal)).unwrap_or(right);
        let sides = &[side, -side][..if kept.is_some() { 1 } else { 2 }];
        let mut best = (hit.distance, -heading);
        for (cos, sin) in TURNS {
            for turned in sides.iter().map(|side| heading * cos + side * sin) {
                match Hit::nearer(tile(turned), solid(turned).map(|(hit, _)| hit)) {
                    None => return Some((hit.distance, turned)),
                    Some(other) if other.distance > best.0 => best = (other.distance, turned),
                    Some(_) => {}
                }
            }
        }
        Some((hit.distance, best.1))
    }

    /// In 3D, the way along a box's face to its nearest rim that has room beyond it: over, under
    /// or round.
    fn toward_rim(&self, piece: Piece, point: Vec3, normal: Vec3, margin: f32) -> Option<Vec3> {
        let (Piece::Block(block), 3) = (piece, self.arena.axes) else { return None };
        let (face, on_face) = (normal.abs().max_position(), point.clamp(block.min, block.max));
        let rims = (0..3).filter(|&axis| axis != face).flat_map(|axis| {
            let way = Vec3::AXES[axis];
            [(block.max[axis] - point[axis], way), (point[axis] - block.min[axis], -way)]
        });
        let is_open = |&(distance, way): &(f32, Vec3)| {
            let beyond = on_face + way * (distance.max(0.0) + margin);
            let in_world = |size: Vec3| beyond.clamp(Vec3::ZERO, size) == beyond;
            let repeats = |period: Vec3| block.size().dot(way.abs()) >= period.dot(way.abs());
            self.arena.enclosure.is_none_or(in_world)
                && !self.arena.period.is_some_and(repeats)
                && !self.covers(beyond)
        };
        rims.filter(is_open).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, way)| way)
    }
}
