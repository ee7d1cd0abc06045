//! The duty of a unit that has no order.

use super::duty::{Duty, Report, Verdict};
use super::senses::Senses;
use super::unit::Unit;
use super::{Idle, goal_key};
use crate::agents::{Status, Tuning};
use crate::math::Point;
use crate::units::airspace::Airspace;
use crate::units::messages::{Destination, Felt, Finish, Manoeuvre, Wish};

/// Two units whose goals cannot both be had would push each other off them for ever.
const MOST_RETURNS: u8 = 3;

impl<const D: usize> Duty<D> for Idle<D> {
    fn decide(&mut self, unit: &mut Unit<'_, D>, senses: &mut Senses<'_, D>) -> Wish<D> {
        match *self {
            Self::Free => Wish::Perform(Manoeuvre::Drift),
            Self::Driven(velocity) => Wish::Perform(Manoeuvre::Follow(velocity)),
            Self::Circling(goal) if unit.gait.min_speed > 0.0 => {
                let (airspace, speed) =
                    (Airspace::new(unit.shared, unit.kind, &unit.gait), unit.gait.min_speed);
                let apart = unit.shared.space.between(unit.position, goal);
                Wish::Perform(Manoeuvre::Follow(
                    airspace.orbit(unit.position, senses.heading, apart, speed) * speed,
                ))
            }
            Self::Resting | Self::Settled { .. } | Self::Circling(_) => {
                Wish::Perform(Manoeuvre::Rest)
            }
            Self::Returning(goal) => Wish::Reach(Destination {
                // A turning circle would take it further off than it is.
                enough: unit.near_enough(0.0).max(unit.gait.circle()),
                finish: Finish::Land(goal),
                ..Destination::at(goal)
            }),
        }
    }

    fn review(&mut self, unit: &mut Unit<'_, D>, report: Report<'_, D>) -> Verdict<D> {
        let Report { bearing, outcome, stuck } = report;
        if unit.felt.has(Felt::TOUCHED_BY_MOVER) || unit.status.has(Status::KNOCKED) {
            *unit.returns = 0;
        }
        *self = match *self {
            Self::Settled { goal, own: true }
                if unit.is_left_in_peace() && unit.position != goal =>
            {
                *unit.returns = unit.returns.saturating_add(1);
                if *unit.returns > MOST_RETURNS {
                    Self::Settled { goal, own: false }
                } else {
                    Self::Returning(goal)
                }
            }
            Self::Returning(goal) if bearing.near_enough || bearing.unreachable => {
                Self::Settled { goal, own: false }
            }
            Self::Returning(goal) if outcome.done || stuck => {
                Self::Settled { goal, own: outcome.done }
            }
            Self::Free
            | Self::Driven(_)
            | Self::Resting
            | Self::Settled { .. }
            | Self::Returning(_)
            | Self::Circling(_) => {
                return Verdict::Continue;
            }
        };
        Verdict::NextPhase
    }

    fn status(&self) -> Status {
        match self {
            Self::Free => Status::NONE,
            Self::Driven(_) => Status::LED | Status::DRIVEN,
            Self::Resting | Self::Settled { .. } | Self::Circling(_) => Status::LED,
            Self::Returning(_) => Status::LED | Status::GOING,
        }
    }

    fn place(&self) -> Option<Point<D>> {
        match *self {
            Self::Settled { goal, .. } | Self::Returning(goal) => Some(goal),
            Self::Free | Self::Driven(_) | Self::Resting | Self::Circling(_) => None,
        }
    }

    fn crowd(&self) -> Option<f32> {
        matches!(self, Self::Returning(_)).then_some(0.0)
    }

    fn site(&self) -> u32 {
        if let Self::Settled { goal, .. } = *self { goal_key(goal) } else { 0 }
    }

    fn may_sleep(&self, kind: &Tuning<D>, position: Point<D>) -> bool {
        match *self {
            Self::Free => !kind.never_rests(),
            Self::Driven(velocity) => velocity == Point::ZERO,
            Self::Resting | Self::Circling(_) => true,
            Self::Settled { goal, own } => !own || goal == position,
            Self::Returning(_) => false,
        }
    }
}
