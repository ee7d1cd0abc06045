//! One square of a lattice: its nodes, and the ways out of each.

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use glam::IVec2;

use super::frame::{Frame, Node, cell_of, centre_of, each_within, is_centre};
use crate::level::walls::{SNUG, Vicinity, Walls};

/// The cells along a page's side.
pub(super) const SIDE: i32 = 16;
const CELLS: usize = (SIDE * SIDE) as usize;

/// The longest link to an extra node, in cells.
pub(super) const LINK: f32 = 1.5;

/// The cells round a page that its moves and links reach.
const HALO: i32 = 2;
const WIDE: i32 = SIDE + 2 * HALO;

/// The straight moves, then the diagonal ones. A move and its opposite differ in the lowest bit.
pub(in crate::level) const MOVES: [IVec2; 8] = [
    IVec2::new(1, 0),
    IVec2::new(-1, 0),
    IVec2::new(0, 1),
    IVec2::new(0, -1),
    IVec2::new(1, 1),
    IVec2::new(-1, -1),
    IVec2::new(1, -1),
    IVec2::new(-1, 1),
];

/// Whether the body fits in one tile, so that the centres of the tiles find every gap between them.
pub(super) fn fits_tiles(walls: &Walls<'_>) -> bool {
    walls.tiles.is_none_or(|tiles| SNUG * walls.radius <= 0.5 * tiles.tile_size)
}

/// Its nodes are numbered: the centres of its cells, and then its extra nodes.
pub(in crate::level) struct Page {
    /// For each cell, one bit for each of [`MOVES`] that can be made from its centre.
    moves: [u8; CELLS],
    pub extras: Arc<Vec<Node>>,
    /// The other end of each link, and where each node's links start. Both are empty without links.
    links: Vec<Node>,
    starts: Vec<u32>,
    /// For each node, its part of the page, counted from 1, or 0 where the body does not fit. There
    /// is a way within the page between any two nodes of one part.
    pub parts: Vec<u16>,
    pub part_count: u16,
    /// Whether a wall may lie between a point and the centre of its own cell.
    pub is_tight: bool,
    /// For each row, a bit for each cell that is [ample](Room::Ample).
    ample: [u16; SIDE as usize],
}

/// What a body finds at the centre of a cell.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Room {
    InTile,
    None,
    /// It fits, but a wall is near enough to cut a move.
    Tight,
    /// It is clear of every obstacle anywhere in the cell.
    Ample,
}

/// The room in the cells of a page and its halo.
struct Survey {
    first: IVec2,
    rooms: [Room; (WIDE * WIDE) as usize],
}

impl Survey {
    fn new(walls: &Walls<'_>, frame: &Frame, corner: IVec2) -> Self {
        let cells = [corner - HALO, corner + (SIDE - 1 + HALO)];
        let mut survey = Self { first: cells[0], rooms: [Room::Ample; _] };
        for (room, cell) in survey.rooms.iter_mut().zip(each_within(cells)) {
            if !frame.has(cell) || walls.tiles.is_some_and(|tiles| tiles.room(cell) == 0) {
                *room = Room::InTile;
            }
        }
        let (area, ample) = (frame.bounds_of(cells), walls.radius + 0.75 * frame.cell);
        let measured = if fits_tiles(walls) { walls.without_tiles() } else { *walls };
        let reach = 0.5 * area.size().max_element() + ample;
        let _ = measured.along([area.centre(); 2], reach, |piece, _| {
            let [first, last] = frame.cells_in(piece.bounds().grown(ample));
            for cell in each_within([first.max(cells[0]), last.min(cells[1])]) {
                let room = &mut survey.rooms[Self::place(cell - cells[0])];
                if *room > Room::None {
                    match piece.gap(frame.point(centre_of(cell)).extend(0.0)).distance {
                        gap if gap <= SNUG * walls.radius => *room = Room::None,
                        gap if gap < ample => *room = Room::Tight,
                        _ => {}
                    }
                }
            }
            Continue(())
        });
        survey
    }

    #[inline]
    fn place(offset: IVec2) -> usize {
        (offset.y * WIDE + offset.x) as usize
    }

    #[inline]
    fn at(&self, cell: IVec2) -> Room {
        self.rooms[Self::place(cell - self.first)]
    }
}

