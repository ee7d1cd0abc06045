//! One agent's departure from its kind's limits.

use crate::error::{Result, check_between};

/// Factors on one agent's limits: a slow, a haste or a stun. Each is 1 by default.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Scale {
    /// On `max_speed` and `min_speed`.
    pub speed: f32,
    /// On `max_accel` and `max_brake`.
    pub accel: f32,
    /// On `turn_rate`.
    pub turn: f32,
}

impl Default for Scale {
    fn default() -> Self {
        Self { speed: 1.0, accel: 1.0, turn: 1.0 }
    }
}

impl Scale {
    /// No change.
    pub fn new() -> Self {
        Self::default()
    }

    setters! { speed: f32, accel: f32, turn: f32 }

    pub(crate) fn check(self) -> Result<()> {
        let factors = [("speed", self.speed), ("accel", self.accel), ("turn", self.turn)];
        factors
            .into_iter()
            .try_for_each(|(setting, factor)| check_between(setting, factor, 0.0, 100.0))
    }
}
