//! From the world to the picture.

use glam::{Mat3, Vec2, Vec3};

use super::solid;
use crate::{Boundary, World};

/// A box in the camera's axes: right, up and away.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    min: Vec3,
    max: Vec3,
}

impl Bounds {
    fn of(points: impl Iterator<Item = Vec3>) -> Option<Self> {
        points.map(|point| Self { min: point, max: point }).reduce(Self::union)
    }

    fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// A size for a picture of this shape.
    pub fn pixels(self) -> [u32; 2] {
        let sides = self.max - self.min;
        let shape = (sides.x / sides.y).clamp(0.6, 2.2).sqrt();
        [900.0 * shape, 900.0 / shape].map(|side| (side as u32).max(16) & !1)
    }

    /// It widens at once, so that nothing is cut off, and narrows slowly. It trails a crowd that
    /// travels by no more than a part of the crowd's own size.
    pub fn eased_to(self, next: Self) -> Self {
        let slack = 0.4 * (next.max - next.min).max_element();
        Self {
            min: self.min.lerp(next.min, 0.02).clamp(next.min - slack, next.min),
            max: self.max.lerp(next.max, 0.02).clamp(next.max, next.max + slack),
        }
    }
}

pub(super) struct Lens {
    /// Turns the world's axes into the camera's.
    turn: Mat3,
    centre: Vec3,
    middle: Vec2,
    depth: f32,
    /// Pixels to a world unit.
    pub scale: f32,
}

impl Lens {
    pub fn looking<const D: usize>(world: &World<D>, camera: Option<[f32; 2]>) -> Self {
        let [(sin, cos), (down, level)] = camera.unwrap_or([1.047, 0.436]).map(libm::sincosf);
        let (right, away) = (Vec3::new(sin, -cos, 0.0), Vec3::new(cos * level, sin * level, -down));
        let turn = if D == 2 {
            let is_top_down = world.map().is_some_and(|map| map.top_down);
            Mat3::from_diagonal(Vec3::new(1.0, if is_top_down { -1.0 } else { 1.0 }, 1.0))
        } else {
            Mat3::from_cols(right, right.cross(away), away).transpose()
        };
        Self { turn, centre: Vec3::ZERO, middle: Vec2::ZERO, depth: 1.0, scale: 1.0 }
    }

    /// What to show: the `view` if there is one, or a closed world whole, or else the agents with
    /// their goals and `trails`.
    pub fn fit<const D: usize>(
        &self,
        world: &World<D>,
        view: Option<[[f32; 2]; 2]>,
        trails: impl Iterator<Item = Vec3>,
    ) -> Bounds {
        let seen = |points: &mut dyn Iterator<Item = Vec3>| {
            Bounds::of(points.map(|point| self.turn * point))
        };
        let positions = world.agents().map(|agent| solid(agent.vectors()[0].0));
        if let Some([from, to]) = view.map(|view| view.map(Vec2::from)) {
            let heights = Bounds::of(positions).map_or([0.0; 2], |all| [all.min.z, all.max.z]);
            return seen(&mut corners(from.extend(heights[0]), to.extend(heights[1])))
                .unwrap_or(Bounds { min: Vec3::ZERO, max: Vec3::ONE });
        }
        let closed = world
            .settings()
            .size
            .filter(|_| world.settings().boundary != Boundary::Open)
            .map(solid);
        let action =
            seen(&mut without_strays(positions.collect()).chain(goals(world)).chain(trails));
        // A large level is shown whole only if the action covers much of it.
        let level = world.level_bounds().map(|corners| corners.map(solid)).filter(|[min, max]| {
            action.is_none_or(|action| {
                (action.max - action.min).max_element() > 0.25 * (max - min).max_element()
            })
        });
        let whole = |[min, max]: [Vec3; 2]| seen(&mut corners(min, max));
        let (bounds, margin) = match (closed, level.and_then(whole)) {
            (Some(size), _) => (whole([Vec3::ZERO, size]), 0.01),
            (None, Some(level)) if world.map().is_some() => (Some(level), 0.01),
            (None, Some(level)) => (Some(action.map_or(level, |action| action.union(level))), 0.03),
            (None, None) => (action, 0.06),
        };
        let bounds = bounds.unwrap_or(Bounds { min: Vec3::ZERO, max: Vec3::ZERO });
        let (radius, span) = (
            world.agents().map(|agent| agent.radius()).fold(0.0, f32::max),
            (bounds.max - bounds.min).max_element(),
        );
        let margin = if span > 0.0 { margin * span + radius } else { 5.0 + radius }
            .max(bounds.max.abs().max_element() * 1e-5);
        Bounds { min: bounds.min - margin, max: bounds.max + margin }
    }

