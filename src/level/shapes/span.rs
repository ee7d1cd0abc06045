//! The outline of a piece in the xy plane, as straight spans and arcs that can be halved.

use glam::Vec2;

use super::piece::{Piece, outward};

/// A point of an outline, and the unit vector out of it.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::level) struct Rim {
    core: Vec2,
    rounding: f32,
    pub normal: Vec2,
}

impl Rim {
    /// The point that lies `distance` out from it.
    pub fn out(self, distance: f32) -> Vec2 {
        self.core + self.normal * (self.rounding + distance)
    }
}

/// A straight stretch of an outline, or up to a quarter of a circle.
#[derive(Clone, Copy)]
pub(in crate::level) struct Span(pub Rim, pub Rim);

impl Span {
    /// The distance between its ends, at `distance` out from the outline.
    pub fn length_at(self, distance: f32) -> f32 {
        self.0.out(distance).distance(self.1.out(distance))
    }

    pub fn halves(self) -> [Self; 2] {
        let Self(start, end) = self;
        let normal = match start.normal == end.normal {
            true => start.normal,
            false => (start.normal + end.normal).normalize_or(start.normal),
        };
        let middle = Rim { core: start.core.midpoint(end.core), normal, ..start };
        [Self(start, middle), Self(middle, end)]
    }

    /// Adds points at `distance` out from it that are at most `pace` apart.
    pub fn sample(self, distance: f32, pace: f32, points: &mut Vec<Vec2>) {
        if self.length_at(distance) > pace {
            self.halves().into_iter().for_each(|half| half.sample(distance, pace, points));
        } else {
            points.push(self.1.out(distance));
        }
    }
}

impl Piece {
    /// Its part of the outline of its obstacle. An edge's part ends with the turn to the next edge.
    pub fn outline(self) -> Vec<Span> {
        match self {
            Self::Ball { centre, radius } => {
                let rim = |normal| Rim { core: centre.truncate(), rounding: radius, normal };
                let normals = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
                normals.map(|normal| Span(rim(normal), rim(normal.perp()))).into()
            }
            Self::Block(bounds) => {
                let (corners, normals) =
                    (bounds.corners(), [Vec2::NEG_Y, Vec2::X, Vec2::Y, Vec2::NEG_X]);
                let side = |side: usize| {
                    let (from, to, normal) =
                        (corners[side], corners[(side + 1) % 4], normals[side]);
                    let end = sharp(to, normal);
                    [Span(sharp(from, normal), end), Span(end, sharp(to, normal.perp()))]
                };
                (0..4).flat_map(side).collect()
            }
            Self::Edge { from, to, onward } => {
                let (end, next) = (sharp(to, outward(from, to)), sharp(to, outward(to, onward)));
                let mut spans = vec![Span(sharp(from, end.normal), end)];
                if end.normal.perp_dot(next.normal) >= 0.0 {
                    // This halves the turn even at the end of a fence, where the normals cancel.
                    let tip = end.normal + next.normal + (end.normal - next.normal).perp();
                    let tip = sharp(to, tip.normalize_or(end.normal));
                    spans.extend([Span(end, tip), Span(tip, next)]);
                }
                spans
            }
        }
    }
}

fn sharp(core: Vec2, normal: Vec2) -> Rim {
    Rim { core, rounding: 0.0, normal }
}
