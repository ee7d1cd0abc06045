//! Recordings: a save, then each command and each step in turn, with a hash every so often.

mod frames;
mod journal;
mod reading;

pub(super) use self::journal::{Bookmark, Journal};
pub use self::reading::Recording;
pub(crate) use self::reading::Timeline;
use super::{Command, World};
use crate::codec::cases;

/// What follows the save.
#[derive(Debug)]
pub(crate) enum Entry<const D: usize> {
    Command(Command<D>),
    /// The world's hash at this point.
    Hash(u64),
    /// The world was rolled back to where it stood after so many entries.
    Rewind(u64),
    /// The host stopped recording.
    End,
}

cases!([const D: usize] Entry<D> {
    "command" => Command(call),
    "hash" => Hash(value),
    "rewind" => Rewind(entries),
    "end" => End,
});

impl<const D: usize> World<D> {
    /// Starts a [`Recording`], in place of any other: a save of the world as it is, and from now on
    /// every call that changes it. The hash is kept every `hash_every` steps, or with 0 only at the end.
    ///
    /// ```
    /// use throng::{Execution, Recording, Settings, World2, host::Run};
    ///
    /// let mut world = World2::new(Settings::new())?;
    /// world.start_recording(60);
    /// world.step();
    /// let recording = Recording::from_bytes(world.stop_recording())?;
    ///
    /// let mut replay = Run::<2>::replay(&recording, Execution::new())?;
    /// replay.step()?;
    /// assert_eq!(replay.world().state_hash(), world.state_hash());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn start_recording(&mut self, hash_every: u64) {
        self.journal = Some(Journal::start(&self.save(), hash_every));
    }

    /// The bytes that have been recorded since this was last called. Write them to a file now and
    /// then, so that they take no memory and outlast a crash. The pieces, end to end, are the recording.
    pub fn take_recording(&mut self) -> Vec<u8> {
        self.journal.as_mut().map(Journal::take).unwrap_or_default()
    }

    /// Ends the recording with the world's hash, and gives the bytes that have not been taken.
    pub fn stop_recording(&mut self) -> Vec<u8> {
        let Some(mut journal) = self.journal.take() else { return Vec::new() };
        journal.add(&Entry::<D>::Hash(self.state_hash()));
        journal.add(&Entry::<D>::End);
        journal.take()
    }

    /// Records a call that has been made.
    #[inline]
    pub(super) fn note(&mut self, command: impl FnOnce(&Self) -> Command<D>) {
        if self.journal.is_some() {
            self.record(command(self));
        }
    }

    #[inline(never)]
    fn record(&mut self, command: Command<D>) {
        let is_due = |journal: &Journal| {
            matches!(command, Command::Step) && journal.wants_hash_at(self.steps())
        };
        let hash = self.journal.as_ref().is_some_and(is_due).then(|| self.state_hash());
        if let Some(journal) = &mut self.journal {
            journal.add(&Entry::Command(command));
            hash.into_iter().for_each(|hash| journal.add(&Entry::<D>::Hash(hash)));
        }
    }
}
