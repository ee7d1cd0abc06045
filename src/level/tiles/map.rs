//! A grid of tiles, as the host makes it.

use glam::{IVec2, Vec2};

use crate::agents::{Class, Terrain};
use crate::codec::{Sink, Walk, load};
use crate::error::{Error, Result, check_between};
use crate::limits;

/// The defaults of a map, which also hold without one.
pub(in crate::level) const ROUTE_BUDGET: u32 = 40_000;
pub(in crate::level) const ROUTE_MEMORY: usize = 64 << 20;

/// A grid of square tiles for a 2D world. Tile `[column, row]` covers x from `column` to
/// `column + 1` and y from `row` to `row + 1`, times the tile size. Outside it is blocked.
///
/// ```
/// use throng::{Map, Terrain};
///
/// let mut map = Map::new(64, 32)?.tile_size(2.0);
/// map.fill([10, 0], [10, 20], Terrain::WALL)?;
/// assert_eq!(map.get([10, 5]), Some(Terrain::WALL));
/// # Ok::<(), throng::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Map {
    /// The side of a tile in world units. Default: 1.
    pub tile_size: f32,
    /// How many tiles route finding may visit in a step. More gives routes sooner, and slower
    /// steps just after many orders. Default: 40,000.
    pub route_budget: u32,
    /// The bytes that finished flow fields may hold. Default: 64 MiB.
    pub route_memory: usize,
    /// Whether pictures and the viewer draw row 0 at the top, as the editors of map files do. It has
    /// no effect on a run. Default: no, and yes for a map that was read from a file.
    pub top_down: bool,
    pub(super) size: [u32; 2],
    pub(super) tiles: Vec<Terrain>,
    pub(super) sight: Class,
}

impl Walk for Map {
    fn walk(&self, out: &mut impl Sink) {
        let Self { tile_size, route_budget, route_memory, top_down, size, tiles, sight } = self;
        out.record(|out| {
            out.field("size", size);
            out.key("tiles");
            out.bytes(&Vec::from_iter(tiles.iter().map(|tile| tile.0)));
            out.field("tile_size", tile_size);
            out.field("sight", sight);
            out.field("route_budget", route_budget);
            out.field("route_memory", route_memory);
            out.field("top_down", top_down);
        });
    }
}

load!([] Map, |input| input.record(|input| {
    let size = input.field("size")?;
    let tiles = input.field_with("tiles", |input| Ok(input.cbor.bytes()?))?;
    let map = Self::of_tiles(size, tiles)?;
    Ok(Self {
        tile_size: input.field("tile_size")?,
        sight: input.field("sight")?,
        route_budget: input.field("route_budget")?,
        route_memory: input.field("route_memory")?,
        top_down: input.field("top_down")?,
        ..map
    })
}));

/// Tiles from `min` to `max`, both included.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Patch {
    pub min: IVec2,
    pub max: IVec2,
}

impl Patch {
    /// Grown by `margin`, but not past the edge of a map of this `size`.
    pub fn grown(self, margin: i32, size: IVec2) -> Self {
        Self { min: (self.min - margin).max(IVec2::ZERO), max: (self.max + margin).min(size - 1) }
    }
}

impl Map {
    /// A map of open ground.
    pub fn new(columns: u32, rows: u32) -> Result<Self> {
        for (setting, side) in [("width", columns), ("height", rows)] {
            if !(1..=limits::MAP_SIDE).contains(&side) {
                return Err(Error::invalid(
                    setting,
                    side,
                    format!("give 1 to {} tiles", limits::MAP_SIDE),
                ));
            }
        }
        Ok(Self {
            size: [columns, rows],
            tiles: vec![Terrain::GROUND; (columns * rows) as usize],
            tile_size: 1.0,
            sight: Class::flier()
                .blocked_by(Terrain::WALL)
                .blocked_by(Terrain::VOID)
                .blocked_by(Terrain::TREES),
            route_budget: ROUTE_BUDGET,
            route_memory: ROUTE_MEMORY,
            top_down: false,
        })
    }

    /// A map of these terrains, row by row.
    #[cfg(feature = "save")]
    pub(crate) fn of_tiles([columns, rows]: [u32; 2], tiles: &[u8]) -> Result<Self> {
        if tiles.len() as u64 != u64::from(columns) * u64::from(rows) {
            return Err(Error::invalid("tiles", tiles.len(), "they must fill the size"));
        }
        Ok(Self {
            tiles: tiles.iter().copied().map(Terrain).collect(),
            ..Self::new(columns, rows)?
        })
    }

