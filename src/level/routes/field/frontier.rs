//! The nodes that a search has reached and not yet settled, in the order that it will take them.

use super::metric::{GRAIN, Metric};
use crate::codec::record;
use crate::level::footing::Costs;
use crate::level::lattice::Node;

/// An estimate of what is left is weighed in these parts. A hasty search adds one of them.
const PARTS: u32 = 8;

/// Where a search spreads to first.
#[derive(Clone, Copy)]
pub(in crate::level) enum Aim {
    /// Evenly, to everywhere.
    Around,
    /// Toward a node, and every way that it finds is a cheapest one.
    At(Node),
    /// The same, but a way may be longer than the best by one of [`PARTS`]. Among scattered
    /// obstacles, it then looks at a small part of the nodes.
    Hastily(Node),
}

/// A node's level is its cost and an estimate of what is left from there to the focus.
#[derive(Clone)]
pub(super) struct Frontier {
    pub metric: Metric,
    focus: Node,
    /// What a length is taken to cost, in [`PARTS`].
    bias: u32,
    /// The nodes by their level, modulo the number of buckets. One spans a fifth of a cell.
    buckets: Vec<Vec<Node>>,
    /// No node is below the one level or above the other.
    level: u32,
    top: u32,
    count: usize,
}

record!([] Frontier { metric, focus, bias, buckets, level, top, count } check |frontier| {
    let Frontier { metric, buckets, count, .. } = frontier;
    let is_whole = buckets.len().is_power_of_two() && *count == buckets.iter().map(Vec::len).sum();
    crate::codec::require(is_whole && buckets.len() > 2 && *metric == Metric::COARSE, "it is of no search")
});

impl Frontier {
    /// For a search that starts at `root`.
    pub fn new(metric: Metric, costs: Costs<'_>, aim: Aim, root: Node) -> Self {
        let (focus, parts, fallback) = match aim {
            Aim::Around => (root, 0, 0),
            Aim::At(focus) => (focus, PARTS, 0),
            // Its level falls as it gains on the focus, by as much as it adds to the estimate.
            Aim::Hastily(focus) => {
                (focus, PARTS + 1, (metric.between(root, focus) >> GRAIN) / PARTS)
            }
        };
        // A link raises the level by less than three diagonals.
        let buckets =
            (3 * metric.diagonal * costs.dearest + 2 + fallback.min(4096)).next_power_of_two();
        let (bias, buckets) = (parts * costs.cheapest, vec![Vec::new(); buckets as usize]);
        let frontier = Self { metric, focus, bias, buckets, level: 0, top: 0, count: 0 };
        let level = frontier.estimate(root);
        Self { level, top: level, ..frontier }
    }

    pub fn bytes(&self) -> usize {
        self.buckets.len() * 64
    }

    #[inline]
    fn estimate(&self, node: Node) -> u32 {
        (u64::from(self.metric.between(node, self.focus)) * u64::from(self.bias) / u64::from(PARTS))
            as u32
    }

    #[inline]
    fn bucket(&mut self, level: u32) -> &mut Vec<Node> {
        let mask = self.buckets.len() - 1;
        &mut self.buckets[(level >> GRAIN) as usize & mask]
    }

    #[inline]
    pub fn push(&mut self, node: Node, cost: u32) {
        // Levels wrap, so each is measured from the lowest. All must fit the ring of buckets.
        let span = (self.buckets.len() as i32 - 2) << GRAIN;
        let top = (self.top.wrapping_sub(self.level) as i32).clamp(0, span);
        let height = cost.wrapping_add(self.estimate(node)).wrapping_sub(self.level) as i32;
        let (height, lowest) = (height.clamp(top - span, span), self.level);
        self.level = lowest.wrapping_add_signed(height.min(0));
        self.top = lowest.wrapping_add_signed(height.max(top));
        self.bucket(lowest.wrapping_add_signed(height)).push(node);
        self.count += 1;
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Node> {
        self.count = self.count.checked_sub(1)?;
        loop {
            match self.bucket(self.level).pop() {
                Some(node) => return Some(node),
                None => self.level = self.level.wrapping_add(1 << GRAIN),
            }
        }
    }
}
