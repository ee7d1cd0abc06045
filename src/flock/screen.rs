//! The walls that hide one agent from another. Each rule leaves out the pairs that a wall parts.

use std::ops::Range;

use crate::agents::point_at;
use crate::level::{Bounds, Level, Vicinity, Walls};
use crate::limits;
use crate::math::Real;
use crate::math::lanes::*;
use crate::spatial::Scene;

/// What agents see each other among.
#[derive(Clone, Copy)]
pub(super) struct Surrounds<'a, const D: usize> {
    pub scene: Scene<'a, D>,
    pub level: &'a Level<D>,
    pub kinds: &'a [u32],
    pub teams: &'a [u32],
}

impl<'a, const D: usize> Surrounds<'a, D> {
    /// The obstacles within `range` of some rows, or `None` if there can be no wall that near.
    pub fn near(self, rows: Range<usize>, range: f32) -> Option<Vicinity> {
        let mut vicinity = Vicinity::default();
        let area =
            || Bounds::of_columns(&self.scene.positions, rows).grown(range.min(limits::MAGNITUDE));
        let has_obstacles =
            !self.level.obstacles.all.is_empty() && vicinity.survey(&self.level.opaque(), area());
        (has_obstacles || self.level.ground.is_some()).then_some(vicinity)
    }

    /// The screen of the tile that starts at `row`, if a wall is within `range` of any of its lanes.
    #[inline(never)]
    pub fn screen(self, row: usize, range: f32) -> Option<Screen<'a, D>> {
        let rows = row..self.scene.len.min(row + self.scene.isa.width());
        let vicinity = self.near(rows.clone(), range)?;
        let (mut clear, mut depth) = ([f32::INFINITY; MAX_LANES], [1.0; MAX_LANES]);
        let mut normal = [[0.0; MAX_LANES]; D];
        for (lane, row) in rows.enumerate() {
            let (here, walls) = (point_at(&self.scene.positions, row).solid(), self.walls(row));
            // Looking further would cost more than the rays that it saves.
            let reach =
                range.min(self.level.map().map_or(limits::MAGNITUDE, |map| 8.0 * map.tile_size));
            let outlook = walls.within(&vicinity).outlook(here, reach);
            let room = outlook.as_ref().map_or(reach, |outlook| outlook.clear);
            clear[lane] = if room < range { 0.99 * room * room } else { f32::INFINITY };
            if let Some(outlook) = outlook {
                depth[lane] = 0.99 * outlook.depth;
                (0..D).for_each(|axis| normal[axis][lane] = outlook.normal[axis]);
            }
        }
        let is_open = clear == [f32::INFINITY; MAX_LANES] && normal == [[0.0; MAX_LANES]; D];
        (!is_open).then_some(Screen { surrounds: self, vicinity, row, clear, depth, normal })
    }

    fn walls(self, row: usize) -> Walls<'a> {
        self.level.screens(self.kinds[row], self.teams[row])
    }

    /// Whether no wall hides the agent in row `other` from the one in `row`.
    pub fn sees(self, row: usize, other: usize, vicinity: &Vicinity) -> bool {
        let (from, to) =
            (point_at(&self.scene.positions, row), point_at(&self.scene.positions, other));
        from == to || self.walls(row).within(vicinity).sees(from, to, self.scene.space)
    }
}

/// What one tile needs, to tell whom its lanes can see. A lane needs no ray to see one who is nearer
/// than the root of its `clear`, and less than its `depth` behind it along its `normal`.
pub(super) struct Screen<'a, const D: usize> {
    surrounds: Surrounds<'a, D>,
    vicinity: Vicinity,
    row: usize,
    clear: [f32; MAX_LANES],
    depth: [f32; MAX_LANES],
    normal: [[f32; MAX_LANES]; D],
}

impl<const D: usize> Screen<'_, D> {
    /// Those of some `lanes` that can see the agent in row `other`, which lies at `apart`.
    #[inline(always)]
    pub fn unhidden<S: Simd>(
        &self,
        simd: S,
        lanes: Mask<S>,
        apart: Vectors<S, D>,
        other: usize,
    ) -> Mask<S> {
        let behind = -apart.dot(Vectors::load(simd, &self.normal, 0));
        let doubtful = Floats::load(simd, &self.clear, 0).below(apart.length_squared())
            | Floats::load(simd, &self.depth, 0).below(behind);
        match bits::<S>(lanes & doubtful) {
            0 => lanes,
            doubtful => lanes & !mask_of(simd, self.hidden(doubtful, other)),
        }
    }

    #[inline(never)]
    fn hidden(&self, lanes: u16, other: usize) -> u16 {
        let is_hidden =
            |&lane: &usize| !self.surrounds.sees(self.row + lane, other, &self.vicinity);
        set_lanes(lanes).filter(is_hidden).fold(0, |bits, lane| bits | 1 << lane)
    }
}
