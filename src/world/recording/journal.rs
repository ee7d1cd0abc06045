//! A recording that is being written.

use std::sync::Arc;

use super::{Entry, frames};
use crate::codec::{Walk, Writer};
use crate::save::Save;

pub(in crate::world) struct Journal {
    /// Those that the host has not taken yet.
    bytes: Vec<u8>,
    hash_every: u64,
    place: Bookmark,
}

/// A place in one recording. A snapshot keeps it, so that a rollback takes a few bytes and not a save.
#[derive(Clone)]
pub(in crate::world) struct Bookmark {
    /// Only its address counts.
    recording: Arc<()>,
    entries: u64,
}

impl Journal {
    pub(super) fn start(save: &Save, hash_every: u64) -> Self {
        let mut bytes = [&frames::MAGIC[..], &frames::FORMAT.to_le_bytes()].concat();
        for contents in [env!("CARGO_PKG_VERSION").as_bytes(), save.as_bytes()] {
            frames::push(&mut bytes, |mut bytes| {
                bytes.extend(contents);
                bytes
            });
        }
        Self { bytes, hash_every, place: Bookmark { recording: Arc::new(()), entries: 0 } }
    }

    pub(super) fn wants_hash_at(&self, step: u64) -> bool {
        step.checked_rem(self.hash_every) == Some(0)
    }

    pub(super) fn add<const D: usize>(&mut self, entry: &Entry<D>) {
        self.place.entries += 1;
        frames::push(&mut self.bytes, |bytes| {
            let mut out = Writer::after(bytes);
            entry.walk(&mut out);
            out.finish()
        });
    }

    pub(super) fn take(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.bytes)
    }

    pub fn bookmark(&self) -> Bookmark {
        self.place.clone()
    }

    /// Records a rollback to `bookmark`, and returns whether that is a place in this recording.
    pub fn rewind<const D: usize>(&mut self, bookmark: &Bookmark) -> bool {
        let is_ours = Arc::ptr_eq(&bookmark.recording, &self.place.recording);
        if is_ours {
            self.add(&Entry::<D>::Rewind(bookmark.entries));
        }
        is_ours
    }
}
