//! Speed along a path: speeding up, cruising and braking, worked out exactly within a step.
//! A speed is negative for a body that is going backward.

use super::{Point, Real};

/// How far a step goes, and at what speed it ends.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Stride {
    pub length: f64,
    pub speed: f64,
    /// Whether it ends at rest at the end of the path.
    pub lands: bool,
}

/// How fast the speed may change in a step of `dt`. Both rates are finite and above zero.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Pace {
    pub accel: f64,
    pub brake: f64,
    pub dt: f64,
}

/// Speeds are stored as `f32`, so a time or a distance within this part of another equals it.
const ROUNDING: f64 = 1e-4;

/// The distance and the speed after `dt` of changing `speed` toward `target` at `rate`.
#[inline]
pub(super) fn ramp(speed: f64, target: f64, rate: f64, dt: f64) -> (f64, f64) {
    let change = target - speed;
    if change == 0.0 {
        (speed * dt, speed)
    } else if change.abs() <= rate * dt * (1.0 + 1e-6) {
        (target * dt - change * change.abs() / (2.0 * rate), target)
    } else {
        let next = speed + (rate * dt).copysign(change);
        ((speed + next) * 0.5 * dt, next)
    }
}

/// The speed of a body with this velocity and this heading.
#[inline]
pub(crate) fn signed_speed<const D: usize>(velocity: Point<D>, heading: Point<D>) -> f32 {
    if velocity.dot(heading) < 0.0 { -velocity.length() } else { velocity.length() }
}

/// The length and the speed of [`Pace::toward`] for speeds of zero or more, in single precision and
/// without a branch. A test holds the two together.
#[inline(always)]
pub(crate) fn toward_in_lanes<T: Real>(speed: T, target: T, accel: T, brake: T, dt: f32) -> (T, T) {
    let rate = T::select(speed.below(target), accel, brake).at_least(speed.constant(1e-30));
    let next = target.at_most(speed + rate * dt).at_least(speed - rate * dt);
    let change = next - speed;
    (next * dt - change * change.abs() / (rate * 2.0), next)
}

impl Pace {
    /// A step toward the speed `target`, with no end in sight.
    #[inline]
    pub fn toward(self, speed: f64, target: f64) -> Stride {
        if speed * target < 0.0 {
            return self.reverse(speed, target);
        }
        let rate = if target.abs() > speed.abs() { self.accel } else { self.brake };
        let (length, speed) = ramp(speed, target, rate, self.dt);
        Stride { length, speed, lands: false }
    }

    /// A step of braking to rest, and then of speeding up the other way.
    #[cold]
    fn reverse(self, speed: f64, target: f64) -> Stride {
        let (braked, next) = ramp(speed, 0.0, self.brake, self.dt);
        let left = (self.dt - speed.abs() / self.brake).max(0.0);
        let (length, speed) =
            if next == 0.0 { ramp(0.0, target, self.accel, left) } else { (0.0, next) };
        Stride { length: braked + length, speed, lands: false }
    }

    /// Whether it can be at rest within `distance` ahead.
    #[inline]
    pub fn can_stop(self, speed: f64, distance: f64) -> bool {
        speed * speed.abs() <= 2.0 * self.brake * (distance * (1.0 + ROUNDING) + 1e-6)
    }

    /// A step of the constant deceleration that stops in exactly `distance`, or of the hardest
    /// braking if that is not enough.
    pub fn stop_in(self, speed: f64, distance: f64) -> Stride {
        if speed < 0.0 {
            let forward = self.stop_in(-speed, distance);
            return Stride { length: -forward.length, speed: 0.0 - forward.speed, ..forward };
        }
        if !self.can_stop(speed, distance) {
            return self.toward(speed, 0.0);
        }
        if 2.0 * distance <= speed * self.dt * (1.0 + ROUNDING) {
            return Stride { length: distance, speed: 0.0, lands: true };
        }
        let (length, speed) = ramp(speed, 0.0, speed * speed / (2.0 * distance), self.dt);
        Stride { length, speed, lands: false }
    }

    /// A step of the quickest way to rest after `distance`, going no faster than `top`.
    #[inline]
    pub fn arrive(self, speed: f64, top: f64, distance: f64) -> Stride {
        if speed < 0.0 {
            return self.toward(speed, 0.0);
        }
        let free = self.toward(speed, top);
        if free.speed * free.speed < 2.0 * self.brake * (distance - free.length) {
            return free;
        }
        self.arrive_soon(speed, top, distance)
    }

    /// The same, when the braking point is within this step or behind.
    fn arrive_soon(self, speed: f64, top: f64, distance: f64) -> Stride {
        let Self { accel, brake, dt } = self;
        if speed * speed >= 2.0 * brake * distance {
            return self.stop_in(speed, distance);
        }
        let peak =
            top.min(((2.0 * accel * distance + speed * speed) * brake / (accel + brake)).sqrt());
        let changing = (peak - speed).abs() / if peak > speed { accel } else { brake };
        let cruise = distance - (speed + peak) * 0.5 * changing - peak * peak / (2.0 * brake);
        let braking = dt - changing - (cruise / peak).max(0.0);
        let next = peak - brake * braking.max(0.0);
        if next <= brake * dt * ROUNDING && braking > 0.0 {
            return Stride { length: distance, speed: 0.0, lands: true };
        }
        Stride { length: distance - next * next / (2.0 * brake), speed: next, lands: false }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::{Purpose, Random};

    #[test]
    fn the_two_forms_of_the_ramp_agree() {
        let mut random = Random::new(1, Purpose::Noise, 0);
        for _ in 0..20_000 {
            let mut draw = |most: f32| (random.unit() * 8.0).floor() / 8.0 * random.unit() * most;
            let (speed, target, dt) = (draw(10.0), draw(10.0), draw(0.5) + 0.001);
            let (accel, brake) = (draw(200.0) + 0.01, draw(200.0) + 0.01);
            let pace = Pace { accel: accel.into(), brake: brake.into(), dt: dt.into() };
            let exact = pace.toward(speed.into(), target.into());
            let (length, next) = toward_in_lanes(speed, target, accel, brake, dt);
            let errors = [exact.length - f64::from(length), exact.speed - f64::from(next)];
            assert!(errors.iter().all(|error| error.abs() < 1e-5), "{pace:?} {speed} {target}");
        }
    }

    #[test]
    fn a_body_that_is_going_backward_brakes_before_it_speeds_up() {
        let stride = Pace { accel: 1.0, brake: 4.0, dt: 1.0 }.toward(-2.0, 5.0);
        assert_eq!((stride.length, stride.speed), (-0.5 + 0.125, 0.5));
    }
}
