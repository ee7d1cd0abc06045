//! A fingerprint of the state.

use super::World;
use crate::math::random::mix;

impl<const D: usize> World<D> {
    /// A hash of the step count and of every agent's state, to the bit. Worlds that were given
    /// the same calls have the same hash, whatever their [`Execution`](crate::Execution), within
    /// one version of this crate.
    ///
    /// Tags are left out: they are the host's, and may differ between peers.
    pub fn state_hash(&self) -> u64 {
        let (rows, registry) = (&self.state.rows, &self.state.registry);
        let of_row = |row: usize| {
            let vectors = [&rows.position, &rows.velocity, &rows.heading];
            let numbers =
                vectors.into_iter().flat_map(|column| column.get(row).0).map(f32::to_bits);
            let words = numbers.chain([rows.kind[row], rows.team[row]]).map(u64::from);
            words.fold(registry.id(rows.slot[row]).0, mix)
        };
        // A sum, because the order of the rows must not matter.
        let agents = (0..rows.len()).map(of_row).fold(0, u64::wrapping_add);
        [self.state.steps, registry.next_id().0, agents].into_iter().fold(self.state.seed, mix)
    }
}
