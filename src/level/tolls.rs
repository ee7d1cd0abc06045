//! What it costs a route to go through the buildings that its team may breach.

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use super::footing::Footing;
use super::lattice::{Lattice, Node};
use super::shapes::{Access, ObstacleId};

/// The level as a unit meets it before it has broken anything.
pub(super) struct Tolls<'a> {
    pub footing: Footing<'a>,
    pub lattice: Arc<Lattice>,
    /// The unit's top speed.
    pub speed: f32,
}

impl Tolls<'_> {
    /// The dearest building that a move between two nodes goes into, and the seconds that it takes.
    #[inline]
    pub fn entered(&self, [from, to]: [Node; 2]) -> Option<(ObstacleId, f32)> {
        let Footing { walls, frame, of, .. } = self.footing;
        if self.lattice.is_ample(frame.point(to))
            || self.lattice.neighbours(from).any(|next| next == to)
        {
            return None;
        }
        let (solids, pass) = (walls.solids?, Access { team: of[1] as u16, breaches: true });
        let [from, to] = [from, to].map(|node| frame.point(node));
        let (mut met, mut left) = (Vec::new(), Vec::from_iter(walls.obstacle_at(from.extend(0.0))));
        let radius = walls.tightest(from);
        let _ = walls.along([from.extend(0.0), to.extend(0.0)], radius, |piece, id| {
            if let Some(id) = id.filter(|_| piece.beside(from, to).abs() < radius) {
                let is_in = piece.gap(from.extend(0.0)).distance < radius;
                if is_in { left.push(id) } else { met.push(id) }
            }
            Continue(())
        });
        let new = met.into_iter().filter(|id| !left.contains(id));
        let priced = new.filter_map(|id| Some((id, solids.seconds_to_breach(id, pass)?)));
        priced.max_by_key(|&(id, seconds)| (seconds.to_bits(), id))
    }
}
