//! A map in a world: the layers and grids that its kinds need, kept up to date with edits.

use glam::Vec2;

use super::Hit;
use super::layer::{Layer, tile_of};
use super::map::{Map, Patch};
use super::nav_grid::NavGrid;
use super::routes::Routes;
use crate::agents::{Class, Kind, Terrain};
use crate::codec::{Sink, Walk, load, require};
use crate::error::{Error, Result};
use crate::limits;
use crate::math::Point;

/// An agent without a body keeps this many tiles off a wall, so that rounding cannot put it inside.
const SKIN: f32 = 0.02;

#[derive(Clone)]
pub(crate) struct Ground {
    pub map: Map,
    /// The first is the layer of sight.
    pub(super) layers: Vec<Layer>,
    pub(super) grids: Vec<NavGrid>,
    /// For each kind, its grid and its radius in tiles.
    kinds: Vec<(usize, f32)>,
    /// Counts the edits.
    pub version: u32,
    /// The version of the last edit that may have made some way shorter.
    pub(super) eased: u32,
}

/// The layers and the grids are worked out again. The footprints keep their numbers, which break
/// ties between routes.
impl Walk for Ground {
    fn walk(&self, out: &mut impl Sink) {
        let Self { map, layers, grids, kinds: _, version, eased } = self;
        let footprint = |grid: &NavGrid| (layers[grid.layer].class.clone(), grid.width);
        out.record(|out| {
            out.field("map", map);
            out.field("version", version);
            out.field("eased", eased);
            out.field("footprints", &Vec::from_iter(grids.iter().map(footprint)));
        });
    }
}

// It comes back without kinds.
load!([] Ground, |input| input.record(|input| {
    let mut ground = Self::new(input.field("map")?)?;
    ground.version = input.field("version")?;
    ground.eased = input.field("eased")?;
    let footprints: Vec<(Class, u8)> = input.field("footprints")?;
    for (class, width) in &footprints {
        let widths = 1..=NavGrid::width_for(limits::TILES_OF_RADIUS);
        require(widths.contains(width), "a footprint has an impossible width")?;
        ground.grid_for(class, *width)?;
    }
    require(ground.grids.len() == footprints.len(), "a footprint is there twice")?;
    Ok(ground)
}));

/// The ground as one kind meets it. It takes and gives world units.
#[derive(Clone, Copy)]
pub(crate) struct Footing<'a> {
    pub(super) ground: &'a Ground,
    pub(super) layer: &'a Layer,
    pub(super) grid: &'a NavGrid,
    pub(super) number: usize,
    /// In tiles.
    pub(super) radius: f32,
}

impl Ground {
    pub fn new(map: Map) -> Result<Self> {
        map.check()?;
        Ok(Self {
            layers: vec![Layer::new(&map, map.sight.clone())],
            map,
            grids: Vec::new(),
            kinds: Vec::new(),
            version: 0,
            eased: 0,
        })
    }

    /// Prepares for a kind, which is new or takes the place of the one at `index`.
    pub fn admit<const D: usize>(&mut self, index: usize, kind: &Kind<D>) -> Result<()> {
        let radius = (kind.radius / self.map.tile_size).max(SKIN);
        if radius > limits::TILES_OF_RADIUS {
            let remedy = format!(
                "on a map keep it within {} tiles, or enlarge the `tile_size`",
                limits::TILES_OF_RADIUS
            );
            return Err(Error::invalid("radius", kind.radius, remedy));
        }
        let grid = self.grid_for(&kind.class, NavGrid::width_for(radius))?;
        match self.kinds.get_mut(index) {
            Some(known) if *known == (grid, radius) => {}
            Some(known) => {
                *known = (grid, radius);
                self.version = self.version.wrapping_add(1);
            }
            None => self.kinds.push((grid, radius)),
        }
        Ok(())
    }

    pub(super) fn grid_for(&mut self, class: &Class, width: u8) -> Result<usize> {
        if let Some(known) = self
            .grids
            .iter()
            .position(|grid| grid.width == width && self.layers[grid.layer].class == *class)
        {
            return Ok(known);
        }
        if self.grids.len() == limits::FOOTPRINTS {
            let remedy = format!(
                "a map takes at most {} pairs of a class and a width in tiles",
                limits::FOOTPRINTS
            );
            return Err(Error::invalid("class", "one too many", remedy));
        }
        let layer =
            self.layers.iter().position(|layer| layer.class == *class).unwrap_or_else(|| {
                self.layers.push(Layer::new(&self.map, class.clone()));
                self.layers.len() - 1
            });
        self.grids.push(NavGrid::new(layer, &self.layers[layer], width));
        Ok(self.grids.len() - 1)
    }

    /// Sets some tiles, and drops the fields that they touch. Returns their box in world units.
    pub fn edit(
        &mut self,
        corner: [u32; 2],
        opposite: [u32; 2],
        terrain: Terrain,
        routes: &mut Routes,
    ) -> Result<[Vec2; 2]> {
        let patch: Patch = self.map.patch(corner, opposite)?;
        self.map.fill(corner, opposite, terrain)?;
        self.version = self.version.wrapping_add(1);
        for (number, layer) in self.layers.iter_mut().enumerate() {
            let (eased, changed) = layer.update(&self.map, patch);
            for (grid_number, grid) in self
                .grids
                .iter_mut()
                .enumerate()
                .filter(|(_, grid)| changed && grid.layer == number)
            {
                grid.update(layer, patch);
                routes.forget(grid_number, grid.around(patch));
                self.eased = if eased { self.version } else { self.eased };
            }
        }
        Ok([patch.min, patch.max + 1].map(|tile| tile.as_vec2() * self.map.tile_size))
    }

