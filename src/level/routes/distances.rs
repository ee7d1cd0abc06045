//! The lengths that path-finding benchmarks publish.

use glam::UVec2;

use super::field::{Aim, Field, Metric};
use crate::agents::{Class, Kind};
use crate::error::Result;
use crate::level::lattice::{cell_of, centre_of};
use crate::level::{Level, Map};
use crate::math::{Boundary, Space};

/// Shortest lengths between the tiles of a map, as path-finding benchmarks count them: 8
/// neighbours at 1 and the square root of 2, a diagonal needing both tiles beside it open. A trip
/// keeps to the land or to the water, whichever it starts on.
///
/// ```
/// use throng::{Map, plumbing::TileDistances};
///
/// let distances = TileDistances::new(&Map::new(9, 9)?)?;
/// assert_eq!(distances.between([0, 0], [3, 1]), Some(2.0 + 2_f64.sqrt()));
/// # Ok::<(), throng::Error>(())
/// ```
pub struct TileDistances {
    /// It has two kinds: a walker and a boat.
    level: Level<2>,
}

impl TileDistances {
    /// Prepares `map`.
    pub fn new(map: &Map) -> Result<Self> {
        let kinds = [Class::ground(), Class::boat()].map(|class| Kind::new().class(class));
        let mut level = Level::default();
        let _ = level.set_map(map.clone(), &kinds, &Space::new(Boundary::Open, None))?;
        Ok(Self { level })
    }

    /// The length in tiles, or `None` if there is no way.
    pub fn between(&self, from: [u32; 2], to: [u32; 2]) -> Option<f64> {
        let map = self.level.map()?;
        let [start, root] =
            [from, to].map(|tile| map.get(tile).map(|_| centre_of(UVec2::from(tile).as_ivec2())));
        let (start, root) = (start?, root?);
        let footing =
            self.level.footing(Class::boat().cost_of(map.get(from)?).is_some().into(), 0)?;
        let lattice = footing.lattice();
        if lattice.region(start)? != lattice.region(root)? {
            return None;
        }
        let mut field = Field::new(&footing, &[root], Aim::At(start), Metric::FINE);
        field.settle(start, &lattice, footing.costs, &mut { u32::MAX });
        let mut moves = [0.0; 3];
        for ((from, _), (to, _)) in field.descent(start).zip(field.descent(start).skip(1)) {
            moves[(cell_of(to) - cell_of(from)).length_squared() as usize] += 1.0;
        }
        Some(moves[1] + moves[2] * std::f64::consts::SQRT_2)
    }
}

impl std::fmt::Debug for TileDistances {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("TileDistances").finish_non_exhaustive()
    }
}
