//! How maps, obstacles and routes are kept in a save. Whatever can be worked out again is left out.

use std::sync::Arc;

use glam::{IVec2, Vec2};

use super::field::{Field, Metric};
use super::nav_grid::NavGrid;
use super::routes::Entry;
use super::way::{Approach, Group, Way};
use super::{Ground, Map, Obstacle, ObstacleId, Obstacles, Routes};
use crate::agents::{Class, Terrain};
use crate::codec::{Fault, Reader, Stored, Writer, cases, check_count, record, require, wrapper};
use crate::limits;

/// No point of a route is this many tiles from the origin.
const FURTHEST: f32 = 1e14;

wrapper!([] ObstacleId);
cases!([const D: usize] Obstacle<D> { "ball" => Ball { centre, radius }, "cuboid" => Cuboid { min, max } });
record!([const D: usize] Obstacles<D> { all, added } check |obstacles| {
    let (mut checked, all) = (Obstacles::default(), &obstacles.all);
    all.iter().try_for_each(|&(_, obstacle)| checked.add(obstacle).map(drop))?;
    let numbers = all.iter().map(|(id, _)| id.0).chain([obstacles.added]);
    require(numbers.is_sorted_by(|a, b| a < b), "the ids are out of order")?;
    check_count(obstacles.added)
});

record!([const D: usize] Group<D> { hub, breadth, middle, spread } check |group| {
    require([group.breadth, group.spread].iter().all(|length| (0.0..FURTHEST).contains(length)), "a length is impossible")
});

