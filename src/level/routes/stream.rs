//! How the units of one group spread across the route that they share.

use glam::Vec2;

use crate::codec::{record, require};
use crate::level::footing::Footing;
use crate::math::Point;

/// No point of a route is this far from the origin.
pub(super) const FURTHEST: f32 = 1e14;

/// How the units of one group travel together.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Stream<const D: usize> {
    /// The point that they share a route to.
    pub hub: Point<D>,
    /// How wide a stream they would like to travel in.
    pub breadth: f32,
    /// Their middle when they were sent, and their mean distance from it.
    pub middle: Point<D>,
    pub spread: f32,
}

record!([const D: usize] Stream<D> { hub, breadth, middle, spread } check |stream| {
    let lengths = [stream.breadth, stream.spread];
    require(lengths.iter().all(|length| (0.0..FURTHEST).contains(length)), "a length is impossible")
});

impl<const D: usize> Stream<D> {
    /// The same in the xy plane.
    pub fn flat(self) -> Stream<2> {
        let [hub, middle] = [self.hub, self.middle].map(|point| Point::flat(point[0], point[1]));
        Stream { hub, breadth: self.breadth, middle, spread: self.spread }
    }
}

impl Stream<2> {
    /// A member's place across the stream, from 0 at the left to 1 at the right, by its side of the
    /// group as it looks `ahead`. It has none if it has strayed since the group was sent.
    pub(super) fn lane_at(&self, position: Vec2, ahead: Vec2) -> Option<f32> {
        let aside = (position - self.middle.xy()).perp_dot(ahead.normalize_or_zero());
        let lane = 0.5 + aside / (3.0 * self.spread + 1e-6);
        (-0.5..1.5).contains(&lane).then(|| lane.clamp(0.0, 1.0))
    }

    /// Moves an `aim` out from the corner that hides the next part of the route, by one member's
    /// own share of the breadth, so that a group does not go round it in single file.
    pub(super) fn widen(
        &self,
        footing: &Footing<'_>,
        [here, aim, hidden]: [Vec2; 3],
        lane: f32,
    ) -> Vec2 {
        let left = (aim - here).normalize_or_zero().perp();
        // A member keeps its place across the stream, whichever way the route bends. A corner on
        // the left gets a wider berth, which leaves the inside to oncoming traffic.
        let out =
            if left.dot(hidden - aim) > 0.0 { -left * (1.0 + lane) } else { left * (1.0 - lane) };
        let widest = out * self.breadth.min(here.distance(aim));
        let cost = here.distance(aim) * footing.costs.cheapest as f32 * 1.5;
        [1.0, 0.7, 0.45, 0.2]
            .into_iter()
            .map(|part| widest * part)
            .filter(|out| out.length() > 0.2 * footing.cell())
            .map(|out| aim + out)
            .find(|&wide| footing.is_shortcut(here, wide, cost))
            .unwrap_or(aim)
    }
}
