//! The convex pieces that every wall is made of: a tile, a box, a ball or one edge of a polygon.
//! Points have three axes here, and z is 0 in a 2D world.

use glam::{Vec2, Vec3};

use crate::limits;

/// A distance that rounding cannot cross near `point`. An agent without a body keeps it from walls.
#[inline]
pub(in crate::level) fn skin_at(point: Vec3) -> f32 {
    1e-4 + 1e-6 * point.abs().max_element()
}

/// A box whose sides lie along the axes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    #[inline]
    pub fn at(point: Vec3) -> Self {
        Self { min: point, max: point }
    }

    pub fn round(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().map(Self::at).fold(Self::EMPTY, Self::union)
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    #[inline]
    pub fn shifted(self, by: Vec3) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        let below = |a: Vec3, b: Vec3| (a.x <= b.x) & (a.y <= b.y) & (a.z <= b.z);
        below(self.min, other.max) & below(other.min, self.max)
    }

    #[inline]
    pub fn holds(self, point: Vec3) -> bool {
        self.overlaps(Self::at(point))
    }

    #[inline]
    pub fn centre(self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    #[inline]
    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    /// Its corners in the xy plane, anticlockwise.
    #[inline]
    pub fn corners(self) -> [Vec2; 4] {
        let (min, max) = (self.min.truncate(), self.max.truncate());
        [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)]
    }
}

/// Where a ray meets a surface, or how far a point is from one.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Hit {
    pub distance: f32,
    pub normal: Vec3,
}

impl Hit {
    /// A tie goes by the normals, so the order in which pieces are met cannot reach a result.
    #[inline]
    pub fn is_before(self, other: Self) -> bool {
        let bits = |hit: Self| hit.normal.to_array().map(f32::to_bits);
        self.distance < other.distance
            || (self.distance == other.distance && bits(self) < bits(other))
    }

