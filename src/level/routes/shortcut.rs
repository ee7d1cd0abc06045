//! Straightening a route of nodes into lines at any angle.

use glam::Vec2;

use super::field::Metric;
use crate::level::footing::Footing;
use crate::level::lattice::{Node, cell_of};
use crate::level::shapes::Bounds;
use crate::level::walls::Vicinity;

/// Among obstacles, the nodes of a route that are looked at first.
const NEAR: usize = 20;

/// The furthest node of a route that can be reached in a straight line.
#[derive(Clone, Copy)]
pub(super) struct Shortcut {
    pub place: usize,
    pub node: Node,
    /// The cost from there on.
    pub cost: u32,
}

impl Footing<'_> {
    /// A field's cost, as a length over ground that costs 1.
    #[inline]
    pub(super) fn length_of(&self, cost: u32) -> f32 {
        cost as f32 * (self.cell() / Metric::COARSE.cell() as f32)
    }

    /// Whether a body can go straight from one point to another, for no more than `cost`.
    pub(super) fn is_shortcut(&self, from: Vec2, to: Vec2, cost: f32) -> bool {
        self.walls.passes(from, to)
            && (self.costs.is_even() || self.costs.along(self.frame, from, to) <= cost * 1.001)
    }

    /// The furthest node of a route that can be reached straight from `here`, and its place. It
    /// doubles its reach until it fails, then halves the gap until it is within one part in `fineness`.
    pub(super) fn furthest(
        &self,
        here: Vec2,
        mut route: impl Iterator<Item = (Node, u32)>,
        fineness: usize,
    ) -> Option<Shortcut> {
        let mut nodes = Vec::with_capacity(64);
        nodes.push(route.next()?);
        let (first, start) = nodes[0];
        let lead_in = here.distance(self.frame.point(first));
        // Most of the lines that are tried end among the first nodes.
        let mut vicinity = Vicinity::default();
        if self.walls.solids.is_some() {
            nodes.extend(route.by_ref().take(NEAR));
            let ends = nodes.iter().map(|&(node, _)| self.frame.point(node)).chain([here]);
            let area = Bounds::round(ends.map(|end| end.extend(0.0)));
            vicinity.survey(&self.walls, area.grown(1.2 * self.walls.radius));
        }
        let walls = self.walls.within(&vicinity);
        let in_reach = |(node, cost): (Node, u32)| {
            let point = self.frame.point(node);
            if self.costs.is_even() {
                return walls.passes(here, point);
            }
            // A field measures a slanting line as too long, which must not pay for dear ground.
            let measured = self.length_of(Metric::COARSE.between(first, node));
            let truth = (self.frame.point(first).distance(point) / measured).min(1.01);
            let saved = self.length_of(start.wrapping_sub(cost)) * truth * 1.01;
            self.is_shortcut(here, point, saved + lead_in * self.costs.at(cell_of(first)) as f32)
        };
        let (mut good, mut bad) = (0, None);
        while bad.is_none() {
            nodes.extend(route.by_ref().take(if good + 1 == nodes.len() {
                (nodes.len() * 2).max(8)
            } else {
                0
            }));
            match nodes.len() - 1 {
                last if last == good => break,
                last if in_reach(nodes[last]) => good = last,
                last => bad = Some(last),
            }
        }
        while let Some(far) = bad.filter(|far| far - good > (good / fineness).max(1)) {
            let middle = (good + far) / 2;
            if in_reach(nodes[middle]) { good = middle } else { bad = Some(middle) }
        }
        // From beside its own node, it can slide on to the next.
        let is_beside = self.walls.solids.is_none() && lead_in < 0.75 * self.cell();
        if good == 0 && nodes.len() > 1 && (is_beside || lead_in <= 0.5 * self.walls.radius) {
            good = 1;
        }
        Some(Shortcut { place: good, node: nodes[good].0, cost: nodes[good].1 })
    }
}
