//! An order as one unit carries it out.

use std::sync::Arc;

use super::{EventKind, Order};
use crate::level::Group;
use crate::math::motion::Turn;
use crate::math::random::mix;
use crate::math::{Point, Space};

/// One unit's part of an order.
#[derive(Debug, Clone)]
pub(crate) enum Task<const D: usize> {
    Move(Trip<D>),
    Brake {
        distance: f64,
    },
    /// `left` is the signed angle still to turn, once the turn has begun.
    Face {
        heading: f32,
        turn: Turn,
        left: Option<f64>,
    },
    /// The last part of a move that has a facing.
    Align {
        goal: Point<D>,
        heading: f32,
        ending: EventKind,
    },
    Chase {
        range: f32,
        quarry: Option<Quarry<D>>,
    },
    /// Coming to rest, to end with this event.
    Stop(EventKind),
    /// Coming to rest as near to `goal` as others let it, to end with `facing` and `ending`.
    Settle {
        goal: Point<D>,
        facing: Option<f32>,
        ending: EventKind,
    },
    Hold,
    Resume,
}

#[derive(Debug, Clone)]
pub(crate) struct Trip<const D: usize> {
    pub goal: Point<D>,
    /// The points on the way, and how many of them have been passed.
    pub path: Option<Arc<Path<D>>>,
    pub passed: u32,
    /// How near to a shared goal is near enough, once others are in the way. Zero for a goal of its own.
    pub crowd: f32,
    /// The digest of its group's goal, or of its own.
    pub party: u32,
    pub group: Option<Arc<Group<D>>>,
    pub top_speed: f32,
    /// The heading to end with.
    pub facing: Option<f32>,
}

/// Waypoints, each with the length of the path from it to the end.
#[derive(Debug)]
pub(crate) struct Path<const D: usize>(pub Vec<(Point<D>, f32)>);

/// A chased target, as it was before the step.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Quarry<const D: usize> {
    pub offset: Point<D>,
    /// The distance between the centres at which it is in range.
    pub reach: f32,
    /// How much further than that still counts as in range.
    pub slack: f32,
    /// How fast it is moving away.
    pub fleeing: f32,
}

impl<const D: usize> Quarry<D> {
    pub fn in_range(&self) -> bool {
        self.offset.length() <= self.reach + self.slack
    }
}

/// A digest of a goal that is never zero, by which units know that they share it.
pub(crate) fn site_of<const D: usize>(goal: Point<D>) -> u32 {
    goal.0.iter().fold(0, |state, part| mix(state, (part + 0.0).to_bits().into())) as u32 | 1
}

impl<const D: usize> Path<D> {
    pub fn new(points: &[Point<D>], space: &Space<D>) -> Self {
        let mut legs: Vec<_> = points.iter().map(|&point| (point, 0.0)).collect();
        let mut beyond = 0.0;
        for leg in (1..points.len()).rev() {
            beyond += f64::from(space.between(points[leg - 1], points[leg]).length());
            legs[leg - 1].1 = beyond as f32;
        }
        Self(legs)
    }
}

impl<const D: usize> Trip<D> {
    pub fn to(goal: Point<D>) -> Self {
        Self {
            goal,
            path: None,
            passed: 0,
            crowd: 0.0,
            party: site_of(goal),
            group: None,
            top_speed: f32::INFINITY,
            facing: None,
        }
    }

    /// The waypoint to make for and the length of the path beyond it, unless the goal is next.
    #[inline]
    pub fn waypoint(&self) -> Option<(Point<D>, f32)> {
        let legs = &self.path.as_ref()?.0;
        legs[..legs.len() - 1].get(self.passed as usize).copied()
    }
}

impl<const D: usize> Task<D> {
    pub(super) fn to_order(&self) -> Order<D> {
        match self {
            Self::Move(Trip { path: Some(path), passed, .. }) => {
                Order::waypoints(path.0[*passed as usize..].iter().map(|(point, _)| point.0))
            }
            Self::Move(Trip { goal, .. })
            | Self::Settle { goal, .. }
            | Self::Align { goal, .. } => Order::move_to(goal.0),
            Self::Brake { distance } => Order::brake(*distance as f32),
            Self::Face { heading, turn, .. } => Order::face(*heading, *turn),
            Self::Chase { range, .. } => Order::chase(*range),
            Self::Stop(_) => Order::Stop,
            Self::Hold => Order::Hold,
            Self::Resume => Order::Resume,
        }
    }
}