    #[inline]
    pub fn nearer(this: Option<Self>, other: Option<Self>) -> Option<Self> {
        this.into_iter().chain(other).reduce(|a, b| if b.is_before(a) { b } else { a })
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(in crate::level) enum Piece {
    Block(Bounds),
    Ball {
        centre: Vec3,
        radius: f32,
    },
    /// The solid is on its left, and the next edge runs from `to` to `onward`.
    Edge {
        from: Vec2,
        to: Vec2,
        onward: Vec2,
    },
}

impl Piece {
    /// A block of a 2D world, which has no top and no bottom.
    #[inline]
    pub fn upright(Bounds { min, max }: Bounds) -> Self {
        let height = 8.0 * limits::MAGNITUDE;
        Self::Block(Bounds { min: min.with_z(-height), max: max.with_z(height) })
    }

    pub fn edges(ring: &[[f32; 2]]) -> impl Iterator<Item = Self> {
        let corner = |place: usize| Vec2::from(ring[place % ring.len()]);
        (0..ring.len()).map(move |place| Self::Edge {
            from: corner(place),
            to: corner(place + 1),
            onward: corner(place + 2),
        })
    }

    pub fn bounds(self) -> Bounds {
        match self {
            Self::Block(bounds) => bounds,
            Self::Ball { centre, radius } => Bounds::at(centre).grown(radius),
            Self::Edge { from, to, .. } => Bounds::round([from.extend(0.0), to.extend(0.0)]),
        }
    }

    #[inline]
    pub fn shifted(self, by: Vec3) -> Self {
        match self {
            Self::Block(bounds) => Self::Block(bounds.shifted(by)),
            Self::Ball { centre, radius } => Self::Ball { centre: centre + by, radius },
            Self::Edge { from, to, onward } => {
                let [from, to, onward] = [from, to, onward].map(|point| point + by.truncate());
                Self::Edge { from, to, onward }
            }
        }
    }

    /// How far `point` is outside it, which is negative inside, and the way out.
    #[inline]
    pub fn gap(self, point: Vec3) -> Hit {
        let along = |away: Vec3, radius: f32| {
            let length = away.length();
            (length > 1e-15).then(|| Hit { distance: length - radius, normal: away / length })
        };
        match self {
            Self::Block(bounds) => along(point - point.clamp(bounds.min, bounds.max), 0.0)
                .unwrap_or_else(|| nearest_face(bounds, point)),
            Self::Ball { centre, radius } => {
                along(point - centre, radius).unwrap_or(Hit { distance: -radius, normal: Vec3::X })
            }
            Self::Edge { from, to, .. } => {
                along(off_line(from, to, point.truncate()).extend(0.0), 0.0)
                    .unwrap_or_else(|| Hit { distance: 0.0, normal: outward(from, to).extend(0.0) })
            }
        }
    }

    /// How far beyond `point` its furthest part lies, along a unit vector.
    #[inline]
    pub fn furthest_along(self, way: Vec3, point: Vec3) -> f32 {
        match self {
            Self::Block(Bounds { min, max }) => {
                ((min - point) * way).max((max - point) * way).element_sum()
            }
            Self::Ball { centre, radius } => (centre - point).dot(way) + radius,
            Self::Edge { from, to, .. } => {
                let along = |end: Vec2| (end.extend(0.0) - point).dot(way);
                along(from).max(along(to))
            }
        }
    }

    /// Where a ball of radius `margin` that goes along the unit vector `direction` first touches
    /// it. Since it is convex, each leap to the plane that touches its nearest point is safe.
    #[inline]
    pub fn cast(self, from: Vec3, direction: Vec3, length: f32, margin: f32) -> Option<Hit> {
        let (mut distance, mut at) = (0.0, self.gap(from));
        for _ in 0..24 {
            let (gap, approach) = ((at.distance - margin).max(0.0), -at.normal.dot(direction));
            // Rounding must not stop a body that slides along a wall.
            let slop = if approach < 1e-4 { 0.1 * margin } else { 0.0 };
            if gap + slop >= (length - distance) * approach {
                return None;
            }
            distance += gap / approach;
            let point = from + direction * distance;
            let next = self.gap(point);
            if next.distance - margin <= 0.1 * skin_at(point) + 4e-7 * distance {
                break;
            }
            at = next;
        }
        Some(Hit { distance, normal: at.normal })
    }

    /// How far a line in the xy plane passes from it: positive if it is on the left, negative if
    /// it is on the right, and zero if they meet.
    #[inline]
    pub fn beside(self, start: Vec2, end: Vec2) -> f32 {
        let side = |point: Vec2| (end - start).perp_dot(point - start);
        let signed = |distance: f32, nearest: Vec2| distance.max(0.0).copysign(side(nearest));
        let of_corner = |corner: Vec2| signed(off_line(start, end, corner).length(), corner);
        let of_end = |end: Vec2| {
            let Hit { distance, normal } = self.gap(end.extend(0.0));
            signed(distance, end - normal.truncate() * distance)
        };
        let nearer = |a: f32, b: f32| if b.abs() < a.abs() { b } else { a };
        let of_corners = |corners: &[Vec2]| {
            // Mostly all lie to one side, and the one that is nearest to the line is abreast of it.
            let nearest = corners
                .iter()
                .copied()
                .fold(corners[0], |a, b| if side(b).abs() < side(a).abs() { b } else { a });
            let (along, squared) =
                ((nearest - start).dot(end - start), end.distance_squared(start));
            if 0.0 < along
                && along < squared
                && corners.iter().all(|&corner| side(corner) * side(nearest) > 0.0)
            {
                return side(nearest) / squared.sqrt();
            }
            let ends = nearer(of_end(start), of_end(end));
            corners.iter().map(|&corner| of_corner(corner)).fold(ends, nearer)
        };
        let straddles = |corners: &[Vec2]| {
            corners.iter().any(|&corner| side(corner) < 0.0)
                && corners.iter().any(|&corner| side(corner) > 0.0)
        };
        match self {
            Self::Ball { centre, radius } => {
                let centre = centre.truncate();
                signed(off_line(start, end, centre).length() - radius, centre)
            }
            Self::Block(bounds) => {
                let line = Bounds::round([start.extend(0.0), end.extend(0.0)]);
                let meets = bounds.overlaps(line) && straddles(&bounds.corners());
                if meets { 0.0 } else { of_corners(&bounds.corners()) }
            }
            Self::Edge { from, to, .. } => {
                let is_left = |point: Vec2| (to - from).perp_dot(point - from) > 0.0;
                let meets = straddles(&[from, to]) && is_left(start) != is_left(end);
                if meets { 0.0 } else { of_corners(&[from, to]) }
            }
        }
    }

    /// The places just outside it to which a ball at `point` might be moved: the nearest, and one
    /// beyond each face along the first `axes` axes.
    pub fn exits(self, point: Vec3, radius: f32, axes: usize, mut offer: impl FnMut(Vec3)) {
        let Hit { distance, normal } = self.gap(point);
        let surface = point - normal * distance;
        match self {
            Self::Edge { from, to, .. } => {
                offer(surface + normal * radius);
                offer(surface + outward(from, to).extend(0.0) * radius);
            }
            Self::Ball { centre, radius: own } => {
                offer(surface + normal * radius);
                for axis in &Vec3::AXES[..axes] {
                    [1.0, -1.0]
                        .into_iter()
                        .for_each(|way| offer(centre + axis * way * (own + radius)));
                }
            }
            Self::Block(Bounds { min, max }) => {
                if distance > 0.0 && normal.abs().max_element() < 1.0 {
                    offer(surface + normal * radius);
                }
                for axis in 0..axes {
                    for beyond in [min[axis] - radius, max[axis] + radius] {
                        let mut exit = point.clamp(min, max);
                        exit[axis] = beyond;
                        offer(exit);
                    }
                }
            }
        }
    }
}

/// The unit vector out of the solid on the left of an edge.
pub(super) fn outward(from: Vec2, to: Vec2) -> Vec2 {
    -(to - from).perp().normalize_or(Vec2::X)
}

fn nearest_face(Bounds { min, max }: Bounds, point: Vec3) -> Hit {
    let faces = (0..3).flat_map(|axis| {
        let normal = Vec3::AXES[axis];
        [(point[axis] - max[axis], normal), (min[axis] - point[axis], -normal)]
    });
    let (distance, normal) =
        faces.fold((f32::NEG_INFINITY, Vec3::X), |a, b| if b.0 > a.0 { b } else { a });
    Hit { distance, normal }
}

/// From the nearest point of a line to `point`. In single precision, a long line would blur it.
#[inline]
fn off_line(from: Vec2, to: Vec2, point: Vec2) -> Vec2 {
    let less = |a: Vec2| [f64::from(a.x) - f64::from(from.x), f64::from(a.y) - f64::from(from.y)];
    let ([x, y], [run, rise]) = (less(point), less(to));
    let part = ((x * run + y * rise) / (run * run + rise * rise).max(1e-60)).clamp(0.0, 1.0);
    Vec2::new((x - run * part) as f32, (y - rise * part) as f32)
}
