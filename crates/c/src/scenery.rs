//! Sight and free ground.

use std::mem::MaybeUninit;

use crate::handle::{ThrongWorld, kind_id};
use crate::raw::{Room, put};
use crate::status::ThrongStatus;
use crate::values::{ThrongAgentId, ThrongBool, ThrongKindId, ThrongVec3};

/// Whether no opaque tile and no obstacle lies between two points.
#[unsafe(no_mangle)]
pub extern "C" fn throng_world_line_of_sight(
    world: Option<&ThrongWorld>,
    from: ThrongVec3,
    to: ThrongVec3,
    clear: Option<&mut MaybeUninit<ThrongBool>>,
) -> ThrongStatus {
    reading!(world => put("clear", clear, world.line_of_sight(from, to)?.into()))
}

/// Whether no wall hides `other` from `agent`, as lock-on judges it. An aircraft sees over what it
/// can fly over, and a team sees through its own gates.
#[unsafe(no_mangle)]
pub extern "C" fn throng_world_can_see(
    world: Option<&ThrongWorld>,
    agent: ThrongAgentId,
    other: ThrongAgentId,
    can: Option<&mut MaybeUninit<ThrongBool>>,
) -> ThrongStatus {
    reading!(world => put("can", can, world.can_see(world.id(agent)?, world.id(other)?)?.into()))
}

/// Where a ray meets a wall or an obstacle.
#[derive(Debug, Clone, Copy, Default)]
#[repr(C)]
pub struct ThrongRayHit {
    /// Whether it meets one. If not, the rest is zero.
    pub found: ThrongBool,
    /// The point.
    pub point: ThrongVec3,
    /// The unit vector out of the surface.
    pub normal: ThrongVec3,
    /// How far along the ray it is.
    pub distance: f32,
}

/// Where the line from one point to another first meets an opaque tile or an obstacle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_world_ray_cast(
    world: Option<&ThrongWorld>,
    from: ThrongVec3,
    to: ThrongVec3,
    hit: *mut ThrongRayHit,
    item_size: usize,
) -> ThrongStatus {
    reading!(world => {
        // SAFETY: the header asks for `item_size` bytes of room.
        let room = unsafe { Room::new("hit", hit, item_size, 1) }?;
        let hit = world.ray_cast(from, to)?.map(|hit| ThrongRayHit {
            found: 1,
            point: ThrongVec3::new(hit.point),
            normal: ThrongVec3::new(hit.normal),
            distance: hit.distance,
        });
        room.put(hit.unwrap_or_default())
    })
}

/// The nearest place to `point` where a body of this kind overlaps no other and no wall, if one is
/// `found`. If not, `spot` is `point`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_world_free_spot(
    world: Option<&ThrongWorld>,
    kind: ThrongKindId,
    point: ThrongVec3,
    spot: Option<&mut MaybeUninit<ThrongVec3>>,
    found: Option<&mut MaybeUninit<ThrongBool>>,
) -> ThrongStatus {
    reading!(world => {
        let free = world.free_spot(kind_id(world, kind)?, point)?;
        put("found", found, free.is_some().into())?;
        put("spot", spot, free.map_or(point, ThrongVec3::new))
    })
}
