//! Tile maps and the routes over them. They are 2D only.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::ptr::null;

#[cfg(feature = "formats")]
use throng::formats::read_map;
use throng::{Command, Map, Terrain};

use crate::handle::{ThrongWorld, kind_id, read};
use crate::raw::{self, Room, offer, put};
use crate::status::{Failure, Result, ThrongStatus};
use crate::values::{self, ThrongBool, ThrongKindId, ThrongVec3};

/// A grid of tiles from the origin, outside which all is blocked. A terrain is any byte. These have
/// names: '.' ground, 'G' grass, 'S' swamp, 'W' water, 'T' trees, '@' wall and 'O' void.
#[derive(Debug, Clone, Copy)]
#[repr(C)]
pub struct ThrongMap {
    /// Set by `throng_default_map`.
    pub struct_size: usize,
    /// A Moving AI map file, in place of `columns`, `rows` and `tiles`. Default: null.
    pub path: *const c_char,
    /// Tiles along x. Default: 1.
    pub columns: u32,
    /// Tiles along y. Default: 1.
    pub rows: u32,
    /// `columns * rows` terrains, row by row from y = 0. Default: null, which is open ground.
    pub tiles: *const u8,
    /// The terrains that block sight, as a string. Default: null, which is "@OT".
    pub opaque: *const c_char,
    /// The side of a tile in world units. Default: 1.
    pub tile_size: f32,
    /// How many tiles route finding may visit in a step. Default: 40,000.
    pub route_budget: u32,
    /// The bytes that finished flow fields may hold. Default: 64 MiB.
    pub route_memory: usize,
}

impl Default for ThrongMap {
    fn default() -> Self {
        let map = Map::new(1, 1).expect("a map may have one tile");
        Self {
            struct_size: size_of::<Self>(),
            path: null(),
            columns: 1,
            rows: 1,
            tiles: null(),
            opaque: null(),
            tile_size: map.tile_size,
            route_budget: map.route_budget,
            route_memory: map.route_memory,
        }
    }
}

impl ThrongMap {
    /// # Safety
    /// Its pointers are null or what their comments say.
    unsafe fn to_map(self) -> Result<Map> {
        // SAFETY: the caller's promise.
        let (path, opaque) =
            unsafe { (raw::optional_text("path", self.path)?, raw::optional_bytes(self.opaque)) };
        let mut map = match path {
            Some(_) if !self.tiles.is_null() => {
                return Err(Failure::invalid("tiles", "set", "give only one of it and `path`"));
            }
            Some(path) => read_map(path)?,
            None => Map::new(self.columns, self.rows)?,
        };
        if !self.tiles.is_null() {
            // SAFETY: the caller's promise. `Map::new` has bounded the product.
            let tiles =
                unsafe { raw::items("tiles", self.tiles, (self.columns * self.rows) as _) }?;
            for (tile, &terrain) in tiles_of(&map).zip(tiles) {
                map.fill(tile, tile, Terrain(terrain))?;
            }
        }
        if let Some(opaque) = opaque.map(|terrains| terrains.to_bytes()) {
            map = (0..=u8::MAX).fold(map, |map, it| map.opaque(Terrain(it), opaque.contains(&it)));
        }
        let map = map.tile_size(self.tile_size).route_budget(self.route_budget);
        Ok(map.route_memory(self.route_memory))
    }
}

#[cfg(not(feature = "formats"))]
fn read_map(_: &str) -> Result<Map> {
    Err(Failure::invalid(
        "path",
        "set",
        "this library was built without file formats, so give `tiles`",
    ))
}

fn tiles_of(map: &Map) -> impl Iterator<Item = [u32; 2]> + use<> {
    let [columns, rows] = map.size();
    (0..rows).flat_map(move |row| (0..columns).map(move |column| [column, row]))
}

/// Lays a map over an open 2D world, in place of any other. From now on walls are hard and moves
/// find their own way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_world_set_map(
    world: Option<&mut ThrongWorld>,
    map: *const ThrongMap,
) -> ThrongStatus {
    commanding!(world => {
        // SAFETY: the header asks for a definition.
        Command::SetMap { map: unsafe { raw::definition("map", map)?.to_map() }? }
    })
}

