//! Taking snapshots of a world, and going back to one.

use super::{Command, Snapshot, World};

impl<const D: usize> World<D> {
    /// Copies the world.
    pub fn snapshot(&self) -> Snapshot<D> {
        Snapshot {
            state: self.state.clone(),
            wear: self.pipeline.index().wear(),
            #[cfg(feature = "save")]
            bookmark: self.journal.as_ref().map(|journal| journal.bookmark()),
        }
    }

    /// Copies the world over an earlier snapshot. That reuses its memory, and is several times
    /// faster than making a new one.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot<D>) {
        snapshot.state.clone_from(&self.state);
        snapshot.wear = self.pipeline.index().wear();
        #[cfg(feature = "save")]
        {
            snapshot.bookmark = self.journal.as_ref().map(|journal| journal.bookmark());
        }
    }

    /// Makes this world what a snapshot holds, which may come from another world. Only its
    /// [`Execution`](crate::Execution) stays. Ids that were given out after the snapshot will be
    /// given out again.
    pub fn restore(&mut self, snapshot: &Snapshot<D>) {
        self.state.clone_from(&snapshot.state);
        self.pipeline.index_mut().adopt(snapshot.wear.clone());
        self.queries.clear();
        #[cfg(feature = "save")]
        if let (Some(journal), Some(bookmark)) = (&mut self.journal, &snapshot.bookmark)
            && journal.rewind::<D>(bookmark)
        {
            return;
        }
        self.note(|_| Command::Restore { snapshot: snapshot.clone().into() });
    }
}
