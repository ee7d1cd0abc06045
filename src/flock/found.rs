//! The candidates of each tile of a job.

use crate::spatial::{BLOCK, Candidates, TileCandidates};

pub(super) struct Found<'a, const D: usize> {
    blocks: Vec<&'a Candidates<D>>,
    /// The columns that are read for each of them.
    columns: [[&'a [u32]; D]; 2],
}

impl<'a, const D: usize> Found<'a, D> {
    pub fn new(
        blocks: impl Iterator<Item = &'a Candidates<D>>,
        columns: [[&'a [u32]; D]; 2],
    ) -> Self {
        let found = Self { blocks: blocks.collect(), columns };
        (0..BLOCK).for_each(|part| found.prefetch(0, part));
        found
    }

    /// How many all the tiles have together.
    pub fn len(&self) -> usize {
        self.blocks.iter().map(|block| block.len()).sum()
    }

    /// Kept lists have left the cache since the last step. Called for each `tile` in turn, this has
    /// those of the next block back in time.
    #[inline(always)]
    pub fn look_ahead(&self, tile: usize) {
        self.prefetch(tile / BLOCK + 1, tile % BLOCK);
    }

    #[inline(always)]
    fn prefetch(&self, block: usize, part: usize) {
        if let Some(block) = self.blocks.get(block) {
            block.prefetch(part);
            block.prefetch_rows(part, &self.columns);
        }
    }

    #[inline(always)]
    pub fn tile(&self, tile: usize) -> TileCandidates<'a, D> {
        self.blocks[tile / BLOCK].tile(tile % BLOCK)
    }
}
