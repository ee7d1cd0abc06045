//! Balls and boxes that stand in a world.

use crate::agents::check_box;
use crate::codec::{Fault, cases, check_count, record, require, wrapper};
use crate::error::{Error, Result, check_amount};
use crate::limits;
use crate::math::{Point, Real, Space, Vector};

/// An obstacle of one world, from [`World::add_obstacle`](crate::World::add_obstacle).
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObstacleId(pub(crate) u64);

wrapper!([] ObstacleId);

impl ObstacleId {
    /// How many obstacles were added before this one.
    /// [`World::obstacle_id`](crate::World::obstacle_id) goes back.
    pub fn number(self) -> u64 {
        self.0
    }
}

/// Something solid, which agents steer round and cannot enter or see through.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Obstacle<const D: usize> {
    /// See [`Obstacle::ball`].
    #[non_exhaustive]
    Ball {
        /// Its middle.
        centre: [f32; D],
        /// Its radius.
        radius: f32,
    },
    /// See [`Obstacle::cuboid`].
    #[non_exhaustive]
    Cuboid {
        /// Its lowest corner.
        min: [f32; D],
        /// Its highest corner.
        max: [f32; D],
    },
}

cases!([const D: usize] Obstacle<D> { "ball" => Ball { centre, radius }, "cuboid" => Cuboid { min, max } });

/// Where a ray meets a surface.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Hit<const D: usize> {
    pub distance: f32,
    pub normal: Point<D>,
}

impl<const D: usize> Hit<D> {
    pub fn nearer(this: Option<Self>, other: Option<Self>) -> Option<Self> {
        this.into_iter().chain(other).reduce(|a, b| if b.distance < a.distance { b } else { a })
    }
}

impl<const D: usize> Obstacle<D> {
    /// A disc in 2D, and a sphere in 3D.
    pub fn ball(centre: impl Into<[f32; D]>, radius: f32) -> Self {
        Self::Ball { centre: centre.into(), radius }
    }

    /// A box whose sides lie along the axes.
    pub fn cuboid(min: impl Into<[f32; D]>, max: impl Into<[f32; D]>) -> Self {
        Self::Cuboid { min: min.into(), max: max.into() }
    }

    /// Its middle, its half-widths, and the radius by which they are rounded.
    pub(crate) fn form(&self) -> (Point<D>, Point<D>, f32) {
        match *self {
            Self::Ball { centre, radius } => (Vector(centre), Point::ZERO, radius),
            Self::Cuboid { min, max } => {
                ((Vector(min) + Vector(max)) * 0.5, (Vector(max) - Vector(min)) * 0.5, 0.0)
            }
        }
    }

    /// How far `point` is outside it, which is negative inside, and the way out.
    #[inline]
    fn gap(&self, point: Point<D>, space: &Space<D>) -> (f32, Point<D>) {
        let (centre, half, radius) = self.form();
        let offset = space.between(space.wrapped(centre), point);
        let beyond: [f32; D] = std::array::from_fn(|axis| offset[axis].abs() - half[axis]);
        let outside =
            Vector(std::array::from_fn(|axis| beyond[axis].at_least(0.0).copysign(offset[axis])));
        if !outside.is_tiny() {
            return (outside.length() - radius, outside.direction_or(outside));
        }
        let axis =
            (1..D).fold(0, |best, axis| if beyond[axis] > beyond[best] { axis } else { best });
        let mut normal = Point::ZERO;
        normal[axis] = if offset[axis] < 0.0 { -1.0 } else { 1.0 };
        (beyond[axis] - radius, normal)
    }

