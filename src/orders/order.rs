//! Orders as the host gives them.

use std::fmt;

use super::Formation;
use crate::error::{Error, Result, check_amount, check_angle, check_vector};
use crate::limits;
use crate::math::motion::Turn;

/// Names an order in its events. Every agent of a group shares the one id.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OrderId(pub(crate) u64);

impl OrderId {
    /// How many orders the world was given before this one.
    pub fn number(self) -> u64 {
        self.0
    }
}

impl fmt::Display for OrderId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Something for units to do. Make one with the functions below, and give it with
/// [`World::order`](crate::World::order) or [`World::queue`](crate::World::queue).
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Order<const D: usize> {
    /// See [`Order::move_to`].
    #[non_exhaustive]
    Move {
        /// Where to.
        goal: [f32; D],
        /// How a group stands there.
        formation: Formation,
    },
    /// See [`Order::waypoints`].
    #[non_exhaustive]
    Waypoints {
        /// The points still to be reached.
        points: Vec<[f32; D]>,
    },
    /// See [`Order::brake`].
    #[non_exhaustive]
    Brake {
        /// The distance still to go.
        distance: f32,
    },
    /// See [`Order::face`].
    #[non_exhaustive]
    Face {
        /// In radians.
        heading: f32,
        /// Which way round.
        turn: Turn,
    },
    /// See [`Order::chase`].
    #[non_exhaustive]
    Chase {
        /// The gap to close to, edge to edge.
        range: f32,
    },
    /// Brake as hard as the unit can.
    Stop,
    /// Stop, and do not be pushed. It lasts until it is replaced.
    Hold,
    /// Go back to the kind's flock rules. It has no ending event.
    Resume,
}

impl<const D: usize> Order<D> {
    /// Go to a point and end there at rest. A group of bodies gathers round it.
    pub fn move_to(goal: impl Into<[f32; D]>) -> Self {
        Self::move_in(Formation::default(), goal)
    }

    /// Go to the slots of a formation whose middle is `goal`.
    pub fn move_in(formation: Formation, goal: impl Into<[f32; D]>) -> Self {
        Self::Move { goal: goal.into(), formation }
    }

    /// Go through each point in turn, and end at rest on the last.
    pub fn waypoints(points: impl IntoIterator<Item = impl Into<[f32; D]>>) -> Self {
        Self::Waypoints { points: points.into_iter().map(Into::into).collect() }
    }

    /// Stop in exactly `distance`, straight ahead, at a constant deceleration.
    pub fn brake(distance: f32) -> Self {
        Self::Brake { distance }
    }

    /// Stop, and turn to `heading`, in radians about z. A kind with a turn radius drives an arc.
    pub fn face(heading: f32, turn: Turn) -> Self {
        Self::Face { heading, turn }
    }

    /// Follow the locked target to within `range`, edge to edge. It lasts until it is replaced or
    /// the target is lost.
    pub fn chase(range: f32) -> Self {
        Self::Chase { range }
    }

    pub(crate) fn check(&self) -> Result<()> {
        match self {
            Self::Move { goal, formation } => check_vector("goal", goal).and(formation.check()),
            Self::Waypoints { points } if (1..=limits::WAYPOINTS).contains(&points.len()) => {
                points.iter().try_for_each(|point| check_vector("waypoints", point))
            }
            Self::Waypoints { points } => {
                let found = format!("{} points", points.len());
                Err(Error::invalid("waypoints", found, format!("give 1 to {}", limits::WAYPOINTS)))
            }
            Self::Brake { distance } => check_amount("brake", *distance),
            Self::Face { heading, .. } => check_angle("face", *heading),
            Self::Chase { range } => check_amount("chase", *range),
            Self::Stop | Self::Hold | Self::Resume => Ok(()),
        }
    }

    /// The order's name, if it asks the unit to stand still.
    pub(crate) fn needs_rest(&self) -> Option<&'static str> {
        match self {
            Self::Brake { .. } => Some("brake"),
            Self::Stop => Some("stop"),
            Self::Hold => Some("hold"),
            _ => None,
        }
    }
}
