//! Finding the nearest place where a body has room.

use std::collections::{BTreeSet, VecDeque};
use std::ops::ControlFlow::{Break, Continue};

use glam::{IVec3, Vec3};

use super::Walls;
use crate::level::shapes::{Bounds, Hit, ObstacleId, Piece, skin_at};
use crate::limits;

/// The most places that are tried, when feeling for the way out from under a new building.
const MOST_PROBES: usize = 20_000;

/// A tile, by its middle, or an obstacle.
#[derive(Clone, Copy)]
pub(crate) enum Wall {
    Tile(Vec3),
    Obstacle(ObstacleId),
}

impl Wall {
    fn of(piece: Piece, id: Option<ObstacleId>) -> Self {
        id.map_or_else(|| Self::Tile(piece.bounds().centre()), Self::Obstacle)
    }
}

/// The furthest that counts as about as near as `nearest`, on a scale of `grain`.
pub(in crate::level) fn about_as_near(nearest: f32, grain: f32) -> f32 {
    1.15 * nearest + 0.5 * grain
}

/// Sorts places by their distance from `point`, in an order that owes nothing to the one given.
fn sort_from(point: Vec3, places: &mut [Vec3]) {
    let key = |place: &Vec3| [place.distance_squared(point), place.x, place.y, place.z];
    places.sort_unstable_by_key(|place| key(place).map(f32::to_bits));
}

/// Of some places round `point`, the nearest in each direction, if it is about as near as any.
pub(in crate::level) fn distinct_sides(
    point: Vec3,
    mut places: Vec<Vec3>,
    grain: f32,
) -> Vec<Vec3> {
    sort_from(point, &mut places);
    let furthest = places.first().map_or(0.0, |first| about_as_near(first.distance(point), grain));
    let bearing = |place: Vec3| (place - point).normalize_or_zero();
    let mut sides: Vec<Vec3> = Vec::new();
    for place in places.into_iter().take_while(|place| place.distance(point) <= furthest) {
        if sides.iter().all(|&side| bearing(side).dot(bearing(place)) < 0.5) {
            sides.push(place);
        }
    }
    sides
}

/// The places to which a goal can be moved for a body to have room: the goal itself, or one on each
/// side of the wall that it is in.
pub(crate) struct Sides<'a> {
    walls: Walls<'a>,
    goal: Vec3,
    pub places: Vec<Vec3>,
}

impl Sides<'_> {
    /// The place for one of a group who comes `from` there.
    pub fn nearest_to(&self, from: Vec3) -> Vec3 {
        let nearest = self.places.iter().min_by_key(|place| place.distance(from).to_bits());
        nearest.copied().unwrap_or(self.goal)
    }

    /// The same for one who need not share it. From the middle of something round, every direction
    /// is as near.
    pub fn facing(&self, from: Vec3) -> Vec3 {
        let side = self.nearest_to(from);
        let (depth, toward) = (side.distance(self.goal), (from - self.goal).normalize_or_zero());
        let facing = self.goal + toward * depth;
        let is_better = self.places.len() > 2
            && (side - self.goal).dot(toward) < 0.95 * depth
            && self.walls.has_room(facing);
        if is_better { facing } else { side }
    }
}

impl<'a> Walls<'a> {
    /// Whether a body can stand at `point` clear of every wall.
    pub fn has_room(&self, point: Vec3) -> bool {
        let snug = self.size_at(point).1;
        self.is_plainly_clear(point, snug)
            || (self.nearest(point, snug).is_none() && !self.covers(point))
    }

