//! The catalogue of orders. Each has a file of its own, with its constructor, an `assign` that gives
//! each unit a task, and that task's [`Duty`] and [`Given`].

mod approach;
mod attack;
mod attack_move;
mod brake;
mod chase;
mod face;
mod follow;
mod hold;
mod move_to;
mod move_to_any;
mod patrol;
mod resume;
mod stop;
mod waypoints;

use super::duty::Duty;
use super::giving::Giving;
use crate::agents::AgentId;
use crate::codec::{Fault, cases};
use crate::described::{AMOUNT, Blank, Described, Field, Setting, check_ranges, first_of, row};
use crate::error::{Error, Result};
use crate::groups::{Formation, Group};
use crate::level::ObstacleId;
use crate::limits;
use crate::math::Point;
use crate::math::motion::Turn;
use crate::units::Target;

/// A task for each member, and what they share.
pub(crate) type Assignment<const D: usize> = (Vec<Task<D>>, Option<Group<D>>);

impl<const D: usize> Giving<'_, D> {
    /// The same task for all.
    fn each(&self, task: Task<D>) -> Assignment<D> {
        (vec![task; self.members.len()], None)
    }
}

/// What the task of an order can say beside its [`Duty`].
trait Given<const D: usize>: Duty<D> {
    /// What is left of the order that it came from.
    fn order(&self, group: Option<&Group<D>>) -> Order<D>;

    /// The points that it goes through or ends on.
    fn stops(&self, _group: Option<&Group<D>>) -> Vec<Point<D>> {
        self.place().into_iter().collect()
    }

    /// Checks it against its group.
    fn validate(&self, _group: Option<&Group<D>>) -> Result<(), Fault> {
        Ok(())
    }
}

