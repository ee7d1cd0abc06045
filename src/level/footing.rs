//! The level as one kind meets it.

use std::borrow::Cow;
use std::sync::Arc;

use glam::{IVec2, Vec2};

use super::lattice::{Frame, Lattice, Lattices};
use super::tiles::{Ground, Map, floor};
use super::walls::Walls;
use crate::agents::{Class, Kind, Terrain};
use crate::codec::{Digest, Walk};
use crate::error::{Error, Result};
use crate::limits;

/// An agent without a body keeps this many tiles off a wall.
const SKIN: f32 = 0.02;

/// What the level keeps for one kind.
#[derive(Clone)]
pub(super) struct Profile {
    pub class: Class,
    pub flies: bool,
    /// What a tile of each terrain costs its routes.
    weights: Arc<[u16; 256]>,
    cheapest: u32,
    dearest: u32,
    pub radius: f32,
    pub speed: f32,
    /// The places of its layers on a map: of its walls, and of those that it cannot see through.
    pub walls: usize,
    pub screens: usize,
    pub frame: Frame,
    /// Equal for two kinds that can share their routes.
    pub footprint: u64,
}

impl Profile {
    /// `layer` gives the place of the layer whose walls are these terrains.
    pub fn new<const D: usize>(
        kind: &Kind<D>,
        map: Option<&Map>,
        mut layer: impl FnMut([bool; 256]) -> usize,
    ) -> Result<Self> {
        let (class, mut footprint) = (kind.class.clone(), Digest::default());
        let (mut radius, mut walls, mut screens) = (kind.radius, 0, 0);
        if let Some(map) = map {
            if radius / map.tile_size > limits::TILES_OF_RADIUS {
                let remedy = format!(
                    "on a map keep it within {} tiles, or enlarge the `tile_size`",
                    limits::TILES_OF_RADIUS
                );
                return Err(Error::invalid("radius", radius, remedy));
            }
            let is_wall = |terrain: usize| class.cost_of(Terrain(terrain as u8)).is_none();
            let is_screen = |terrain| is_wall(terrain) && map.is_opaque(Terrain(terrain as u8));
            walls = layer(std::array::from_fn(is_wall));
            screens = layer(std::array::from_fn(is_screen));
            radius = radius.max(SKIN * map.tile_size);
        }
        (class.clone(), radius).walk(&mut footprint);
        let weights = Arc::new(class.weights());
        let open = weights.iter().map(|&weight| u32::from(weight)).filter(|&weight| weight > 0);
        let (cheapest, dearest) = (open.clone().min().unwrap_or(1), open.max().unwrap_or(1));
        let (frame, footprint) = (Frame::default(), footprint.finish());
        Ok(Self {
            flies: class.flies(),
            class,
            weights,
            cheapest,
            dearest,
            radius,
            speed: kind.max_speed.min(limits::MAGNITUDE),
            walls,
            screens,
            frame,
            footprint,
        })
    }

    pub fn costs<'a>(&'a self, ground: Option<&'a Ground>) -> Costs<'a> {
        match ground.filter(|_| self.cheapest < self.dearest) {
            Some(ground) => Costs {
                terrain: Some((&ground.map, &self.weights)),
                cheapest: self.cheapest,
                dearest: self.dearest,
                has_tolls: false,
            },
            None => Costs::EVEN,
        }
    }

    /// Whether the cells of its lattice are larger than its body needs.
    pub fn has_coarse_cells(&self) -> bool {
        self.frame.cell > 4.0 * self.radius
    }

    /// Whether its routes would rather cross `new` than `old`.
    pub fn prefers(&self, new: Terrain, old: Terrain) -> bool {
        let rank = |terrain: Terrain| self.weights[usize::from(terrain.0)].wrapping_sub(1);
        rank(new) < rank(old)
    }
}

/// What each cell costs a route.
#[derive(Clone, Copy)]
pub(super) struct Costs<'a> {
    /// Unless all cost the same.
    pub terrain: Option<(&'a Map, &'a [u16; 256])>,
    pub cheapest: u32,
    pub dearest: u32,
    /// Whether a move into a building has a cost of its own.
    pub has_tolls: bool,
}

impl Costs<'_> {
    pub const EVEN: Self = Self { terrain: None, cheapest: 1, dearest: 1, has_tolls: false };

    #[inline]
    pub fn is_even(self) -> bool {
        self.terrain.is_none()
    }

    #[inline]
    pub fn at(self, cell: IVec2) -> u32 {
        let Some((map, weights)) = self.terrain else { return 1 };
        let weight =
            map.get(cell.as_uvec2().into()).map_or(0, |terrain| weights[usize::from(terrain.0)]);
        u32::from(weight).max(self.cheapest)
    }

    /// The cost of going straight from one point to another, sampled twice a cell.
    pub fn along(self, frame: &Frame, from: Vec2, to: Vec2) -> f32 {
        let length = from.distance(to);
        let samples = floor(2.0 * length / frame.cell) + 1;
        let cost = |sample: i32| {
            self.at(frame.cell_at(from + (to - from) * ((sample as f32 + 0.5) / samples as f32)))
        };
        (0..samples).map(cost).sum::<u32>() as f32 * length / samples as f32
    }
}

/// What a route needs to know, for one kind and team in a 2D world.
#[derive(Clone, Copy)]
pub(crate) struct Footing<'a> {
    pub(super) walls: Walls<'a>,
    pub(super) frame: &'a Frame,
    pub(super) costs: Costs<'a>,
    pub(super) lattices: &'a Lattices,
    /// The kind and the team, and a digest that is equal for those that share routes.
    pub(super) of: [u32; 2],
    pub(super) footprint: u64,
    /// The same without the speed, which changes what a breach costs but not where a body fits.
    pub(super) lattice_key: u64,
    /// That of the level, and that of the last edit that may have made some way shorter.
    pub(super) version: u32,
    pub(super) last_opened: u32,
}

impl<'a> Footing<'a> {
    #[inline]
    pub(super) fn lattice(&self) -> Cow<'a, Arc<Lattice>> {
        self.lattices.get(self.of[0], self.lattice_key, &self.walls, self.frame)
    }

    /// Equal for those that share routes.
    pub fn footprint(&self) -> u64 {
        self.footprint
    }

    /// The side of a cell of its lattice.
    #[inline]
    pub fn cell(&self) -> f32 {
        self.frame.cell
    }
}
