//! The graph that routes are searched on, for a body of one radius among one set of walls.
//!
//! Its nodes are the centres of the cells where the body fits, and extra nodes in the gaps that
//! those miss. It is kept in pages, and an edit makes only the pages near it afresh. It knows walls
//! by their edges, so the inside of a polygon is a region like any other, which nobody can reach.

mod cache;
mod frame;
mod narrows;
mod page;
mod regions;

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use glam::{IVec2, Vec2};

pub(super) use self::cache::Lattices;
pub(super) use self::frame::{FRACTION, Frame, Node, cell_of, centre_of, each_within, is_centre};
pub(super) use self::page::MOVES;
use self::page::{Page, SIDE};
use self::regions::{Join, Regions};
use super::shapes::Bounds;
use super::walls::{Walls, about_as_near, distinct_sides};

#[derive(Clone)]
pub(super) struct Lattice {
    pub frame: Frame,
    /// The pages along each side.
    size: IVec2,
    pages: Vec<Arc<Page>>,
    /// What each page finds for itself, before it is linked to those round it.
    extras: Vec<Arc<Vec<Node>>>,
    open: Arc<Page>,
    regions: Regions,
    nearest: Arc<Mutex<Option<Nearest>>>,
}

/// The last answer of [`Lattice::nearest_in`], after its question. A whole army asks the same.
type Nearest = ((u32, [u32; 2]), Vec<Vec2>);

/// How far from an edit the nodes and the links can change.
pub(super) fn reach_of_an_edit(radius: f32, frame: &Frame) -> f32 {
    1.1 * radius + 5.5 * frame.cell
}

impl Lattice {
    pub fn new(walls: &Walls<'_>, frame: Frame) -> Self {
        let (size, open) = ((frame.size + (SIDE - 1)) / SIDE, Arc::new(Page::open()));
        let count = size.element_product() as usize;
        let (pages, extras) = (vec![open.clone(); count], vec![open.extras.clone(); count]);
        let (regions, nearest) = Default::default();
        let mut lattice = Self { frame, size, pages, extras, open, regions, nearest };
        lattice.regions.joins = vec![Arc::default(); count];
        lattice.rebuild(walls, &Vec::from_iter(0..count), &Vec::from_iter(0..count), true);
        lattice
    }

    /// Follows edits within these boxes.
    fn update(&mut self, walls: &Walls<'_>, edits: &[Bounds]) {
        let reach = reach_of_an_edit(walls.radius, &self.frame);
        let touched = edits.iter().map(|edit| self.frame.cells_in(edit.grown(reach)));
        let touched = touched.filter(|[first, last]| first.cmple(*last).all());
        let pages = touched.flat_map(|cells| each_within(cells.map(|cell| cell / SIDE)));
        let pages = BTreeSet::from_iter(pages.map(|page| self.number_of(page)));
        let joined = BTreeSet::from_iter(pages.iter().flat_map(|&page| self.around(page)));
        self.nearest = Arc::default();
        self.rebuild(walls, &Vec::from_iter(pages), &Vec::from_iter(joined), false);
    }

    /// Makes some `pages` afresh, and then the joins of those that are `joined` to them.
    fn rebuild(
        &mut self,
        walls: &Walls<'_>,
        pages: &[usize],
        joined: &[usize],
        mut renumber: bool,
    ) {
        let reach = walls.radius + 3.5 * self.frame.cell;
        let (open, walled): (Vec<usize>, Vec<usize>) = pages.iter().partition(|&&page| {
            let cells = self.cells_of(page);
            let is_inside = self.frame.has(cells[0] - 2) && self.frame.has(cells[1] + 2);
            is_inside && walls.are_clear_of(self.frame.bounds_of(cells).grown(reach))
        });
        for page in open {
            renumber |= self.pages[page].part_count != 1;
            (self.pages[page], self.extras[page]) = (self.open.clone(), self.open.extras.clone());
        }
        for &page in &walled {
            self.extras[page] = narrows::find(walls, &self.frame, self.cells_of(page)).into();
        }
        for &page in &walled {
            let nearby = self.around(page).flat_map(|page| self.extras[page].iter().copied());
            let new = Page::new(
                walls,
                &self.frame,
                self.corner_of(page),
                self.extras[page].clone(),
                nearby,
            );
            renumber |= new.part_count != self.pages[page].part_count;
            self.pages[page] = Arc::new(new);
        }
        for &page in joined {
            let joins = self.joins_of(page);
            if *self.regions.joins[page] != joins {
                (self.regions.joins[page], renumber) = (joins.into(), true);
            }
        }
        if renumber {
            self.regions.number(self.pages.iter().map(|page| page.part_count));
        }
    }

