//! What the stages hand to each other within a step.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::Gait;
use crate::agents::Status;
use crate::codec::{Memoised, cases, wrapper};
use crate::groups::Path;
use crate::level::Stream;
use crate::math::motion::Turn;
use crate::math::{Point, Real};

/// From the order stage: what one unit wants of this step.
pub(super) struct Brief<const D: usize> {
    pub row: usize,
    pub gait: Gait,
    pub wish: Wish<D>,
    /// Whether that has nothing to do with what it wanted before.
    pub is_fresh: bool,
}

pub(super) enum Wish<const D: usize> {
    /// Navigation finds the way.
    Reach(Destination<D>),
    /// Locomotion needs no way for it.
    Perform(Manoeuvre<D>),
}

impl<const D: usize> Wish<D> {
    /// The same, but it cruises for no more than so many `steps` before it decides again.
    #[inline]
    pub fn for_at_most(mut self, steps: u32) -> Self {
        if let Self::Reach(destination) = &mut self {
            destination.steps = destination.steps.min(steps);
        }
        self
    }
}

/// A place to get to.
pub(super) struct Destination<const D: usize> {
    pub point: Point<D>,
    /// Whether it is another place than the last step's, so that the old route is of no use.
    pub is_new: bool,
    pub stream: Option<Stream<D>>,
    /// If any of several places will do, all of them. The point is the one that it has in mind.
    pub choices: Option<Arc<Vec<Vec2>>>,
    pub top_speed: f32,
    /// The length of the way on from the point, to where the unit must be at rest.
    pub beyond: f32,
    /// With less of the way left than this, the unit is near enough, and comes to rest.
    pub enough: f32,
    /// Further off than this, the order has nothing to decide, and the unit may cruise.
    pub margin: f32,
    /// The most steps for which it may.
    pub steps: u32,
    /// The offset at which to stop short of the point, if the way there is straight.
    pub short: Option<Point<D>>,
    pub finish: Finish<D>,
    /// Whether any ground near the point will do, if others take the point itself.
    pub gathers: bool,
    /// `None` for a point that moves, to which there is no flow.
    pub crowding: Option<Crowding>,
}

/// What other bodies mean for a unit's way.
#[derive(Clone, Copy)]
pub(super) struct Crowding {
    /// It needs a route that sees them if it is one of many, or if some stand in its way.
    pub is_one_of_many: bool,
    pub is_obstructed: bool,
    /// The beats for which they have kept it from getting on.
    pub stalled: f32,
}

impl<const D: usize> Destination<D> {
    /// A point to pass through, about which the order decides in every step.
    pub fn at(point: Point<D>) -> Self {
        Self {
            point,
            is_new: false,
            stream: None,
            choices: None,
            top_speed: f32::INFINITY,
            beyond: 0.0,
            enough: 0.0,
            margin: f32::INFINITY,
            steps: u32::MAX,
            short: None,
            finish: Finish::Pass,
            gathers: false,
            crowding: None,
        }
    }
}

/// What a unit does in the step in which it gets to its destination.
pub(super) enum Finish<const D: usize> {
    /// It ends the step wherever that takes it.
    Pass,
    /// It ends exactly on this point.
    Land(Point<D>),
    /// It spends the rest of the step on the line of this path, which has so many points after.
    Follow(Arc<Memoised<Path<D>>>, u32),
}

/// From navigation: what one unit's body is to do.
pub(super) struct Plan<const D: usize> {
    pub row: usize,
    pub gait: Gait,
    /// As it was before the unit moved.
    pub status: Status,
    pub manoeuvre: Manoeuvre<D>,
    pub bearing: RouteStatus,
}

pub(super) enum Manoeuvre<const D: usize> {
    /// Nothing: the flock rules move it.
    Drift,
    /// Come to rest, or fly on if it cannot.
    Rest,
    /// Stop in this distance.
    Brake(f64),
    /// Come to rest on a heading. `left` is the signed angle still to turn, once the turn has begun.
    Face {
        heading: f32,
        turn: Turn,
        left: Option<f64>,
    },
    /// Come to rest, and look along this direction.
    Watch(Point<D>),
    /// Follow this velocity.
    Follow(Point<D>),
    Seek(Leg<D>),
}

impl<const D: usize> Manoeuvre<D> {
    /// Has it go at this `velocity` for now.
    pub fn divert(&mut self, velocity: Point<D>) {
        match self {
            Self::Seek(leg) => {
                (leg.offset, leg.loose) = (velocity.direction_or(Point::ZERO) * leg.distance, true);
            }
            _ => *self = Self::Follow(velocity),
        }
    }
}

