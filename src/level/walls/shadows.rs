//! Many lines from one eye. Each wall that stops a line is kept, since it will hide others too.

use glam::{IVec2, Vec2, Vec3};

use super::Walls;
use crate::level::shapes::{Hit, Piece, skin_at};
use crate::level::tiles::Layer;

/// The most shadows that are kept.
const KEPT: usize = 8;

/// The furthest that a row of tiles is followed each way.
const LONGEST_ROW: i32 = 64;

/// Its answers are those of [`Walls::ray`], whatever it has been asked before.
pub(crate) struct Shadows<'a> {
    walls: Walls<'a>,
    eye: Vec3,
    shadows: [Shadow; KEPT],
    cast: usize,
}

/// The offsets from the eye that reach beyond a depth along each of three unit vectors.
#[derive(Clone, Copy, Default)]
struct Shadow([(Vec2, f32); 3]);

impl Shadow {
    /// That of a line through something solid, less a `margin` that rounding cannot cross.
    fn behind([a, b]: [Vec2; 2], margin: f32) -> Option<Self> {
        let [right, left] = if a.perp_dot(b) > 0.0 { [a, b] } else { [b, a] };
        let (along, length) = (left - right).normalize_and_length();
        let (away, inset) = (-along.perp(), margin + 1e-3 * length);
        let sides = [(right + along * inset).perp(), -(left - along * inset).perp()];
        let [right_side, left_side] = sides.map(|side| (side.normalize_or_zero(), margin));
        (away.dot(right) > inset && length > 4.0 * inset)
            .then(|| Self([right_side, left_side, (away, away.dot(right) + inset)]))
    }

    #[inline]
    fn covers(&self, centre: Vec2, half: Vec2) -> bool {
        self.0.iter().all(|&(way, depth)| way.dot(centre) - way.abs().dot(half) > depth)
    }
}

impl<'a> Shadows<'a> {
    pub fn new(walls: Walls<'a>, eye: Vec3) -> Self {
        Self { walls, eye, shadows: Default::default(), cast: 0 }
    }

    /// Whether a wall that it has met hides the whole of a box, whose `centre` is given from the eye.
    #[inline]
    pub fn are_known_to_hide(&self, centre: Vec3, half: Vec3) -> bool {
        let shadows = &self.shadows[..self.cast.min(KEPT)];
        shadows.iter().any(|shadow| shadow.covers(centre.truncate(), half.truncate()))
    }

    /// Whether a wall hides the point that lies `apart` from the eye.
    pub fn hide(&mut self, apart: Vec3) -> bool {
        if self.are_known_to_hide(apart, Vec3::ZERO) {
            return true;
        }
        let Some(hit) = self.walls.ray(self.eye, apart) else { return false };
        let (eye, margin) = (self.eye.truncate(), 8.0 * skin_at(self.eye.abs() + apart.abs()));
        let core = self.core_of(hit, apart).map(|ends| ends.map(|end| end - eye));
        if let Some(shadow) = core.and_then(|core| Shadow::behind(core, margin)) {
            self.shadows[self.cast % KEPT] = shadow;
            self.cast += 1;
        }
        true
    }

    /// A long line through the wall that a ray has `hit`, in a flat world that does not wrap.
    fn core_of(&self, hit: Hit, apart: Vec3) -> Option<[Vec2; 2]> {
        if self.walls.arena.axes != 2 || self.walls.arena.period.is_some() {
            return None;
        }
        let direction = apart.normalize_or(Vec3::X);
        let point = self.eye + direction * hit.distance;
        let row = self.walls.tiles.and_then(|tiles| row_through(tiles, point, hit.normal));
        row.or_else(|| {
            let solids = self.walls.without_tiles().without_edges();
            let across = direction.truncate().perp();
            Some(match solids.cast(self.eye, direction, apart.length(), 0.0)?.1 {
                Piece::Edge { from, to, .. } => [from, to],
                Piece::Ball { centre, radius } => {
                    [-0.95, 0.95].map(|part| centre.truncate() + across * part * radius)
                }
                Piece::Block(bounds) => {
                    let [a, b, c, d] = bounds.corners();
                    if (c - a).dot(across).abs() > (d - b).dot(across).abs() {
                        [a, c]
                    } else {
                        [b, d]
                    }
                }
            })
        })
    }
}

/// The middle line of the row of tiles whose face has this `normal` at `point`.
fn row_through(tiles: &Layer, point: Vec3, normal: Vec3) -> Option<[Vec2; 2]> {
    let hit = tiles.tile_at((point - normal * 0.5 * tiles.tile_size).truncate());
    let along = if normal.x.abs() > 0.5 { IVec2::Y } else { IVec2::X };
    let end = |way: IVec2| {
        let more = (1..LONGEST_ROW).take_while(|&count| tiles.room(hit + way * count) == 0).count();
        (hit.as_vec2() + 0.5 + way.as_vec2() * (more as f32 + 0.45)) * tiles.tile_size
    };
    (tiles.room(hit) == 0).then(|| [end(along), end(-along)])
}
