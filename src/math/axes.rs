//! From the engine's axes to those of a host in which y is up.

use std::f32::consts::FRAC_PI_2;

use super::{Vector, angle};

/// A host's axes. Each mapping keeps up up and left left: a left turn in the engine is a left turn
/// on the screen.
///
/// ```
/// use throng::Axes;
///
/// // Seen from above, the engine's +y is away from the observer in both.
/// assert_eq!(Axes::YUpRightHanded.to_host([1.0, 2.0]), [1.0, 0.0, -2.0]);
/// assert_eq!(Axes::YUpLeftHanded.to_host([1.0, 2.0]), [1.0, 0.0, 2.0]);
/// assert_eq!(Axes::YUpRightHanded.to_engine([1.0, 5.0, -2.0]), [1.0, 2.0]);
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Axes {
    /// The engine's own, which suit a 2D game too. A model faces +x.
    #[default]
    ZUp,
    /// Those of Bevy and Godot. A model faces -z.
    YUpRightHanded,
    /// Those of Unity. A model faces +z.
    YUpLeftHanded,
}

names!(Axes as "axes" {
    ZUp = "z_up",
    YUpRightHanded = "y_up_right_handed",
    YUpLeftHanded = "y_up_left_handed",
});

impl Axes {
    /// A point or a vector of the engine, as the host has it. A 2D one lies on the ground.
    pub fn to_host<const D: usize>(self, vector: impl Into<[f32; D]>) -> [f32; 3] {
        let [x, y, z] = Vector(vector.into()).padded();
        match self {
            Self::ZUp => [x, y, z],
            Self::YUpRightHanded => [x, z, -y],
            Self::YUpLeftHanded => [x, z, y],
        }
    }

    /// A point or a vector of the host, as the engine has it. In 2D its height is dropped.
    pub fn to_engine<const D: usize>(self, vector: impl Into<[f32; 3]>) -> [f32; D] {
        let [x, y, z] = vector.into();
        let all = match self {
            Self::ZUp => [x, y, z],
            Self::YUpRightHanded => [x, -z, y],
            Self::YUpLeftHanded => [x, z, y],
        };
        std::array::from_fn(|axis| all.get(axis).copied().unwrap_or(0.0))
    }

    /// The turn about the host's up axis that makes a model face `heading`. Both are in radians.
    pub fn yaw(self, heading: f32) -> f32 {
        match self {
            Self::ZUp => heading,
            Self::YUpRightHanded => heading - FRAC_PI_2,
            Self::YUpLeftHanded => FRAC_PI_2 - heading,
        }
    }

    /// The heading of a model that has been turned by `yaw`.
    pub fn heading(self, yaw: f32) -> f32 {
        match self {
            Self::ZUp => yaw,
            Self::YUpRightHanded => yaw + FRAC_PI_2,
            Self::YUpLeftHanded => FRAC_PI_2 - yaw,
        }
    }

    /// The quaternion `[x, y, z, w]` that makes a model face along one of the engine's
    /// directions, without rolling.
    pub fn rotation<const D: usize>(self, direction: impl Into<[f32; D]>) -> [f32; 4] {
        let direction = Vector(Vector(direction.into()).padded());
        let climb = libm::atan2f(direction[2], direction.left().length());
        let (turn, stay) = libm::sincosf(0.5 * self.yaw(angle::of(direction)));
        let (rise, level) = libm::sincosf(0.5 * climb);
        // The turn about the up axis, after the climb about the model's own side axis.
        let [x, y, z] = match self {
            Self::ZUp => [turn * rise, -stay * rise, turn * level],
            Self::YUpRightHanded => [stay * rise, turn * level, -turn * rise],
            Self::YUpLeftHanded => [-stay * rise, turn * level, turn * rise],
        };
        [x, y, z, stay * level]
    }
}
