//! The lengths that path-finding benchmarks publish.

use glam::IVec2;

use super::Map;
use super::field::{Field, Metric};
use super::layer::Layer;
use super::nav_grid::NavGrid;
use crate::agents::Class;

/// Shortest lengths between the tiles of a map, as path-finding benchmarks count them: 8
/// neighbours at 1 and the square root of 2, a diagonal needing both tiles beside it open.
///
/// ```
/// use throng::{Map, plumbing::TileDistances};
///
/// let distances = TileDistances::new(&Map::new(9, 9)?);
/// assert_eq!(distances.between([0, 0], [3, 1]), Some(2.0 + 2_f64.sqrt()));
/// # Ok::<(), throng::Error>(())
/// ```
pub struct TileDistances {
    layer: Layer,
    grid: NavGrid,
}

impl TileDistances {
    /// Prepares `map` for the ground class.
    pub fn new(map: &Map) -> Self {
        let layer = Layer::new(map, Class::ground());
        Self { grid: NavGrid::new(0, &layer, 1), layer }
    }

    /// The length in tiles, or `None` if there is no way.
    pub fn between(&self, from: [u32; 2], to: [u32; 2]) -> Option<f64> {
        let [start, root] =
            [from, to].map(|tile| IVec2::from(tile.map(|part| part.min(i32::MAX as u32) as i32)));
        if self.layer.is_blocked(start)
            || self.layer.is_blocked(root)
            || self.grid.region(start) != self.grid.region(root)
        {
            return None;
        }
        let mut field = Field::new(&self.layer, root, start, Metric::FINE);
        field.settle(start, &self.layer, &self.grid, &mut { u32::MAX });
        let mut moves = [0.0; 3];
        for ((from, _), (to, _)) in field.descent(start).zip(field.descent(start).skip(1)) {
            moves[(to - from).length_squared() as usize] += 1.0;
        }
        Some(moves[1] + moves[2] * std::f64::consts::SQRT_2)
    }
}

impl std::fmt::Debug for TileDistances {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("TileDistances").field("size", &self.layer.room.size).finish_non_exhaustive()
    }
}
