//! The default index: rows in kd-tree order, so that each SIMD-wide tile of them is compact.
//!
//! A tree of boxes over the tiles is refitted every step, which keeps the search exact however
//! old the order is. An old order only costs time, and is renewed once it has cost as much as
//! renewing it does. That work is spread over a few steps, so that none of them stands out.

mod boxes;
mod gauges;
mod kept;
mod order;
mod search;
mod walk;

use self::boxes::BoxTree;
pub(crate) use self::kept::Kept;
use self::kept::Travel;
use self::order::KdOrder;
pub(super) use self::walk::Walk;
use super::{BLOCK, Drift, Finder, Reach, Scene};
use crate::exec::Crew;

/// What a new order costs, in searches with a fresh one.
const REORDER_COST: f32 = 2.4;

/// The steps that divide the slabs of a new order, between the one that begins it and the one that
/// applies it.
const STEPS_TO_DIVIDE: usize = 2;

/// An order that wastes this many searches in one step is renewed at once.
const URGENT: f32 = 1.5;

#[derive(Default)]
pub(crate) struct Tiles<const D: usize> {
    tree: BoxTree<D>,
    order: KdOrder<D>,
    phase: Phase,
    wear: Wear,
    travel: Travel<D>,
}

/// How much worse an order has become. It belongs with the rows, so a snapshot keeps it.
#[derive(Clone, Default)]
pub(crate) struct Wear {
    /// For each tile, the volume that it searched when the order was at its best. Empty until then.
    fresh_volumes: Vec<f32>,
    /// The extra searching that the order's age has caused so far.
    waste: f32,
    /// The steps since it was applied.
    age: u32,
}

/// How far the next order has come.
#[derive(Clone, Copy, Default, PartialEq)]
enum Phase {
    #[default]
    NotDue,
    Dividing,
    Ready,
    JustApplied,
}

impl<const D: usize> Tiles<D> {
    pub fn update(
        &mut self,
        scene: Scene<'_, D>,
        drift: Drift<'_, D>,
        crew: Crew,
    ) -> Option<&[u32]> {
        if self.phase == Phase::Ready {
            self.phase = Phase::JustApplied;
            return Some(self.order.finish(scene.len));
        }
        if self.phase == Phase::JustApplied || !drift.is_kept {
            self.travel.forget();
        }
        let places = drift.is_kept.then_some(&mut self.travel.places);
        let longest = self.tree.refit(scene, places, crew);
        self.travel.advance(scene, longest);
        let (tiles, width) = (self.tree.tiles(), scene.isa.width());
        let volume = |tile| self.tree.searched_volume(tile, drift.reach);
        if self.phase == Phase::JustApplied {
            self.wear.fresh_volumes.clear();
            self.wear
                .fresh_volumes
                .extend((0..tiles.min(self.order.len().div_ceil(width))).map(volume));
            (self.phase, self.wear.waste, self.wear.age) = (Phase::NotDue, 0.0, 0);
            return None;
        }
        let growth = growth(tiles, volume, &mut self.wear.fresh_volumes);
        self.wear.age = self.wear.age.saturating_add(1);
        self.wear.waste += growth;
        if growth > URGENT || self.wear.fresh_volumes.is_empty() {
            self.order.begin(scene, drift, 0.0, crew);
            self.order.advance(1, width, crew);
            self.phase = Phase::JustApplied;
            return Some(self.order.finish(scene.len));
        }
        match self.phase {
            Phase::NotDue if self.wear.waste > REORDER_COST => {
                // An order that is at its best part way through its life lasts longer.
                let lead = (STEPS_TO_DIVIDE + 1) as f32 + (0.4 * self.wear.age as f32).min(12.0);
                self.order.begin(scene, drift, lead, crew);
                self.phase = Phase::Dividing;
            }
            Phase::Dividing if self.order.advance(STEPS_TO_DIVIDE, width, crew) => {
                self.phase = Phase::Ready
            }
            _ => {}
        }
        None
    }

    pub fn wear(&self) -> Wear {
        self.wear.clone()
    }

    /// Takes up other rows, and drops any new order for the old ones.
    pub fn adopt(&mut self, wear: Wear) {
        (self.wear, self.phase) = (wear, Phase::NotDue);
        self.travel.forget();
    }

    pub fn find(&self, scene: Scene<'_, D>, first: usize, reach: &[Reach], finder: &mut Finder<D>) {
        search::find(&self.tree, scene, first, (reach, None), finder);
    }

    /// Searches if what a block has `kept` no longer holds. Returns whether that is now the answer.
    pub fn renew(
        &self,
        scene: Scene<'_, D>,
        first: usize,
        reach: &[Reach],
        kept: &mut Kept<D>,
        finder: &mut Finder<D>,
    ) -> bool {
        if kept.holds(&self.travel, reach) {
            return true;
        }
        // The new list will have much the same rows as the old one.
        let positions = [scene.positions.map(bytemuck::cast_slice)];
        (0..BLOCK).for_each(|part| kept.candidates.prefetch_rows(part, &positions));
        let skin = kept.skin(&self.travel, scene, first, reach);
        search::find(&self.tree, scene, first, (reach, skin), finder);
        kept.note(&self.travel, reach, skin, &finder.found);
        skin.is_some()
    }
}

/// How much more the tiles search than they did, as a fraction. A tile tests pairs in proportion
/// to its volume, up to every agent there is, which is what a tile of newcomers is assumed to do.
fn growth(tiles: usize, volume: impl Fn(usize) -> f32, fresh: &mut [f32]) -> f32 {
    /// About how many tiles a fresh tile searches.
    const USUAL: f32 = 8.0;
    /// So many tiles are enough to tell.
    const SAMPLE: usize = 512;
    let (known, worst) = (tiles.min(fresh.len()), (tiles as f32 / USUAL).max(2.0));
    // An odd stride meets every place in a block.
    let sample = (0..known).step_by((known / SAMPLE).max(3) | 1);
    let count = sample.len().max(1);
    let grown = sample.map(|tile| {
        let now = volume(tile);
        fresh[tile] = fresh[tile].min(now);
        (now / fresh[tile]).min(worst)
    });
    let total = grown.sum::<f32>() / count as f32 * known as f32 + (tiles - known) as f32 * worst;
    (total / tiles as f32 - 1.0).max(0.0)
}
