//! A flow field: for each node, the next on a cheapest way to a root.
//!
//! It is an A* search outward from the root, aimed at those who asked first. It can stop and go on,
//! over an edit too, and it holds memory only where it has been.

mod page;

use glam::IVec2;

use self::page::{CELLS, Page, SIDE};
use crate::codec::{Fault, record, require};
use crate::level::footing::Costs;
use crate::level::lattice::{
    FRACTION, Frame, Lattice, MOVES, Node, cell_of, centre_of, each_within,
};

/// Lengths are measured between places that are rounded to this many bits of a cell.
const GRAIN: i32 = 4;

/// An estimate of what is left is weighed in these parts. A hasty search adds one of them.
const PARTS: u32 = 16;

/// The buckets by which a hasty search may fall back, as it gains on its focus.
const FALLBACK: u32 = 96;

/// The integer lengths of a straight move and of a diagonal one.
#[derive(Clone, Copy)]
pub(in crate::level) struct Metric {
    straight: u32,
    diagonal: u32,
}

record!([] Metric { straight, diagonal });

impl Metric {
    /// Within 1%, which straightening a route more than makes up for, and quick.
    pub const COARSE: Self = Self { straight: 5, diagonal: 7 };
    /// Within 2 parts in a million.
    pub const FINE: Self = Self { straight: 408, diagonal: 577 };

    /// The length of one cell.
    pub const fn cell(self) -> u32 {
        self.straight << GRAIN
    }

    /// Enough buckets that no two levels of a frontier share one.
    fn buckets(self, costs: Costs<'_>) -> usize {
        (3 * self.diagonal * costs.dearest + 2).next_power_of_two() as usize
    }

    fn hasty_buckets(self, costs: Costs<'_>) -> usize {
        (self.buckets(costs) + FALLBACK as usize).next_power_of_two()
    }

    #[inline]
    pub fn between(self, from: Node, to: Node) -> u32 {
        let apart = ((from >> (FRACTION - GRAIN)) - (to >> (FRACTION - GRAIN))).abs().as_uvec2();
        apart.max_element() * self.straight + apart.min_element() * (self.diagonal - self.straight)
    }
}

#[derive(Clone)]
pub(in crate::level) struct Field {
    /// That of the level when the search began.
    pub version: u32,
    metric: Metric,
    focus: Node,
    /// The least that a length can cost, in [`PARTS`], or zero if the search is not aimed.
    bias: u32,
    /// No node of the frontier is above this level.
    top: u32,
    /// The pages along each side.
    size: IVec2,
    pages: Vec<Option<Box<Page>>>,
    /// The nodes on the frontier, by their cost plus the least that is left to the focus, modulo the
    /// number of buckets. One bucket spans a fifth of a cell.
    buckets: Vec<Vec<Node>>,
    level: u32,
    /// How many pages and how many nodes of the frontier there are.
    used: usize,
    waiting: usize,
}

record!([] Field { version, metric, focus, bias, top, size, pages, buckets, level, used, waiting });

fn pages_of(frame: &Frame) -> IVec2 {
    (frame.size + (SIDE - 1)) / SIDE
}

impl Field {
    /// With several `roots` it cannot be aimed at the `focus`, and spreads evenly from each. A search
    /// that `is_hasty` accepts a way that is longer than the best by up to one of [`PARTS`]. Among
    /// scattered obstacles it then looks at a small part of the nodes.
    pub fn new(
        frame: &Frame,
        costs: Costs<'_>,
        roots: &[Node],
        focus: Node,
        metric: Metric,
        is_hasty: bool,
    ) -> Self {
        let (size, bias) =
            (pages_of(frame), if roots.len() == 1 { costs.cheapest * PARTS } else { 0 });
        let mut field = Self {
            version: 0,
            metric,
            focus,
            bias,
            size,
            pages: std::iter::repeat_with(|| None).take(size.element_product() as usize).collect(),
            buckets: vec![Vec::new(); metric.buckets(costs)],
            level: 0,
            top: 0,
            used: 0,
            waiting: 0,
        };
        if is_hasty && bias > 0 {
            field.bias += costs.cheapest;
            field.buckets.resize(metric.hasty_buckets(costs), Vec::new());
        }
        field.level = roots.first().map_or(0, |&root| field.estimate(root));
        field.top = field.level;
        roots.iter().for_each(|&root| field.offer(root, 0, Onward::Node(root)));
        field
    }

    /// The least cost from a node to the focus, or for a hasty search a little more.
    #[inline]
    fn estimate(&self, node: Node) -> u32 {
        (u64::from(self.metric.between(node, self.focus)) * u64::from(self.bias) / u64::from(PARTS))
            as u32
    }

    /// Checks a field that has been loaded. What its nodes hold can mislead a unit, but no more.
    pub fn validate(&self, frame: &Frame, costs: Costs<'_>) -> Result<(), Fault> {
        let Metric { straight, diagonal } = Metric::COARSE;
        let shaped = self.size == pages_of(frame)
            && self.pages.len() == self.size.element_product() as usize
            && (self.metric.straight, self.metric.diagonal) == (straight, diagonal)
            && [self.metric.buckets(costs), self.metric.hasty_buckets(costs)]
                .contains(&self.buckets.len());
        require(shaped, "it is not of this level and class")?;
        let counted = self.used == self.pages.iter().flatten().count()
            && self.waiting == self.buckets.iter().map(Vec::len).sum();
        require(counted, "its counts are wrong")
    }

