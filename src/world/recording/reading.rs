//! A recording that is read back.

use super::{Entry, frames};
use crate::agents::SharedRule;
use crate::codec::{Fault, Load, Reader, require};
use crate::error::{Error, Result};
use crate::save::Save;

/// A world's past, from [`World::start_recording`](crate::World::start_recording).
/// [`Run::replay`](crate::host::Run::replay) plays it.
#[derive(Clone)]
pub struct Recording {
    version: String,
    start: Save,
    /// The frames after the save.
    entries: Vec<u8>,
}

/// The history that led to the end of a recording, without what was rolled back.
pub(crate) struct Timeline<const D: usize> {
    pub entries: Vec<Entry<D>>,
    /// Whether it lacks its end.
    pub is_cut: bool,
}

fn bad(cause: impl ToString) -> Error {
    Error::BadRecording { cause: cause.to_string() }
}

impl Recording {
    /// Takes the bytes of a recording from this version or any earlier one. They may be cut off
    /// anywhere after the save that they start with.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self> {
        if bytes.is_empty() {
            return Err(bad("it is empty, because its world was not being recorded"));
        }
        let cut = || bad("it is cut off or damaged before its first step");
        let rest =
            bytes.strip_prefix(frames::MAGIC).ok_or_else(|| bad("it is not a throng recording"))?;
        let (format, mut rest) = rest.split_first_chunk().ok_or_else(cut)?;
        match u32::from_le_bytes(*format) {
            frames::FORMAT => {}
            format => {
                return Err(bad(format!(
                    "it has format {format}, which this version of throng does not know"
                )));
            }
        }
        let version = String::from_utf8_lossy(frames::pop(&mut rest).ok_or_else(cut)?).into();
        let start = Save::from_bytes(frames::pop(&mut rest).ok_or_else(cut)?.into())?;
        Ok(Self { version, start, entries: rest.into() })
    }

    /// Whether a file that starts with these bytes is a recording.
    #[cfg(feature = "formats")]
    pub(crate) fn is_start(bytes: &[u8]) -> bool {
        bytes.starts_with(frames::MAGIC)
    }

    /// The world as it was when the recording started.
    pub fn start(&self) -> &Save {
        &self.start
    }

    /// The version of throng that made it. Another version may play it differently.
    pub fn version(&self) -> &str {
        &self.version
    }

    pub(crate) fn timeline<const D: usize>(
        &self,
        rules: &mut dyn FnMut(&str) -> Option<SharedRule<D>>,
    ) -> Result<Timeline<D>> {
        // Each entry, with how many entries had been written when the world was as it finds it.
        let (mut rest, mut all) = (&self.entries[..], Vec::new());
        while let Some(frame) = frames::pop(&mut rest) {
            let read = Self::read_entry(frame, all.len());
            all.push(read.map_err(|fault| bad(fault.within(all.len()).within("entries")))?);
        }
        let is_cut = !matches!(all.last(), Some((_, Entry::End)));
        let mut entries = Vec::new();
        while let Some((before, mut entry)) = all.pop() {
            all.truncate(before);
            if let Entry::Command(command) = &mut entry {
                command.supply(rules)?;
            }
            entries.extend(matches!(entry, Entry::Command(_) | Entry::Hash(_)).then_some(entry));
        }
        entries.reverse();
        Ok(Timeline { entries, is_cut })
    }

    fn read_entry<const D: usize>(frame: &[u8], place: usize) -> Result<(usize, Entry<D>), Fault> {
        let entry = Reader { takes_nan: true, ..Reader::new(frame) }.whole(Entry::load)?;
        let Entry::Rewind(entries) = entry else { return Ok((place, entry)) };
        require(entries <= place as u64, "it is rolled back to the future")?;
        Ok((entries as usize, entry))
    }
}

impl std::fmt::Debug for Recording {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Recording")
            .field("version", &self.version)
            .field("start", &self.start)
            .finish_non_exhaustive()
    }
}
