//! A part of a lattice, copied into plain arrays for a search that covers all of it.

use glam::{IVec2, Vec2};

use super::footing::Footing;
use super::grid::Grid;
use super::lattice::{Frame, MOVES, Node, cell_of, centre_of, each_within, is_centre};
use super::tiles::tile_of;

/// The greatest weight, which bounds the times of a search and so its memory.
const DEAREST: f32 = 255.0;

/// Its nodes are numbered: the centres of its cells, and then the extra nodes in gaps.
pub(crate) struct Window {
    pub grid: Grid,
    /// For each cell, a bit for each of [`Window::MOVES`] that can be made from its centre. No move
    /// starts at the rim.
    pub moves: Vec<u8>,
    /// For each cell, whether a wall may part a point in it from its centre. Empty if none can.
    pub tight: Vec<bool>,
    /// What each cell's ground costs, with 1 for the cheapest. Empty if all cost the same.
    pub weights: Vec<f32>,
    pub extras: Vec<Vec2>,
    /// The ways to and from the extra nodes, in the order of their first ends.
    links: Vec<[u32; 2]>,
    /// For each node, whether it has any. Empty if none has.
    is_linked: Vec<bool>,
}

impl Window {
    /// The straight moves, then the diagonal ones. A move and its opposite differ in the lowest bit.
    pub const MOVES: [IVec2; 8] = MOVES;

    /// Open ground between two corners.
    pub fn open(cell: f32, corners: [Vec2; 2]) -> Self {
        let frame = Frame { origin: Vec2::ZERO, cell, size: IVec2::ZERO };
        let mut window = Self::on(&frame, corners.map(|corner| tile_of(corner / cell)), u8::MAX);
        window.shut_rim();
        window
    }

    /// These cells of a frame and a rim round them, all with the same `moves`.
    fn on(frame: &Frame, [first, last]: [IVec2; 2], moves: u8) -> Self {
        let origin = frame.origin + (first - 1).as_vec2() * frame.cell;
        let grid = Grid { origin, cell: frame.cell, size: (last - first).max(IVec2::ZERO) + 3 };
        let moves = vec![moves; grid.len()];
        Self {
            grid,
            moves,
            tight: vec![],
            weights: vec![],
            extras: vec![],
            links: vec![],
            is_linked: vec![],
        }
    }

    fn shut_rim(&mut self) {
        let (width, len) = (self.grid.size.x as usize, self.grid.len());
        self.moves[..width].fill(0);
        self.moves[len - width..].fill(0);
        self.moves.chunks_mut(width).for_each(|row| (row[0], row[width - 1]) = (0, 0));
    }

    pub fn len(&self) -> usize {
        self.moves.len() + self.extras.len()
    }

    #[inline]
    pub fn point(&self, node: usize) -> Vec2 {
        match node.checked_sub(self.moves.len()) {
            Some(extra) => self.extras[extra],
            None => self.grid.centre(node),
        }
    }

    /// The cell that a node lies in.
    #[inline]
    pub fn cell_of(&self, node: usize) -> usize {
        if node < self.moves.len() {
            node
        } else {
            self.grid.number_at(self.point(node)).unwrap_or(0)
        }
    }

    #[inline]
    pub fn has_links(&self, node: usize) -> bool {
        self.is_linked.get(node) == Some(&true)
    }

    /// The other ends of a node's links.
    #[inline]
    pub fn linked(&self, node: usize) -> impl Iterator<Item = usize> {
        let first = self.links.partition_point(|link| (link[0] as usize) < node);
        let own = self.links[first..].iter().take_while(move |link| link[0] as usize == node);
        own.map(|link| link[1] as usize)
    }

    #[inline]
    pub fn is_tight(&self, cell: usize) -> bool {
        self.tight.get(cell) == Some(&true)
    }

    /// Whether one who leaves a cell in a `direction` passes the corner of a wall.
    #[inline]
    pub fn has_a_corner_toward(&self, cell: usize, direction: Vec2) -> bool {
        let is_open = |number: usize| self.moves[cell] >> number & 1 == 1;
        let is_a_corner = |number: usize| {
            let step = MOVES[number];
            let (along_x, along_y) = (usize::from(step.x < 0), 2 + usize::from(step.y < 0));
            !is_open(number)
                && is_open(along_x)
                && is_open(along_y)
                && step.as_vec2().dot(direction) > 0.3
        };
        self.moves[cell] != u8::MAX && (4..8).any(is_a_corner)
    }

    /// A `direction` out of a cell or, if that leads into the corner of a wall, the nearer side of it.
    #[inline]
    pub fn clear_of_corners(&self, cell: usize, direction: Vec2) -> Vec2 {
        let (signs, parts) = (direction.signum(), direction.abs());
        let is_cut =
            |number: usize| MOVES[number].as_vec2() == signs && self.moves[cell] >> number & 1 == 0;
        match self.moves[cell] != u8::MAX && parts.min_element() > 0.4 && (4..8).any(is_cut) {
            true if parts.x >= parts.y => Vec2::new(signs.x, 0.0),
            true => Vec2::new(0.0, signs.y),
            false => direction,
        }
    }

    /// How often one of the moves can be made in a row from a cell, up to `most`.
    fn run(&self, cell: usize, number: usize, most: usize) -> usize {
        let stride = (MOVES[number].y * self.grid.size.x + MOVES[number].x) as isize;
        let onward = |&cell: &usize| {
            (self.moves[cell] >> number & 1 == 1).then(|| cell.wrapping_add_signed(stride))
        };
        std::iter::successors(onward(&cell), onward).take(most).count()
    }

