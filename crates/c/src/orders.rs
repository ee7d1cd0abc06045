//! Giving orders.

use std::mem::MaybeUninit;

use throng::motion::Turn;
use throng::{Formation, Order, Shape, World};

use crate::handle::{ThrongWorld, ids};
use crate::raw::{self, offer};
use crate::status::{Result, ThrongStatus};
use crate::values::{
    THRONG_UNSET, ThrongAgentId, ThrongBool, ThrongObstacleId, ThrongOrderId, ThrongVec3, given,
    unknown,
};

/// What an order asks for, and which of its fields count.
#[derive(Debug, Clone, Copy, PartialEq)]
#[repr(transparent)]
pub struct ThrongOrderKind(u32);

impl ThrongOrderKind {
    /// Go to `goal` and rest there. A group takes the `shape`, `facing`, `spacing` and `match_speed`.
    pub const MOVE: Self = Self(0);
    /// Go through the `points` in turn, and rest on the last.
    pub const WAYPOINTS: Self = Self(1);
    /// Stop in exactly `distance`, straight ahead.
    pub const BRAKE: Self = Self(2);
    /// Stop, and `turn` to `heading`.
    pub const FACE: Self = Self(3);
    /// Follow the locked target to within `range`, until it is lost.
    pub const CHASE: Self = Self(4);
    /// Brake as hard as the unit can.
    pub const STOP: Self = Self(5);
    /// Stop, and do not be pushed. It lasts until it is replaced.
    pub const HOLD: Self = Self(6);
    /// Go back to the kind's flock rules. It has no ending event.
    pub const RESUME: Self = Self(7);
    /// Go to whichever of the `goals` is soonest, and rest there.
    pub const MOVE_TO_ANY: Self = Self(8);
    /// Go to the nearest free place within `range` of the `building`, and rest there.
    pub const APPROACH: Self = Self(9);
}

/// The figure that a group forms.
#[derive(Debug, Clone, Copy, PartialEq)]
#[repr(transparent)]
pub struct ThrongShape(u32);

impl ThrongShape {
    /// No slots: they crowd round the goal.
    pub const GATHER: Self = Self(0);
    /// Ranks and files, about as wide as deep.
    pub const BOX: Self = Self(1);
    /// One rank, side by side.
    pub const LINE: Self = Self(2);
    /// As they stand now, relative to their middle.
    pub const KEEP: Self = Self(3);
}

/// Which way round to turn.
#[derive(Debug, Clone, Copy, PartialEq)]
#[repr(transparent)]
pub struct ThrongTurn(u32);

impl ThrongTurn {
    /// The short way.
    pub const SHORTEST: Self = Self(0);
    /// From +x toward +y.
    pub const LEFT: Self = Self(1);
    /// From +y toward +x.
    pub const RIGHT: Self = Self(2);
}

/// Something for units to do.
#[derive(Debug, Clone, Copy)]
#[repr(C)]
pub struct ThrongOrder {
    /// Set by `throng_default_order`.
    pub struct_size: usize,
    /// Default: move.
    pub kind: ThrongOrderKind,
    /// Whether each agent first finishes the orders that it has in hand. Default: false.
    pub queue: ThrongBool,
    /// Default: the origin.
    pub goal: ThrongVec3,
    /// Default: gather.
    pub shape: ThrongShape,
    /// The heading that the ranks are square to. Default: unset, which is the way they came.
    pub facing: f32,
    /// The distance between slots. Default: unset, which is 3 radii of the largest body.
    pub spacing: f32,
    /// Whether all go at the slowest one's top speed. Default: false.
    pub match_speed: ThrongBool,
    /// Default: 0.
    pub distance: f32,
    /// Default: 0.
    pub heading: f32,
    /// Default: shortest.
    pub turn: ThrongTurn,
    /// Edge to edge. Default: 0.
    pub range: f32,
    /// The waypoints.
    pub points: *const ThrongVec3,
    /// Default: 0.
    pub point_count: usize,
    /// A move ends as soon as a unit is this near. Default: 0.
    pub within: f32,
    /// Default: 0.
    pub building: ThrongObstacleId,
    /// The goals of which any will do.
    pub goals: *const ThrongVec3,
    /// How many `goals` there are.
    pub goal_count: usize,
}