    /// What it holds, by a count that is the same on every target.
    pub fn bytes(&self) -> usize {
        self.used * 5 * CELLS + self.pages.len() * 8 + self.buckets.len() * 64
    }

    #[inline]
    fn page_of(&self, node: Node) -> Option<usize> {
        let page = cell_of(node) >> SIDE.ilog2();
        let inside = (page.x as u32) < self.size.x as u32 && (page.y as u32) < self.size.y as u32;
        inside.then(|| (page.y * self.size.x + page.x) as usize)
    }

    /// The cost from a settled node to a root, and the next node on the way. A root's is itself.
    #[inline]
    pub fn settled(&self, node: Node) -> Option<(u32, Node)> {
        self.pages[self.page_of(node)?].as_ref()?.settled(node)
    }

    /// The nodes from a settled one to a root, each with its cost.
    pub fn descent(&self, from: Node) -> impl Iterator<Item = (Node, u32)> {
        let mut next = Some(from);
        let nodes = std::iter::from_fn(move || {
            let node = next?;
            let (cost, onward) = self.settled(node)?;
            next = (onward != node).then_some(onward);
            Some((node, cost))
        });
        // A save may hold a way that goes round and round.
        nodes.take(2 * self.used * CELLS)
    }

    /// Whether the search has been anywhere near these cells.
    pub fn reaches(&self, [first, last]: [IVec2; 2]) -> bool {
        let mut pages = each_within([first, last].map(|cell| cell >> SIDE.ilog2()));
        pages.any(|page| {
            self.page_of(centre_of(page * SIDE)).is_some_and(|page| self.pages[page].is_some())
        })
    }

    /// Searches until `node` is settled or nothing more can be, which it returns, or until the
    /// `budget` of nodes is spent.
    pub fn settle(
        &mut self,
        node: Node,
        lattice: &Lattice,
        costs: Costs<'_>,
        budget: &mut u32,
    ) -> bool {
        self.settled(node).is_some() || self.search(node, lattice, costs, budget)
    }

    fn search(
        &mut self,
        until: Node,
        lattice: &Lattice,
        costs: Costs<'_>,
        budget: &mut u32,
    ) -> bool {
        let mask = self.buckets.len() - 1;
        while self.waiting > 0 {
            if *budget == 0 {
                return false;
            }
            let Some(here) = self.buckets[(self.level >> GRAIN) as usize & mask].pop() else {
                self.level = self.level.wrapping_add(1 << GRAIN);
                continue;
            };
            self.waiting -= 1;
            let Some(page) = self.page_of(here).and_then(|page| self.pages[page].as_mut()) else {
                continue;
            };
            let Some(cost) = page.settle(here) else { continue };
            *budget -= 1;

            let ((moves, links), weight) = (lattice.ways_out(here), costs.at(cell_of(here)));
            let after_move = [self.metric.straight, self.metric.diagonal]
                .map(|length| cost.wrapping_add((length << GRAIN) * weight));
            let mut moves = moves & page.improved_by(cell_of(here), after_move);
            while moves != 0 {
                let number = moves.trailing_zeros() as usize;
                moves &= moves - 1;
                let next = here + (MOVES[number] << FRACTION);
                self.offer(next, after_move[number / 4], Onward::Move(number as u8 ^ 1));
            }
            for &next in links {
                let length = self.metric.between(here, next).max(1);
                self.offer(next, cost.wrapping_add(length * weight), Onward::Node(here));
            }
            if here == until {
                break;
            }
        }
        true
    }

    #[inline]
    fn offer(&mut self, node: Node, cost: u32, onward: Onward) {
        let Some(page) = self.page_of(node) else { return };
        let page = self.pages[page].get_or_insert_with(|| {
            self.used += 1;
            Box::default()
        });
        if page.improve(node, cost, onward) {
            // The frontier must fit the ring of buckets.
            let (level, mask) = (cost.wrapping_add(self.estimate(node)), self.buckets.len() - 1);
            let [below_top, above_level] =
                [self.top.wrapping_sub(level), level.wrapping_sub(self.level)]
                    .map(|gap| gap as i32);
            let span = (mask as i32 - 1) << GRAIN;
            let level = level.wrapping_add_signed(
                (below_top.max(span) - span).wrapping_sub(above_level.max(span) - span),
            );
            self.level = if above_level < 0 { level } else { self.level };
            self.top = if below_top < 0 { level } else { self.top };
            self.buckets[(level >> GRAIN) as usize & mask].push(node);
            self.waiting += 1;
        }
    }
}

/// The way from a node toward a root.
#[derive(Clone, Copy)]
enum Onward {
    /// One of [`MOVES`], by its place.
    Move(u8),
    Node(Node),
}
