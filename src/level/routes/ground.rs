//! The ground round a point, as a formation needs to know it.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use glam::Vec2;

use crate::level::footing::Footing;
use crate::level::lattice::Node;

impl Footing<'_> {
    /// Whether the body can stand at `to`, and go straight there `from` a point.
    pub fn has_room_in_view(&self, from: Vec2, to: Vec2) -> bool {
        self.walls.has_room(to.extend(0.0)) && self.walls.passes(from, to)
    }

    /// How far the body can move to its left and to its right, up to `most`, from a `point` at which
    /// it faces `ahead`.
    pub fn room_beside(&self, point: Vec2, ahead: Vec2, most: f32) -> [f32; 2] {
        let (left, radius) = (ahead.perp().extend(0.0), self.walls.radius);
        self.walls.flanks(point.extend(0.0), left, most + radius).map(|hit| {
            let beside = hit.filter(|hit| hit.normal.dot(left).abs() > 0.5);
            beside.map_or(most, |hit| (hit.distance - radius).max(0.0).min(most))
        })
    }

    /// The places where the body can stand, from the nearest to `point` by walking distance outward.
    pub fn ground_round(&self, point: Vec2) -> impl Iterator<Item = Vec2> {
        let lattice = self.lattice();
        let entry = |distance: f32, node: Node| Reverse((distance.to_bits(), node.to_array()));
        let mut frontier =
            BinaryHeap::from_iter(lattice.node_at(&self.walls, point).map(|node| entry(0.0, node)));
        let mut seen = BTreeSet::new();
        std::iter::from_fn(move || {
            let (distance, node) = std::iter::from_fn(|| frontier.pop())
                .map(|Reverse(next)| next)
                .find(|&(_, node)| seen.insert(node))?;
            let here = self.frame.point(node.into());
            let onward =
                lattice.neighbours(node.into()).filter(|next| !seen.contains(&next.to_array()));
            frontier.extend(onward.map(|next| {
                entry(f32::from_bits(distance) + here.distance(self.frame.point(next)), next)
            }));
            Some(here)
        })
    }
}