    setters! { tile_size: f32, route_budget: u32, route_memory: usize, top_down: bool }

    /// Sets whether `terrain` blocks sight. By default walls, void and trees do.
    #[must_use]
    pub fn opaque(self, terrain: Terrain, opaque: bool) -> Self {
        Self { sight: self.sight.cost(terrain, u8::from(!opaque)), ..self }
    }

    /// Whether `terrain` blocks sight.
    pub fn is_opaque(&self, terrain: Terrain) -> bool {
        self.sight.cost_of(terrain).is_none()
    }

    /// Its columns and rows.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The corner opposite the origin, in world units.
    pub fn extent(&self) -> Vec2 {
        self.sides().as_vec2() * self.tile_size
    }

    /// The tile that a point in world units is on, if any.
    pub fn tile_at(&self, point: impl Into<[f32; 2]>) -> Option<[u32; 2]> {
        let tile = point.into().map(|part| part / self.tile_size);
        Some(tile.map(|part| part as u32))
            .filter(|&whole| tile[0] >= 0.0 && tile[1] >= 0.0 && self.get(whole).is_some())
    }

    /// The middle of a tile, in world units.
    pub fn centre_of(&self, [column, row]: [u32; 2]) -> Vec2 {
        (Vec2::new(column as f32, row as f32) + 0.5) * self.tile_size
    }

    /// The terrain of a tile, if it is on the map.
    pub fn get(&self, [column, row]: [u32; 2]) -> Option<Terrain> {
        (column < self.size[0] && row < self.size[1])
            .then(|| self.tiles[(row * self.size[0] + column) as usize])
    }

    /// Sets the tiles between two opposite corners, both included.
    pub fn fill(&mut self, corner: [u32; 2], opposite: [u32; 2], terrain: Terrain) -> Result<()> {
        let patch = self.patch(corner, opposite)?;
        for row in patch.min.y..=patch.max.y {
            let start = row as usize * self.size[0] as usize;
            self.tiles[start + patch.min.x as usize..=start + patch.max.x as usize].fill(terrain);
        }
        Ok(())
    }

    pub(crate) fn patch(&self, corner: [u32; 2], opposite: [u32; 2]) -> Result<Patch> {
        let [corner, opposite] = [corner, opposite].map(|tile| match self.get(tile) {
            Some(_) => Ok(IVec2::new(tile[0] as i32, tile[1] as i32)),
            None => {
                let remedy = format!(
                    "give a column below {} and a row below {}",
                    self.size[0], self.size[1]
                );
                Err(Error::invalid("tile", format!("{tile:?}"), remedy))
            }
        });
        let (corner, opposite) = (corner?, opposite?);
        Ok(Patch { min: corner.min(opposite), max: corner.max(opposite) })
    }

    pub(in crate::level) fn sides(&self) -> IVec2 {
        IVec2::new(self.size[0] as i32, self.size[1] as i32)
    }

    pub(crate) fn whole(&self) -> Patch {
        Patch { min: IVec2::ZERO, max: self.sides() - 1 }
    }

    /// The terrains of a patch, row by row.
    pub(crate) fn within(&self, Patch { min, max }: Patch) -> impl Iterator<Item = Terrain> {
        (min.y..=max.y)
            .flat_map(move |row| &self.row(row)[min.x as usize..=max.x as usize])
            .copied()
    }

    pub(crate) fn row(&self, row: i32) -> &[Terrain] {
        &self.tiles[row as usize * self.size[0] as usize..][..self.size[0] as usize]
    }

    #[cfg(feature = "formats")]
    pub(crate) fn row_mut(&mut self, row: u32) -> &mut [Terrain] {
        &mut self.tiles[(row * self.size[0]) as usize..][..self.size[0] as usize]
    }

    pub(super) fn check(&self) -> Result<()> {
        check_tile_size(self.tile_size)?;
        if self.route_budget < 100 {
            return Err(Error::invalid(
                "route_budget",
                self.route_budget,
                "give 100 tiles or more",
            ));
        }
        Ok(())
    }
}

pub(crate) fn check_tile_size(tile_size: f32) -> Result<()> {
    check_between("tile_size", tile_size, 1e-3, 1e5)
}
