//! Giving orders.

use std::mem::MaybeUninit;

use throng::motion::Turn;
use throng::{Command, Formation, Order, Shape, World};

use crate::handle::{ThrongWorld, ids};
use crate::raw;
use crate::status::{Failure, Result, ThrongStatus};
use crate::values::{
    THRONG_NONE, THRONG_UNSET, ThrongAgentId, ThrongBool, ThrongObstacleId, ThrongOrderId,
    ThrongVec3, given, unknown,
};

/// What an order asks for, and which of its fields count.
#[derive(Debug, Clone, Copy, PartialEq)]
#[repr(transparent)]
pub struct ThrongOrderKind(u32);

impl ThrongOrderKind {
    /// Go to `goal` and rest there. A group takes the `shape` or the `slots`, the `facing`, `spacing`,
    /// `match_speed` and `march`.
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
    /// Stay within `range` of the `target` or, if that is none, of the `building`, until it is gone.
    pub const ATTACK: Self = Self(10);
    /// Go to `goal`, fight at `range` what comes into view, and breach what is in the way.
    pub const ATTACK_MOVE: Self = Self(11);
    /// Go round and round the `points`, and fight at `range` what comes into view.
    pub const PATROL: Self = Self(12);
    /// Keep within `range` of the `leader`, until it is gone.
    pub const FOLLOW: Self = Self(13);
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
    /// One at the point, and one more in each rank behind.
    pub const WEDGE: Self = Self(4);
    /// Two abreast.
    pub const COLUMN: Self = Self(5);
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
    /// The distance between slots. Default: unset, so each body takes 3 of its radii.
    pub spacing: f32,
    /// Whether all go at the slowest one's top speed. Default: false.
    pub match_speed: ThrongBool,
    /// Default: 0.
    pub distance: f32,
    /// Default: 0.
    pub heading: f32,
    /// Default: shortest.
    pub turn: ThrongTurn,
    /// Edge to edge. Default: unset, which is each kind's `attack_range` in a fight, and otherwise 0.
    pub range: f32,
    /// The waypoints, or the round of a patrol.
    pub points: *const ThrongVec3,
    /// Default: 0.
    pub point_count: usize,
    /// A move ends as soon as a unit is this near. Default: 0.
    pub within: f32,
    /// The obstacle to approach or to attack. Default: `THRONG_NONE`.
    pub building: ThrongObstacleId,
    /// The goals of which any will do.
    pub goals: *const ThrongVec3,
    /// How many `goals` there are.
    pub goal_count: usize,
    /// The agent to attack. Default: `THRONG_NONE`.
    pub target: ThrongAgentId,
    /// The agent to follow. Default: `THRONG_NONE`.
    pub leader: ThrongAgentId,
    /// Offsets from the goal in place of the shape's, with x ahead and y to the left. Default: null.
    pub slots: *const ThrongVec3,
    /// Default: 0.
    pub slot_count: usize,
    /// Whether a group holds its shape on the way. Default: false.
    pub march: ThrongBool,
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
            range: THRONG_UNSET,
            points: std::ptr::null(),
            point_count: 0,
            within: 0.0,
            building: THRONG_NONE,
            goals: std::ptr::null(),
            goal_count: 0,
            target: THRONG_NONE,
            leader: THRONG_NONE,
            slots: std::ptr::null(),
            slot_count: 0,
            march: 0,
        }
    }
}

impl ThrongOrder {
    fn to_order<const D: usize>(
        self,
        world: &World<D>,
        [points, goals, slots]: [&[ThrongVec3]; 3],
    ) -> Result<Order<D>> {
        let range = given(self.range).unwrap_or(0.0);
        let armed = |order: Order<D>| given(self.range).into_iter().fold(order, Order::range);
        Ok(match self.kind {
            ThrongOrderKind::MOVE => Order::move_in(self.formation()?, self.goal)
                .within(self.within)
                .slots(slots.iter().copied()),
            ThrongOrderKind::MOVE_TO_ANY => {
                Order::move_to_any(goals.iter().copied()).within(self.within)
            }
            ThrongOrderKind::APPROACH => Order::approach(world.obstacle_id(self.building)?, range),
            ThrongOrderKind::WAYPOINTS => Order::waypoints(points.iter().copied()),
            ThrongOrderKind::BRAKE => Order::brake(self.distance),
            ThrongOrderKind::FACE => Order::face(self.heading, self.turn()?),
            ThrongOrderKind::CHASE => Order::chase(range),
            ThrongOrderKind::ATTACK => armed(match self.target {
                THRONG_NONE if self.building == THRONG_NONE => {
                    return Err(Failure::invalid("target", "none", "give it, or a `building`"));
                }
                THRONG_NONE => Order::attack(world.obstacle_id(self.building)?),
                target => Order::attack(world.id(target)?),
            }),
            ThrongOrderKind::ATTACK_MOVE => armed(Order::attack_move(self.goal)),
            ThrongOrderKind::PATROL => armed(Order::patrol(points.iter().copied())),
            ThrongOrderKind::FOLLOW => Order::follow(world.id(self.leader)?, range),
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
            ThrongShape::WEDGE => Shape::Wedge,
            ThrongShape::COLUMN => Shape::Column,
            ThrongShape(other) => return Err(unknown("shape", other, "THRONG_SHAPE")),
        });
        (formation.facing, formation.spacing) = (given(self.facing), given(self.spacing));
        Ok(formation.match_speed(self.match_speed != 0).march(self.march != 0))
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
    commanding!(world, id => {
        // SAFETY: the header asks for `count` ids, and a definition with the points that it counts.
        let (agents, order, lists) = unsafe {
            let order = raw::definition("order", order)?;
            let points = raw::items("points", order.points, order.point_count)?;
            let goals = raw::items("goals", order.goals, order.goal_count)?;
            let slots = raw::items("slots", order.slots, order.slot_count)?;
            (raw::items("agents", agents, count)?, order, [points, goals, slots])
        };
        let is_queued = order.queue != 0;
        let (agents, order) = (ids(world, agents)?, order.to_order(world, lists)?);
        if is_queued { Command::Queue { agents, order } } else { Command::Order { agents, order } }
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
    commanding!(world => Command::Drive { agent: world.id(agent)?, velocity: velocity.into() })
}
