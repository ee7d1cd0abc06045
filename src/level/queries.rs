//! The walls and obstacles of a world, as the passes ask about them.

use std::sync::Arc;

use super::{Ground, Hit, Obstacles};
use crate::codec::{Memoised, record};
use crate::math::{Point, Space};

/// The cosine and sine of each turn that is tried, to either side, when the way ahead is blocked.
const TURNS: [(f32, f32); 6] = [
    (0.965_925_8, 0.258_819),
    (0.866_025_4, 0.5),
    (0.642_787_6, 0.766_044_4),
    (0.342_020_1, 0.939_692_6),
    (0.0, 1.0),
    (-0.6, 0.8),
];

#[derive(Clone, Default)]
pub(crate) struct Level<const D: usize> {
    /// Shared with snapshots until it is edited.
    pub ground: Option<Arc<Memoised<Ground>>>,
    pub obstacles: Obstacles<D>,
}

record!([const D: usize] Level<D> { ground, obstacles });

impl<const D: usize> Level<D> {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.ground.is_none() && self.obstacles.is_empty()
    }

    pub fn ground_mut(&mut self) -> Option<&mut Ground> {
        self.ground.as_mut().map(|ground| &mut **Arc::make_mut(ground))
    }

    /// What first blocks the sight from one point to another.
    pub fn look(&self, from: Point<D>, to: Point<D>, space: &Space<D>) -> Option<Hit<D>> {
        if self.is_empty() {
            return None;
        }
        let apart = space.between(from, to);
        let (length, direction) = (apart.length(), apart.direction_or(Point::flat(1.0, 0.0)));
        let wall = self.ground.as_ref().and_then(|ground| ground.look(from, direction, length));
        Hit::nearer(wall, self.obstacles.cast(from, direction, length, 0.0, space))
    }

    /// Where an agent of this kind can be put, at or near `point`, if anywhere.
    pub fn refuge(
        &self,
        kind: u32,
        radius: f32,
        point: Point<D>,
        space: &Space<D>,
    ) -> Option<Point<D>> {
        let point = self.obstacles.push_out(point, radius, space);
        match self.ground.as_ref().map(|ground| ground.footing(kind)) {
            Some(footing) if footing.is_in_wall(point) => footing.refuge(point),
            _ => Some(point),
        }
    }

    /// The same for a goal, which must also leave room for the whole body.
    pub fn goal_near(&self, kind: u32, radius: f32, point: Point<D>, space: &Space<D>) -> Point<D> {
        let point = self.obstacles.push_out(point, radius, space);
        self.ground
            .as_ref()
            .and_then(|ground| ground.footing(kind).nearest_room(point))
            .unwrap_or(point)
    }
}

/// If `cast` finds something along `heading`: how far off it is, and the heading that turns least
/// to miss it or, failing that, goes furthest. One that is already going round keeps to the side
/// that it `leans` to.
pub(crate) fn way_past<const D: usize>(
    heading: Point<D>,
    leans: Option<Point<D>>,
    cast: impl Fn(Point<D>) -> Option<Hit<D>>,
) -> Option<(f32, Point<D>)> {
    let hit = cast(heading)?;
    let sideways = |vector: Point<D>| {
        Some(vector - heading * vector.dot(heading)).filter(|side| side.length_squared() > 1e-2)
    };
    let (kept, right) =
        (leans.and_then(sideways), (-heading.left()).direction_or(Point::flat(1.0, 0.0)));
    let side = kept.or(sideways(hit.normal)).map_or(right, |side| side.direction_or(right));
    let mut best = (hit.distance, -heading);
    for (cos, sin) in TURNS {
        for turned in [side, -side]
            .into_iter()
            .take(if kept.is_some() { 1 } else { 2 })
            .map(|side| heading * cos + side * sin)
        {
            match cast(turned) {
                None => return Some((hit.distance, turned)),
                Some(other) if other.distance > best.0 => best = (other.distance, turned),
                Some(_) => {}
            }
        }
    }
    Some((hit.distance, best.1))
}
