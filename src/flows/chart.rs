//! What one renewal of a flow leaves: which way to go from each cell, and the traffic that makes.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use crate::codec::{Fault, Sink, Walk, load, record, require};
use crate::level::{Footing, Grid, by_place};

/// The most links that a unit in a gap looks along.
const LINKS_AHEAD: usize = 4;

#[derive(Clone)]
pub(super) struct Chart {
    pub grid: Grid,
    pub cells: Cells,
    /// In the order of their places.
    pub vias: Vec<Via>,
    /// The length of the way that was left for the foremost member.
    pub lead: f32,
    /// The length that its members could have gone, in the time that all take to pass one place.
    pub span: f32,
    /// Whether it ends on the ground where they gather.
    pub gathers: bool,
    /// The corners of a box round the cells that have traffic.
    pub traffic_bounds: [Vec2; 2],
}

record!([] Chart { grid, cells, vias, lead, span, gathers, traffic_bounds } check |chart| {
    require(chart.cells.0.len() == chart.grid.len(), "it has other cells than its grid")?;
    let mut lengths = chart.vias.iter().map(|via| via.left).chain([chart.lead, chart.span]);
    let mut points = chart.vias.iter().flat_map(|via| [via.at, via.next]);
    require(lengths.all(is_a_length) && points.all(|at| is_a_length(at.length())), "a length is impossible")
});

