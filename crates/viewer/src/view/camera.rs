//! Between the world and the screen. Screen points count from the scene's top left corner.

use std::f32::consts::FRAC_PI_2;

use throng::World;
use throng::glam::{Mat3, Vec2, Vec3, vec2, vec3};

use super::Survey;

/// The eye's distance from the screen, in heights of the scene.
const FOCAL_LENGTH: f32 = 1.8;

/// Nothing nearer than this part of the eye's distance from the centre is drawn.
const NEAREST: f32 = 0.05;

/// Radians of orbit for each point that the pointer moves.
const ORBIT_RATE: f32 = 0.006;

/// The screen's y runs down.
const FLIP: Vec2 = vec2(1.0, -1.0);

/// A view from above in 2D, and a perspective view that orbits its centre in 3D.
#[derive(Debug, Clone, PartialEq)]
pub struct Camera {
    /// The point in the middle of the scene.
    pub centre: Vec3,
    /// Screen points to a world unit, at the depth of the centre.
    pub scale: f32,
    /// The width and the height of the scene.
    pub size: Vec2,
    /// Whether it keeps the action in view.
    pub follows: bool,
    /// Turns the world's axes into right, up and away.
    pub turn: Mat3,
    /// In 3D, the heading that it looks along and how far down.
    angles: Option<Vec2>,
    /// How much closer than a whole view it follows.
    magnification: f32,
}

impl Camera {
    pub fn new<const D: usize>(world: &World<D>) -> Self {
        let is_top_down = world.map().is_some_and(|map| map.top_down);
        let mut camera = Self {
            centre: Vec3::ZERO,
            scale: 1.0,
            size: Vec2::splat(800.0),
            follows: true,
            turn: Mat3::from_diagonal(vec3(1.0, if is_top_down { -1.0 } else { 1.0 }, 1.0)),
            angles: (D == 3).then(|| vec2(60_f32.to_radians(), 25_f32.to_radians())),
            magnification: 1.0,
        };
        camera.orbit(Vec2::ZERO);
        camera
    }

    pub fn is_flat(&self) -> bool {
        self.angles.is_none()
    }

    /// One over the focal length in screen points, and zero in 2D.
    pub fn perspective(&self) -> f32 {
        if self.is_flat() { 0.0 } else { 1.0 / (FOCAL_LENGTH * self.size.y) }
    }

    /// A point's offset on the screen before perspective, and in z what perspective divides by.
    fn seen(&self, point: Vec3) -> Vec3 {
        let seen = self.turn * (point - self.centre) * self.scale;
        (seen.truncate() * FLIP).extend(1.0 + seen.z * self.perspective())
    }

    fn divided(&self, seen: Vec3) -> Vec2 {
        self.size * 0.5 + seen.truncate() / seen.z
    }

    /// Where a point is on the screen, unless it is behind the eye.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        Some(self.seen(point)).filter(|seen| seen.z >= NEAREST).map(|seen| self.divided(seen))
    }

    /// The part of a line that is in front of the eye.
    pub fn project_line(&self, from: Vec3, to: Vec3) -> Option<[Vec2; 2]> {
        let (from, to) = (self.seen(from), self.seen(to));
        let cut = |end: Vec3, other: Vec3| match end.z < NEAREST {
            true => end.lerp(other, (NEAREST - end.z) / (other.z - end.z)),
            false => end,
        };
        (from.z.max(to.z) >= NEAREST)
            .then(|| [cut(from, to), cut(to, from)].map(|end| self.divided(end)))
    }

    /// Screen points to a world unit at this point.
    pub fn scale_at(&self, point: Vec3) -> f32 {
        self.scale / self.seen(point).z.max(NEAREST)
    }

    /// Whether any of a ball is in the scene.
    pub fn shows(&self, point: Vec3, radius: f32) -> bool {
        let (half, margin) = (self.size * 0.5, radius * self.scale_at(point));
        self.project(point).is_some_and(|at| (at - half).abs().cmple(half + margin).all())
    }

    /// The point under the pointer, as far away as the centre.
    pub fn point_at(&self, screen: Vec2) -> Vec3 {
        let offset = (screen - self.size * 0.5) * FLIP / self.scale;
        self.centre + self.turn.transpose() * offset.extend(0.0)
    }

    /// The point under the pointer that is level with the centre. Toward the horizon there is
    /// none, and [`point_at`](Self::point_at) stands in.
    pub fn ground_at(&self, screen: Vec2) -> Vec3 {
        let point = self.point_at(screen);
        if self.is_flat() {
            return point;
        }
        let eye = self.centre - self.turn.row(2) / (self.perspective() * self.scale);
        let along = (self.centre.z - eye.z) / (point.z - eye.z);
        if (NEAREST..4.0).contains(&along) { eye.lerp(point, along) } else { point }
    }

    /// Drags the world along with the pointer.
    pub fn pan(&mut self, by: Vec2) {
        self.centre = self.point_at(self.size * 0.5 - by);
        self.follows = false;
    }

    /// In 2D the point under the pointer stays there. In 3D the centre does, and is still followed.
    pub fn zoom(&mut self, factor: f32, pointer: Vec2) {
        let (held, before) = (self.point_at(pointer), self.scale);
        self.scale = (self.scale * factor).clamp(1e-9, 1e9);
        self.magnification *= self.scale / before;
        if self.is_flat() {
            self.centre += held - self.point_at(pointer);
            self.follows = false;
        }
    }

    /// In 3D, turns the world along with the pointer.
    pub fn orbit(&mut self, by: Vec2) {
        let Some(angles) = &mut self.angles else { return };
        *angles -= by * FLIP * ORBIT_RATE;
        angles.y = angles.y.clamp(-FRAC_PI_2, FRAC_PI_2);
        let (heading, down) = (Vec2::from_angle(angles.x), Vec2::from_angle(angles.y));
        let (right, away) = (vec3(heading.y, -heading.x, 0.0), (heading * down.x).extend(-down.y));
        self.turn = Mat3::from_cols(right, right.cross(away), away).transpose();
    }

    /// Shows all the action at once, and follows it from now on.
    pub fn fit(&mut self, survey: &Survey) {
        (self.follows, self.magnification) = (true, 1.0);
        self.follow(survey, f32::INFINITY);
    }

    /// Eases toward a view of the action. It widens faster than it narrows, to lose nobody.
    pub fn follow(&mut self, survey: &Survey, seconds: f32) {
        let sides = match self.is_flat() {
            true => survey.stage.size().truncate(),
            false => Vec2::splat(2.0 * survey.radius),
        };
        let scale = (self.size / sides).min_element() * self.magnification;
        let ease = |from: f32, rate: f32| from + (scale - from) * (rate * seconds);
        let rate = if scale < self.scale { 3.0 } else { 0.5 };
        self.scale = if rate * seconds < 1.0 { ease(self.scale, rate) } else { scale };
        self.centre = self.centre.lerp(survey.stage.centre(), (3.0 * seconds).min(1.0));
    }
}
