//! Extra nodes for the gaps that a body fits through and the centres of the cells miss.
//!
//! The middle line of a gap is made of the centres of the largest empty discs that touch its walls.
//! This walks each wall's outline, finds those centres where the discs are small, and keeps the ones
//! between which the cells alone give no way. A gap is then open at any angle and any offset,
//! whatever the size of a cell.

use std::ops::ControlFlow::Continue;

use glam::{IVec2, Vec2, Vec3};

use super::frame::{Frame, Node, cell_of, centre_of, each_within, is_centre};
use super::page::{LINK, fits_tiles};
use crate::level::shapes::{Bounds, Rim, Span, skin_at};
use crate::level::walls::{SNUG, Vicinity, Walls};

/// A disc that is wider than the body by this many cells holds the centre of some cell.
const ROOMY: f32 = 0.75;

/// The cosine of the widest arc whose ends are compared.
const ARC: f32 = 0.7;

/// How often a span is halved again, while the body cannot go straight between its two discs.
const REFINEMENTS: u32 = 3;

/// More nodes than this in one cell are left out, since each is linked to all the others.
const MOST_IN_A_CELL: usize = 96;

/// The centre of the largest empty disc that touches a wall at some point.
#[derive(Clone, Copy)]
struct Middle {
    point: Vec2,
    is_roomy: bool,
}

struct Tracer<'a> {
    walls: &'a Walls<'a>,
    frame: &'a Frame,
    area: Bounds,
    /// The radius at which a disc is roomy.
    widest: f32,
    /// The end of the last span, which is the start of the next.
    last: Option<(Rim, Option<Middle>)>,
    found: &'a mut Vec<Node>,
}

/// The extra nodes within some cells, in order.
pub(super) fn find(walls: &Walls<'_>, frame: &Frame, cells: [IVec2; 2]) -> Vec<Node> {
    let (area, widest) = (frame.bounds_of(cells), walls.radius + ROOMY * frame.cell);
    let (mut found, mut vicinity) = (Vec::new(), Vicinity::default());
    let traced = if fits_tiles(walls) { walls.without_tiles() } else { *walls };
    let reach = 0.5 * area.size().max_element() + widest + LINK * frame.cell;
    let _ = traced.without_edges().along([area.centre(); 2], reach, |piece, _| {
        let Bounds { min, max } = piece.bounds();
        let near =
            Bounds { min: min.max(area.grown(reach).min), max: max.min(area.grown(reach).max) };
        vicinity.survey(walls, near.grown(2.0 * widest + frame.cell));
        let walls = &walls.within(&vicinity);
        let mut tracer = Tracer { walls, frame, area, widest, last: None, found: &mut found };
        piece.outline().into_iter().for_each(|span| tracer.trace(span, 0));
        Continue(())
    });
    found.retain(|&node| {
        cell_of(node).clamp(cells[0], cells[1]) == cell_of(node) && !is_centre(node)
    });
    found.sort_unstable_by_key(|&node| (cell_of(node).to_array(), node.to_array()));
    found.dedup();
    let by_cell = found.chunk_by(|&a, &b| cell_of(a) == cell_of(b));
    let mut kept =
        Vec::from_iter(by_cell.flat_map(|nodes| nodes.iter().take(MOST_IN_A_CELL)).copied());
    kept.sort_unstable_by_key(|node| node.to_array());
    kept
}