    pub fn sides(&self, goal: Vec3) -> Sides<'a> {
        let places = match self.has_room(goal) {
            true => Vec::new(),
            false => self.rooms_near(goal, f32::INFINITY, &|_| true),
        };
        Sides { walls: *self, goal, places }
    }

    /// Where to put an agent that is at `point`, if there is anywhere. It is moved through no wall
    /// that `stood` before those that now cover it, unless nothing else will do.
    pub fn refuge(&self, point: Vec3, stood: Option<&dyn Fn(Wall) -> bool>) -> Option<Vec3> {
        if self.has_room(point) {
            return Some(point);
        }
        let nearest = |limit: f32, stood: &dyn Fn(Wall) -> bool| {
            let accept = |place| !self.is_cut(point, place, stood);
            self.rooms_near(point, limit, &accept).first().copied()
        };
        let all = |_| true;
        if !self.covers(point) {
            // It only overlaps. If it is wedged, there may be room close by.
            let pushed = self.push_out(point);
            let is_wedged = !self.has_room(pushed);
            let nearby = is_wedged.then(|| nearest(16.0 * self.radius, stood.unwrap_or(&all)));
            return Some(nearby.flatten().unwrap_or(pushed));
        }
        let anywhere =
            |walls: Self| walls.rooms_near(point, f32::INFINITY, &|_| true).first().copied();
        let unhindered = anywhere(*self).or_else(|| anywhere(Self { radius: 0.0, ..*self }))?;
        let Some(stood) = stood.filter(|&stood| self.is_cut(point, unhindered, stood)) else {
            return Some(unhindered);
        };
        let limit = 16.0 * unhindered.distance(point);
        Some(
            nearest(limit, stood).or_else(|| self.feel_way_out(point, stood)).unwrap_or(unhindered),
        )
    }

    /// Whether a body at `point` is inside a wall, or touches one that `counts`.
    pub fn is_touching(&self, point: Vec3, counts: &dyn Fn(Wall) -> bool) -> bool {
        let radius = self.size_at(point).0;
        let found = self.along([point; 2], radius, |piece, id| {
            let touches = counts(Wall::of(piece, id)) && piece.gap(point).distance < radius;
            if touches { Break(()) } else { Continue(()) }
        });
        found.is_break() || self.covers(point)
    }

    /// Whether a line crosses a wall that `counts`.
    fn is_cut(&self, from: Vec3, to: Vec3, counts: &dyn Fn(Wall) -> bool) -> bool {
        let (length, direction) = (from.distance(to), (to - from).normalize_or_zero());
        // A line that only touches a wall would slip into the join between two of its pieces.
        let margin = 0.5 * skin_at(from);
        let found = self.along([from, to], margin, |piece, id| {
            let cuts = counts(Wall::of(piece, id))
                && piece.cast(from, direction, length, margin).is_some();
            if cuts { Break(()) } else { Continue(()) }
        });
        found.is_break()
    }

    /// The nearest room by a way that bends round the walls that `stood`.
    fn feel_way_out(&self, point: Vec3, stood: &dyn Fn(Wall) -> bool) -> Option<Vec3> {
        let pace = self.radius.max(self.tiles.map_or(0.0, |tiles| 0.5 * tiles.tile_size));
        let place = |node: IVec3| point + node.as_vec3() * pace;
        let (mut seen, mut waiting) = (BTreeSet::new(), VecDeque::from([IVec3::ZERO]));
        while let Some(node) = waiting.pop_front().filter(|_| seen.len() < MOST_PROBES) {
            if !self.covers(place(node)) && self.has_room(self.push_out(place(node))) {
                return Some(self.push_out(place(node)));
            }
            for next in
                IVec3::AXES[..self.arena.axes].iter().flat_map(|step| [node + step, node - step])
            {
                if !self.is_cut(place(node), place(next), stood) && seen.insert(next.to_array()) {
                    waiting.push_back(next);
                }
            }
        }
        None
    }

    /// The nearest place within `limit` that has room and is accepted, and then those on other
    /// sides that are about as near. It looks twice as far each time that it finds none.
    fn rooms_near(&self, point: Vec3, limit: f32, accept: &dyn Fn(Vec3) -> bool) -> Vec<Vec3> {
        let map = self.tiles.map(|tiles| tiles.bounds_of(glam::IVec2::ZERO, tiles.size - 1));
        let point = map.map_or(point, |map| point.clamp(map.min, map.max));
        let everything = map.or(self.solids.map(|solids| solids.bounds())).unwrap_or(Bounds::EMPTY);
        let furthest = everything.union(Bounds::at(point)).size().length() + 4.0 * self.radius;
        let (radius, limit) = (self.size_at(point).0, limit.min(furthest).min(limits::MAGNITUDE));
        let (mut found, mut enough) = (Vec::new(), f32::INFINITY);
        let (mut tried, mut reach) = (-1.0, 4.0 * radius);
        while tried < limit.min(enough) {
            let mut exits = Vec::new();
            let _ = self.along([point; 2], reach + radius, |piece, _| {
                self.offer_exits(piece, point, &mut |exit| {
                    let distance = exit.distance(point);
                    exits.extend((tried < distance && distance <= reach).then_some(exit));
                });
                Continue(())
            });
            sort_from(point, &mut exits);
            exits.dedup();
            for exit in exits {
                if exit.distance(point) <= enough
                    && let Some(place) = self.settle(exit).filter(|&place| accept(place))
                {
                    enough = enough.min(about_as_near(place.distance(point), radius));
                    found.push(place);
                }
            }
            (tried, reach) = (reach, (2.0 * reach).min(enough));
        }
        distinct_sides(point, found, radius)
    }

    fn offer_exits(&self, piece: Piece, point: Vec3, offer: &mut dyn FnMut(Vec3)) {
        let radius = self.size_at(point - piece.gap(point).normal * piece.gap(point).distance).0;
        piece.exits(point, radius, self.arena.axes, |exit| {
            if self.tiles.is_none_or(|tiles| !tiles.is_wall(exit.truncate())) {
                offer(exit);
            }
        });
    }

    /// Moves a place that is clear of one wall until it is clear of the others that are near it.
    fn settle(&self, mut place: Vec3) -> Option<Vec3> {
        for round in 0..18 {
            let (radius, snug) = self.size_at(place);
            let Some(Hit { distance, normal }) = self.nearest(place, snug) else {
                return (!self.covers(place)).then_some(place);
            };
            if distance < 0.0 {
                return None;
            }
            // In a sharp corner each wall pushes it into the other. Ever longer pushes escape that.
            place += normal * ((radius - distance) * (1 << (round / 4)) as f32).min(radius);
        }
        None
    }
}