impl<const D: usize> Stored for Arc<Group<D>> {
    fn write(&self, out: &mut Writer) {
        (**self).write(out);
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Fault> {
        Group::read(input).map(Self::new)
    }
}

cases!([] Approach { "unknown" => Unknown, "straight" => Straight, "via" => Via });
record!([] Way {
    approach, aim, beyond, target, end, due, origin, leash, phase, lane, version, alone, trail,
    passed, outdated, promised, setbacks,
} check |way| {
    let target = Some(way.target).filter(|&target| target != Vec2::INFINITY);
    let mut points = [way.aim, way.origin].into_iter().chain(way.end).chain(target);
    require(points.all(|point| point.abs().max_element() < FURTHEST), "a point is too far off")?;
    require((0.0..FURTHEST).contains(&way.beyond) && way.leash >= 0.0, "a length is impossible")?;
    require(way.lane.is_none_or(|lane| (0.0..=1.0).contains(&lane)), "`lane` is from 0 to 1")?;
    let side = limits::MAP_SIDE as i32;
    require(way.trail.iter().all(|&(node, _)| is_within(node, IVec2::splat(side))), "the trail leaves the map")?;
    require(way.passed <= (side * side) as usize, "it is past the end of any trail")?;
    check_count(way.due)
});

fn is_within(node: IVec2, size: IVec2) -> bool {
    node.cmpge(IVec2::ZERO).all() && node.cmplt(size).all()
}

impl Stored for Map {
    fn write(&self, out: &mut Writer) {
        out.record(|out| {
            out.field("size", &self.size);
            out.key("tiles");
            out.item(|cbor| cbor.bytes(&Vec::from_iter(self.tiles.iter().map(|tile| tile.0))));
            out.field("tile_size", &self.tile_size);
            out.field("sight", &self.sight);
            out.field("route_budget", &self.route_budget);
            out.field("route_memory", &self.route_memory);
        });
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Fault> {
        input.record(|input| {
            let [columns, rows]: [u32; 2] = input.field("size")?;
            let tiles = input.field_with("tiles", |input| Ok(input.cbor.bytes()?))?;
            require(
                tiles.len() as u64 == u64::from(columns) * u64::from(rows),
                "the tiles do not fill the size",
            )?;
            Ok(Self {
                size: Self::new(columns, rows)?.size,
                tiles: tiles.iter().copied().map(Terrain).collect(),
                tile_size: input.field("tile_size")?,
                sight: input.field("sight")?,
                route_budget: input.field("route_budget")?,
                route_memory: input.field("route_memory")?,
            })
        })
    }
}

/// It comes back without kinds. The footprints keep their numbers, which break ties between routes.
impl Stored for Arc<Ground> {
    fn write(&self, out: &mut Writer) {
        let footprint = |grid: &NavGrid| (self.layers[grid.layer].class.clone(), grid.width);
        out.record(|out| {
            out.field("map", &self.map);
            out.field("version", &self.version);
            out.field("eased", &self.eased);
            out.field("footprints", &Vec::from_iter(self.grids.iter().map(footprint)));
        });
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Fault> {
        input.record(|input| {
            let mut ground = Ground::new(input.field("map")?)?;
            (ground.version, ground.eased) = (input.field("version")?, input.field("eased")?);
            for (class, width) in input.field::<Vec<(Class, u8)>>("footprints")? {
                let widths = 1..=NavGrid::width_for(limits::TILES_OF_RADIUS);
                require(widths.contains(&width), "a footprint has an impossible width")?;
                ground.grid_for(&class, width)?;
            }
            Ok(Self::new(ground))
        })
    }
}

/// One of the [`Routes`].
struct Ledger {
    footprint: usize,
    root: [i32; 2],
    search: Option<Search>,
    wanted: Vec<[i32; 2]>,
    turn: u64,
    last_used: u64,
    last_searched: u64,
    shared: bool,
}

/// How far a field has been searched. No edit has touched what it saw, so the same search gives
/// the same field again.
struct Search {
    focus: [i32; 2],
    /// `None` once it has settled all that it can.
    settled: Option<u32>,
}

record!([] Ledger { footprint, root, search, wanted, turn, last_used, last_searched, shared });
record!([] Search { focus, settled });

impl Routes {
    pub fn write(&self, out: &mut Writer) {
        let ledgers = self.entries.iter().map(|(&(footprint, root), entry)| {
            let Entry { turn, last_used, last_searched, shared, .. } = *entry;
            let search = entry.field.as_ref().map(|field| Search {
                focus: field.focus.into(),
                settled: (!field.is_complete()).then_some(field.done),
            });
            let wanted = entry.wanted.clone();
            Ledger { footprint, root, search, wanted, turn, last_used, last_searched, shared }
        });
        Vec::from_iter(ledgers).write(out);
    }

    pub fn read(input: &mut Reader<'_>, ground: Option<&Ground>, step: u64) -> Result<Self, Fault> {
        let mut routes = Self::default();
        for ledger in Vec::<Ledger>::read(input)? {
            let Ledger { footprint, root, search, wanted, turn, last_used, last_searched, shared } =
                ledger;
            let (ground, grid) = ground
                .and_then(|ground| Some((ground, ground.grids.get(footprint)?)))
                .ok_or_else(|| Fault::new("there is no such footprint"))?;
            let on_map = |node: &[i32; 2]| is_within((*node).into(), ground.map.sides());
            let focus = search.as_ref().map(|search| &search.focus);
            require(
                wanted.iter().chain([&root]).chain(focus).all(on_map),
                "a node is off the map",
            )?;
            require(last_used.max(last_searched) <= step, "it was used in the future")?;
            require(!routes.entries.contains_key(&(footprint, root)), "a field is there twice")?;
            let field = search.map(|Search { focus, settled }| {
                let layer = &ground.layers[grid.layer];
                let mut field = Field::new(layer, root.into(), focus.into(), Metric::COARSE);
                field.search(None, layer, grid, &mut settled.unwrap_or(u32::MAX));
                Arc::new(field)
            });
            routes.entries.insert(
                (footprint, root),
                Entry { field, wanted, turn, last_used, last_searched, shared },
            );
        }
        Ok(routes)
    }
}
