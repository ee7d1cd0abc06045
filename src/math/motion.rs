//! The arithmetic of exact movement, usable without a [`World`](crate::World).
//!
//! Angles are radians from +x, and positive turns toward +y, which is called left. These functions
//! never panic: NaN in gives NaN out.

use std::f64::consts::{PI, TAU};

use super::Vector;

/// A way to turn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Turn {
    /// The shorter way. An exact half turn goes left.
    #[default]
    Shortest,
    /// From +x toward +y.
    Left,
    /// From +y toward +x.
    Right,
}

names!(Turn as "turn" { Shortest = "shortest", Left = "left", Right = "right" });

/// Moves from `from` toward `to` in a straight line at `speed` for `dt` seconds. It lands exactly
/// on `to` and never passes it. Points may be glam vectors or arrays.
///
/// ```
/// use throng::{glam::vec2, motion::move_toward};
///
/// assert_eq!(move_toward(vec2(0.0, 0.0), vec2(6.0, 8.0), 5.0, 1.0), vec2(3.0, 4.0));
/// assert_eq!(move_toward([3.0, 4.0], [6.0, 8.0], 5.0, 9.0), [6.0, 8.0]);
/// ```
pub fn move_toward<V, const D: usize>(from: V, to: V, speed: f32, dt: f32) -> V
where
    V: Into<[f32; D]> + From<[f32; D]>,
{
    let (from, to): ([f32; D], [f32; D]) = (from.into(), to.into());
    let apart: [f64; D] = std::array::from_fn(|axis| f64::from(to[axis]) - f64::from(from[axis]));
    let distance = apart.iter().map(|part| part * part).sum::<f64>().sqrt();
    let travel = (f64::from(speed) * f64::from(dt)).clamp(0.0, f64::INFINITY);
    if travel >= distance {
        return to.into();
    }
    std::array::from_fn(|axis| (f64::from(from[axis]) + apart[axis] * travel / distance) as f32)
        .into()
}

/// The constant acceleration that changes speed `from` to speed `to` in exactly `distance`:
/// `(to² - from²) / 2 distance`.
///
/// ```
/// assert_eq!(throng::motion::acceleration_between(50.0, 0.0, 400.0), -3.125);
/// ```
pub fn acceleration_between(from: f32, to: f32, distance: f32) -> f32 {
    let [from, to, distance] = [from, to, distance].map(f64::from);
    if from == to { 0.0 } else { ((to * to - from * from) / (2.0 * distance)) as f32 }
}

/// How far it takes to stop from `speed`, slowing by `braking` each second.
///
/// ```
/// assert_eq!(throng::motion::stopping_distance(50.0, 3.125), 400.0);
/// ```
pub fn stopping_distance(speed: f32, braking: f32) -> f32 {
    let [speed, braking] = [speed, braking.abs()].map(f64::from);
    if speed == 0.0 { 0.0 } else { (speed * speed / (2.0 * braking)) as f32 }
}

/// A step under constant `acceleration`, as `(distance, new speed)`. It is exact at any `dt`.
/// Slowing down ends in a stop, in mid-step if need be, and never in reverse.
///
/// ```
/// use throng::motion::advance;
///
/// let (mut position, mut speed) = (0.0, 50.0);
/// while speed > 0.0 {
///     let (distance, next) = advance(speed, -3.125, 7.0);
///     (position, speed) = (position + distance, next);
/// }
/// assert_eq!(position, 400.0);
/// ```
pub fn advance(speed: f32, acceleration: f32, dt: f32) -> (f32, f32) {
    let [speed, acceleration, dt] = [speed, acceleration, dt].map(f64::from);
    let slowing = if speed == 0.0 { acceleration < 0.0 } else { speed * acceleration < 0.0 };
    let target = if slowing { 0.0 } else { f64::INFINITY.copysign(acceleration) };
    let (distance, speed) = super::pace::ramp(speed, target, acceleration.abs(), dt);
    (distance as f32, speed as f32)
}

/// The signed angle that takes heading `from` to heading `to`: positive to the left.
///
/// ```
/// use throng::motion::{Turn, turn_between};
///
/// let degrees = |turn| turn_between(350_f32.to_radians(), 10_f32.to_radians(), turn).to_degrees();
/// assert_eq!(degrees(Turn::Shortest).round(), 20.0);
/// assert_eq!(degrees(Turn::Right).round(), -340.0);
/// ```
pub fn turn_between(from: f32, to: f32, turn: Turn) -> f32 {
    // Headings that differ only by their rounding are the same, and not a whole turn apart.
    let rounding = f64::from(from.abs().max(to.abs()).max(4.0) * f32::EPSILON * 2.0);
    let left = libm::fmod(f64::from(to) - f64::from(from), TAU);
    let left = if left < 0.0 { left + TAU } else { left };
    let angle = match turn {
        _ if left < rounding => left,
        _ if left > TAU - rounding => left - TAU,
        Turn::Left => left,
        Turn::Shortest if left <= PI + rounding => left,
        Turn::Shortest | Turn::Right => left - TAU,
    };
    angle as f32
}

/// Turns heading `from` toward heading `to` by at most `most`. It returns exactly `to` on getting
/// there, and until then an angle from -π to π.
///
/// ```
/// use throng::motion::{Turn, rotate_toward};
///
/// let [from, to, most] = [350_f32, 10.0, 15.0].map(f32::to_radians);
/// let part_way = rotate_toward(from, to, most, Turn::Shortest);
/// assert_eq!(part_way.to_degrees().round(), 5.0);
/// assert_eq!(rotate_toward(part_way, to, most, Turn::Shortest), to);
/// ```
pub fn rotate_toward(from: f32, to: f32, most: f32, turn: Turn) -> f32 {
    let (angle, most) = (turn_between(from, to, turn), most.clamp(0.0, f32::INFINITY));
    if angle.abs() <= most {
        return to;
    }
    let sign = if angle.is_nan() { angle } else { angle.signum() };
    libm::remainder(f64::from(from) + f64::from(most * sign), TAU) as f32
}

/// The signed angle about z from the direction `facing` to the direction `toward`, from -π to π
/// and positive to the left. Height does not change it, and what is straight overhead has 0.
///
/// ```
/// use throng::{glam::{Vec3, vec3}, motion::bearing};
///
/// assert_eq!(bearing(Vec3::X, vec3(0.0, 2.0, 50.0)).to_degrees(), 90.0);
/// assert_eq!(bearing([0.0, 1.0], [1.0, 1.0]).to_degrees(), -45.0);
/// ```
pub fn bearing<const D: usize>(facing: impl Into<[f32; D]>, toward: impl Into<[f32; D]>) -> f32 {
    let [facing, toward] =
        [facing.into(), toward.into()].map(|v| Vector(v).padded().map(f64::from));
    // Adding zero clears a negative zero, which atan2 would take for a side.
    let across = facing[0] * toward[1] - facing[1] * toward[0] + 0.0;
    libm::atan2(across, facing[0] * toward[0] + facing[1] * toward[1] + 0.0) as f32
}
