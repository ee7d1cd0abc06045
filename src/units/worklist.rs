//! One job's rows as the stages see them, and what avoidance hands to contacts.

use std::ops::Range;

use super::tile::Nearby;
use crate::agents::{JOB, Status};
use crate::exec::{Isa, vectorised};
use crate::math::lanes::*;

/// Rows here count from `first`, unless they are another body's.
#[derive(Default)]
pub(super) struct Worklist {
    pub first: usize,
    /// The tiles that need work, in order: the first row of each, and its lanes that are awake.
    pub awake: Vec<(u16, u16)>,
    pub asleep: usize,
    /// For each tile, the bodies that it may touch during the step.
    pub nearby: Runs<Nearby>,
    /// The tiles with lanes that are in a pile: the row of each in the world, and those lanes.
    pub piled: Vec<(usize, u16)>,
}

/// A list for each of some tiles.
pub(super) struct Runs<T> {
    pub items: Vec<T>,
    tiles: Vec<(u16, Range<u32>)>,
}

impl<T> Default for Runs<T> {
    fn default() -> Self {
        Self { items: Vec::new(), tiles: Vec::new() }
    }
}

impl<T> Runs<T> {
    pub fn clear(&mut self) {
        self.items.clear();
        self.tiles.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.tiles.is_empty()
    }

    /// Gives the items that were added since the last call to the tile at `row`.
    #[inline]
    pub fn close(&mut self, row: usize) {
        let items = self.tiles.last().map_or(0, |(_, items)| items.end)..self.items.len() as u32;
        if !items.is_empty() {
            self.tiles.push((row as u16, items));
        }
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (usize, &[T])> {
        self.tiles.iter().map(|(row, items)| {
            (usize::from(*row), &self.items[items.start as usize..items.end as usize])
        })
    }
}

impl Worklist {
    pub fn is_awake(&self) -> bool {
        !self.awake.is_empty()
    }

    pub fn count(&self) -> usize {
        self.awake.iter().map(|(_, lanes)| lanes.count_ones() as usize).sum()
    }

    /// `status` starts at row `first`. That a sleeper moved in the last step is cleared from it.
    pub fn list_awake(&mut self, first: usize, status: &mut [Status], rows: usize, isa: Isa) {
        const PAST: i32 = Status::MOVED.0 as i32;
        (self.first, self.asleep) = (first, 0);
        self.awake.clear();
        self.nearby.clear();
        self.piled.clear();
        let len = JOB.min(rows - first);
        vectorised!(isa, simd => for row in (0..len).step_by(width_of(simd)) {
            let column: &mut [i32] = bytemuck::cast_slice_mut(&mut status[row..][..width_of(simd)]);
            let status = load_ints(simd, bytemuck::cast_slice(column), 0);
            let (live, asleep) = (first_lanes(simd, len - row), !(status & Status::ASLEEP.0 as i32).simd_eq(0));
            let lanes = (live & !asleep & !(status & Status::STEPPED.0 as i32).simd_eq(0)).to_bitmask();
            self.asleep += (live & asleep).to_bitmask().count_ones() as usize;
            let stale = asleep & !(status & PAST).simd_eq(0);
            if stale.any_true() {
                stale.select(status & !PAST, status).store_slice(column);
            }
            if lanes != 0 {
                self.awake.push((row as u16, lanes as u16));
            }
        });
    }
}