    /// Where a ball of radius `margin` first touches it. Since it is convex, each leap to the
    /// plane that touches its nearest point is safe.
    #[inline]
    fn cast(
        &self,
        from: Point<D>,
        direction: Point<D>,
        length: f32,
        margin: f32,
        space: &Space<D>,
    ) -> Option<Hit<D>> {
        let mut distance = 0.0;
        for leap in 1.. {
            let (gap, normal) = self.gap(space.wrapped(from + direction * distance), space);
            let (gap, approach) = (gap - margin, -normal.dot(direction));
            if approach <= 1e-4 || gap > (length - distance) * approach {
                break;
            }
            if gap <= length * 1e-4 || leap == 16 {
                return Some(Hit { distance, normal });
            }
            distance += gap / approach;
        }
        None
    }
}

#[derive(Clone, Default)]
pub(crate) struct Obstacles<const D: usize> {
    pub all: Vec<(ObstacleId, Obstacle<D>)>,
    pub added: u64,
}

record!([const D: usize] Obstacles<D> { all, added });

impl<const D: usize> Obstacles<D> {
    pub fn validate(&self) -> Result<(), Fault> {
        let mut checked = Self::default();
        self.all.iter().try_for_each(|&(_, obstacle)| checked.add(obstacle).map(drop))?;
        let numbers = self.all.iter().map(|(id, _)| id.0).chain([self.added]);
        require(numbers.is_sorted_by(|a, b| a < b), "the ids of the obstacles are out of order")?;
        check_count(self.added)
    }

    pub fn add(&mut self, obstacle: Obstacle<D>) -> Result<ObstacleId> {
        match obstacle {
            Obstacle::Ball { centre, radius } => {
                crate::error::check_vector("centre", &centre).and(check_amount("radius", radius))?
            }
            Obstacle::Cuboid { min, max } => check_box(Vector(min), Vector(max))?,
        }
        if self.all.len() == limits::OBSTACLES {
            return Err(Error::invalid(
                "obstacle",
                "one too many",
                format!("a world holds at most {}", limits::OBSTACLES),
            ));
        }
        self.all.push((ObstacleId(self.added), obstacle));
        self.added += 1;
        Ok(ObstacleId(self.added - 1))
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Where a ball of radius `margin` that goes along the unit vector `direction` first touches one.
    #[inline]
    pub fn cast(
        &self,
        from: Point<D>,
        direction: Point<D>,
        length: f32,
        margin: f32,
        space: &Space<D>,
    ) -> Option<Hit<D>> {
        self.all
            .iter()
            .map(|(_, obstacle)| obstacle.cast(from, direction, length, margin, space))
            .fold(None, Hit::nearer)
    }

    /// The nearest place to `point` that a ball of this `radius` can be pushed out to.
    pub fn push_out(&self, mut point: Point<D>, radius: f32, space: &Space<D>) -> Point<D> {
        // Where obstacles overlap, each may push it into another. Ever longer pushes escape that.
        for round in 0..24 {
            let before = point;
            for (_, obstacle) in &self.all {
                let (gap, normal) = obstacle.gap(point, space);
                let skin = 1e-4 + 1e-6 * point.length();
                if gap < radius + 0.5 * skin {
                    point = space
                        .confine(
                            point + normal * ((radius + skin - gap) * (1 << (round / 3)) as f32),
                        )
                        .0;
                }
            }
            if point == before {
                break;
            }
        }
        point
    }

    /// Where a ball ends that tries to go from one point to another, if an obstacle changed that.
    pub fn slide(
        &self,
        from: Point<D>,
        to: Point<D>,
        radius: f32,
        space: &Space<D>,
    ) -> Option<Point<D>> {
        let (mut at, mut travel) = (from, space.between(from, to));
        for turn in 0..3 {
            let (length, direction) = (travel.length(), travel.direction_or(Point::ZERO));
            let Some(hit) = self.cast(at, direction, length, radius, space) else {
                at = if turn == 0 { to } else { space.confine(at + travel).0 };
                break;
            };
            at = space.confine(at + direction * hit.distance).0;
            travel = direction * (length - hit.distance);
            travel = travel - hit.normal * travel.dot(hit.normal);
        }
        Some(self.push_out(at, radius, space)).filter(|&end| end != to)
    }
}