/// The next straight stretch of a way.
pub(super) struct Leg<const D: usize> {
    pub offset: Point<D>,
    pub distance: f32,
    /// The length of the way on from its end, to where the unit must be at rest.
    pub beyond: f32,
    pub top_speed: f32,
    /// Whether its end only shows the way, and need not be reached.
    pub loose: bool,
    pub finish: Finish<D>,
    pub gear: Gear,
}

/// How a vehicle takes a leg.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(crate) enum Gear {
    #[default]
    Forward,
    /// Backward along it.
    Astern,
    /// Backward, so that its nose comes round to it.
    Swing,
    /// The same, away from a body that bars its way.
    Retreat,
    /// Slowly round on the spot.
    Pivot,
}

cases!([] Gear { "forward" => Forward, "astern" => Astern, "swing" => Swing, "retreat" => Retreat, "pivot" => Pivot });

impl<const D: usize> Leg<D> {
    /// The speed to go along it at.
    #[inline]
    pub fn speed(&self, gait: &Gait) -> f32 {
        gait.top_speed.at_most(self.top_speed).at_least(gait.min_speed)
    }

    /// A miss this small is rounding, and not worth a turn.
    #[inline]
    pub fn tolerance(&self, gait: &Gait) -> f32 {
        (self.speed(gait) * gait.pace.dt as f32 * 1e-3).at_most(1e-4)
    }

    /// The unit vector along it, for a unit with this `heading`.
    #[inline]
    pub fn direction(&self, gait: &Gait, heading: Point<D>) -> Point<D> {
        if self.distance > self.tolerance(gait) {
            self.offset * (1.0 / self.distance)
        } else {
            heading
        }
    }
}

/// What navigation has found out about the way to a destination.
#[derive(Clone, Copy, Default)]
pub(super) struct RouteStatus {
    /// The length of the way to the destination, and that of the whole way.
    pub to_point: f32,
    pub remaining: f32,
    /// Whether walls keep it from the point, so that it makes for the nearest that it can reach.
    pub unreachable: bool,
    /// The place among its choices of one that is sooner than the point.
    pub sooner: Option<u32>,
    /// Whether no wall lies between it and the end of its way.
    pub is_last_leg: bool,
    /// Whether it is only guessing, until its route is found.
    pub guessing: bool,
    /// Whether it is feeling its way round an obstacle.
    pub skirting: bool,
    /// Whether it has a new route, whose length has no bearing on the old one's.
    pub rerouted: bool,
    /// Whether its way takes account of the bodies that stand, and none of them bars it.
    pub is_open: bool,
    /// Whether it is on the ground where its crowd gathers, or beside that.
    pub is_by_its_crowd: bool,
    /// Whether it is letting oncoming traffic through first.
    pub gives_way: bool,
    pub near_enough: bool,
}

/// From locomotion: what came of a plan.
#[derive(Clone, Copy)]
pub(super) struct Outcome<const D: usize> {
    /// Whether it is at rest, on its heading, or at the end of its way.
    pub done: bool,
    /// How many points of its way it has passed.
    pub passed: u32,
    /// What is left of a braking distance or of a turn.
    pub left: f64,
    pub moved: bool,
    pub position: Point<D>,
    pub speed: f32,
}

/// From the order stage's review: what the other stages must forget.
#[derive(Clone, Copy)]
pub(super) enum Change {
    /// It is not getting on, so it should not cruise for long.
    Stalled,
    /// It makes for the next point of the same task.
    Destination,
    /// It has something else to do.
    Task,
}

/// From contacts: what a unit felt at the end of the last step.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Felt(pub u32);

flags!(Felt);
wrapper!([] Felt);

impl Felt {
    /// It is against a body that lies toward its goal.
    pub const BLOCKED: Self = Self(1);
    /// It is against a body that is itself on its way.
    pub const IN_TRAFFIC: Self = Self(1 << 1);
    /// It is against a body that has settled at the same goal, and nearer to it.
    pub const AT_CROWD: Self = Self(1 << 2);
    /// It is against a body that covers its goal and will not give way.
    pub const GOAL_TAKEN: Self = Self(1 << 3);
    /// A wall changed its step.
    pub const WALLED: Self = Self(1 << 5);
    /// It is against a body that stands, and lies toward its goal.
    pub const AT_STANDING: Self = Self(1 << 4);
    /// It stands, and is against one that has been sent somewhere.
    pub const TOUCHED_BY_MOVER: Self = Self(1 << 6);
    /// It stands, and a friend on its way is pressing on it, perhaps through others. The second flag says the same of the
    /// step before, while the first is found afresh.
    pub const LEANED_ON: Self = Self(1 << 7);
    pub const WAS_LEANED_ON: Self = Self(1 << 8);
    pub const ALL: Self = Self(u32::MAX);
}
