//! Reading agents, and the everyday changes to one.

use std::mem::MaybeUninit;

use throng::{Agent, Command, Dim, Dimension, Scale, Target};

use crate::handle::{ThrongWorld, kind_id};
use crate::raw::Room;
use crate::status::ThrongStatus;
use crate::values::{
    self, THRONG_NONE, ThrongAgentId, ThrongBool, ThrongKindId, ThrongObstacleId, ThrongOrderId,
    ThrongVec3, number,
};

/// One agent, as it is now.
#[derive(Debug, Clone, Copy)]
#[repr(C)]
pub struct ThrongAgent {
    /// Its id.
    pub id: ThrongAgentId,
    /// Where it is.
    pub position: ThrongVec3,
    /// Its velocity.
    pub velocity: ThrongVec3,
    /// The unit vector that it faces along, which it keeps when it stands still.
    pub direction: ThrongVec3,
    /// The angle of that about z, from +x toward +y.
    pub heading: f32,
    /// The radius of its body, or zero.
    pub radius: f32,
    /// Its kind.
    pub kind: ThrongKindId,
    /// Its team.
    pub team: u32,
    /// Whether it is at rest and costs nothing, until it is touched, ordered or edited.
    pub is_asleep: ThrongBool,
    /// The number that the host gave it.
    pub tag: u64,
    /// The agent that it has locked on to, or `THRONG_NONE`.
    pub target: ThrongAgentId,
    /// The order in hand, or `THRONG_NONE`.
    pub order: ThrongOrderId,
    /// How it really moved in the last step, for each second, with pushes and walls.
    pub motion: ThrongVec3,
    /// The agent that it can strike now, or `THRONG_NONE`.
    pub agent_in_range: ThrongAgentId,
    /// The obstacle that it can strike now, or `THRONG_NONE`.
    pub building_in_range: ThrongObstacleId,
}

impl ThrongAgent {
    fn new<const D: usize>(agent: Agent<'_, D>) -> Self
    where
        Dim<D>: Dimension<D>,
    {
        let (agent_in_range, building_in_range) = match agent.in_range() {
            Some(Target::Agent(id)) => (id.number(), THRONG_NONE),
            Some(Target::Building(id)) => (THRONG_NONE, id.number()),
            None => (THRONG_NONE, THRONG_NONE),
        };
        Self {
            agent_in_range,
            building_in_range,
            id: agent.id().number(),
            position: ThrongVec3::new(agent.position()),
            velocity: ThrongVec3::new(agent.velocity()),
            direction: ThrongVec3::new(agent.direction()),
            heading: agent.heading(),
            radius: agent.radius(),
            kind: agent.kind().index() as u32,
            team: agent.team().into(),
            is_asleep: agent.is_asleep().into(),
            tag: agent.tag(),
            target: number(agent.target()),
            order: agent.orders().next().map_or(THRONG_NONE, |(id, _)| id.number()),
            motion: ThrongVec3::new(agent.motion()),
        }
    }
}

/// One agent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_world_agent(
    world: Option<&ThrongWorld>,
    id: ThrongAgentId,
    agent: *mut ThrongAgent,
    item_size: usize,
) -> ThrongStatus {
    reading!(world => {
        // SAFETY: the header asks for `item_size` bytes of room.
        let room = unsafe { Room::new("agent", agent, item_size, 1) }?;
        room.put(ThrongAgent::new(world.agent(world.id(id)?)?))
    })
}

/// Every agent, in id order. For drawing, `throng_world_transforms` is cheaper.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_world_agents(
    world: Option<&ThrongWorld>,
    agents: *mut ThrongAgent,
    item_size: usize,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> ThrongStatus {
    reading!(world => {
        // SAFETY: the header asks for room for `capacity` items.
        let room = unsafe { Room::new("agents", agents, item_size, capacity) }?;
        room.fill(world.agents().map(ThrongAgent::new), count)
    })
}

/// Puts an agent somewhere else. It keeps its velocity and its orders, and is not drawn in between.
#[unsafe(no_mangle)]
pub extern "C" fn throng_world_teleport(
    world: Option<&mut ThrongWorld>,
    agent: ThrongAgentId,
    position: ThrongVec3,
) -> ThrongStatus {
    commanding!(world => Command::Teleport { agent: world.id(agent)?, position: position.into() })
}

/// Knocks an agent back, at a velocity of `impulse / mass` that dies away.
#[unsafe(no_mangle)]
pub extern "C" fn throng_world_knock(
    world: Option<&mut ThrongWorld>,
    agent: ThrongAgentId,
    impulse: ThrongVec3,
) -> ThrongStatus {
    commanding!(world => Command::Knock { agent: world.id(agent)?, impulse: impulse.into() })
}

/// Sets factors on one agent's limits: a slow, a haste or a stun. At first each is 1.
#[unsafe(no_mangle)]
pub extern "C" fn throng_world_set_scale(
    world: Option<&mut ThrongWorld>,
    agent: ThrongAgentId,
    speed: f32,
    accel: f32,
    turn: f32,
) -> ThrongStatus {
    let scale = Scale::new().speed(speed).accel(accel).turn(turn);
    commanding!(world => Command::SetScale { agent: world.id(agent)?, scale })
}

/// Makes an agent one of another kind. It keeps its id and its orders.
#[unsafe(no_mangle)]
pub extern "C" fn throng_world_set_kind(
    world: Option<&mut ThrongWorld>,
    agent: ThrongAgentId,
    kind: ThrongKindId,
) -> ThrongStatus {
    commanding!(world => Command::SetKind { agent: world.id(agent)?, kind: kind_id(world, kind)? })
}

/// Moves an agent to another team.
#[unsafe(no_mangle)]
pub extern "C" fn throng_world_set_team(
    world: Option<&mut ThrongWorld>,
    agent: ThrongAgentId,
    team: u32,
) -> ThrongStatus {
    commanding!(world => Command::SetTeam { agent: world.id(agent)?, team: values::team(team)? })
}

/// Changes the number that the engine keeps for the host.
#[unsafe(no_mangle)]
pub extern "C" fn throng_world_set_tag(
    world: Option<&mut ThrongWorld>,
    agent: ThrongAgentId,
    tag: u64,
) -> ThrongStatus {
    commanding!(world => Command::SetTag { agent: world.id(agent)?, tag })
}
