//! A unit's own copy of its route, and when it looks for a better one.

use std::sync::Arc;

use glam::Vec2;

use super::ledger::Search;
use super::shortcut::Shortcut;
use crate::codec::{Memoised, check_count, record, require};
use crate::level::footing::Footing;
use crate::level::lattice::{Lattice, Node};

/// After edits have lengthened its route this often, a unit is wary of a way that opens.
const SETBACKS_TO_LEARN: u8 = 2;

/// A wary unit that has had no quiet takes a way after this many times its patience.
const LONGEST_WARINESS: u64 = 8;

#[derive(Debug, Clone, Default)]
pub(super) struct Trail {
    /// Each with the cost from there on.
    nodes: Arc<Memoised<Vec<(Node, u32)>>>,
    passed: usize,
    /// The version of the level that it was searched on.
    version: u32,
    /// Whether it wants a new one.
    pub outdated: bool,
}

record!([] Trail { nodes, passed, version, outdated } check |trail| {
    require(trail.passed <= trail.nodes.len(), "it is past the end of its trail")
});

fn is_whole(lattice: &Lattice, nodes: &[(Node, u32)]) -> bool {
    nodes.windows(2).all(|pair| lattice.neighbours(pair[0].0).any(|next| next == pair[1].0))
}

impl Trail {
    /// The node that it ends at.
    pub fn root(&self) -> Option<Node> {
        self.nodes.last().map(|last| last.0)
    }

    /// Whether an edit has cut what is left of it.
    pub fn is_cut(&self, footing: &Footing<'_>) -> bool {
        !self.nodes.is_empty()
            && !is_whole(&footing.lattice(), &self.nodes[self.passed.saturating_sub(1)..])
    }

    /// Copies the way from `node`, if it wants one and the `search` has a newer. Returns whether a
    /// way may have opened since that search began.
    pub fn renew(&mut self, footing: &Footing<'_>, search: &Search, node: Node) -> bool {
        let is_news = !search.is_stale || search.field.version > self.version;
        if !(self.nodes.is_empty() || (self.outdated && is_news)) {
            return false;
        }
        let nodes = Vec::from_iter(search.field.descent(node));
        let is_cut = search.is_stale && !is_whole(&footing.lattice(), &nodes);
        self.version = if search.is_stale { search.field.version } else { footing.version };
        // A way that is cut far ahead is better than none, while the next is searched.
        if !is_cut || self.nodes.is_empty() || self.is_cut(footing) {
            (self.nodes, self.passed, self.outdated) = (Arc::new(nodes.into()), 0, is_cut);
        }
        self.version < footing.last_opened
    }

    /// The furthest that a unit `here`, at `node`, can go straight along it. It last made for `aim`.
    pub fn follow(
        &mut self,
        footing: &Footing<'_>,
        here: Vec2,
        node: Node,
        aim: Vec2,
    ) -> Option<Shortcut> {
        let point = |place: usize| footing.frame.point(self.nodes[place].0);
        // It has cut across the nodes up to its aim, so it rejoins the trail at the nearest in view.
        let left = self.passed..self.nodes.len();
        let aimed = left.clone().find(|&place| point(place) == aim).unwrap_or(self.passed);
        let nearness =
            |&place: &usize| point(place).distance_squared(footing.frame.point(node)).to_bits();
        let nearest = (left.start..left.end.min(aimed + 4)).min_by_key(nearness)?;
        let in_view = |&place: &usize| {
            self.nodes[place].0 == node || footing.walls.passes(here, point(place))
        };
        let from = if footing.costs.is_even() { [aimed, nearest] } else { [nearest, aimed] };
        // One that has been pushed behind a tree may still see those between.
        let between = (nearest + 1..aimed).rev().take(if footing.costs.is_even() { 16 } else { 0 });
        let Some(from) = from.into_iter().chain(between).find(in_view) else {
            (self.nodes, self.passed) = (Arc::default(), 0);
            return None;
        };
        self.passed = nearest.min(from);
        footing.furthest(here, self.nodes[from..].iter().copied(), usize::MAX)
    }
}

/// What keeps a unit from turning back and forth at a gate that keeps opening and shutting.
#[derive(Debug, Clone, Default)]
pub(super) struct Backoff {
    /// Whether the level has changed since it set out.
    pub has_seen_an_edit: bool,
    /// How often an edit has lengthened its route, and the step of the last time.
    setbacks: u8,
    set_back_at: u64,
    /// The steps for which a way must have stayed open: twice the longest between two setbacks.
    patience: u64,
    /// The step in which it last heard of a way that may have opened, until it acts on that.
    tempted_at: Option<u64>,
}

record!([] Backoff { has_seen_an_edit, setbacks, set_back_at, patience, tempted_at } check |backoff| {
    check_count(backoff.set_back_at.max(backoff.patience).max(backoff.tempted_at.unwrap_or(0)))
});

impl Backoff {
    pub fn has_learnt(&self) -> bool {
        self.setbacks >= SETBACKS_TO_LEARN
    }

    pub fn set_back(&mut self, step: u64) {
        if self.setbacks > 0 {
            self.patience = self.patience.max(2 * step.saturating_sub(self.set_back_at));
        }
        (self.setbacks, self.set_back_at) = (self.setbacks.saturating_add(1), step);
    }

    pub fn tempt(&mut self, step: u64) {
        self.tempted_at = Some(step);
    }

    /// Whether it now trusts a way that may have opened. It says so once.
    pub fn gives_in(&mut self, step: u64) -> bool {
        let (has_learnt, patience) = (self.has_learnt(), self.patience);
        let has_waited_long = step.saturating_sub(self.set_back_at) / LONGEST_WARINESS > patience;
        let trusts =
            |at: &mut u64| !has_learnt || step.saturating_sub(*at) > patience || has_waited_long;
        self.tempted_at.take_if(trusts).is_some()
    }
}
