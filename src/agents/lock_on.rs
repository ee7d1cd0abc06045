//! The settings of lock-on.

use std::f32::consts::PI;

use super::{AgentId, KindId};
use crate::codec::by_name;
use crate::described::{AMOUNT, HALF_TURN, choices, settings};
use crate::error::{Error, Result};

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
by_name!(Priority);
choices!(Priority);

settings! {
    /// What a kind can lock on to.
    #[derive(Debug, Clone, PartialEq)]
    pub struct LockOn {
        /// The furthest that a target's centre can be from the unit's.
        range: f32 => Length, AMOUNT;
        /// How far to either side it sees, in radians up to π. Height does not count.
        half_angle: f32 => Angle, HALF_TURN;
        /// How much further to the side a locked target may go. Default: 15 degrees.
        keep_angle: f32 = PI / 12.0 => Angle, HALF_TURN;
        /// The seconds for which a lock outlasts a target that is out of range, beyond the wider cone
        /// or behind a wall. Default: 0.5.
        grace: f32 = 0.5 => Time, AMOUNT;
        /// Default: [`Priority::Ahead`].
        priority: Priority = Priority::Ahead => Plain;
        /// The kinds that it can target. Default: all.
        targets: Option<Vec<KindId>> = None => Plain;
        /// The reach of its weapon, edge to edge, under an order that gives none. Default: none, so
        /// it closes until it touches, and does not fight while it holds.
        attack_range: Option<f32> = None => Length, AMOUNT;
        /// A target nearer than this, edge to edge, is out of range, and it backs off. Default: 0.
        min_range: f32 = 0.0 => Length, AMOUNT;
        /// How far it leaves the way of an attack-move or a patrol. Default: one and a half `range`.
        leash: Option<f32> = None => Length, AMOUNT;
    }
}

impl LockOn {
    /// Lock-on within `range`, and within `half_angle` radians of the heading.
    pub fn new(range: f32, half_angle: f32) -> Self {
        Self { range, half_angle, ..Self::blank() }
    }

    setters! {
        keep_angle: f32,
        grace: f32,
        priority: Priority,
        targets: Vec<KindId>,
        attack_range: f32,
        min_range: f32,
        leash: f32,
    }

    pub(crate) fn check(&self) -> Result<()> {
        match self.attack_range.filter(|&range| range < self.min_range) {
            Some(range) => {
                let remedy = format!("keep it at or below the `attack_range` of {range}");
                Err(Error::invalid("min_range", self.min_range, remedy))
            }
            None => Ok(()),
        }
    }
}

/// The refusal of a call that needs lock-on, for an agent whose kind has none.
pub(crate) fn no_lock_settings(agent: AgentId) -> Error {
    let remedy = format!("give the kind of agent {agent} a lock-on `range` and `half_angle`");
    Error::invalid("lock", "missing", remedy)
}
