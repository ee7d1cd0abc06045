//! Obstacles, buildings and gates.

use std::mem::MaybeUninit;
use std::ptr::null;

use throng::{Building, Command, Obstacle};

use crate::handle::ThrongWorld;
use crate::raw::{self, Room, put};
use crate::status::{Failure, Result, ThrongStatus};
use crate::values::{self, THRONG_UNSET, ThrongBool, ThrongObstacleId, ThrongVec3, given, unknown};

/// The shape of an obstacle, and which of its fields count. All but the first two are 2D only.
#[derive(Debug, Clone, Copy, PartialEq)]
#[repr(transparent)]
pub struct ThrongObstacleKind(u32);

impl ThrongObstacleKind {
    /// A disc or a sphere, of `centre` and `radius`.
    pub const BALL: Self = Self(0);
    /// A box from `min` to `max`.
    pub const CUBOID: Self = Self(1);
    /// The `points` are its corners. With `ring_sizes`, they are its outline and then its holes.
    pub const POLYGON: Self = Self(2);
    /// A wall of no thickness through the `points`.
    pub const FENCE: Self = Self(3);
    /// All that a navigation mesh leaves out. The `points` are its vertices, `indices` lists the
    /// corners of each polygon in turn, and `ring_sizes` says how many each has.
    pub const OUTSIDE: Self = Self(4);
}

/// Something solid, which agents go round and cannot enter or see through.
#[derive(Debug, Clone, Copy)]
#[repr(C)]
pub struct ThrongObstacle {
    /// Set by `throng_default_obstacle`.
    pub struct_size: usize,
    /// Default: polygon.
    pub kind: ThrongObstacleKind,
    /// Default: the origin.
    pub centre: ThrongVec3,
    /// Default: 0.
    pub radius: f32,
    /// Default: the origin.
    pub min: ThrongVec3,
    /// Default: the origin.
    pub max: ThrongVec3,
    /// Default: null.
    pub points: *const ThrongVec3,
    /// Default: 0.
    pub point_count: usize,
    /// Places among the `points`. Default: null.
    pub indices: *const u32,
    /// Default: 0.
    pub index_count: usize,
    /// Default: null, which is one ring of a polygon, and the triangles of a mesh.
    pub ring_sizes: *const u32,
    /// Default: 0.
    pub ring_count: usize,
    /// The teams that walk and see through it, which make it a gate. Default: null.
    pub open_to: *const u16,
    /// Default: 0.
    pub open_to_count: usize,
    /// The seconds that it takes to break through, for hostile units on an attack-move. Default: unset,
    /// so that they never try.
    pub breach: f32,
    /// Its owner. Default: -1, so that every team is hostile to it.
    pub team: i32,
}

impl Default for ThrongObstacle {
    fn default() -> Self {
        Self {
            struct_size: size_of::<Self>(),
            kind: ThrongObstacleKind::POLYGON,
            centre: ThrongVec3::default(),
            radius: 0.0,
            min: ThrongVec3::default(),
            max: ThrongVec3::default(),
            points: null(),
            point_count: 0,
            indices: null(),
            index_count: 0,
            ring_sizes: null(),
            ring_count: 0,
            open_to: null(),
            open_to_count: 0,
            breach: THRONG_UNSET,
            team: -1,
        }
    }
}

impl ThrongObstacle {
    /// # Safety
    /// Each of its pointers is to as many items as the count after it says.
    unsafe fn to_building<const D: usize>(self) -> Result<Building<D>> {
        // SAFETY: the caller's promise.
        let (points, indices, sizes, teams) = unsafe {
            (
                raw::items("points", self.points, self.point_count)?,
                raw::items("indices", self.indices, self.index_count)?,
                raw::items("ring_sizes", self.ring_sizes, self.ring_count)?,
                raw::items("open_to", self.open_to, self.open_to_count)?,
            )
        };
        let points = Vec::from_iter(points.iter().map(|&point| <[f32; 2]>::from(point)));
        let shape = match self.kind {
            ThrongObstacleKind::BALL => Obstacle::ball(self.centre, self.radius),
            ThrongObstacleKind::CUBOID => Obstacle::cuboid(self.min, self.max),
            ThrongObstacleKind::FENCE => Obstacle::fence(points),
            ThrongObstacleKind::POLYGON => {
                let mut rings = rings(&points, sizes, points.len())?.into_iter();
                Obstacle::polygon_with_holes(rings.next().unwrap_or_default(), rings)
            }
            ThrongObstacleKind::OUTSIDE => Obstacle::outside(&points, rings(indices, sizes, 3)?)?,
            ThrongObstacleKind(other) => {
                return Err(unknown("kind", other, "THRONG_OBSTACLE_KIND"));
            }
        };
        let mut building = shape.open_to(teams.iter().copied());
        building.team = u32::try_from(self.team).ok().map(values::team).transpose()?;
        building.breach = given(self.breach);
        Ok(building)
    }
}