impl Tracer<'_> {
    fn trace(&mut self, span: Span, depth: u32) {
        let (length, Span(start, end)) = (span.length_at(self.widest), span);
        let near = Bounds::round([start, end].map(|rim| rim.out(0.0).extend(0.0)));
        let bulge = length * (1.0 - start.normal.dot(end.normal)).min(0.5);
        if !near.grown(self.widest + bulge + 0.1 * self.frame.cell).overlaps(self.area) {
            return;
        }
        // The depth ends the halving of an edge that is too far off to be halved exactly.
        if (length > self.frame.cell || start.normal.dot(end.normal) < ARC) && depth < 40 {
            span.halves().into_iter().for_each(|half| self.trace(half, depth + 1));
        } else {
            self.bridge(span, REFINEMENTS);
        }
    }

    /// Keeps the middles at the ends of a short span, if they are needed.
    fn bridge(&mut self, span: Span, refinements: u32) {
        let ends = [span.0, span.1].map(|rim| {
            let known = self.last.filter(|&(last, _)| last == rim).map(|(_, middle)| middle);
            self.last.insert((rim, known.unwrap_or_else(|| self.middle(rim)))).1
        });
        let needed = match ends {
            [None, None] => false,
            [Some(a), Some(b)] if a.is_roomy && b.is_roomy => false,
            [Some(only), None] | [None, Some(only)] => {
                !only.is_roomy && self.anchor(only.point).is_none()
            }
            [Some(a), Some(b)] if refinements > 0 && !self.walls.passes(a.point, b.point) => {
                return span
                    .halves()
                    .into_iter()
                    .for_each(|half| self.bridge(half, refinements - 1));
            }
            [Some(a), Some(b)] => {
                let anchors = self.anchor(a.point).zip(self.anchor(b.point));
                !anchors.is_some_and(|(a, b)| self.are_joined(a, b))
            }
        };
        if needed {
            self.found.extend(ends.into_iter().flatten().map(|end| self.frame.node(end.point)));
        }
    }

    /// `None` if the body has no room against the wall there.
    fn middle(&self, rim: Rim) -> Option<Middle> {
        let (touch, normal) = (rim.out(0.0).extend(0.0), rim.normal.extend(0.0));
        let skin = skin_at(touch);
        if self.walls.tiles.is_some_and(|tiles| tiles.is_wall(rim.out(self.walls.radius))) {
            return None;
        }
        // The nearest point of another wall, if that is within the disc of this radius.
        let intruder = |radius: f32| -> Option<Vec3> {
            let centre = touch + normal * radius;
            let hit = self.walls.nearest(centre, (0.9995 * radius).min(radius - 0.25 * skin))?;
            Some(centre - hit.normal * hit.distance)
        };
        if intruder(self.widest).is_none() {
            return Some(Middle { point: rim.out(self.widest), is_roomy: true });
        }
        let least = (SNUG * self.walls.radius).max(2.0 * skin);
        if intruder(least).is_some() {
            return None;
        }
        let across = self.walls.ray(touch + normal * least, normal * (2.0 * self.widest));
        let mut radius =
            across.map_or(self.widest, |hit| self.widest.min(0.5 * (least + hit.distance)));
        for _ in 0..8 {
            let Some(chord) = intruder(radius).map(|point| point - touch) else { break };
            radius = (0.5 * chord.length_squared() / chord.dot(normal)).max(least).min(radius);
        }
        Some(Middle { point: rim.out(radius), is_roomy: false })
    }

    /// The nearest of the four cells round `point` to whose centre the body can go straight.
    fn anchor(&self, point: Vec2) -> Option<IVec2> {
        let first = self.frame.cell_at(point - 0.5 * self.frame.cell);
        let centre = |cell: IVec2| self.frame.point(centre_of(cell));
        let mut cells =
            Vec::from_iter(each_within([first, first + 1]).filter(|&cell| self.frame.has(cell)));
        cells.sort_by_key(|&cell| centre(cell).distance_squared(point).to_bits());
        cells.into_iter().find(|&cell| {
            self.walls.nearest(centre(cell).extend(0.0), self.walls.radius).is_none()
                && self.walls.passes(point, centre(cell))
        })
    }

    /// Whether one or two moves lead from the centre of one cell to that of another.
    fn are_joined(&self, from: IVec2, to: IVec2) -> bool {
        let centre = |cell: IVec2| self.frame.point(centre_of(cell));
        let is_move = |a: IVec2, b: IVec2| {
            a == b || ((a - b).abs().max_element() == 1 && self.walls.passes(centre(a), centre(b)))
        };
        let is_step = |by: IVec2| {
            self.walls.nearest(centre(by).extend(0.0), self.walls.radius).is_none()
                && is_move(from, by)
                && is_move(by, to)
        };
        is_move(from, to) || [from.with_x(to.x), from.with_y(to.y)].into_iter().any(is_step)
    }
}
