//! Routes that the host asks about. They are searched apart from the units', and change nothing.

use glam::Vec2;

use super::field::{Aim, Field, Metric};
use crate::level::footing::Footing;
use crate::level::lattice::{Lattice, Node};
use crate::level::tiles::ROUTE_BUDGET;
use crate::level::walls::Walls;

/// How often each corner of a route is pulled tight.
const PULLS: usize = 3;

/// A corner is placed to within this part of a cell.
const PRECISION: f32 = 0.02;

impl Footing<'_> {
    /// The node at a point that is in no wall, and its region.
    fn stand(&self, lattice: &Lattice, point: Vec2) -> Option<(Node, u32)> {
        let node = lattice
            .node_at(&self.walls, point)
            .filter(|_| !self.walls.covers(point.extend(0.0)))?;
        Some((node, lattice.region(node)?))
    }

    /// The nodes at two points, if there is a way between them.
    fn ends(&self, lattice: &Lattice, from: Vec2, to: Vec2) -> Option<[Node; 2]> {
        let (start, end) = (self.stand(lattice, from)?, self.stand(lattice, to)?);
        (start.1 == end.1).then_some([start.0, end.0])
    }

    fn is_in_plain_view(&self, from: Vec2, to: Vec2) -> bool {
        self.is_shortcut(from, to, from.distance(to) * self.costs.cheapest as f32)
            && !self.walls.covers(from.extend(0.0))
    }

    pub fn connects(&self, from: Vec2, to: Vec2) -> bool {
        self.ends(&self.lattice(), from, to).is_some() || self.is_in_plain_view(from, to)
    }

    /// The same where no line need be tried, since both are known to be outside every wall.
    pub fn joins(&self, from: Vec2, to: Vec2) -> bool {
        let lattice = self.lattice();
        let region = |point| lattice.region(lattice.node_at(&self.walls, point)?);
        region(to).is_some_and(|theirs| region(from) == Some(theirs))
    }

    /// The corners of a route, both ends included.
    pub fn path(&self, from: Vec2, to: Vec2) -> Option<Vec<Vec2>> {
        if self.is_in_plain_view(from, to) {
            return Some(vec![from, to]);
        }
        let lattice = self.lattice();
        let [start, root] = self.ends(&lattice, from, to)?;
        let mut field = Field::new(self, &[root], Aim::At(start), Metric::COARSE);
        field.settle(start, &lattice, self.costs, &mut { u32::MAX });
        let trail = Vec::from_iter(field.descent(start));
        let (mut corners, mut passed) = (vec![from], 0);
        while passed + 1 < trail.len() || corners.len() == 1 {
            let here = corners[corners.len() - 1];
            passed += self.furthest(here, trail[passed..].iter().copied(), usize::MAX)?.place;
            corners.push(self.frame.point(trail[passed].0));
        }
        if self.walls.passes(corners[corners.len() - 2], to) {
            corners.pop();
        }
        corners.push(to);
        Some(if self.costs.is_even() {
            (0..PULLS).fold(corners, |corners, _| self.pulled(&corners))
        } else {
            corners
        })
    }

    /// The same way with each corner pulled in to the walls that it goes round, as a string would be.
    fn pulled(&self, corners: &[Vec2]) -> Vec<Vec2> {
        let walls = self.walls.without_brushing();
        let mut pulled = vec![corners[0]];
        for pair in corners[1..].windows(2) {
            let (before, corner, after) = (pulled[pulled.len() - 1], pair[0], pair[1]);
            if walls.passes(before, after) {
                continue;
            }
            let slide = |corner: Vec2, toward: Vec2, seen_from: Vec2| {
                let sees = |part| walls.passes(seen_from, corner.lerp(toward, part));
                corner.lerp(toward, self.furthest_part(corner.distance(toward), sees))
            };
            let corner = slide(slide(corner, after, before), before, after);
            pulled.extend(self.cut(&walls, [before, corner, after]).into_iter().flatten());
        }
        pulled.push(corners[corners.len() - 1]);
        pulled
    }

    /// A corner, or two in its place if it goes round more than one corner of a wall.
    fn cut(&self, walls: &Walls<'_>, [before, corner, after]: [Vec2; 3]) -> [Option<Vec2>; 2] {
        let most = corner.distance(before).min(corner.distance(after));
        let ends = |part: f32| [before, after].map(|end| corner.move_towards(end, part * most));
        let [first, second] =
            ends(self.furthest_part(most, |part| walls.passes(ends(part)[0], ends(part)[1])));
        let gain = 2.0 * corner.distance(first) - first.distance(second);
        if gain > PRECISION * self.cell() {
            [Some(first), Some(second)]
        } else {
            [Some(corner), None]
        }
    }

    /// By halving, the greatest part of a `length` that `is_good`.
    fn furthest_part(&self, length: f32, is_good: impl Fn(f32) -> bool) -> f32 {
        let (mut good, mut span) = (0.0, 1.0);
        while span * length > PRECISION * self.cell() && span > 1e-6 {
            span *= 0.5;
            good += if is_good(good + span) { span } else { 0.0 };
        }
        good
    }

    /// For each of some `places`, a number that is lower the sooner it is from the nearest of some
    /// `starts`, or `None` if there is no way. The search has one step's budget. If that is not
    /// enough, the places are ranked as the crow flies.
    pub fn rank(&self, starts: &[Vec2], places: &[Vec2]) -> Vec<Option<f32>> {
        let lattice = self.lattice();
        let (roots, mut regions): (Vec<_>, Vec<_>) =
            starts.iter().filter_map(|&start| self.stand(&lattice, start)).unzip();
        regions.sort_unstable();
        let reached = |&place| {
            self.stand(&lattice, place).filter(|(_, region)| regions.binary_search(region).is_ok())
        };
        let nodes = Vec::from_iter(places.iter().map(|place| Some(reached(place)?.0)));
        let focus = nodes.iter().flatten().next().copied().unwrap_or_default();
        let (mut field, mut budget) =
            (Field::new(self, &roots, Aim::At(focus), Metric::COARSE), ROUTE_BUDGET);
        let is_known = nodes
            .iter()
            .flatten()
            .all(|&node| field.settle(node, &lattice, self.costs, &mut budget));
        let middle = starts.iter().sum::<Vec2>() / starts.len() as f32;
        let measure = |(node, &place): (&Option<Node>, &Vec2)| {
            let walked =
                field.settled((*node)?).filter(|_| is_known).map(|(cost, _)| self.length_of(cost));
            // A search counts lengths only roughly, so the crow decides between those that are close.
            Some(
                place.distance(middle)
                    + walked.map_or(0.0, |walked| 4.0 * walked / self.costs.cheapest as f32),
            )
        };
        nodes.iter().zip(places).map(measure).collect()
    }
}
