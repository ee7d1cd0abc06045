//! A flow field: for each node, the next on a cheapest way to a root.
//!
//! It is an A* search outward from the root, aimed at those who asked first. It can stop and go on,
//! over an edit too, and it holds memory only where it has been.

mod frontier;
mod metric;
mod page;

use glam::IVec2;

pub(super) use self::frontier::Aim;
use self::frontier::{Frontier, MOST_TOLL};
use self::metric::GRAIN;
pub(super) use self::metric::Metric;
use self::page::{CELLS, Onward, Page, SIDE};
use crate::codec::{Fault, record, require};
use crate::level::footing::{Costs, Footing};
use crate::level::lattice::{
    FRACTION, Frame, Lattice, MOVES, Node, cell_of, centre_of, each_within,
};
use crate::level::tolls::Tolls;
use crate::math::lanes::set_lanes;

#[derive(Clone)]
pub(in crate::level) struct Field {
    /// That of the level when the search began.
    pub version: u32,
    /// The pages along each side.
    size: IVec2,
    pages: Vec<Option<Box<Page>>>,
    /// How many of those there are.
    used: usize,
    frontier: Frontier,
}

record!([] Field { version, size, pages, used, frontier });

fn pages_of(frame: &Frame) -> IVec2 {
    (frame.size + (SIDE - 1)) / SIDE
}

/// The number of a node's page, among so many along each side.
#[inline]
fn page_of(size: IVec2, node: Node) -> Option<usize> {
    let page = cell_of(node) >> SIDE.ilog2();
    let inside = (page.x as u32) < size.x as u32 && (page.y as u32) < size.y as u32;
    inside.then(|| (page.y * size.x + page.x) as usize)
}

/// The cost of the building that a `step` goes into: that of walking for as long as a breach takes.
fn toll(tolls: &Tolls<'_>, step: [Node; 2], costs: Costs<'_>) -> u32 {
    let seconds = tolls.entered(step).map_or(0.0, |(_, seconds)| seconds);
    let cells = seconds * tolls.speed / tolls.footing.cell();
    ((cells * (Metric::COARSE.cell() * costs.cheapest) as f32) as u32).min(MOST_TOLL << GRAIN)
}

impl Field {
    /// With several `roots` it cannot keep to its `aim`, and spreads evenly from each.
    pub fn new(footing: &Footing<'_>, roots: &[Node], aim: Aim, metric: Metric) -> Self {
        let (size, aim) =
            (pages_of(footing.frame), if roots.len() == 1 { aim } else { Aim::Around });
        let mut field = Self {
            version: footing.version,
            size,
            pages: std::iter::repeat_with(|| None).take(size.element_product() as usize).collect(),
            used: 0,
            frontier: Frontier::new(
                metric,
                footing.costs,
                aim,
                roots.first().copied().unwrap_or_default(),
            ),
        };
        roots.iter().for_each(|&root| field.offer(root, 0, Onward::Node(root)));
        field
    }

    /// Checks a field that has been loaded. What its nodes hold can mislead a unit, but no more.
    pub fn validate(&self, frame: &Frame) -> Result<(), Fault> {
        let is_whole = self.size == pages_of(frame)
            && self.pages.len() == self.size.element_product() as usize
            && self.used == self.pages.iter().flatten().count();
        require(is_whole, "it is not of this level")
    }

    /// What it holds, by a count that is the same on every target.
    pub fn bytes(&self) -> usize {
        self.used * 5 * CELLS + self.pages.len() * 8 + self.frontier.bytes()
    }

    /// The cost from a settled node to a root, and the next node on the way. A root's is itself.
    #[inline]
    pub fn settled(&self, node: Node) -> Option<(u32, Node)> {
        self.pages[page_of(self.size, node)?].as_ref()?.settled(node)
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
            page_of(self.size, centre_of(page * SIDE))
                .is_some_and(|page| self.pages[page].is_some())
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
        self.settle_paying(node, lattice, costs, None, budget)
    }

    /// The same, where it may have `tolls` to pay.
    pub fn settle_paying(
        &mut self,
        until: Node,
        lattice: &Lattice,
        costs: Costs<'_>,
        tolls: Option<&Tolls<'_>>,
        budget: &mut u32,
    ) -> bool {
        if self.settled(until).is_some() {
            return true;
        }
        let Self { size, pages, frontier, .. } = self;
        frontier
            .turn_to(until, costs, |node| pages[page_of(*size, node)?].as_ref()?.unsettled(node));
        let metric = frontier.metric;
        while *budget > 0 {
            let Some(here) = self.frontier.pop() else { return true };
            let Some(page) = page_of(self.size, here).and_then(|page| self.pages[page].as_mut())
            else {
                continue;
            };
            let Some(cost) = page.settle(here) else { continue };
            *budget -= 1;

            let toll = |next| tolls.map_or(0, |tolls| toll(tolls, [next, here], costs));
            let ((moves, links), weight) = (lattice.ways_out(here), costs.at(cell_of(here)));
            let after = |length: u32| cost.wrapping_add((length << GRAIN) * weight);
            let after_move = [after(metric.straight), after(metric.diagonal)];
            let next = |number: usize| here + (MOVES[number] << FRACTION);
            let is_free = tolls.is_none_or(|tolls| tolls.lattice.ways_out(here).0 == moves);
            match is_free.then(|| page.improve_round(cell_of(here), moves, after_move)).flatten() {
                Some(better) => set_lanes(better.into())
                    .for_each(|number| self.frontier.push(next(number), after_move[number / 4])),
                None => set_lanes(moves.into()).for_each(|number| {
                    let cost = after_move[number / 4].wrapping_add(toll(next(number)));
                    self.offer(next(number), cost, Onward::back(number))
                }),
            }
            for &next in links {
                let length = metric.between(here, next).max(1);
                self.offer(
                    next,
                    cost.wrapping_add(length * weight + toll(next)),
                    Onward::Node(here),
                );
            }
            if here == until {
                return true;
            }
        }
        false
    }

    fn offer(&mut self, node: Node, cost: u32, onward: Onward) {
        let Some(page) = page_of(self.size, node) else { return };
        let page = self.pages[page].get_or_insert_with(|| {
            self.used += 1;
            Box::default()
        });
        if page.improve(node, cost, onward) {
            self.frontier.push(node, cost);
        }
    }
}