/// Sets the tiles between two opposite corners, both included: a building, a gate or a felled wood.
#[unsafe(no_mangle)]
pub extern "C" fn throng_world_set_tiles(
    world: Option<&mut ThrongWorld>,
    column: u32,
    row: u32,
    opposite_column: u32,
    opposite_row: u32,
    terrain: u8,
) -> ThrongStatus {
    let (corner, opposite) = ([column, row], [opposite_column, opposite_row]);
    commanding!(world => Command::SetTiles { corner, opposite, terrain: Terrain(terrain) })
}

/// The map's terrains with their edits, row by row. With no map, there are none. `columns` and
/// `tile_size` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_world_tiles(
    world: Option<&ThrongWorld>,
    tiles: *mut u8,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    columns: Option<&mut MaybeUninit<u32>>,
    tile_size: Option<&mut MaybeUninit<f32>>,
) -> ThrongStatus {
    read(world, |any| {
        // SAFETY: the header asks for room for `capacity` bytes.
        let room = unsafe { Room::fixed("tiles", tiles, capacity) }?;
        let map = each!(any, world => world.map());
        offer(columns, map.map_or(0, |map| map.size()[0]))?;
        offer(tile_size, map.map_or(0.0, |map| map.tile_size))?;
        let terrains = map.into_iter().flat_map(|map| tiles_of(map).filter_map(|at| map.get(at)));
        room.fill(terrains.map(|terrain| terrain.0), count)
    })
}

/// Whether an agent of this kind and of team 0 can get from one point to the other. It needs no search.
#[unsafe(no_mangle)]
pub extern "C" fn throng_world_can_reach(
    world: Option<&ThrongWorld>,
    kind: ThrongKindId,
    from: ThrongVec3,
    to: ThrongVec3,
    can: Option<&mut MaybeUninit<ThrongBool>>,
) -> ThrongStatus {
    throng_world_can_reach_for_team(world, kind, 0, from, to, can)
}

/// As `throng_world_can_reach`, through the gates that are open to a team.
#[unsafe(no_mangle)]
pub extern "C" fn throng_world_can_reach_for_team(
    world: Option<&ThrongWorld>,
    kind: ThrongKindId,
    team: u32,
    from: ThrongVec3,
    to: ThrongVec3,
    can: Option<&mut MaybeUninit<ThrongBool>>,
) -> ThrongStatus {
    read(world, |any| {
        let world = any.flat()?;
        put(
            "can",
            can,
            world.can_reach((kind_id(world, kind)?, values::team(team)?), from, to)?.into(),
        )
    })
}

/// The corners of the way that an agent of this kind and of team 0 would take, both ends included. If there is no
/// way, there are none and the length is infinite. `length` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_world_route(
    world: Option<&ThrongWorld>,
    kind: ThrongKindId,
    from: ThrongVec3,
    to: ThrongVec3,
    points: *mut ThrongVec3,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    length: Option<&mut MaybeUninit<f32>>,
) -> ThrongStatus {
    // SAFETY: both ask the same of the caller.
    unsafe {
        throng_world_route_for_team(world, kind, 0, from, to, points, capacity, count, length)
    }
}

/// As `throng_world_route`, through the gates that are open to a team.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_world_route_for_team(
    world: Option<&ThrongWorld>,
    kind: ThrongKindId,
    team: u32,
    from: ThrongVec3,
    to: ThrongVec3,
    points: *mut ThrongVec3,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    length: Option<&mut MaybeUninit<f32>>,
) -> ThrongStatus {
    read(world, |any| {
        // SAFETY: the header asks for room for `capacity` points.
        let room = unsafe { Room::fixed("points", points, capacity) }?;
        let world = any.flat()?;
        let route = world.route((kind_id(world, kind)?, values::team(team)?), from, to)?;
        offer(length, route.as_ref().map_or(f32::INFINITY, |route| route.length))?;
        room.fill(route.into_iter().flat_map(|route| route.points).map(ThrongVec3::new), count)
    })
}
