//! The settings of lock-on.

use std::f32::consts::PI;

use super::boids::check_range;
use crate::error::{Error, Result, check_amount, check_between};
use crate::math::Space;

/// Which target is the best.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Priority {
    /// The one most nearly ahead. Of those within half a degree of that one, the nearest.
    #[default]
    Ahead,
    /// The nearest.
    Nearest,
}

names!(Priority as "priority" { Ahead = "ahead", Nearest = "nearest" });

/// What a kind can lock on to.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct LockOn {
    /// The furthest that a target's centre can be from the unit's.
    pub range: f32,
    /// How far to either side it sees, in radians up to π. Height does not count.
    pub half_angle: f32,
    /// How much further to the side a locked target may go. Default: 15 degrees.
    pub keep_angle: f32,
    /// The seconds for which a lock outlasts a target that is out of range, beyond the wider cone
    /// or behind a wall. Default: 0.5.
    pub grace: f32,
    /// Default: [`Priority::Ahead`].
    pub priority: Priority,
}

impl LockOn {
    /// Lock-on within `range`, and within `half_angle` radians of the heading.
    pub fn new(range: f32, half_angle: f32) -> Self {
        Self { range, half_angle, keep_angle: PI / 12.0, grace: 0.5, priority: Priority::Ahead }
    }

    setters! { keep_angle: f32, grace: f32, priority: Priority }

    pub(crate) fn check<const D: usize>(&self, space: &Space<D>) -> Result<()> {
        check_range("range", self.range, space)?;
        let remedy = "give 0 up to a half turn, which is π radians or 180 degrees";
        for (setting, angle) in [("half_angle", self.half_angle), ("keep_angle", self.keep_angle)] {
            check_between(setting, angle, 0.0, PI)
                .map_err(|_| Error::invalid(setting, format!("{angle} radians"), remedy))?;
        }
        check_amount("grace", self.grace)
    }
}
