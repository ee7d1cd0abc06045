//! Copies of a world in memory, for rollback.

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
    pub(super) wear: Wear,
    /// Its place in the world's recording.
    #[cfg(feature = "save")]
    pub(super) bookmark: Option<super::recording::Bookmark>,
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

impl<const D: usize> std::fmt::Debug for Snapshot<D> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Snapshot").field("steps", &self.steps()).finish_non_exhaustive()
    }
}
