//! One SIMD register's worth of bodies.

use super::Crowd;
use crate::agents::{Body, Status};
use crate::math::lanes::*;

/// Another body, and the lanes of a tile that it concerns.
#[derive(Clone, Copy, Default)]
pub(super) struct Nearby {
    pub lanes: u16,
    pub row: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Tile<'a, S: Simd, const D: usize> {
    pub simd: S,
    pub crowd: &'a Crowd<'a, D>,
    pub row: usize,
    pub position: Vectors<S, D>,
    pub radius: Floats<S>,
}

impl<'a, S: Simd, const D: usize> Tile<'a, S, D> {
    #[inline(always)]
    pub fn new(simd: S, crowd: &'a Crowd<'a, D>, row: usize) -> Self {
        Self {
            simd,
            crowd,
            row,
            position: Vectors::load(simd, &crowd.position.axes(), row),
            radius: Floats::load(simd, crowd.radius, row),
        }
    }

    #[inline(always)]
    pub fn mask(self, lanes: u16) -> Mask<S> {
        mask_of(self.simd, lanes)
    }

    #[inline(always)]
    pub fn status(self) -> Ints<S> {
        load_ints(self.simd, bytemuck::cast_slice(self.crowd.status), self.row)
    }

    /// The lanes that have any of `flags`.
    #[inline(always)]
    pub fn having(self, flags: Status) -> Mask<S> {
        !(self.status() & flags.0 as i32).simd_eq(0)
    }

    /// A setting of each lane's body.
    #[inline(always)]
    pub fn setting(self, pick: impl Fn(&Body) -> f32) -> Floats<S> {
        by_kind(self.simd, &self.crowd.kind[self.row..], self.crowd.tunings, |kind| {
            pick(&kind.body)
        })
    }

    /// The lanes that must mind a body. A leader pays no heed to those who follow it.
    #[inline(always)]
    pub fn minding(self, Nearby { lanes, row }: Nearby) -> Mask<S> {
        let lane = self.crowd.leader(row as usize).and_then(|leader| leader.checked_sub(self.row));
        self.mask(
            lane.filter(|&lane| lane < width::<S>()).map_or(lanes, |lane| lanes & !(1 << lane)),
        )
    }

    /// From each lane to `other`.
    #[inline(always)]
    pub fn apart(self, positions: &[&[f32]; D], other: usize) -> Vectors<S, D> {
        self.crowd.space.between(self.position, Vectors::broadcast(self.simd, positions, other))
    }
}