/// Cuts `items` into runs of these `sizes` or, if there are none, of the `usual` size.
fn rings<T: Copy>(items: &[T], sizes: &[u32], usual: usize) -> Result<Vec<Vec<T>>> {
    let usual = vec![usual; if sizes.is_empty() { items.len() / usual.max(1) } else { 0 }];
    let sizes = Vec::from_iter(sizes.iter().map(|&size| size as usize).chain(usual));
    let sum = sizes.iter().copied().fold(0, usize::saturating_add);
    if sum != items.len() {
        let remedy = format!("they must add up to the {} corners that are given", items.len());
        return Err(Failure::invalid("ring_sizes", format!("{sum} in all"), remedy));
    }
    let mut items = items.iter().copied();
    Ok(sizes.into_iter().map(|size| items.by_ref().take(size).collect()).collect())
}

/// Adds all of these obstacles or, if one is refused, none. Their ids count up by one from `first`,
/// which may be null. Agents that they cover go out at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_world_add_obstacles(
    world: Option<&mut ThrongWorld>,
    obstacles: *const ThrongObstacle,
    count: usize,
    first: Option<&mut MaybeUninit<ThrongObstacleId>>,
) -> ThrongStatus {
    commanding!(world, first => {
        // SAFETY: the header asks for `count` definitions.
        let obstacles = unsafe {
            let given = raw::definitions("obstacles", obstacles, count)?;
            given.into_iter().map(|obstacle| obstacle.to_building()).collect::<Result<Vec<_>>>()?
        };
        Command::AddObstacles { obstacles }
    })
}

/// Adds one disc or sphere. `id` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn throng_world_add_ball(
    world: Option<&mut ThrongWorld>,
    centre: ThrongVec3,
    radius: f32,
    id: Option<&mut MaybeUninit<ThrongObstacleId>>,
) -> ThrongStatus {
    commanding!(world, id => Command::AddObstacles { obstacles: vec![Obstacle::ball(centre, radius).into()] })
}

/// Adds one box whose sides lie along the axes. `id` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn throng_world_add_cuboid(
    world: Option<&mut ThrongWorld>,
    min: ThrongVec3,
    max: ThrongVec3,
    id: Option<&mut MaybeUninit<ThrongObstacleId>>,
) -> ThrongStatus {
    commanding!(world, id => Command::AddObstacles { obstacles: vec![Obstacle::cuboid(min, max).into()] })
}

/// Removes an obstacle.
#[unsafe(no_mangle)]
pub extern "C" fn throng_world_remove_obstacle(
    world: Option<&mut ThrongWorld>,
    id: ThrongObstacleId,
) -> ThrongStatus {
    commanding!(world => Command::RemoveObstacles { ids: vec![world.obstacle_id(id)?] })
}

/// Removes all of these obstacles or, if one is not there, none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_world_remove_obstacles(
    world: Option<&mut ThrongWorld>,
    ids: *const ThrongObstacleId,
    count: usize,
) -> ThrongStatus {
    commanding!(world => {
        // SAFETY: the header asks for `count` ids.
        let numbers = unsafe { raw::items("ids", ids, count) }?;
        let ids = numbers.iter().map(|&id| world.obstacle_id(id)).collect::<throng::Result<Vec<_>>>()?;
        Command::RemoveObstacles { ids }
    })
}

/// Opens an obstacle to these teams, and shuts it to all others.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_world_set_gate(
    world: Option<&mut ThrongWorld>,
    id: ThrongObstacleId,
    open_to: *const u16,
    open_to_count: usize,
) -> ThrongStatus {
    commanding!(world => {
        // SAFETY: the header asks for `open_to_count` teams.
        let teams = unsafe { raw::items("open_to", open_to, open_to_count) }?;
        Command::SetGate { id: world.obstacle_id(id)?, open_to: teams.into() }
    })
}

/// The id of every obstacle, in the order they were added.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_world_obstacles(
    world: Option<&ThrongWorld>,
    ids: *mut ThrongObstacleId,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> ThrongStatus {
    reading!(world => {
        // SAFETY: the header asks for room for `capacity` ids.
        let room = unsafe { Room::fixed("ids", ids, capacity) }?;
        room.fill(world.obstacles().map(|(id, _)| id.number()), count)
    })
}

/// The newest obstacle that covers a point, if one is `found`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_world_obstacle_at(
    world: Option<&ThrongWorld>,
    point: ThrongVec3,
    id: Option<&mut MaybeUninit<ThrongObstacleId>>,
    found: Option<&mut MaybeUninit<ThrongBool>>,
) -> ThrongStatus {
    reading!(world => {
        let obstacle = world.obstacle_at(point)?;
        put("found", found, obstacle.is_some().into())?;
        put("id", id, obstacle.map_or(0, |id| id.number()))
    })
}
