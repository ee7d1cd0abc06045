//! Routes that the host asks about. They are searched apart from the units', and change nothing.

use glam::IVec2;

use super::Footing;
use super::field::{Field, Metric};
use crate::math::Point;

impl Footing<'_> {
    /// The nodes at two points, if there is a way between them.
    fn ends<const D: usize>(self, from: Point<D>, to: Point<D>) -> Option<[IVec2; 2]> {
        let node = |point| {
            self.grid
                .node_at(self.layer, self.ground.in_tiles(point))
                .filter(|_| !self.is_in_wall(point))
        };
        Some([node(from)?, node(to)?])
            .filter(|ends| self.grid.region(ends[0]) == self.grid.region(ends[1]))
    }

    pub fn connects<const D: usize>(self, from: Point<D>, to: Point<D>) -> bool {
        self.ends(from, to).is_some()
    }

    /// The corners of a route, both ends included.
    pub fn path<const D: usize>(self, from: Point<D>, to: Point<D>) -> Option<Vec<Point<D>>> {
        let [start, root] = self.ends(from, to)?;
        let mut field = Field::new(self.layer, root, start, Metric::COARSE);
        field.settle(start, self.layer, self.grid, &mut { u32::MAX });
        let trail: Vec<_> = field.descent(start).collect();
        let (mut corners, mut passed) = (vec![from], 0);
        let (mut here, end) = (self.ground.in_tiles(from), self.ground.in_tiles(to));
        loop {
            passed += self.furthest(here, trail[passed..].iter().copied(), usize::MAX)?.place;
            let last = passed + 1 == trail.len();
            if !last || !self.layer.is_clear(here, end, self.radius * 0.9) {
                here = self.grid.point(trail[passed].0);
                corners.push(self.ground.in_world(here));
            }
            if last {
                corners.push(to);
                return Some(corners);
            }
        }
    }
}
