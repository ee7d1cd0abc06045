//! Moving a ball among walls, so that it never enters one or passes through.

use glam::{Vec2, Vec3};

use super::{SNUG, Walls};
use crate::level::shapes::{Hit, skin_at};

/// The part of its radius that a moving body always keeps from walls. Pushes restore the rest, so
/// the joins between pieces do not catch it.
const CORE: f32 = 0.98;

/// A move shorter than this part of the radius cannot reach the core between two clear ends.
const SHORT: f32 = 0.3;

/// Whether a body of this `radius` is sure to be left alone, if it ends a `step` clear of every wall.
#[inline]
pub(in crate::level) fn is_short_step(radius: f32, end: Vec2, step: Vec2) -> bool {
    let most = 0.99 * SHORT * radius;
    step.length_squared() < most * most && radius > 2.0 * skin_at(end.extend(0.0))
}

impl Walls<'_> {
    /// The body's radius at `point`, and the distance that it may come to without being pushed.
    #[inline]
    pub(super) fn size_at(&self, point: Vec3) -> (f32, f32) {
        let skin = skin_at(point);
        let radius = self.radius.max(skin);
        (radius, (SNUG * radius).min(radius - 0.25 * skin))
    }

    /// How near its centre can be to a wall at `point`.
    pub fn least_gap(&self, point: Vec3) -> f32 {
        self.size_at(point).0
    }

    /// Where a body ends that tries to go `from` by `travel`, if a wall changed that.
    #[inline]
    pub fn slide(&self, from: Vec3, travel: Vec3) -> Option<Vec3> {
        let reach = self.size_at(from).0 + travel.abs().element_sum();
        if self.is_plainly_clear(from, reach) { None } else { self.slide_near_walls(from, travel) }
    }

    fn slide_near_walls(&self, from: Vec3, travel: Vec3) -> Option<Vec3> {
        let is_in_tile =
            |point: Vec3| self.tiles.is_some_and(|tiles| tiles.is_wall(point.truncate()));
        if is_in_tile(from) {
            return Some(from);
        }
        let (radius, snug) = self.size_at(from);
        if travel.length() < SHORT * radius && self.nearest(from + travel, snug).is_none() {
            return None;
        }
        let (mut at, mut left) = (from, travel);
        for _ in 0..4 {
            let Some(direction) = left.try_normalize() else { break };
            let (length, core) = (left.length(), (CORE * radius).min(snug));
            let Some((Hit { distance, normal }, _)) = self.cast(at, direction, length, core) else {
                at += left;
                break;
            };
            at = self.push_out(at + direction * distance);
            left = (direction * (length - distance)).reject_from_normalized(normal);
            // In a corner, the second wall would turn it back.
            if left.dot(travel) <= 0.0 {
                break;
            }
        }
        let end = self.push_out(at);
        Some(if is_in_tile(end) { from } else { end }).filter(|&end| end != from + travel)
    }

    /// Where a body ends that goes from `place` toward `goal` until a wall stops it, or for `most`.
    pub(in crate::level) fn close_in(&self, place: Vec2, goal: Vec2, most: f32) -> Vec2 {
        let (from, travel) = (place.extend(0.0), (goal - place).clamp_length_max(most).extend(0.0));
        let end = self.slide(from, travel).unwrap_or(from + travel);
        let gains = end.truncate().distance(goal) < place.distance(goal) - 0.01 * most;
        if gains && self.has_room(end) { end.truncate() } else { place }
    }

    /// Pushes a body off the walls that it overlaps, the nearest first, and never through another.
    pub(super) fn push_out(&self, mut at: Vec3) -> Vec3 {
        let (radius, snug) = self.size_at(at);
        for _ in 0..4 {
            let Some(Hit { distance, normal }) = self.nearest(at, snug) else { break };
            let mut depth = radius - distance;
            if depth > 0.5 * distance
                && let Some((behind, _)) = self.cast(at, normal, 2.0 * depth, 0.0)
            {
                depth = 0.5 * behind.distance;
            }
            at += normal * depth;
        }
        at
    }
}
