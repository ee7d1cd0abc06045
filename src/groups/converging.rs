//! The crowds that orders given one by one will make, where they name the same goal.

use std::collections::BTreeMap;

use crate::agents::AgentId;
use crate::codec::{require, wrapper};
use crate::math::Point;

/// The part of the ground that the bodies of a gathered group cover.
const PACKING: f64 = 0.75;

/// For each goal given since the last step, the last agent sent there and the room that all need.
#[derive(Clone, Default)]
pub(crate) struct Converging<const D: usize>(pub BTreeMap<[u32; D], (AgentId, f64)>);

wrapper!([const D: usize] Converging<D>, check |all| {
    require(all.0.values().all(|(_, room)| (0.0..1e40).contains(room)), "a crowd's room is impossible")
});

impl<const D: usize> Converging<D> {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Sends a body to `goal`. Returns the radius of the crowd there, and whether it joins others.
    pub fn send(&mut self, id: AgentId, radius: f32, goal: Point<D>) -> (f32, bool) {
        let radius = f64::from(radius);
        let (last, volume) = self.0.entry(goal.0.map(f32::to_bits)).or_insert((id, 0.0));
        // A unit that is sent to one place twice does not crowd itself.
        let joins = std::mem::replace(last, id) != id;
        if joins || *volume == 0.0 {
            *volume += if D == 2 {
                radius * radius / PACKING
            } else {
                radius * radius * radius / (PACKING * PACKING)
            };
        }
        (libm::pow(*volume, 1.0 / D as f64) as f32, joins)
    }
}
