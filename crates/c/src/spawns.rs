//! Agents coming and going.

use std::mem::MaybeUninit;

use throng::{Command, Scatter, Spawn, World};

use crate::handle::{ThrongWorld, ids, kind_id};
use crate::raw;
use crate::status::{Failure, Result, ThrongStatus};
use crate::values::{THRONG_UNSET, ThrongAgentId, ThrongKindId, ThrongVec3, given, team};

/// An agent to spawn.
#[derive(Debug, Clone, Copy)]
#[repr(C)]
pub struct ThrongSpawn {
    /// Set by `throng_default_spawn`.
    pub struct_size: usize,
    /// Default: 0.
    pub kind: ThrongKindId,
    /// Default: the origin.
    pub position: ThrongVec3,
    /// Default: zero.
    pub velocity: ThrongVec3,
    /// Default: unset, which faces along the velocity, or +x when there is none.
    pub heading: f32,
    /// 0 to 65535. Default: 0.
    pub team: u32,
    /// A number that the engine keeps for the host, such as an entity. Default: 0.
    pub tag: u64,
}

impl Default for ThrongSpawn {
    fn default() -> Self {
        Self {
            struct_size: size_of::<Self>(),
            kind: 0,
            position: ThrongVec3::default(),
            velocity: ThrongVec3::default(),
            heading: THRONG_UNSET,
            team: 0,
            tag: 0,
        }
    }
}

impl ThrongSpawn {
    fn to_spawn<const D: usize>(self, world: &World<D>) -> Result<Spawn<D>> {
        let spawn = Spawn::new(kind_id(world, self.kind)?, self.position);
        let spawn = spawn.velocity(self.velocity).team(team(self.team)?).tag(self.tag);
        Ok(given(self.heading).map_or(spawn, |heading| spawn.heading(heading)))
    }
}

/// Agents to spawn at random places. Each one's place depends on the world's seed and its own id.
#[derive(Debug, Clone, Copy)]
#[repr(C)]
pub struct ThrongScatter {
    /// Set by `throng_default_scatter`.
    pub struct_size: usize,
    /// Default: 0.
    pub count: usize,
    /// Default: 0.
    pub kind: ThrongKindId,
    /// The lowest corner of the box to fill. Default: unset, which fills the world or its map.
    pub min: ThrongVec3,
    /// Its highest corner. Default: unset.
    pub max: ThrongVec3,
    /// Default: 0.
    pub speed: f32,
    /// Default: unset, which sends each in a random direction.
    pub heading: f32,
    /// 0 to 65535. Default: 0.
    pub team: u32,
}

impl Default for ThrongScatter {
    fn default() -> Self {
        Self {
            struct_size: size_of::<Self>(),
            count: 0,
            kind: 0,
            min: ThrongVec3::unset(),
            max: ThrongVec3::unset(),
            speed: 0.0,
            heading: THRONG_UNSET,
            team: 0,
        }
    }
}

impl ThrongScatter {
    fn to_scatter<const D: usize>(self, world: &World<D>) -> Result<Scatter<D>> {
        let scatter = Scatter::new(kind_id(world, self.kind)?, self.count);
        let scatter = match (self.min.given(), self.max.given()) {
            (Some(min), Some(max)) => scatter.within(min, max),
            (None, None) => scatter,
            (min, _) => {
                let name = if min.is_none() { "min" } else { "max" };
                return Err(Failure::invalid(name, "unset", "give both corners or neither"));
            }
        };
        let scatter = scatter.speed(self.speed).team(team(self.team)?);
        Ok(given(self.heading).map_or(scatter, |heading| scatter.heading(heading)))
    }
}

/// Adds all of these agents or, if one is refused, none. Their ids count up from `first`, which may
/// be null. One that would be in a wall goes to the nearest free spot.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_world_spawn(
    world: Option<&mut ThrongWorld>,
    spawns: *const ThrongSpawn,
    count: usize,
    first: Option<&mut MaybeUninit<ThrongAgentId>>,
) -> ThrongStatus {
    commanding!(world, first => {
        // SAFETY: the header asks for `count` definitions.
        let spawns = unsafe { raw::definitions("spawns", spawns, count) }?.into_iter();
        Command::Spawn { spawns: spawns.map(|spawn| spawn.to_spawn(world)).collect::<Result<_>>()? }
    })
}

/// Adds agents at random places, on free ground. Their ids count up from `first`, which may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_world_scatter(
    world: Option<&mut ThrongWorld>,
    scatter: *const ThrongScatter,
    first: Option<&mut MaybeUninit<ThrongAgentId>>,
) -> ThrongStatus {
    commanding!(world, first => {
        // SAFETY: the header asks for a definition.
        Command::Scatter { scatter: unsafe { raw::definition("scatter", scatter) }?.to_scatter(world)? }
    })
}

/// Removes all of these agents for good or, if an id is stale, none. Their orders are cancelled.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_world_despawn(
    world: Option<&mut ThrongWorld>,
    agents: *const ThrongAgentId,
    count: usize,
) -> ThrongStatus {
    commanding!(world => {
        // SAFETY: the header asks for `count` ids.
        Command::Despawn { agents: ids(world, unsafe { raw::items("agents", agents, count) }?)? }
    })
}

/// Takes an agent out of the world, as into a transport. It keeps its id.
#[unsafe(no_mangle)]
pub extern "C" fn throng_world_stow(
    world: Option<&mut ThrongWorld>,
    agent: ThrongAgentId,
) -> ThrongStatus {
    commanding!(world => Command::Stow { agent: world.id(agent)? })
}

/// Puts a stowed agent back, at rest.
#[unsafe(no_mangle)]
pub extern "C" fn throng_world_unstow(
    world: Option<&mut ThrongWorld>,
    agent: ThrongAgentId,
    position: ThrongVec3,
) -> ThrongStatus {
    commanding!(world => Command::Unstow { agent: world.id(agent)?, position: position.into() })
}
