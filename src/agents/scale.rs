//! One agent's departure from its kind's limits.

use crate::described::{check_ranges, settings};
use crate::error::Result;

settings! {
    /// Factors on one agent's limits: a slow, a haste or a stun. Each is 1 by default.
    #[derive(Debug, Clone, Copy, PartialEq)]
    pub struct Scale {
        /// On `max_speed` and `min_speed`.
        speed: f32 = 1.0 => Plain, 0.0..=100.0;
        /// On `max_accel` and `max_brake`.
        accel: f32 = 1.0 => Plain, 0.0..=100.0;
        /// On `turn_rate`.
        turn: f32 = 1.0 => Plain, 0.0..=100.0;
    }
}

impl Default for Scale {
    fn default() -> Self {
        Self::blank()
    }
}

impl Scale {
    /// No change.
    pub fn new() -> Self {
        Self::default()
    }

    setters! { speed: f32, accel: f32, turn: f32 }

    pub(crate) fn check(mut self) -> Result<()> {
        check_ranges::<2>(&mut self)
    }
}