/// Each entry is `Case = "name" in module(Task)`, and then its fields as in a table of settings.
macro_rules! orders {
    ($(
        $(#[$meta:meta])*
        $case:ident = $name:literal in $module:ident($task:ident $(<$d:ident>)?) $({$(
            $(#[doc = $doc:literal])+
            $field:ident: $type:ty $(= $default:expr)? => $unit:ident $(, $range:expr)?;
        )+})?
    )+) => {
        /// Something for units to do. Make one with the functions below, and give it with
        /// [`World::order`](crate::World::order) or [`World::queue`](crate::World::queue).
        #[derive(Debug, Clone, PartialEq)]
        #[non_exhaustive]
        pub enum Order<const D: usize> {
            $($(#[$meta])* $case $({ $($(#[doc = $doc])+ $field: $type,)+ })?,)+
        }

        cases!([const D: usize] Order<D> {
            $($name => $case $({ $($field $(= $default)?),+ })?),+
        });

        impl<const D: usize> Order<D> {
            /// One of each order, with its defaults, to be filled in through [`Described`].
            #[doc(hidden)]
            pub fn blanks() -> Vec<Self> {
                vec![$(Self::$case $({ $($field: first_of!($($default,)? Blank::blank())),+ })?),+]
            }

            /// Its key in a scenario, such as `move`.
            pub fn name(&self) -> &'static str {
                match self {
                    $(Self::$case { .. } => $name,)+
                }
            }

            /// Checks it, and gives each member its part.
            pub(crate) fn assign(&self, giving: &mut Giving<'_, D>) -> Result<Assignment<D>> {
                match self {
                    $(Self::$case $({ $($field),+ })? => $module::assign(giving $($(, $field)+)?),)+
                }
            }
        }

        impl<const D: usize> Described<D> for Order<D> {
            fn type_name(&self) -> &'static str {
                match self {
                    $(Self::$case { .. } => stringify!($case),)+
                }
            }

            fn fields(&mut self) -> Vec<(Setting, Field<'_, D>)> {
                match self {
                    $(Self::$case $({ $($field),+ })? => vec![$($(
                        row!($field, $field, [$($doc)+], [$($default)?], $unit $(, $range)?)
                    ),+)?],)+
                }
            }
        }

        /// One unit's part of an order.
        #[derive(Debug, Clone)]
        pub(crate) enum Task<const D: usize> {
            $($case($module::$task $(<$d>)?),)+
        }

        cases!([const D: usize] Task<D> { $($name => $case(state)),+ });

        /// The type of each task, for the upgrade of old saves.
        #[cfg(feature = "save")]
        #[allow(unused_imports, reason = "an old save has none of a newer order")]
        pub(crate) mod tasks {
            $(pub(crate) use super::$module::$task;)+
        }

        impl<const D: usize> Task<D> {
            fn given(&self) -> &dyn Given<D> {
                match self {
                    $(Self::$case(task) => task,)+
                }
            }

            #[inline]
            pub(in crate::units) fn duty(&self) -> &dyn Duty<D> {
                match self {
                    $(Self::$case(task) => task,)+
                }
            }

            #[inline]
            pub(super) fn duty_mut(&mut self) -> &mut dyn Duty<D> {
                match self {
                    $(Self::$case(task) => task,)+
                }
            }
        }
    };
}

orders! {
    /// See [`Order::move_to`].
    #[non_exhaustive]
    Move = "move" in move_to(Move<D>) {
        /// Where to.
        goal: [f32; D] => Place;
        /// How a group stands there.
        formation: Formation = Formation::default() => Plain;
        /// The order ends as soon as a unit is this near.
        within: f32 = 0.0 => Length, AMOUNT;
        /// Slots in place of the shape's, from the goal, with x ahead and y to the left.
        slots: Vec<[f32; D]> = Vec::new() => Length;
    }
    /// See [`Order::move_to_any`].
    #[non_exhaustive]
    MoveToAny = "move_to_any" in move_to_any(MoveToAny<D>) {
        /// The goals, of which each unit takes one.
        goals: Vec<[f32; D]> => Place;
        /// The order ends as soon as a unit is this near.
        within: f32 = 0.0 => Length, AMOUNT;
    }
    /// See [`Order::approach`].
    #[non_exhaustive]
    Approach = "approach" in approach(Approach<D>) {
        /// The obstacle to stand beside.
        building: ObstacleId => Plain;
        /// The gap to close to, edge to edge.
        range: f32 = 0.0 => Length, AMOUNT;
    }
    /// See [`Order::waypoints`].
    #[non_exhaustive]
    Waypoints = "waypoints" in waypoints(Waypoints<D>) {
        /// The points still to be reached.
        points: Vec<[f32; D]> => Place;
    }
    /// See [`Order::brake`].
    #[non_exhaustive]
    Brake = "brake" in brake(Brake) {
        /// The distance still to go.
        distance: f32 => Length, AMOUNT;
    }
    /// See [`Order::face`].
    #[non_exhaustive]
    Face = "face" in face(Face) {
        /// In radians.
        heading: f32 => Heading;
        /// Which way round.
        turn: Turn = Turn::Shortest => Plain;
    }
    /// See [`Order::chase`].
    #[non_exhaustive]
    Chase = "chase" in chase(Chase<D>) {
        /// The gap to close to, edge to edge.
        range: f32 => Length, AMOUNT;
    }
    /// See [`Order::attack`].
    #[non_exhaustive]
    Attack = "attack" in attack(Attack<D>) {
        /// The agent or the obstacle.
        target: Target => Plain;
        /// The gap to close to, edge to edge. Default: each kind's `attack_range`.
        range: Option<f32> = None => Length, AMOUNT;
    }
    /// See [`Order::attack_move`].
    #[non_exhaustive]
    AttackMove = "attack_move" in attack_move(AttackMove<D>) {
        /// Where to.
        goal: [f32; D] => Place;
        /// The gap to close to, edge to edge. Default: each kind's `attack_range`.
        range: Option<f32> = None => Length, AMOUNT;
    }
    /// See [`Order::patrol`].
    #[non_exhaustive]
    Patrol = "patrol" in patrol(Patrol<D>) {
        /// The points of the round.
        points: Vec<[f32; D]> => Place;
        /// The gap to close to, edge to edge. Default: each kind's `attack_range`.
        range: Option<f32> = None => Length, AMOUNT;
    }
    /// See [`Order::follow`].
    #[non_exhaustive]
    Follow = "follow" in follow(Follow<D>) {
        /// The agent to keep near.
        leader: AgentId => Plain;
        /// The gap to keep within, edge to edge.
        range: f32 = 0.0 => Length, AMOUNT;
    }
    /// Brake as hard as the unit can.
    Stop = "stop" in stop(Stop)
    /// Stop, face the target, and do not be pushed. It lasts until it is replaced.
    Hold = "hold" in hold(Hold<D>)
    /// Go back to the kind's flock rules. It has no ending event.
    Resume = "resume" in resume(Resume)
}

impl<const D: usize> Order<D> {
    /// Accepts its numbers, whoever is given it. A fault in the one number that an order is named
    /// for, as `brake` is for its distance, goes by the order's name.
    pub(crate) fn check(&self) -> Result<()> {
        let mut copy = self.clone();
        let named_for =
            copy.fields().first().map(|(setting, _)| setting.name).filter(|&name| name != "goal");
        check_ranges(&mut copy).map_err(|error| match error.setting() == named_for {
            true => error.about(self.name()),
            false => error,
        })?;
        let (count, most) = match self {
            Self::Waypoints { points } | Self::Patrol { points, .. } => {
                (points.len(), limits::WAYPOINTS)
            }
            Self::MoveToAny { goals, .. } => (goals.len(), limits::GOALS),
            _ => return Ok(()),
        };
        match (1..=most).contains(&count) {
            true => Ok(()),
            false => Err(Error::invalid(
                self.name(),
                format!("{count} points"),
                format!("give 1 to {most}"),
            )),
        }
    }
}

impl<const D: usize> Task<D> {
    pub fn order(&self, group: Option<&Group<D>>) -> Order<D> {
        self.given().order(group)
    }

    pub fn stops(&self, group: Option<&Group<D>>) -> Vec<Point<D>> {
        self.given().stops(group)
    }

    pub fn validate(&self, group: Option<&Group<D>>) -> Result<(), Fault> {
        self.given().validate(group)
    }
}