/// The same whichever end comes first.
fn passes(walls: &Walls<'_>, frame: &Frame, a: Node, b: Node) -> bool {
    let [from, to] = if a.to_array() < b.to_array() { [a, b] } else { [b, a] };
    walls.passes(frame.point(from), frame.point(to))
}

impl Page {
    /// A page with nothing on it or near it.
    pub fn open() -> Self {
        Self {
            moves: [u8::MAX; CELLS],
            extras: Arc::default(),
            links: Vec::new(),
            starts: Vec::new(),
            parts: vec![1; CELLS],
            part_count: 1,
            is_tight: false,
            ample: [u16::MAX; _],
        }
    }

    /// The page whose first cell is `corner`, with its own `extras`. Those of the pages round it
    /// are `nearby`.
    pub fn new(
        walls: &Walls<'_>,
        frame: &Frame,
        corner: IVec2,
        extras: Arc<Vec<Node>>,
        nearby: impl Iterator<Item = Node>,
    ) -> Self {
        let (cells, mut vicinity) = ([corner, corner + (SIDE - 1)], Vicinity::default());
        vicinity.survey(walls, frame.bounds_of(cells).grown(1.2 * walls.radius + 3.0 * frame.cell));
        let walls = &walls.within(&vicinity);
        let survey = Survey::new(walls, frame, corner);
        let in_reach =
            |node: &Node| cell_of(*node).clamp(cells[0] - HALO, cells[1] + HALO) == cell_of(*node);
        let nearby = Vec::from_iter(nearby.filter(in_reach));
        let is_tight = survey.rooms.iter().any(|&room| room == Room::Tight || room == Room::None);
        let mut page = Self { moves: [0; CELLS], extras, is_tight, ..Self::open() };
        for cell in each_within(cells).filter(|&cell| survey.at(cell) != Room::Ample) {
            page.ample[(cell.y - corner.y) as usize] &= !(1 << (cell.x - corner.x));
        }
        page.find_moves(walls, frame, &survey, cells);
        page.find_links(walls, frame, &survey, cells, &nearby);
        page.find_parts(&survey, cells);
        page
    }

    fn find_moves(&mut self, walls: &Walls<'_>, frame: &Frame, survey: &Survey, cells: [IVec2; 2]) {
        let is_own = |cell: IVec2| cell.clamp(cells[0], cells[1]) == cell;
        for from in
            each_within([cells[0] - 1, cells[1] + 1]).filter(|&from| survey.at(from) > Room::None)
        {
            for number in (0..MOVES.len()).step_by(2) {
                let to = from + MOVES[number];
                let beside = [from.with_x(to.x), from.with_y(to.y)];
                let is_open = (is_own(from) || is_own(to))
                    && survey.at(to) > Room::None
                    && beside.iter().all(|&cell| survey.at(cell) != Room::InTile)
                    && ([from, to].iter().all(|&cell| survey.at(cell) == Room::Ample)
                        || passes(walls, frame, centre_of(from), centre_of(to)));
                for (cell, bit) in [(from, number), (to, number ^ 1)] {
                    if is_open && is_own(cell) {
                        self.moves[Self::number_of(cell)] |= 1 << bit;
                    }
                }
            }
        }
    }

    fn find_links(
        &mut self,
        walls: &Walls<'_>,
        frame: &Frame,
        survey: &Survey,
        cells: [IVec2; 2],
        extras: &[Node],
    ) {
        let is_own = |node: Node| cell_of(node).clamp(cells[0], cells[1]) == cell_of(node);
        let mut links = Vec::new();
        for (place, &from) in extras.iter().enumerate() {
            let around = [cell_of(from) - 1, cell_of(from) + 1];
            let centres =
                each_within([around[0].max(cells[0] - HALO), around[1].min(cells[1] + HALO)]);
            let centres = centres.filter(|&cell| survey.at(cell) > Room::None).map(centre_of);
            let is_near =
                |to: &Node| frame.point(from).distance(frame.point(*to)) <= LINK * frame.cell;
            for to in centres.chain(extras[..place].iter().copied().filter(is_near)) {
                if (is_own(from) || is_own(to)) && passes(walls, frame, from, to) {
                    let own = [(from, to), (to, from)].into_iter().filter(|link| is_own(link.0));
                    links.extend(own.filter_map(|(from, to)| Some((self.number(from)?, to))));
                }
            }
        }
        if !links.is_empty() {
            links.sort_unstable_by_key(|&(from, to)| (from, to.to_array()));
            let start = |node: usize| links.partition_point(|link| link.0 < node) as u32;
            self.starts = (0..=CELLS + self.extras.len()).map(start).collect();
            self.links = links.into_iter().map(|link| link.1).collect();
        }
    }

