//! Finding neighbours.
//!
//! An index only narrows the search: for each tile of rows it lists candidates, among which is
//! every agent in reach. The passes measure each pair themselves, so the index cannot change a
//! result.

mod candidates;
mod finder;
mod index;
mod kd_tree;
mod sorting;
mod tiles;

pub(crate) use candidates::{BLOCK, Candidates, Drift, Reach, Scene, TileCandidates};
pub(crate) use finder::Finder;
pub use index::Index;
pub(crate) use index::SpatialIndex;
pub(crate) use kd_tree::KdTree;
pub(crate) use tiles::{Kept, Wear};
