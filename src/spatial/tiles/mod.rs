//! The default index: rows in kd-tree order, so that each SIMD-wide tile of them is compact.
//!
//! A tree of boxes over the tiles is refitted every step, which keeps the search exact however
//! old the order is. An old order only costs time, and is renewed once it has cost as much as
//! renewing it does.

mod boxes;
mod order;
mod search;

use self::boxes::BoxTree;
use self::order::KdOrder;
pub(super) use self::search::Walk;
use super::{Candidates, Reach, Scene};
use crate::exec::Crew;

/// What a new order costs, in searches with a fresh one.
const REORDER_COST: f32 = 1.2;

#[derive(Default)]
pub(crate) struct Tiles<const D: usize> {
    tree: BoxTree<D>,
    order: KdOrder<D>,
    /// For each tile, the volume that it searched when the order was new. Empty until then.
    fresh_volumes: Vec<f32>,
    just_ordered: bool,
    /// The extra searching that the order's age has caused so far.
    waste: f32,
}

impl<const D: usize> Tiles<D> {
    pub fn update(&mut self, scene: Scene<'_, D>, reach: f32, crew: Crew) -> Option<&[u32]> {
        self.tree.refit(scene, crew);
        let volumes = self.tree.searched_volumes(reach);
        if std::mem::take(&mut self.just_ordered) {
            self.fresh_volumes.clear();
            self.fresh_volumes.extend(volumes);
            self.waste = 0.0;
            return None;
        }
        self.waste += growth(volumes, &self.fresh_volumes);
        self.just_ordered = self.waste > REORDER_COST;
        self.just_ordered.then(|| self.order.sort(scene, crew))
    }

    pub fn find(
        &self,
        scene: Scene<'_, D>,
        first: usize,
        reach: &[Reach],
        out: &mut Candidates<D>,
    ) {
        search::find(&self.tree, scene, first, reach, out);
    }
}

/// How much more the tiles search than they did, as a fraction. A tile tests pairs in proportion
/// to its volume, up to every agent there is, which is what a tile of newcomers is assumed to do.
fn growth(volumes: impl ExactSizeIterator<Item = f32>, fresh: &[f32]) -> f32 {
    /// About how many tiles a fresh tile searches.
    const USUAL: f32 = 8.0;
    let tiles = volumes.len() as f32;
    let worst = (tiles / USUAL).max(2.0);
    let newcomers = volumes.len().saturating_sub(fresh.len()) as f32;
    let known: f32 = volumes.zip(fresh).map(|(now, fresh)| (now / fresh).min(worst)).sum();
    ((known + newcomers * worst) / tiles - 1.0).max(0.0)
}
