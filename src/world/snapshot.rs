//! Copies of a world in memory, for rollback.

use super::{Command, World};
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
    pub(super) state: State<D>,
    wear: Wear,
    /// Its place in the world's recording.
    #[cfg(feature = "save")]
    bookmark: Option<super::recording::Bookmark>,
}

/// In a command it is a whole save.
#[cfg(feature = "save")]
impl<const D: usize> crate::codec::Walk for Snapshot<D> {
    fn walk(&self, out: &mut impl crate::codec::Sink) {
        out.bytes(crate::Save::new(&self.state, self.state.steps, &None).as_bytes());
    }
}

crate::codec::load!([const D: usize] Snapshot<D>, |input| {
    let state = crate::Save::from_bytes(input.cbor.bytes()?.into())?.contents()?.state;
    Ok(Self { state, wear: Wear::default(), bookmark: None })
});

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

impl<const D: usize> std::fmt::Debug for Snapshot<D> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Snapshot").field("steps", &self.steps()).finish_non_exhaustive()
    }
}
