//! What a field knows of the nodes in one square of cells.

use glam::IVec2;

use crate::codec::{Fault, Sink, Walk, load, record, require};
use crate::level::lattice::{FRACTION, MOVES, Node, cell_of, is_centre};
use crate::math::lanes::set_lanes;

pub(super) const SIDE: i32 = 32;
pub(super) const CELLS: usize = (SIDE * SIDE) as usize;

/// The lowest three bits of a mark are a move.
const SEEN: u8 = 1 << 3;
const SETTLED: u8 = 1 << 4;
/// The way on is no move, and stands among the page's links.
const LINKED: u8 = 1 << 5;

/// The way from a node toward a root.
#[derive(Clone, Copy)]
pub(super) enum Onward {
    /// One of [`MOVES`], by its place.
    Move(u8),
    Node(Node),
}

impl Onward {
    /// The opposite of the move at this place.
    #[inline]
    pub fn back(number: usize) -> Self {
        Self::Move(number as u8 ^ 1)
    }
}

#[derive(Clone)]
pub(super) struct Page {
    /// Of the centres of the cells. Costs wrap, and only ever meet others that are near them.
    costs: [u32; CELLS],
    marks: [u8; CELLS],
    /// In the order of their nodes.
    links: Vec<Link>,
}

/// The way on from an extra node, or from a centre that leads to one.
#[derive(Clone, Copy)]
struct Link {
    node: Node,
    onward: Node,
    cost: u32,
    mark: u8,
}

record!([] Link { node, onward, cost, mark });

impl Walk for Page {
    fn walk(&self, out: &mut impl Sink) {
        let Self { costs, marks, links } = self;
        let seen = costs.iter().zip(marks).filter(|(_, mark)| **mark != 0);
        out.record(|out| {
            out.key("marks");
            out.bytes(marks);
            out.key("costs");
            out.bytes(&Vec::from_iter(seen.flat_map(|(cost, _)| cost.to_le_bytes())));
            out.field("links", links);
        });
    }
}

load!([] Page, |input| input.record(|input| {
    let marks = input.field_with("marks", |input| Ok(input.cbor.bytes()?))?;
    let marks: [u8; CELLS] = marks.try_into().map_err(|_| Fault::new("a page has 1024 cells"))?;
    let given = input.field_with("costs", |input| Ok(input.cbor.bytes()?))?;
    let seen = Vec::from_iter((0..CELLS).filter(|&cell| marks[cell] != 0));
    require(given.len() == 4 * seen.len(), "each cell that was reached has a cost")?;
    let mut costs = [0; CELLS];
    for (cell, &cost) in seen.into_iter().zip(given.as_chunks().0) {
        costs[cell] = u32::from_le_bytes(cost);
    }
    Ok(Self { costs, marks, links: input.field("links")? })
}));

impl Default for Page {
    fn default() -> Self {
        Self { costs: [0; CELLS], marks: [0; CELLS], links: Vec::new() }
    }
}

#[inline]
fn number_of(cell: IVec2) -> usize {
    ((cell.y & (SIDE - 1)) * SIDE + (cell.x & (SIDE - 1))) as usize
}

#[inline(always)]
fn improves(mark: u8, old: u32, new: u32) -> bool {
    (mark == 0) | ((mark & SETTLED == 0) & ((new.wrapping_sub(old) as i32) < 0))
}

impl Page {
    fn link_of(&self, node: Node) -> Result<usize, usize> {
        self.links.binary_search_by_key(&node.to_array(), |link| link.node.to_array())
    }

    #[inline]
    pub fn settled(&self, node: Node) -> Option<(u32, Node)> {
        let (cell, link) =
            (number_of(cell_of(node)), || Some(self.links[self.link_of(node).ok()?]));
        match self.marks[cell] {
            _ if !is_centre(node) => {
                link().filter(|link| link.mark & SETTLED != 0).map(|link| (link.cost, link.onward))
            }
            mark if mark & SETTLED == 0 => None,
            mark if mark & LINKED != 0 => Some((self.costs[cell], link()?.onward)),
            mark => Some((self.costs[cell], node + (MOVES[usize::from(mark & 7)] << FRACTION))),
        }
    }

    /// The cost so far of a node that has been reached and not settled.
    pub fn unsettled(&self, node: Node) -> Option<u32> {
        let cell = number_of(cell_of(node));
        let (mark, cost) = match is_centre(node) {
            true => (self.marks[cell], self.costs[cell]),
            false => self
                .link_of(node)
                .ok()
                .map(|place| (self.links[place].mark, self.links[place].cost))?,
        };
        (mark & (SEEN | SETTLED) == SEEN).then_some(cost)
    }

    /// Settles a node, and returns its cost, unless it was settled before.
    #[inline]
    pub fn settle(&mut self, node: Node) -> Option<u32> {
        let (mark, cost) = if is_centre(node) {
            let cell = number_of(cell_of(node));
            (&mut self.marks[cell], self.costs[cell])
        } else {
            let place = self.link_of(node).ok()?;
            let link = &mut self.links[place];
            (&mut link.mark, link.cost)
        };
        (std::mem::replace(mark, *mark | SETTLED) & SETTLED == 0).then_some(cost)
    }

    /// Offers a way through a cell to those that some `moves` lead to, at these costs for a straight
    /// one and a diagonal one. Returns the moves that were better, or does nothing if the cell is at
    /// the edge. Most are not better, and sieving them without a branch halves the time of a search.
    #[inline]
    pub fn improve_round(&mut self, cell: IVec2, moves: u8, costs: [u32; 2]) -> Option<u8> {
        if ((cell & (SIDE - 1)) - 1).as_uvec2().max_element() >= SIDE as u32 - 2 {
            return None;
        }
        let other = |step: IVec2| {
            number_of(cell).wrapping_add_signed((step.y * SIDE + step.x) as isize) % CELLS
        };
        let mut better = 0;
        for (number, &step) in MOVES.iter().enumerate() {
            better |= u8::from(improves(
                self.marks[other(step)],
                self.costs[other(step)],
                costs[number / 4],
            )) << number;
        }
        for number in set_lanes((better & moves).into()) {
            let other = other(MOVES[number]);
            (self.costs[other], self.marks[other]) = (costs[number / 4], SEEN | (number as u8 ^ 1));
        }
        Some(better & moves)
    }

    /// Takes a way to a node if it is the best so far, and says whether it was.
    #[inline]
    pub fn improve(&mut self, node: Node, cost: u32, onward: Onward) -> bool {
        let cell = number_of(cell_of(node));
        if is_centre(node) && !improves(self.marks[cell], self.costs[cell], cost) {
            return false;
        }
        match onward {
            Onward::Move(number) => (self.costs[cell], self.marks[cell]) = (cost, SEEN | number),
            Onward::Node(onward) => {
                let new = Link { node, onward, cost, mark: SEEN };
                match self.link_of(node) {
                    Err(place) => self.links.insert(place, new),
                    Ok(place) => match &mut self.links[place] {
                        old if improves(old.mark, old.cost, cost) => *old = new,
                        _ => return false,
                    },
                }
                if is_centre(node) {
                    (self.costs[cell], self.marks[cell]) = (cost, SEEN | LINKED);
                }
            }
        }
        true
    }
}
