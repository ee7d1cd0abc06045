//! Straightening a route of nodes into lines at any angle.

use glam::{IVec2, Vec2};

use super::Footing;
use super::field::Metric;

/// A unit sees past a wall that it would only brush.
pub(super) const BRUSH: f32 = 0.9;

/// The furthest node of a route that can be reached in a straight line.
#[derive(Clone, Copy)]
pub(super) struct Glimpse {
    pub place: usize,
    pub node: IVec2,
    /// The cost from there on.
    pub cost: u32,
    /// A later node that cannot be, if there is one.
    pub hidden: Option<IVec2>,
}

impl Footing<'_> {
    /// Whether a body can go straight from one point to another, for no more than `cost`.
    pub(super) fn is_shortcut(self, from: Vec2, to: Vec2, cost: f32) -> bool {
        let layer = self.layer;
        layer.is_clear(from, to, self.radius * BRUSH)
            && (layer.cheapest == layer.dearest || layer.cost_along(from, to) <= cost * 1.001)
    }

    /// Whether a body can step from a node to a point beside it.
    pub(super) fn is_near(self, node: IVec2, point: Vec2) -> bool {
        let from = self.grid.point(node);
        from.distance(point) < self.radius + 1.5
            && self.layer.is_clear(from, point, self.radius * BRUSH)
    }

    /// The furthest node of a route that can be reached straight from `here`, and its place. It
    /// doubles its reach until it fails, then halves the gap until it is within one part in `fineness`.
    pub(super) fn furthest(
        self,
        here: Vec2,
        mut route: impl Iterator<Item = (IVec2, u32)>,
        fineness: usize,
    ) -> Option<Glimpse> {
        let mut nodes = Vec::with_capacity(64);
        nodes.push(route.next()?);
        let (first, start) = nodes[0];
        let lead_in = here.distance(self.grid.point(first)) * f32::from(self.layer.cost.get(first));
        let in_reach = |(node, cost): (IVec2, u32)| {
            let saved = start.wrapping_sub(cost) as f32 / Metric::COARSE.straight as f32;
            self.is_shortcut(here, self.grid.point(node), saved * 1.02 + lead_in)
        };
        let (mut good, mut bad) = (0, None);
        while bad.is_none() {
            nodes.extend(route.by_ref().take((nodes.len() * 2).max(8)));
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
        // From its own node, the next is always in reach.
        if good == 0 && nodes.len() > 1 && here.distance(self.grid.point(first)) < 0.75 {
            good = 1;
        }
        Some(Glimpse {
            place: good,
            node: nodes[good].0,
            cost: nodes[good].1,
            hidden: bad.and(nodes.last()).map(|last| last.0),
        })
    }

    /// Moves an `aim` out from the corner that hides the next part of the route, by one member's
    /// own share of a stream's `breadth`, so that a group does not go round it in single file.
    pub(super) fn widen(
        self,
        here: Vec2,
        aim: Vec2,
        hidden: Vec2,
        breadth: f32,
        lane: f32,
    ) -> Vec2 {
        let left = (aim - here).normalize_or_zero().perp();
        // A member keeps its place across the stream, whichever way the route bends. A corner on
        // the left gets a wider berth, which leaves the inside to oncoming traffic.
        let out =
            if left.dot(hidden - aim) > 0.0 { -left * (1.0 + lane) } else { left * (1.0 - lane) };
        let widest = out * breadth.min(here.distance(aim));
        let cost = here.distance(aim) * f32::from(self.layer.cheapest) * 1.5;
        [1.0, 0.7, 0.45, 0.2]
            .into_iter()
            .map(|part| widest * part)
            .filter(|out| out.length() > 0.2)
            .map(|out| aim + out)
            .find(|&wide| self.is_shortcut(here, wide, cost))
            .unwrap_or(aim)
    }
}