    #[inline]
    pub fn footing(&self, kind: u32) -> Footing<'_> {
        let (number, radius) = self.kinds[kind as usize];
        let grid = &self.grids[number];
        Footing { ground: self, layer: &self.layers[grid.layer], grid, number, radius }
    }

    #[inline]
    pub(super) fn in_tiles<const D: usize>(&self, point: Point<D>) -> Vec2 {
        Vec2::new(point[0], point[1]) / self.map.tile_size
    }

    #[inline]
    pub(super) fn in_world<const D: usize>(&self, point: Vec2) -> Point<D> {
        Point::flat(point.x, point.y) * self.map.tile_size
    }

    /// Where a line of sight along the unit vector `direction` is first blocked.
    pub fn look<const D: usize>(
        &self,
        from: Point<D>,
        direction: Point<D>,
        length: f32,
    ) -> Option<Hit<D>> {
        self.cast(&self.layers[0], from, direction, length)
    }

    fn cast<const D: usize>(
        &self,
        layer: &Layer,
        from: Point<D>,
        direction: Point<D>,
        length: f32,
    ) -> Option<Hit<D>> {
        let tile = self.map.tile_size;
        let (distance, normal) = layer.cast(
            self.in_tiles(from),
            Vec2::new(direction[0], direction[1]),
            length / tile,
        )?;
        Some(Hit { distance: distance * tile, normal: Point::flat(normal.x, normal.y) })
    }
}

impl Footing<'_> {
    /// Where the centre first meets a wall along the unit vector `direction`.
    #[inline]
    pub fn cast<const D: usize>(
        self,
        from: Point<D>,
        direction: Point<D>,
        length: f32,
    ) -> Option<Hit<D>> {
        self.ground.cast(self.layer, from, direction, length)
    }

    /// Where a body ends that tries to go from one point to another, if a wall changed that.
    #[inline]
    pub fn slide<const D: usize>(self, from: Point<D>, to: Point<D>) -> Option<Point<D>> {
        let (start, travel) = (self.ground.in_tiles(from), self.ground.in_tiles(to - from));
        let end = self.layer.slide(start, travel, self.radius)?;
        let point = self.ground.in_world(end);
        Some(if end == start || self.is_in_wall(point) { from } else { point })
    }

    #[inline]
    pub fn is_in_wall<const D: usize>(self, point: Point<D>) -> bool {
        self.layer.is_blocked(tile_of(self.ground.in_tiles(point)))
    }

    /// Whether a body can stand at `point` clear of every wall.
    pub fn has_room<const D: usize>(self, point: Point<D>) -> bool {
        !self.is_in_wall(point)
            && self.layer.intrusion(self.ground.in_tiles(point), self.radius).is_none()
    }

    /// A vector away from the nearest wall within `range`, from length 0 at that range to 1 on it.
    #[inline]
    pub fn nearness<const D: usize>(self, point: Point<D>, range: f32) -> Option<Point<D>> {
        let range = (range / self.ground.map.tile_size).min(self.radius + 4.0);
        let push = self.layer.intrusion(self.ground.in_tiles(point), range)? / range;
        Some(Point::flat(push.x, push.y))
    }

    /// The nearest place to `point` where a body has room, if there is one.
    pub fn nearest_room<const D: usize>(self, point: Point<D>) -> Option<Point<D>> {
        if self.has_room(point) {
            return Some(point);
        }
        let at = self.ground.in_tiles(point);
        let node = self.grid.point(self.grid.nearest(at, None)?);
        let slack = (f32::from(self.grid.width) * 0.5 - self.radius).max(0.0);
        // Going straight out of the wall, along one axis, keeps those who stood apart, apart.
        let near = at.clamp(node - slack, node + slack);
        let places = [Vec2::new(at.x, near.y), Vec2::new(near.x, at.y)]
            .map(|place| self.ground.in_world(place));
        let straight = places.into_iter().find(|&place| self.has_room(place));
        Some(straight.unwrap_or_else(|| self.ground.in_world(near)))
    }

    /// As [`Self::nearest_room`], but an open tile will do for a body that fits nowhere.
    pub fn refuge<const D: usize>(self, point: Point<D>) -> Option<Point<D>> {
        self.nearest_room(point).or_else(|| {
            let narrowest = NavGrid::new(self.grid.layer, self.layer, 1);
            Some(
                self.ground.in_world(
                    narrowest.point(narrowest.nearest(self.ground.in_tiles(point), None)?),
                ),
            )
        })
    }

    /// How far a unit sees along -x, -y, +x and +y, if some wall is within `range`.
    #[inline]
    pub fn horizon<const D: usize>(self, point: Point<D>, range: f32) -> Option<[f32; 4]> {
        let tile = self.ground.map.tile_size;
        Some(
            self.layer
                .horizon(self.ground.in_tiles(point), range / tile)?
                .map(|distance| distance * tile),
        )
    }
}
