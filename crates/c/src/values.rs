//! The small values that cross the boundary.

use std::fmt::Display;

use throng::AgentId;

use crate::status::{Failure, Result};

/// An agent's number in spawn order. It is never reused.
pub type ThrongAgentId = u64;

/// A kind's place in the order that they were added.
pub type ThrongKindId = u32;

/// Names an order in its events. Every agent of a group shares the one id.
pub type ThrongOrderId = u64;

/// An obstacle of one world.
pub type ThrongObstacleId = u64;

/// 0 is false, and anything else is true.
pub type ThrongBool = u32;

/// No agent, or no order.
pub const THRONG_NONE: u64 = 0xFFFF_FFFF_FFFF_FFFF;

/// An optional number that is not given. An optional vector has it in both x and y.
pub const THRONG_UNSET: f32 = -1e10;

/// A point or a vector. A 2D world ignores z, and gives it back as 0.
#[derive(Debug, Clone, Copy, Default)]
#[repr(C)]
#[allow(missing_docs, reason = "the fields are the axes")]
pub struct ThrongVec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

impl ThrongVec3 {
    pub(crate) const fn unset() -> Self {
        Self { x: THRONG_UNSET, y: THRONG_UNSET, z: THRONG_UNSET }
    }

    pub(crate) fn new<const D: usize>(vector: impl Into<[f32; D]>) -> Self {
        let vector = vector.into();
        let [x, y, z] = [0, 1, 2].map(|axis| vector.get(axis).copied().unwrap_or(0.0));
        Self { x, y, z }
    }

    pub(crate) fn given(self) -> Option<Self> {
        given(self.x).or(given(self.y)).map(|_| self)
    }
}

impl<const D: usize> From<ThrongVec3> for [f32; D] {
    fn from(ThrongVec3 { x, y, z }: ThrongVec3) -> Self {
        std::array::from_fn(|axis| [x, y, z][axis])
    }
}

pub(crate) fn given(number: f32) -> Option<f32> {
    (number != THRONG_UNSET).then_some(number)
}

pub(crate) fn number(agent: Option<AgentId>) -> ThrongAgentId {
    agent.map_or(THRONG_NONE, AgentId::number)
}

pub(crate) fn team(team: u32) -> Result<u16> {
    team.try_into().map_err(|_| Failure::invalid("team", team, "give 0 to 65535"))
}

/// The error for a number that is none of the constants that start with `prefix`.
pub(crate) fn unknown(name: &str, found: impl Display, prefix: &str) -> Failure {
    Failure::invalid(name, found, format_args!("give one of the {prefix}_ constants"))
}
