//! What the stage knows of one job.

use super::pairs::{ALIKE, Pairs, Side};
use crate::agents::JOB;
use crate::math::lanes::*;
use crate::units::tile::{Nearby, Tile};
use crate::units::worklist::Runs;
use crate::units::{Crowd, Felt};

#[derive(Default)]
pub(super) struct Listed<const D: usize> {
    /// For each tile, the bodies that push it or nearly do.
    pub contacts: Runs<Contact>,
    /// A register's worth of shares for each contact that has its own.
    pub shares: Vec<f32>,
    /// The same contacts a pair at a time, unless they are too many to be kept so.
    pub pairs: Pairs<D>,
    pub is_heap: bool,
    /// The tiles that the last round may have moved.
    pub pressed: TileSet,
    /// What tiles' lanes have learnt.
    pub felt: Vec<(u16, u16, Felt)>,
    /// The sleepers that they have disturbed.
    pub disturbed: Vec<u32>,
}

impl<const D: usize> Listed<D> {
    pub fn clear(&mut self) {
        self.contacts.clear();
        self.shares.clear();
        self.felt.clear();
        self.disturbed.clear();
        self.pairs.clear();
        self.pressed = TileSet::default();
    }

    /// In a heap, this fills `pairs` `from` one of the tiles of the job at row `first`. It returns the
    /// tile to go on from, if there are more.
    #[inline(always)]
    pub fn pair<S: Simd>(
        &mut self,
        simd: S,
        crowd: &Crowd<'_, D>,
        first: usize,
        from: usize,
    ) -> Option<usize> {
        if !self.is_heap {
            return None;
        }
        self.pairs.clear();
        for (tile, (row, contacts)) in self.contacts.iter().enumerate().skip(from) {
            if self.pairs.is_full() {
                return Some(tile);
            }
            let side = Side::new(Tile::new(simd, crowd, first + row));
            for contact in contacts {
                let apart = side.tile.apart(&crowd.position.axes(), contact.other.row as usize);
                self.pairs.extend(&side, contact.other, apart, contact.share(simd, &self.shares));
            }
        }
        None
    }
}

#[derive(Clone, Copy)]
pub(super) struct Contact {
    pub other: Nearby,
    /// Where in [`Listed::shares`] they are. There are none if all are alike.
    pub shares: Option<u32>,
}

impl Contact {
    /// The part of the overlap that each lane gives up.
    #[inline(always)]
    pub fn share<S: Simd>(self, simd: S, shares: &[f32]) -> Floats<S> {
        match self.shares {
            Some(start) => Floats::load(simd, shares, start as usize),
            None => Floats::splat(simd, ALIKE),
        }
    }
}

/// Some tiles of a job, by their numbers.
#[derive(Clone, Copy, Default)]
pub(super) struct TileSet([u64; JOB / MIN_LANES / 64]);

impl TileSet {
    #[inline(always)]
    pub fn insert(&mut self, tile: usize) {
        self.0[tile / 64] |= 1 << (tile % 64);
    }

    #[inline(always)]
    pub fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        set_bits(&self.0)
    }
}
