//! A map in a world, with the layers that its kinds need kept up to date with its edits.

use glam::Vec3;

use super::layer::{Blocking, Layer, tile_of};
use super::map::{Map, Patch};
use crate::agents::Terrain;
use crate::codec::{Sink, Walk, load};
use crate::error::Result;
use crate::level::shapes::Bounds;

#[derive(Clone)]
pub(crate) struct Ground {
    pub map: Map,
    /// The first is of the terrains that block sight.
    pub(in crate::level) layers: Vec<Layer>,
}

impl Walk for Ground {
    fn walk(&self, out: &mut impl Sink) {
        let Self { map, layers: _ } = self;
        map.walk(out);
    }
}

load!([] Ground, |input| Ok(Self::new(Map::load(input)?)?));

/// What an edit of tiles has done.
pub(crate) struct Change {
    pub bounds: Bounds,
    patch: Patch,
    tile_size: f32,
    /// The terrains that were there, row by row.
    pub(in crate::level) old: Vec<Terrain>,
}

impl Change {
    /// The terrain that was at `point`, if it is one of the tiles that were set.
    pub fn before(&self, point: Vec3) -> Option<Terrain> {
        let (tile, Patch { min, max }) = (tile_of(point.truncate() / self.tile_size), self.patch);
        let place = (tile.y - min.y) * (max.x - min.x + 1) + (tile.x - min.x);
        (tile.clamp(min, max) == tile).then(|| self.old[place as usize])
    }
}

impl Ground {
    pub fn new(map: Map) -> Result<Self> {
        map.check()?;
        let opaque = std::array::from_fn(|terrain| map.is_opaque(Terrain(terrain as u8)));
        Ok(Self { layers: vec![Layer::new(&map, opaque)], map })
    }

    /// The place of the layer whose walls are these terrains, if it has been made.
    pub(in crate::level) fn layer_of(&self, blocking: &Blocking) -> Option<usize> {
        self.layers.iter().position(|layer| layer.blocking == *blocking)
    }

    pub(in crate::level) fn add_layers(&mut self, new: &[Blocking]) {
        self.layers.extend(new.iter().map(|&blocking| Layer::new(&self.map, blocking)));
    }

    pub(in crate::level) fn edit(
        &mut self,
        [corner, opposite]: [[u32; 2]; 2],
        terrain: Terrain,
    ) -> Result<Change> {
        let patch = self.map.patch(corner, opposite)?;
        let old = Vec::from_iter(self.map.within(patch));
        self.map.fill(corner, opposite, terrain)?;
        for layer in &mut self.layers {
            let blocks = |terrain: Terrain| layer.blocking[usize::from(terrain.0)];
            if old.iter().any(|&old| blocks(old) != blocks(terrain)) {
                layer.update(&self.map, patch);
            }
        }
        let bounds = self.layers[0].bounds_of(patch.min, patch.max);
        Ok(Change { bounds, patch, tile_size: self.map.tile_size, old })
    }
}
