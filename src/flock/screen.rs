//! The walls that hide one agent from another. Each rule leaves out the pairs that a wall parts.

use std::ops::Range;

use crate::agents::point_at;
use crate::level::{Bounds, Level, Walls};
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
    /// Whether a wall may be within `range` of any of some rows.
    pub fn are_near(self, rows: Range<usize>, range: f32) -> bool {
        let area = || Bounds::of_columns(&self.scene.positions, rows).grown(range);
        self.level.ground.is_some()
            || (!self.level.is_empty() && self.level.opaque().are_in(area()))
    }

    /// The screen of the tile that starts at `row`, if a wall is within `range` of any of its lanes.
    #[inline(never)]
    pub fn screen(self, row: usize, range: f32) -> Option<Screen<'a, D>> {
        let rows = row..self.scene.len.min(row + self.scene.isa.width());
        let mut screen = Screen { surrounds: self, row, clear: [f32::INFINITY; MAX_LANES] };
        if self.are_near(rows.clone(), range) {
            for (clear, row) in screen.clear.iter_mut().zip(rows) {
                let room =
                    self.walls(row).clearance(point_at(&self.scene.positions, row).solid(), range);
                *clear = if room < range { 0.99 * room * room } else { f32::INFINITY };
            }
        }
        screen.clear.iter().any(|clear| clear.is_finite()).then_some(screen)
    }

    fn walls(self, row: usize) -> Walls<'a> {
        self.level.screens(self.kinds[row], self.teams[row])
    }

    /// Whether no wall hides the agent in row `other` from the one in `row`.
    pub fn sees(self, row: usize, other: usize) -> bool {
        let [from, to] = [row, other].map(|row| point_at(&self.scene.positions, row));
        from == to || self.walls(row).sees(from, to, self.scene.space)
    }
}

/// What one tile needs, to tell whom its lanes can see.
#[derive(Clone, Copy)]
pub(super) struct Screen<'a, const D: usize> {
    surrounds: Surrounds<'a, D>,
    row: usize,
    /// For each lane, the square of a distance within which there is no wall.
    clear: [f32; MAX_LANES],
}

impl<const D: usize> Screen<'_, D> {
    /// Those of some `lanes` that can see the agent in row `other`, at this `squared` distance.
    #[inline(always)]
    pub fn unhidden<S: Simd>(
        &self,
        simd: S,
        lanes: Mask<S>,
        squared: Floats<S>,
        other: usize,
    ) -> Mask<S> {
        match bits::<S>(lanes & Floats::load(simd, &self.clear, 0).below(squared)) {
            0 => lanes,
            doubtful => lanes & !mask_of(simd, self.hidden(doubtful, other)),
        }
    }

    #[inline(never)]
    fn hidden(&self, lanes: u16, other: usize) -> u16 {
        let hidden = set_lanes(lanes).filter(|&lane| !self.surrounds.sees(self.row + lane, other));
        hidden.fold(0, |bits, lane| bits | 1 << lane)
    }
}
