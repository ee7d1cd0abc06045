//! Copies of a world in memory, for rollback.

use super::{Settings, World};
use crate::spatial::Wear;
use crate::state::State;

/// All that a world was at one moment. It shares the map and the flow fields with the world until
/// they change.
///
/// ```
/// # use throng::{Kind, Settings, Spawn, World2};
/// # let mut world = World2::new(Settings::new())?;
/// # let kind = world.add_kind(Kind::new())?;
/// # world.spawn(Spawn::new(kind, [0.0, 0.0]).velocity([1.0, 0.0]))?;
/// let (confirmed, hash) = (world.snapshot(), world.state_hash());
/// world.step();
/// world.restore(&confirmed);
/// assert_eq!(world.state_hash(), hash);
/// # Ok::<(), throng::Error>(())
/// ```
#[derive(Clone)]
pub struct Snapshot<const D: usize> {
    settings: Settings<D>,
    state: State<D>,
    wear: Wear,
}

impl<const D: usize> Snapshot<D> {
    /// How many steps the world had taken.
    pub fn steps(&self) -> u64 {
        self.state.steps
    }
}

impl<const D: usize> World<D> {
    /// Copies the world.
    pub fn snapshot(&self) -> Snapshot<D> {
        Snapshot {
            settings: self.settings.clone(),
            state: self.state.clone(),
            wear: self.pipeline.index().wear(),
        }
    }

    /// Copies the world over an earlier snapshot. That reuses its memory, and is several times
    /// faster than making a new one.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot<D>) {
        snapshot.settings.clone_from(&self.settings);
        snapshot.state.clone_from(&self.state);
        snapshot.wear = self.pipeline.index().wear();
    }

    /// Makes this world what a snapshot holds, which may come from another world. Only its
    /// [`Execution`](crate::Execution) stays. Ids that were given out after the snapshot will be
    /// given out again.
    pub fn restore(&mut self, snapshot: &Snapshot<D>) {
        self.settings.clone_from(&snapshot.settings);
        self.state.clone_from(&snapshot.state);
        self.pipeline.index_mut().adopt(snapshot.wear.clone());
        self.queries.clear();
    }
}

impl<const D: usize> std::fmt::Debug for Snapshot<D> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Snapshot").field("steps", &self.steps()).finish_non_exhaustive()
    }
}
