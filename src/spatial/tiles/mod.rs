//! The default index: rows in kd-tree order, so that each SIMD-wide tile of them is compact.
//!
//! A tree of boxes over the tiles is refitted every step, which keeps the search exact however
//! old the order is. An old order only costs time, and is renewed once it has cost as much as
//! renewing it does. That work is spread over a few steps, so that none of them stands out.

mod boxes;
mod order;
mod search;

use self::boxes::BoxTree;
use self::order::KdOrder;
pub(super) use self::search::Walk;
use super::{Candidates, Drift, Reach, Scene};
use crate::exec::Crew;

/// What a new order costs, in searches with a fresh one.
const REORDER_COST: f32 = 1.2;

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
        self.tree.refit(scene, crew);
        let (volumes, width) = (self.tree.searched_volumes(drift.reach), scene.isa.width());
        if self.phase == Phase::JustApplied {
            self.wear.fresh_volumes.clear();
            self.wear.fresh_volumes.extend(volumes.take(self.order.len().div_ceil(width)));
            (self.phase, self.wear.waste, self.wear.age) = (Phase::NotDue, 0.0, 0);
            return None;
        }
        let growth = growth(volumes, &mut self.wear.fresh_volumes);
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
fn growth(volumes: impl ExactSizeIterator<Item = f32>, fresh: &mut [f32]) -> f32 {
    /// About how many tiles a fresh tile searches.
    const USUAL: f32 = 8.0;
    let tiles = volumes.len() as f32;
    let worst = (tiles / USUAL).max(2.0);
    let newcomers = volumes.len().saturating_sub(fresh.len()) as f32;
    // Every fourth tile is enough to tell.
    let sample = volumes.zip(fresh).step_by(4);
    let (count, weight) = (sample.len().max(1), tiles - newcomers);
    let known = sample
        .map(|(now, fresh)| {
            *fresh = fresh.min(now);
            (now / *fresh).min(worst)
        })
        .sum::<f32>()
        / count as f32
        * weight;
    ((known + newcomers * worst) / tiles - 1.0).max(0.0)
}