    pub fn frame(&mut self, bounds: Bounds, [width, height]: [u32; 2]) {
        let (sides, size) = (
            (bounds.max - bounds.min).max(Vec3::splat(1e-9)),
            Vec2::new(width as f32, height as f32),
        );
        (self.centre, self.middle, self.depth) =
            ((bounds.min + bounds.max) * 0.5, size * 0.5, sides.z);
        self.scale = (size / sides.truncate()).min_element();
    }

    pub fn pixel(&self, point: Vec3) -> Vec2 {
        self.middle
            + (self.turn * point - self.centre).truncate() * Vec2::new(self.scale, -self.scale)
    }

    /// The point of a 2D world at a pixel.
    pub fn point_at(&self, pixel: Vec2) -> Vec2 {
        let seen =
            self.centre.truncate() + (pixel - self.middle) / Vec2::new(self.scale, -self.scale);
        (self.turn * seen.extend(0.0)).truncate()
    }

    /// A direction on the screen, which is short if it points toward or away from the camera.
    pub fn direction(&self, direction: Vec3) -> Vec2 {
        (self.turn * direction).truncate() * Vec2::new(1.0, -1.0)
    }

    /// From 0 for the nearest that is shown to 1 for the furthest.
    pub fn farness(&self, point: Vec3) -> f32 {
        (((self.turn * point).z - self.centre.z) / self.depth + 0.5).clamp(0.0, 1.0)
    }

    pub fn shows(&self, pixel: Vec2, margin: f32) -> bool {
        (pixel - self.middle).abs().cmplt(self.middle + margin).all()
    }
}

pub(super) fn corners(from: Vec3, to: Vec3) -> impl Iterator<Item = Vec3> {
    (0..8).map(move |bits| {
        Vec3::from(std::array::from_fn(
            |axis| if bits >> axis & 1 == 0 { from[axis] } else { to[axis] },
        ))
    })
}

/// Where each agent has been sent in the end.
pub(super) fn goals<const D: usize>(world: &World<D>) -> impl Iterator<Item = Vec3> {
    world.agents().flat_map(|agent| agent.goals()).map(|goal| solid(goal.0))
}

/// Leaves out the few that are far from the rest, which would shrink everybody else to a dot.
fn without_strays(points: Vec<Vec3>) -> impl Iterator<Item = Vec3> {
    let quantiles = [0, 1, 2].map(|axis| {
        let mut values: Vec<f32> =
            points.iter().step_by(1 + points.len() / 4000).map(|point| point[axis]).collect();
        values.sort_unstable_by(f32::total_cmp);
        values
            .get(values.len() / 50)
            .zip(values.get(values.len().wrapping_sub(1 + values.len() / 50)))
            .map_or([0.0; 2], |(&low, &high)| [low, high])
    });
    let [low, high] = [0, 1].map(|end| Vec3::from(quantiles.map(|ends| ends[end])));
    let slack = (high - low).max_element() * 0.5;
    points
        .into_iter()
        .filter(move |point| point.cmpge(low - slack).all() && point.cmple(high + slack).all())
}
