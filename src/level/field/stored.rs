//! What is kept of a field: each node's move toward the root, and the frontier. The costs follow
//! from the moves, so loading adds them up and searches nothing.

use glam::IVec2;

use super::{CELLS, Field, Metric, Page, SEEN, SETTLED, SIDE};
use crate::codec::{Fault, Sink, Walk, load, require};
use crate::level::layer::Layer;
use crate::level::nav_grid::MOVES;

/// Marks a node whose cost has been worked out, during a load.
const COSTED: u8 = 1 << 5;

impl Walk for Page {
    fn walk(&self, out: &mut impl Sink) {
        let Self { costs: _, marks } = self;
        out.bytes(marks);
    }
}

load!([] Page, |input| {
    let marks: [u8; CELLS] =
        input.cbor.bytes()?.try_into().map_err(|_| Fault::new("a page has 1024 nodes"))?;
    let known = |&mark: &u8| mark == 0 || mark & !(SETTLED | 7) == SEEN;
    require(marks.iter().all(known), "there is no such mark")?;
    Ok(Self { costs: [0; CELLS], marks })
});

impl Walk for Field {
    fn walk(&self, out: &mut impl Sink) {
        let Self { root, focus, pages, buckets, level, metric: _, across: _, used: _, waiting: _ } =
            self;
        out.record(|out| {
            out.field("root", root);
            out.field("focus", focus);
            out.field("pages", pages);
            out.field("frontier", buckets);
            out.field("level", level);
        });
    }
}

// It is of no use until it has been revived.
load!([] Field, |input| input.record(|input| Ok(Self {
    root: input.field("root")?,
    focus: input.field("focus")?,
    pages: input.field("pages")?,
    buckets: input.field("frontier")?,
    level: input.field("level")?,
    metric: Metric::COARSE,
    across: 0,
    used: 0,
    waiting: 0,
})));

impl Field {
    /// Checks a field that has been loaded against its layer, and works out what was left out.
    pub fn revive(&mut self, layer: &Layer) -> Result<(), Fault> {
        let (size, pages) = (layer.room.size, (layer.room.size + (SIDE - 1)) / SIDE);
        let on_map = |node: IVec2| node.cmpge(IVec2::ZERO).all() && node.cmplt(size).all();
        self.across = pages.x;
        self.used = self.pages.iter().flatten().count();
        self.waiting = self.buckets.iter().map(Vec::len).sum();
        require(self.pages.len() == (pages.x * pages.y) as usize, "it is not of this map")?;
        require(self.buckets.len() == self.metric.buckets(layer), "it is not of this class")?;
        let frontier = self.buckets.iter().flatten().map(|&[x, y]| IVec2::new(x.into(), y.into()));
        let mut reached = frontier.chain([self.root]);
        let sound = on_map(self.focus) && reached.all(|node| on_map(node) && self.mark(node) != 0);
        require(sound, "a node is off the map, or was never reached")?;

        self.set_cost(self.root, 0);
        let mut chain = Vec::new();
        for page in 0..self.pages.len() as i32 {
            let corner = IVec2::new(page % self.across, page / self.across) * SIDE;
            let cells = if self.pages[page as usize].is_some() { CELLS as i32 } else { 0 };
            for start in (0..cells).map(|cell| corner + IVec2::new(cell % SIDE, cell / SIDE)) {
                let mut node = start;
                while self.mark(node) & (SEEN | COSTED) == SEEN {
                    let next = node + MOVES[usize::from(self.mark(node) & 7)];
                    let leads_on = on_map(node) && on_map(next) && self.mark(next) != 0;
                    require(leads_on && chain.len() < self.used * CELLS, "a way leads nowhere")?;
                    chain.push(std::mem::replace(&mut node, next));
                }
                while let Some(before) = chain.pop() {
                    let (page, cell) = self.place(node);
                    let cost = self.pages[page].as_ref().map_or(0, |page| page.costs[cell]);
                    let weight = u32::from(layer.cost.cells[layer.cost.place(node)]);
                    self.set_cost(
                        before,
                        cost.wrapping_add(self.metric.between(before, node) * weight),
                    );
                    node = before;
                }
            }
        }
        let marks = self.pages.iter_mut().flatten().flat_map(|page| &mut page.marks);
        marks.for_each(|mark| *mark &= !COSTED);
        Ok(())
    }

    fn mark(&self, node: IVec2) -> u8 {
        let (page, cell) = self.place(node);
        self.pages[page].as_ref().map_or(0, |page| page.marks[cell])
    }

    fn set_cost(&mut self, node: IVec2, cost: u32) {
        let (page, cell) = self.place(node);
        if let Some(page) = &mut self.pages[page] {
            page.costs[cell] = cost;
            page.marks[cell] |= COSTED;
        }
    }
}