impl Default for ThrongOrder {
    fn default() -> Self {
        Self {
            struct_size: size_of::<Self>(),
            kind: ThrongOrderKind::MOVE,
            queue: 0,
            goal: ThrongVec3::default(),
            shape: ThrongShape::GATHER,
            facing: THRONG_UNSET,
            spacing: THRONG_UNSET,
            match_speed: 0,
            distance: 0.0,
            heading: 0.0,
            turn: ThrongTurn::SHORTEST,
            range: 0.0,
            points: std::ptr::null(),
            point_count: 0,
            within: 0.0,
            building: 0,
            goals: std::ptr::null(),
            goal_count: 0,
        }
    }
}

impl ThrongOrder {
    fn to_order<const D: usize>(
        self,
        world: &World<D>,
        points: &[ThrongVec3],
        goals: &[ThrongVec3],
    ) -> Result<Order<D>> {
        Ok(match self.kind {
            ThrongOrderKind::MOVE => {
                Order::move_in(self.formation()?, self.goal).within(self.within)
            }
            ThrongOrderKind::MOVE_TO_ANY => {
                Order::move_to_any(goals.iter().copied()).within(self.within)
            }
            ThrongOrderKind::APPROACH => {
                Order::approach(world.obstacle_id(self.building)?, self.range)
            }
            ThrongOrderKind::WAYPOINTS => Order::waypoints(points.iter().copied()),
            ThrongOrderKind::BRAKE => Order::brake(self.distance),
            ThrongOrderKind::FACE => Order::face(self.heading, self.turn()?),
            ThrongOrderKind::CHASE => Order::chase(self.range),
            ThrongOrderKind::STOP => Order::Stop,
            ThrongOrderKind::HOLD => Order::Hold,
            ThrongOrderKind::RESUME => Order::Resume,
            ThrongOrderKind(other) => return Err(unknown("kind", other, "THRONG_ORDER_KIND")),
        })
    }

    fn formation(self) -> Result<Formation> {
        let mut formation = Formation::new(match self.shape {
            ThrongShape::GATHER => Shape::Gather,
            ThrongShape::BOX => Shape::Box,
            ThrongShape::LINE => Shape::Line,
            ThrongShape::KEEP => Shape::Keep,
            ThrongShape(other) => return Err(unknown("shape", other, "THRONG_SHAPE")),
        });
        (formation.facing, formation.spacing) = (given(self.facing), given(self.spacing));
        Ok(formation.match_speed(self.match_speed != 0))
    }

    fn turn(self) -> Result<Turn> {
        match self.turn {
            ThrongTurn::SHORTEST => Ok(Turn::Shortest),
            ThrongTurn::LEFT => Ok(Turn::Left),
            ThrongTurn::RIGHT => Ok(Turn::Right),
            ThrongTurn(other) => Err(unknown("turn", other, "THRONG_TURN")),
        }
    }
}

/// Gives one order to these agents, as a group. Each reports its end with one event that carries
/// `id`, which may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_world_order(
    world: Option<&mut ThrongWorld>,
    agents: *const ThrongAgentId,
    count: usize,
    order: *const ThrongOrder,
    id: Option<&mut MaybeUninit<ThrongOrderId>>,
) -> ThrongStatus {
    changing!(world => {
        // SAFETY: the header asks for `count` ids, and a definition with the points and goals that it counts.
        let (agents, order, points, goals) = unsafe {
            let order = raw::definition("order", order)?;
            let points = raw::items("points", order.points, order.point_count)?;
            let goals = raw::items("goals", order.goals, order.goal_count)?;
            (raw::items("agents", agents, count)?, order, points, goals)
        };
        let give = if order.queue != 0 { World::queue } else { World::order };
        let (agents, order) = (ids(world, agents)?, order.to_order(world, points, goals)?);
        offer(id, give(world, &agents, order)?.number())
    })
}

/// Has an agent follow a wanted velocity within its limits, as from a stick, until it is given
/// another or an order.
#[unsafe(no_mangle)]
pub extern "C" fn throng_world_drive(
    world: Option<&mut ThrongWorld>,
    agent: ThrongAgentId,
    velocity: ThrongVec3,
) -> ThrongStatus {
    changing!(world => Ok(world.drive(world.id(agent)?, velocity)?))
}
