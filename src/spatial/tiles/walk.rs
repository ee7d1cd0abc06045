//! The working memory of a walk down the tree of boxes.

use super::boxes::Boxes;
use crate::math::List;

/// Working memory for a search.
#[derive(Default)]
pub(in crate::spatial) struct Walk<const D: usize> {
    /// The nodes of one level that are near the block. At the end they are tiles.
    pub(super) nodes: List,
    /// The boxes of those tiles, side by side.
    pub(super) nearby: Boxes<D>,
    /// One bit for each of them: whether it is near the tile in hand.
    pub(super) chosen: Vec<u64>,
    /// The same for those that lie wholly within its reach, and for those near any tile so far.
    pub(super) whole: Vec<u64>,
    pub(super) used: Vec<u64>,
    pub(super) hits: Vec<Hit>,
}

/// Which of a register's worth of nodes or rows are in reach, one bit a lane.
#[derive(Clone, Copy, Default)]
pub(super) struct Hit {
    pub(super) first: u32,
    pub(super) far: u16,
    pub(super) near: u16,
}