    fn joins_of(&self, number: usize) -> Vec<Join> {
        let (page, corner, mut joins) = (&self.pages[number], self.corner_of(number), Vec::new());
        if Arc::ptr_eq(page, &self.open) {
            // The cells just outside an open page are open too, and all in one part of their pages.
            let beyond = [IVec2::X, IVec2::Y].map(|way| self.part(centre_of(corner + way * SIDE)));
            return beyond
                .into_iter()
                .flatten()
                .map(|(page, part)| (1, page as u32, part))
                .collect();
        }
        let is_inner =
            |node: Node| (cell_of(node) - corner - 2).as_uvec2().max_element() < SIDE as u32 - 4;
        for (node, part) in page.nodes(corner).filter(|&(node, _)| !is_inner(node)) {
            for next in page.neighbours(node) {
                if self.page_at(next).is_some_and(|other| other > number)
                    && let Some((other, their_part)) = self.part(next)
                    && !joins.contains(&(part, other as u32, their_part))
                {
                    joins.push((part, other as u32, their_part));
                }
            }
        }
        joins
    }

    #[inline]
    fn number_of(&self, page: IVec2) -> usize {
        (page.y * self.size.x + page.x) as usize
    }

    fn corner_of(&self, page: usize) -> IVec2 {
        IVec2::new(page as i32 % self.size.x, page as i32 / self.size.x) * SIDE
    }

    /// The first and the last cell of a page.
    fn cells_of(&self, page: usize) -> [IVec2; 2] {
        let corner = self.corner_of(page);
        [corner, (corner + (SIDE - 1)).min(self.frame.size - 1)]
    }

    /// A page and those that touch it.
    fn around(&self, page: usize) -> impl Iterator<Item = usize> {
        let page = self.corner_of(page) / SIDE;
        let pages = [(page - 1).max(IVec2::ZERO), (page + 1).min(self.size - 1)];
        each_within(pages).map(|page| self.number_of(page))
    }

    #[inline]
    fn page_at(&self, node: Node) -> Option<usize> {
        self.frame.has(cell_of(node)).then(|| self.number_of(cell_of(node) >> SIDE.ilog2()))
    }

    /// The page of a node, and its part of that page, if the body fits there.
    #[inline]
    fn part(&self, node: Node) -> Option<(usize, u16)> {
        let number = self.page_at(node)?;
        let page = &self.pages[number];
        Some((number, page.parts[page.number(node)?])).filter(|&(_, part)| part > 0)
    }

    /// Whether the body is clear of every obstacle anywhere in the cell at `point`.
    #[inline]
    pub fn is_ample(&self, point: Vec2) -> bool {
        let cell = self.frame.cell_at(point);
        self.frame.has(cell) && self.pages[self.number_of(cell >> SIDE.ilog2())].is_ample(cell)
    }

    /// Equal for two nodes if there is a way between them.
    #[inline]
    pub fn region(&self, node: Node) -> Option<u32> {
        self.part(node).map(|(page, part)| self.regions.of_page(page)[usize::from(part) - 1])
    }

    /// The bits of the [`MOVES`] that can be made from a node, and the ends of its links.
    #[inline]
    pub fn ways_out(&self, node: Node) -> (u8, &[Node]) {
        self.page_at(node).map_or((0, &[]), |page| self.pages[page].ways_out(node))
    }

    /// Each page that has some of these cells, with the first and the last of those.
    pub fn parts_within(&self, cells: [IVec2; 2]) -> impl Iterator<Item = ([IVec2; 2], &Page)> {
        let pages = each_within(cells.map(|cell| cell >> SIDE.ilog2()));
        pages.filter(move |_| cells[0].cmple(cells[1]).all()).map(move |page| {
            let part = [(page * SIDE).max(cells[0]), (page * SIDE + (SIDE - 1)).min(cells[1])];
            (part, &*self.pages[self.number_of(page)])
        })
    }

