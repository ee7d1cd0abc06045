//! The host's questions about who is where.

use std::mem::MaybeUninit;

use throng::{Agent, AgentId, Neighbour, World};

use crate::handle::{ThrongWorld, kind_id};
use crate::raw::{self, Room};
use crate::status::{Result, ThrongStatus};
use crate::values::{THRONG_NONE, ThrongAgentId, ThrongKindId, ThrongVec3, team};

/// In a filter, a kind or a team that is not asked about.
pub const THRONG_ANY: u32 = 0xFFFF_FFFF;

/// Whom a query may find. A null filter lets it find anybody.
#[derive(Debug, Clone, Copy)]
#[repr(C)]
pub struct ThrongFilter {
    /// Set by `throng_default_filter`.
    pub struct_size: usize,
    /// Only this kind. Default: `THRONG_ANY`.
    pub kind: ThrongKindId,
    /// Only this team. Default: `THRONG_ANY`.
    pub team: u32,
    /// Not this team. Default: `THRONG_ANY`, which leaves none out.
    pub except_team: u32,
    /// Not this agent. Default: `THRONG_NONE`.
    pub except_agent: ThrongAgentId,
}

impl Default for ThrongFilter {
    fn default() -> Self {
        Self {
            struct_size: size_of::<Self>(),
            kind: THRONG_ANY,
            team: THRONG_ANY,
            except_team: THRONG_ANY,
            except_agent: THRONG_NONE,
        }
    }
}

fn keep<const D: usize>(
    world: &World<D>,
    filter: Option<ThrongFilter>,
) -> Result<impl Fn(Agent<'_, D>) -> bool> {
    let (filter, asked) =
        (filter.unwrap_or_default(), |value| (value != THRONG_ANY).then_some(value));
    let kind = asked(filter.kind).map(|kind| kind_id(world, kind)).transpose()?;
    let only = asked(filter.team).map(team).transpose()?;
    let except = asked(filter.except_team).map(team).transpose()?;
    Ok(move |agent: Agent<'_, D>| {
        kind.is_none_or(|kind| agent.kind() == kind)
            && only.is_none_or(|team| agent.team() == team)
            && except != Some(agent.team())
            && agent.id().number() != filter.except_agent
    })
}

/// An agent that a query found.
#[derive(Debug, Clone, Copy)]
#[repr(C)]
pub struct ThrongNeighbour {
    /// Who it is.
    pub id: ThrongAgentId,
    /// How far its centre is, by the shortest way.
    pub distance: f32,
}

impl ThrongNeighbour {
    fn new(found: Neighbour) -> Self {
        Self { id: found.id.number(), distance: found.distance }
    }
}

/// The `k` nearest agents to `point`, or all if there are fewer, by distance and then id.
/// `found` has room for `k`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_world_k_nearest(
    world: Option<&ThrongWorld>,
    point: ThrongVec3,
    filter: *const ThrongFilter,
    found: *mut ThrongNeighbour,
    item_size: usize,
    k: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> ThrongStatus {
    reading!(world => {
        // SAFETY: the header asks for a definition, and room for `k` items.
        let (filter, room) =
            unsafe { (raw::optional("filter", filter)?, Room::new("found", found, item_size, k)?) };
        let found = world.query().filter(keep(world, filter)?).k_nearest(point, k)?;
        room.fill(found.into_iter().map(ThrongNeighbour::new), count)
    })
}

/// The agents whose centres are within `radius` of `point`, by distance and then id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_world_within_radius(
    world: Option<&ThrongWorld>,
    point: ThrongVec3,
    radius: f32,
    filter: *const ThrongFilter,
    found: *mut ThrongNeighbour,
    item_size: usize,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> ThrongStatus {
    reading!(world => {
        // SAFETY: the header asks for a definition, and room for `capacity` items.
        let (filter, room) = unsafe {
            (raw::optional("filter", filter)?, Room::new("found", found, item_size, capacity)?)
        };
        let found = world.query().filter(keep(world, filter)?).within_radius(point, radius)?;
        room.fill(found.into_iter().map(ThrongNeighbour::new), count)
    })
}

/// The agents whose centres are in a box, edges included, in id order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_world_within_box(
    world: Option<&ThrongWorld>,
    min: ThrongVec3,
    max: ThrongVec3,
    filter: *const ThrongFilter,
    found: *mut ThrongAgentId,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> ThrongStatus {
    reading!(world => {
        // SAFETY: the header asks for a definition, and room for `capacity` ids.
        let (filter, room) =
            unsafe { (raw::optional("filter", filter)?, Room::fixed("found", found, capacity)?) };
        let found = world.query().filter(keep(world, filter)?).within_box(min, max)?;
        room.fill(found.into_iter().map(AgentId::number), count)
    })
}