pub(super) fn is_a_length(length: f32) -> bool {
    (0.0..1e14).contains(&length)
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Cell {
    /// The length of the way that is left.
    pub left: f32,
    direction: [i8; 2],
    /// What traffic adds to its cost.
    toll: u16,
    /// The part of its ground that the members will cover as they pass.
    pub traffic: u16,
    /// What bodies that stand add to its cost.
    standing: u8,
    pub flags: u8,
}

impl Cell {
    /// The march came here.
    pub const REACHED: u8 = 1;
    /// A wall may part a point in it from its centre.
    pub const TIGHT: u8 = 1 << 1;
    /// It is of the ground that the crowd will gather on.
    pub const HOME: u8 = 1 << 2;
    /// The way from it leads through a body that will not give way.
    pub const BARRED: u8 = 1 << 3;
    /// Here members give way to another flow. Its direction leads out of that, or is zero.
    pub const YIELDS: u8 = 1 << 4;

    /// The corner of a wall is just ahead, which only one who keeps to its middle would miss.
    pub const CORNER: u8 = 1 << 5;

    /// The unit vector along which it is left, or zero.
    #[inline]
    pub fn direction(self) -> Vec2 {
        Vec2::new(self.direction[0].into(), self.direction[1].into()) * (1.0 / 127.0)
    }

    #[inline]
    pub fn set_direction(&mut self, direction: Vec2) {
        self.direction =
            (direction * 127.0).to_array().map(|part| (part + 0.5_f32.copysign(part)) as i8);
    }

    #[inline]
    pub fn toll(self) -> f32 {
        f32::from(self.toll) * (1.0 / 256.0)
    }

    #[inline]
    pub fn set_tolls(&mut self, traffic: f32, standing: f32) {
        (self.toll, self.standing) = ((traffic * 256.0) as u16, (standing * 4.0) as u8);
    }

    #[inline]
    pub fn traffic(self) -> f32 {
        f32::from(self.traffic) * (1.0 / 1024.0)
    }

    #[inline]
    pub fn set_traffic(&mut self, cover: f32) {
        self.traffic = (cover * 1024.0) as u16;
    }
}

/// A square of ground that other bodies make dearer for those who are going to one goal, from
/// [`World::crowd_costs`](crate::World::crowd_costs).
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct CrowdCost {
    /// Where they are going.
    pub goal: Vec2,
    /// The middle of the square.
    pub centre: Vec2,
    /// The length of its side.
    pub side: f32,
    /// What is added to the cost of crossing it, where plain ground costs 1.
    pub cost: f32,
}

#[derive(Clone)]
pub(super) struct Cells(pub Vec<Cell>);

impl Walk for Cells {
    fn walk(&self, out: &mut impl Sink) {
        // Every target that the engine runs on is little-endian.
        out.bytes(bytemuck::cast_slice(&self.0));
    }
}

load!([] Cells, |input| {
    let (cells, rest) = input.cbor.bytes()?.as_chunks::<{ size_of::<Cell>() }>();
    let cells = Vec::from_iter(cells.iter().map(|cell| bytemuck::pod_read_unaligned::<Cell>(cell)));
    match rest.is_empty() && cells.iter().all(|cell| is_a_length(cell.left)) {
        true => Ok(Self(cells)),
        false => Err(Fault::new("a cell is impossible")),
    }
});

/// A node that is left along one exact line, as those in a narrow gap are.
#[derive(Clone, Copy)]
pub(super) struct Via {
    pub at: Vec2,
    pub next: Vec2,
    pub left: f32,
}

record!([] Via { at, next, left });

/// What a chart says at one place.
#[derive(Clone, Copy)]
pub(crate) struct Reading {
    /// The unit vector to go along, or zero where there is no better ground.
    pub direction: Vec2,
    pub left: f32,
    /// Whether the place is of the ground that the crowd gathers on.
    pub is_home: bool,
    /// Whether the way leads through a body that will not give way.
    pub is_barred: bool,
    /// Whether it is giving way to oncoming traffic, and not getting on.
    pub yields: bool,
    /// The distance within which it should be read again.
    pub grain: f32,
}

impl Chart {
    /// Whether its traffic may come within `reach` of a box.
    #[inline]
    pub fn treads_near(&self, [low, high]: [Vec2; 2], reach: f32) -> bool {
        (low - reach).cmplt(self.traffic_bounds[1]).all()
            & self.traffic_bounds[0].cmplt(high + reach).all()
    }

    pub fn bytes(&self) -> usize {
        self.cells.0.len() * size_of::<Cell>() + self.vias.len() * size_of::<Via>()
    }

    pub fn costs(&self, goal: Vec2) -> impl Iterator<Item = CrowdCost> {
        let costs = self
            .cells
            .0
            .iter()
            .map(|cell| cell.toll() + 0.25 * f32::from(cell.standing))
            .enumerate();
        costs.filter(|&(_, cost)| cost > 0.0).map(move |(number, cost)| CrowdCost {
            goal,
            centre: self.grid.centre(number),
            side: self.grid.cell,
            cost,
        })
    }

    #[inline]
    pub fn cell_at(&self, point: Vec2) -> Option<Cell> {
        Some(self.cells.0[self.grid.number_at(point)?])
            .filter(|cell| cell.flags & Cell::REACHED != 0)
    }

    #[inline]
    pub fn read<'a>(
        &self,
        point: Vec2,
        footing: impl FnOnce() -> Option<Footing<'a>>,
    ) -> Option<Reading> {
        let place = self.grid.cell_at(point);
        let cell = self.cells.0[self.grid.number(place)?];
        if cell.flags & (Cell::TIGHT | Cell::YIELDS) == Cell::TIGHT {
            return self.read_by_a_wall(point, &footing()?);
        }
        let (direction, aside) = (cell.direction(), point - self.grid.centre_of(place));
        let is_by_a_corner = cell.flags & (Cell::CORNER | Cell::YIELDS) == Cell::CORNER;
        (cell.flags & (Cell::REACHED | Cell::YIELDS) != 0).then(|| Reading {
            direction: if is_by_a_corner {
                (direction * (0.9 * self.grid.cell) - aside).normalize_or_zero()
            } else {
                direction
            },
            left: (cell.left - aside.dot(direction)).max(0.0),
            is_home: cell.flags & Cell::HOME != 0,
            is_barred: cell.flags & Cell::BARRED != 0,
            yields: cell.flags & Cell::YIELDS != 0,
            grain: self.grid.cell,
        })
    }

    /// Here it keeps to the lines between nodes, which are known to be free.
    #[inline(never)]
    fn read_by_a_wall(&self, point: Vec2, footing: &Footing<'_>) -> Option<Reading> {
        let via = |at: Vec2| {
            self.vias
                .binary_search_by(|via| by_place(via.at, at))
                .ok()
                .map(|place| self.vias[place])
        };
        let (foothold, grain) = (footing.foothold(point)?, 0.5 * self.grid.cell);
        let flags = self.cell_at(foothold).map_or(0, |cell| cell.flags);
        let [is_home, is_barred] = [Cell::HOME, Cell::BARRED].map(|flag| flags & flag != 0);
        let (aim, left) = match via(foothold) {
            Some(first) => {
                let onward = std::iter::successors(Some(first), |last| via(last.next));
                let is_there = point.distance(foothold) < 0.1 * self.grid.cell;
                let in_view =
                    |via: &Via| is_there && via.at == foothold || footing.passes(point, via.next);
                let last = onward.take(LINKS_AHEAD).take_while(in_view).last();
                (last.map_or(foothold, |last| last.next), first.left)
            }
            None => {
                let cell = self.cell_at(foothold)?;
                let direction = cell.direction();
                if direction == Vec2::ZERO {
                    return Some(Reading {
                        direction,
                        left: cell.left,
                        is_home,
                        is_barred,
                        yields: false,
                        grain,
                    });
                }
                (foothold + direction * (1.5 * self.grid.cell), cell.left)
            }
        };
        let direction = (aim - point).normalize_or_zero();
        let left = (left - (point - foothold).dot(direction)).max(0.0);
        Some(Reading { direction, left, is_home, is_barred, yields: false, grain })
    }
}
