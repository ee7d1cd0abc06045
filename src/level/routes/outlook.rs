//! The stretch of a shared route that lies just ahead of one who is on it.

use glam::Vec2;

use super::field::Field;
use super::ledger::Key;
use super::{Request, Routes};
use crate::level::footing::Footing;
use crate::level::lattice::Node;

/// The furthest along a field that one straight line is tried, in nodes.
const LONGEST_LINE: usize = 600;

pub(crate) struct Outlook {
    /// From the start to the end of the stretch.
    pub corners: Vec<Vec2>,
    /// The length of the way on from there, which is zero at the goal.
    pub beyond: f32,
}

impl Footing<'_> {
    /// Tells whether a body can get to `goal` from a point.
    pub fn reaches(&self, goal: Vec2) -> impl Fn(Vec2) -> bool {
        let lattice = self.lattice();
        let region = move |point| lattice.region(lattice.node_at(&self.walls, point)?);
        let home = region(goal);
        move |point| home.is_some() && region(point) == home
    }

    /// The first `length` of the way from one point to another, once its field has been searched.
    /// It asks for that in `requests`.
    pub fn outlook(
        &self,
        routes: &Routes,
        [from, goal]: [Vec2; 2],
        length: f32,
        requests: &mut Vec<Request>,
    ) -> Option<Outlook> {
        if self.is_direct([from, goal]) {
            return Some(Outlook::straight([from, goal], length));
        }
        let (field, mut node) = self.field_between(routes, [from, goal], requests)?;
        let (mut corners, mut left) = (vec![from], length);
        loop {
            let here = corners[corners.len() - 1];
            let glimpse = self.furthest(here, field.descent(node).take(LONGEST_LINE), 8)?;
            let next = field.descent(node).nth(glimpse.place.max(1));
            let (next, cost) = next.unwrap_or((node, 0));
            let end = if cost == 0 { goal } else { self.frame.point(next) };
            if cost == 0 || here.distance(end) >= left {
                let last = Outlook::straight([here, end], left);
                corners.push(last.corners[1]);
                let beyond = self.length_of(cost) / self.costs.dearest as f32;
                return Some(Outlook { corners, beyond: last.beyond + beyond });
            }
            corners.push(end);
            (node, left) = (next, left - here.distance(end).max(0.1 * self.cell()));
        }
    }

    /// The length of the whole of that way.
    pub fn route_length(
        &self,
        routes: &Routes,
        ends: [Vec2; 2],
        requests: &mut Vec<Request>,
    ) -> Option<f32> {
        if self.is_direct(ends) {
            return Some(ends[0].distance(ends[1]));
        }
        let (field, node) = self.field_between(routes, ends, requests)?;
        Some(self.length_of(field.settled(node)?.0) / self.costs.dearest as f32)
    }

    fn is_direct(&self, [from, goal]: [Vec2; 2]) -> bool {
        self.is_shortcut(from, goal, from.distance(goal) * self.costs.cheapest as f32)
    }

    /// The field of the second point if it has reached the first, and the node of that.
    fn field_between<'a>(
        &self,
        routes: &'a Routes,
        ends: [Vec2; 2],
        requests: &mut Vec<Request>,
    ) -> Option<(&'a Field, Node)> {
        let lattice = self.lattice();
        let [start, root] = ends.map(|point| lattice.node_at(&self.walls, point));
        let (node, root) = (start?, root?);
        let key = Key::new(self.footprint, root, []);
        let search = routes.search_for(&key).filter(|search| search.field.settled(node).is_some());
        let wanted = search.is_none_or(|search| search.is_stale).then_some(node.into());
        requests.push(Request { key, of: self.of, wanted, shared: true });
        Some((&search?.field, node))
    }
}

impl Outlook {
    /// The first `length` of a straight way.
    pub fn straight([from, goal]: [Vec2; 2], length: f32) -> Self {
        let end = if from.distance(goal) > length { from.move_towards(goal, length) } else { goal };
        Self { corners: vec![from, end], beyond: end.distance(goal) }
    }

    pub fn end(&self) -> Vec2 {
        self.corners[self.corners.len() - 1]
    }

    pub fn length(&self) -> f32 {
        self.corners.windows(2).map(|line| line[0].distance(line[1])).sum()
    }

    /// The direction of its last line.
    pub fn heading(&self) -> Vec2 {
        (self.end() - self.corners[self.corners.len() - 2]).normalize_or_zero()
    }
}