    /// The lengths from a cell to the walls on the left and on the right of one who crosses it in a
    /// `direction`, if both are within `reach`.
    pub fn sides(&self, cell: usize, direction: Vec2, reach: f32) -> Option<[f32; 2]> {
        let to_the_left =
            |number: &usize| direction.perp().dot(MOVES[*number].as_vec2().normalize());
        let left = (0..MOVES.len()).max_by(|a, b| to_the_left(a).total_cmp(&to_the_left(b)))?;
        let step = MOVES[left].as_vec2().length() * self.grid.cell;
        let most = (reach / step) as usize;
        let side = |number: usize| Some(self.run(cell, number, most)).filter(|&run| run < most);
        Some([side(left)?, side(left ^ 1)?].map(|run| run as f32 * step))
    }

    /// Whether some line through a node has no more than `width` cells between two walls.
    pub fn is_narrow(&self, node: usize, width: usize) -> bool {
        if node >= self.moves.len() {
            return width > 0;
        }
        let run = |number: usize| self.run(node, number, width);
        (0..4).any(|line| {
            (run(2 * line) + run(2 * line + 1)) * if line < 2 { 5 } else { 7 } < 5 * width
        })
    }

    /// A node that a body at `point` can go straight to.
    pub fn node_at(&self, footing: Option<&Footing<'_>>, point: Vec2) -> Option<usize> {
        let cell = self.grid.number_at(point)?;
        let Some(footing) = footing.filter(|_| self.is_tight(cell)) else { return Some(cell) };
        let foothold = footing.foothold(point)?;
        let extra = self.extras.binary_search_by(|extra| by_place(*extra, foothold));
        extra.map(|extra| self.moves.len() + extra).ok().or(self.grid.number_at(foothold))
    }
}

/// An order of points: by x, and then by y.
pub(crate) fn by_place(a: Vec2, b: Vec2) -> std::cmp::Ordering {
    a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y))
}

impl Footing<'_> {
    /// The point of a node that a body at `point` can go straight to.
    pub fn foothold(&self, point: Vec2) -> Option<Vec2> {
        self.lattice().node_at(&self.walls, point).map(|node| self.frame.point(node))
    }

    /// Whether the body can go straight from one point to another.
    pub fn passes(&self, from: Vec2, to: Vec2) -> bool {
        self.walls.passes(from, to)
    }

    /// Its lattice between two corners. Without a map, the ground beyond the lattice is open.
    pub fn window(&self, corners: [Vec2; 2]) -> Window {
        let (frame, lattice, is_closed) = (self.frame, self.lattice(), self.walls.tiles.is_some());
        let wanted = corners.map(|corner| frame.cell_at(corner));
        let known = [wanted[0].max(IVec2::ZERO), wanted[1].min(frame.size - 1)];
        let cells = if is_closed { known } else { wanted };
        let mut window = Window::on(frame, cells, if is_closed { 0 } else { u8::MAX });
        let grid = window.grid;
        let number = |cell: IVec2| grid.number(cell - cells[0] + 1);

        // A lattice without a map ends in open cells, which lead on to the ground beyond.
        let copied = if is_closed {
            known
        } else {
            [known[0].max(IVec2::ONE), known[1].min(frame.size - 2)]
        };
        let mut links = Vec::new();
        for (part, page) in lattice.parts_within(copied) {
            for y in part[0].y..=part[1].y {
                let (row, first) = (page.moves_along(y, part[0].x, part[1].x), part[0].with_y(y));
                if let Some(start) = number(first) {
                    window.moves[start..][..row.len()].copy_from_slice(row);
                }
            }
            if page.is_tight {
                window.tight.resize(grid.len(), false);
                let tight = each_within(part).filter(|&cell| !page.is_ample(cell));
                tight.filter_map(number).for_each(|cell| window.tight[cell] = true);
            }
            links.extend(page.links_within(part));
        }
        window.shut_rim();
        self.link(&mut window, &links, number);
        if !self.costs.is_even() {
            let weight =
                |cell| (self.costs.at(cell) as f32 / self.costs.cheapest as f32).min(DEAREST);
            window.weights =
                each_within([cells[0] - 1, cells[0] - 2 + grid.size]).map(weight).collect();
        }
        window
    }

    fn link(
        &self,
        window: &mut Window,
        links: &[[Node; 2]],
        number: impl Fn(IVec2) -> Option<usize>,
    ) {
        let starts = links.iter().map(|link| link[0]).filter(|&node| !is_centre(node));
        window.extras = starts.map(|node| self.frame.point(node)).collect();
        window.extras.sort_by(|a, b| by_place(*a, *b));
        window.extras.dedup();
        let place = |node: Node| match centre_of(cell_of(node)) == node {
            true => number(cell_of(node)),
            false => {
                let point = self.frame.point(node);
                let extra = window.extras.binary_search_by(|extra| by_place(*extra, point));
                extra.ok().map(|extra| window.moves.len() + extra)
            }
        };
        let links =
            links.iter().filter_map(|&[from, to]| Some([place(from)? as u32, place(to)? as u32]));
        window.links = links.collect();
        window.links.sort_unstable();
        window.is_linked = vec![false; if window.links.is_empty() { 0 } else { window.len() }];
        window.links.iter().for_each(|link| window.is_linked[link[0] as usize] = true);
    }
}
