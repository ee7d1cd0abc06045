//! Speed along a path: speeding up, cruising and braking, worked out exactly within a step.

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

impl Pace {
    /// A step toward the speed `target`, with no end in sight.
    #[inline]
    pub fn toward(self, speed: f64, target: f64) -> Stride {
        let rate = if target > speed { self.accel } else { self.brake };
        let (length, speed) = ramp(speed, target, rate, self.dt);
        Stride { length, speed, lands: false }
    }

    #[inline]
    pub fn can_stop(self, speed: f64, distance: f64) -> bool {
        speed * speed <= 2.0 * self.brake * (distance * (1.0 + ROUNDING) + 1e-6)
    }

    /// A step of the constant deceleration that stops in exactly `distance`, or of the hardest
    /// braking if that is not enough.
    pub fn stop_in(self, speed: f64, distance: f64) -> Stride {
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
