//! The crowds that orders given one by one will make, where they name the same goal.

use std::collections::BTreeMap;

use crate::agents::AgentId;
use crate::codec::{record, require};
use crate::math::Point;

/// The part of the ground that the bodies of a group cover as they come together. They pack tighter later.
const PACKING_ON_ARRIVAL: f64 = 0.75;

/// The bits of a point.
type Goal<const D: usize> = [u32; D];

/// The orders that have been given since the last step.
#[derive(Clone, Default)]
pub(crate) struct Converging<const D: usize> {
    /// For each goal, the first agent that was sent there and the room that all need.
    pub rooms: BTreeMap<Goal<D>, (AgentId, f64)>,
    /// For each later agent, the room that it and those before it need.
    pub joined: BTreeMap<(Goal<D>, AgentId), f64>,
}

record!([const D: usize] Converging<D> { rooms, joined } check |all| {
    let mut rooms = all.rooms.values().map(|(_, room)| room).chain(all.joined.values());
    require(rooms.all(|room| (0.0..1e40).contains(room)), "a crowd's room is impossible")
});

impl<const D: usize> Converging<D> {
    pub fn clear(&mut self) {
        *self = Self::default();
    }

    /// Sends a body to `goal`. Returns the radius of the crowd there, and whether it joins others.
    pub fn send(&mut self, id: AgentId, radius: f32, goal: Point<D>) -> (f32, bool) {
        let radius = f64::from(radius);
        let own = match D {
            2 => radius * radius / PACKING_ON_ARRIVAL,
            _ => radius * radius * radius / (PACKING_ON_ARRIVAL * PACKING_ON_ARRIVAL),
        };
        let goal = goal.0.map(f32::to_bits);
        let (first, room) = self.rooms.entry(goal).or_insert((id, own));
        // A unit that is sent to one place twice takes no more room.
        let joins = *first != id;
        let needed = match joins {
            false => own,
            true => *self.joined.entry((goal, id)).or_insert_with(|| {
                *room += own;
                *room
            }),
        };
        (libm::pow(needed, 1.0 / D as f64) as f32, joins)
    }
}