    pub fn neighbours(&self, node: Node) -> impl Iterator<Item = Node> {
        self.page_at(node).into_iter().flat_map(move |page| self.pages[page].neighbours(node))
    }

    /// A node that a body at `point` can go straight to. Beyond the frame there are no walls.
    #[inline]
    pub fn node_at(&self, walls: &Walls<'_>, point: Vec2) -> Option<Node> {
        let point = if walls.tiles.is_some() { point } else { self.frame.clamp(point) };
        let own = centre_of(self.frame.cell_at(point).clamp(IVec2::NEG_ONE, self.frame.size));
        match self.part(own) {
            Some((page, _)) if !self.pages[page].is_tight => Some(own),
            Some(_) if walls.passes(point, self.frame.point(own)) => Some(own),
            _ => self.node_near(walls, point, cell_of(own)),
        }
    }

    fn node_near(&self, walls: &Walls<'_>, point: Vec2, cell: IVec2) -> Option<Node> {
        let is_near = |node: &Node| (cell_of(*node) - cell).abs().max_element() <= 2;
        let extras =
            self.around(self.page_at(centre_of(cell))?).flat_map(|page| self.extras[page].iter());
        let centres = each_within([cell - 2, cell + 2])
            .map(centre_of)
            .filter(|&node| self.part(node).is_some());
        let mut nodes = Vec::from_iter(centres.chain(extras.copied().filter(is_near)));
        nodes.sort_by_key(|&node| self.frame.point(node).distance_squared(point).to_bits());
        // A body that is wedged has a way only for one that is a little thinner, or for its centre.
        let is_crushed = walls.nearest(point.extend(0.0), 0.9 * walls.radius).is_some();
        [1.0, 0.97].into_iter().chain(is_crushed.then_some(0.0)).find_map(|part| {
            let walls = Walls { radius: part * walls.radius, ..*walls };
            nodes.iter().copied().find(|&node| walls.passes(point, self.frame.point(node)))
        })
    }

    /// The nodes of a region that are nearest to `point`, one on each side that is about as near.
    pub fn nearest_in(&self, region: u32, point: Vec2) -> Vec<Vec2> {
        let question = (region, point.to_array().map(f32::to_bits));
        let last = || self.nearest.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, sides)) = last().as_ref().filter(|(asked, _)| *asked == question) {
            return sides.clone();
        }
        let sides = self.find_nearest(region, point);
        *last() = Some((question, sides.clone()));
        sides
    }

    fn find_nearest(&self, region: u32, point: Vec2) -> Vec<Vec2> {
        let (point, side) = (self.frame.clamp(point), SIDE as f32 * self.frame.cell);
        let home = self.frame.cell_at(point) / SIDE;
        let (mut places, mut enough) = (Vec::new(), f32::INFINITY);
        for ring in 0..self.size.max_element() {
            if (ring - 1) as f32 * side > enough {
                break;
            }
            let square = [(home - ring).max(IVec2::ZERO), (home + ring).min(self.size - 1)];
            for page in
                each_within(square).filter(|&page| (page - home).abs().max_element() == ring)
            {
                let regions = self.regions.of_page(self.number_of(page));
                let Bounds { min, max } =
                    self.frame.bounds_of([page * SIDE, page * SIDE + (SIDE - 1)]);
                if point.distance(point.clamp(min.truncate(), max.truncate())) > enough
                    || !regions.contains(&region)
                {
                    continue;
                }
                for (node, part) in self.pages[self.number_of(page)].nodes(page * SIDE) {
                    let (place, distance) =
                        (self.frame.point(node), self.frame.point(node).distance(point));
                    if regions[usize::from(part) - 1] == region && distance <= enough {
                        enough = enough.min(about_as_near(distance, self.frame.cell));
                        places.push(place.extend(0.0));
                    }
                }
            }
        }
        let sides = distinct_sides(point.extend(0.0), places, self.frame.cell);
        sides.into_iter().map(|side| side.truncate()).collect()
    }
}