    fn find_parts(&mut self, survey: &Survey, cells: [IVec2; 2]) {
        let is_own = |node: &Node| cell_of(*node).clamp(cells[0], cells[1]) == cell_of(*node);
        let (mut parts, mut count) = (vec![0; CELLS + self.extras.len()], 0);
        let centres =
            each_within(cells).filter(|&cell| survey.at(cell) > Room::None).map(centre_of);
        let mut waiting = Vec::new();
        for seed in centres.chain(self.extras.iter().copied()) {
            let mut claim = |node: Node, part: u16| {
                let unclaimed = self.number(node).filter(|&number| parts[number] == 0);
                unclaimed.inspect(|&number| parts[number] = part).is_some()
            };
            if claim(seed, count + 1) {
                count += 1;
                waiting.push(seed);
            }
            while let Some(node) = waiting.pop() {
                waiting.extend(
                    self.neighbours(node).filter(is_own).filter(|&next| claim(next, count)),
                );
            }
        }
        (self.parts, self.part_count) = (parts, count);
    }

    #[inline]
    fn number_of(cell: IVec2) -> usize {
        ((cell.y & (SIDE - 1)) * SIDE + (cell.x & (SIDE - 1))) as usize
    }

    #[inline]
    pub fn is_ample(&self, cell: IVec2) -> bool {
        self.ample[(cell.y & (SIDE - 1)) as usize] >> (cell.x & (SIDE - 1)) & 1 == 1
    }

    /// The number of a node that lies on this page, unless an edit has taken it away.
    #[inline]
    pub fn number(&self, node: Node) -> Option<usize> {
        if is_centre(node) {
            return Some(Self::number_of(cell_of(node)));
        }
        let place = self.extras.binary_search_by_key(&node.to_array(), |extra| extra.to_array());
        place.ok().map(|place| CELLS + place)
    }

    /// The bits of the moves from a node of this page, and the ends of its links.
    #[inline]
    pub fn ways_out(&self, node: Node) -> (u8, &[Node]) {
        let Some(number) = self.number(node) else { return (0, &[]) };
        let links = match self.starts.get(number..=number + 1) {
            Some(&[start, end]) => &self.links[start as usize..end as usize],
            _ => &[],
        };
        (self.moves.get(number).copied().unwrap_or(0), links)
    }

    /// The moves from the cells of row `y`, from one column to another.
    pub fn moves_along(&self, y: i32, first: i32, last: i32) -> &[u8] {
        let [first, last] = [first, last].map(|x| Self::number_of(IVec2::new(x, y)));
        &self.moves[first..=last]
    }

    /// The links that start in some of its cells.
    pub fn links_within(&self, cells: [IVec2; 2]) -> impl Iterator<Item = [Node; 2]> {
        let is_within =
            move |node: &Node| cell_of(*node).clamp(cells[0], cells[1]) == cell_of(*node);
        let nodes =
            each_within(cells).map(centre_of).chain(self.extras.iter().copied().filter(is_within));
        let nodes = nodes.take(if self.links.is_empty() { 0 } else { usize::MAX });
        nodes.flat_map(|from| self.ways_out(from).1.iter().map(move |&to| [from, to]))
    }

    pub fn neighbours(&self, node: Node) -> impl Iterator<Item = Node> {
        let (moves, links) = self.ways_out(node);
        let moves = (0..MOVES.len()).filter(move |bit| moves >> bit & 1 == 1);
        moves.map(move |bit| centre_of(cell_of(node) + MOVES[bit])).chain(links.iter().copied())
    }

    /// Each node of the page whose first cell is `corner`, with its part.
    pub fn nodes(&self, corner: IVec2) -> impl Iterator<Item = (Node, u16)> {
        let centres = each_within([corner, corner + (SIDE - 1)]).map(centre_of);
        let nodes = centres.chain(self.extras.iter().copied()).zip(self.parts.iter().copied());
        nodes.filter(|&(_, part)| part > 0)
    }
}
