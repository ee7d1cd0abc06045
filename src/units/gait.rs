//! One unit's limits for one step.

use std::f32::consts::PI;

use crate::agents::{Scale, Tuning};
use crate::limits;
use crate::math::Real;
use crate::math::pace::Pace;

/// Stands for an acceleration of zero, while its quotients stay finite.
const NO_ACCEL: f64 = 1e-30;

#[derive(Clone, Copy)]
pub(crate) struct Gait {
    pub pace: Pace,
    pub(super) top_speed: f32,
    pub(super) min_speed: f32,
    pub(super) reverse_speed: f32,
    /// Radians a step.
    pub(super) max_turn: f32,
    pub(super) turn_radius: f32,
}

impl Gait {
    #[inline]
    pub fn new<const D: usize>(kind: &Tuning<D>, scale: Scale, dt: f32) -> Self {
        let rate = |limit: f32| f64::from(limit * scale.accel).max(NO_ACCEL);
        Self {
            pace: Pace { accel: rate(kind.max_accel), brake: rate(kind.max_brake), dt: dt.into() },
            top_speed: (kind.max_speed * scale.speed).min(limits::MAGNITUDE),
            min_speed: (kind.min_speed * scale.speed).min(limits::MAGNITUDE),
            reverse_speed: (kind.reverse_speed * scale.speed).min(limits::MAGNITUDE),
            max_turn: kind.max_turn * scale.turn,
            turn_radius: kind.turn_radius,
        }
    }

    /// The speed that a unit starts its step with. One with a lowest speed never has less.
    #[inline]
    pub(super) fn starting_speed(&self, speed: f32) -> f32 {
        if self.min_speed > 0.0 { speed.abs().at_least(self.min_speed) } else { speed }
    }

    /// The speed that it tends to with nowhere to go: none, unless it cannot rest.
    #[inline]
    pub(super) fn resting_speed(&self, speed: f32) -> f32 {
        if self.min_speed > 0.0 { speed.at_most(self.top_speed) } else { 0.0 }
    }

    #[inline]
    pub(super) fn turns_freely(&self) -> bool {
        self.max_turn >= PI && self.turn_radius == 0.0
    }

    /// Radians a second.
    #[inline]
    pub(super) fn turn_rate(&self) -> f32 {
        self.max_turn.min(PI) / self.pace.dt as f32
    }

    /// The tightest circle that it can drive, at whatever speed suits.
    #[inline]
    pub(super) fn circle(&self) -> f32 {
        self.turn_radius.max(self.min_speed / self.turn_rate().max(1e-9))
    }
}
