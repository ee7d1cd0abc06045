//! A flow field: for each node, the first move of a cheapest way to the root.
//!
//! It is an A* search outward from the root, aimed at those who asked first. It can stop and go on,
//! every node that it has settled is exact, and it holds memory only where it has been.

mod stored;

use glam::IVec2;

use super::layer::Layer;
use super::map::Patch;
use super::nav_grid::{MOVES, NavGrid};

const SIDE: i32 = 32;
const CELLS: usize = (SIDE * SIDE) as usize;

const SEEN: u8 = 1 << 3;
const SETTLED: u8 = 1 << 4;

/// The integer lengths of a straight move and of a diagonal one.
#[derive(Clone, Copy)]
pub(super) struct Metric {
    pub straight: u32,
    pub diagonal: u32,
}

impl Metric {
    /// Within 1%, which straightening a route more than makes up for, and quick.
    pub const COARSE: Self = Self { straight: 5, diagonal: 7 };
    /// Within 2 parts in a million.
    pub const FINE: Self = Self { straight: 408, diagonal: 577 };

    /// Enough buckets that no two levels of a frontier share one.
    fn buckets(self, layer: &Layer) -> usize {
        (2 * self.diagonal * u32::from(layer.dearest) + 1).next_power_of_two() as usize
    }

    #[inline]
    pub fn between(self, from: IVec2, to: IVec2) -> u32 {
        let (x, y) = (from.x.abs_diff(to.x), from.y.abs_diff(to.y));
        x.max(y) * self.straight + x.min(y) * (self.diagonal - self.straight)
    }
}

#[derive(Clone)]
struct Page {
    /// These wrap, and only ever meet others that are near them.
    costs: [u32; CELLS],
    /// The move toward the root, and flags.
    marks: [u8; CELLS],
}

#[derive(Clone)]
pub(super) struct Field {
    pub root: IVec2,
    focus: IVec2,
    metric: Metric,
    across: i32,
    pages: Vec<Option<Box<Page>>>,
    used: usize,
    /// The nodes on the frontier, by their cost plus the least that is left to the focus, modulo the
    /// number of buckets.
    buckets: Vec<Vec<[u16; 2]>>,
    level: u32,
    waiting: usize,
}

impl Field {
    pub fn new(layer: &Layer, root: IVec2, focus: IVec2, metric: Metric) -> Self {
        let pages = (layer.room.size + (SIDE - 1)) / SIDE;
        let mut field = Self {
            root,
            focus,
            metric,
            across: pages.x,
            pages: std::iter::repeat_with(|| None).take((pages.x * pages.y) as usize).collect(),
            used: 0,
            buckets: vec![Vec::new(); metric.buckets(layer)],
            level: metric.between(root, focus) * u32::from(layer.cheapest),
            waiting: 0,
        };
        field.offer(root, 0, 0, layer.cheapest.into());
        field
    }

    /// What it holds, by a count that is the same on every target.
    pub fn bytes(&self) -> usize {
        self.used * 5 * CELLS + self.pages.len() * 8 + self.buckets.len() * 64
    }

    #[inline]
    fn place(&self, node: IVec2) -> (usize, usize) {
        let [x, y, side] = [node.x, node.y, SIDE].map(|part| part as usize);
        (y / side * self.across as usize + x / side, y % side * side + x % side)
    }

    /// The cost from a settled node to the root, and the next node on the way.
    #[inline]
    pub fn settled(&self, node: IVec2) -> Option<(u32, IVec2)> {
        let (page, cell) = self.place(node);
        let page = self.pages[page].as_ref()?;
        (page.marks[cell] & SETTLED != 0)
            .then(|| (page.costs[cell], node + MOVES[usize::from(page.marks[cell] & 7)]))
    }

    /// The nodes from a settled one to the root, each with its cost.
    pub fn descent(&self, from: IVec2) -> impl Iterator<Item = (IVec2, u32)> {
        let mut next = Some(from);
        std::iter::from_fn(move || {
            let node = next?;
            let (cost, onward) = self.settled(node)?;
            next = (node != self.root).then_some(onward);
            Some((node, cost))
        })
    }

    /// Whether the search has been anywhere near `patch`.
    pub fn reaches(&self, patch: Patch) -> bool {
        let (low, high) = (patch.min / SIDE, patch.max / SIDE);
        (low.y..=high.y)
            .any(|y| (low.x..=high.x).any(|x| self.pages[(y * self.across + x) as usize].is_some()))
    }

    /// Searches until `node` is settled or nothing more can be, which it returns, or until the
    /// `budget` of nodes is spent.
    pub fn settle(&mut self, node: IVec2, layer: &Layer, grid: &NavGrid, budget: &mut u32) -> bool {
        self.settled(node).is_some() || self.search(node, layer, grid, budget)
    }

    fn search(&mut self, until: IVec2, layer: &Layer, grid: &NavGrid, budget: &mut u32) -> bool {
        let (mask, cheapest) = (self.buckets.len() - 1, u32::from(layer.cheapest));
        while self.waiting > 0 {
            if *budget == 0 {
                return false;
            }
            let Some([x, y]) = self.buckets[self.level as usize & mask].pop() else {
                self.level = self.level.wrapping_add(1);
                continue;
            };
            self.waiting -= 1;
            let here = IVec2::new(x.into(), y.into());
            let (page, cell) = self.place(here);
            let Some(page) =
                self.pages[page].as_mut().filter(|page| page.marks[cell] & SETTLED == 0)
            else {
                continue;
            };
            page.marks[cell] |= SETTLED;
            *budget -= 1;

            let (cost, place) = (page.costs[cell], grid.moves.place(here));
            let (mut moves, weight) = (grid.moves.cells[place], u32::from(layer.cost.cells[place]));
            let costs = [self.metric.straight, self.metric.diagonal]
                .map(|length| cost.wrapping_add(length * weight));
            if (1..SIDE - 1).contains(&(here.x % SIDE)) && (1..SIDE - 1).contains(&(here.y % SIDE))
            {
                // Most neighbours are no better off. Sieving them without a branch halves the time.
                let mut better = 0;
                for (number, step) in MOVES.iter().enumerate() {
                    let other = cell.wrapping_add_signed((step.y * SIDE + step.x) as isize) % CELLS;
                    better |= u8::from(improves(page, other, costs[number / 4])) << number;
                }
                moves &= better;
            }
            while moves != 0 {
                let number = moves.trailing_zeros() as usize;
                moves &= moves - 1;
                self.offer(here + MOVES[number], costs[number / 4], number as u8 ^ 1, cheapest);
            }
            if here == until {
                break;
            }
        }
        true
    }

    #[inline]
    fn offer(&mut self, node: IVec2, cost: u32, back: u8, cheapest: u32) {
        let (page, cell) = self.place(node);
        let page = self.pages[page].get_or_insert_with(|| {
            self.used += 1;
            Box::new(Page { costs: [0; CELLS], marks: [0; CELLS] })
        });
        if improves(page, cell, cost) {
            (page.costs[cell], page.marks[cell]) = (cost, SEEN | back);
            let level = cost.wrapping_add(self.metric.between(node, self.focus) * cheapest);
            let mask = self.buckets.len() - 1;
            self.buckets[level as usize & mask].push([node.x as u16, node.y as u16]);
            self.waiting += 1;
        }
    }
}

#[inline(always)]
fn improves(page: &Page, cell: usize, cost: u32) -> bool {
    (page.marks[cell] & SEEN == 0) | ((cost.wrapping_sub(page.costs[cell]) as i32) < 0)
}
