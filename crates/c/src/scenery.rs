//! Obstacles, sight and free ground.

use std::mem::MaybeUninit;

use throng::Obstacle;

use crate::handle::{ThrongWorld, kind_id};
use crate::raw::{Room, offer, put};
use crate::status::ThrongStatus;
use crate::values::{ThrongBool, ThrongKindId, ThrongObstacleId, ThrongVec3};

/// Adds a disc or a sphere that agents steer round and cannot enter or see through. No route is
/// planned round it. `id` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn throng_world_add_ball(
    world: Option<&mut ThrongWorld>,
    centre: ThrongVec3,
    radius: f32,
    id: Option<&mut MaybeUninit<ThrongObstacleId>>,
) -> ThrongStatus {
    changing!(world => offer(id, world.add_obstacle(Obstacle::ball(centre, radius))?.number()))
}

/// As `throng_world_add_ball`, with a box whose sides lie along the axes.
#[unsafe(no_mangle)]
pub extern "C" fn throng_world_add_cuboid(
    world: Option<&mut ThrongWorld>,
    min: ThrongVec3,
    max: ThrongVec3,
    id: Option<&mut MaybeUninit<ThrongObstacleId>>,
) -> ThrongStatus {
    changing!(world => offer(id, world.add_obstacle(Obstacle::cuboid(min, max))?.number()))
}

/// Removes a ball or a cuboid.
#[unsafe(no_mangle)]
pub extern "C" fn throng_world_remove_obstacle(
    world: Option<&mut ThrongWorld>,
    id: ThrongObstacleId,
) -> ThrongStatus {
    changing!(world => Ok(world.remove_obstacle(world.obstacle_id(id)?)?))
}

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
