//! The lattices that have been asked for. Each follows from the level alone, so none is saved, and
//! when it is made or brought up to date cannot reach a result.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::{Frame, Lattice};
use crate::level::shapes::Bounds;
use crate::level::walls::Walls;

/// After this many edits for each page, a lattice that nobody has used is dropped.
const MOST_EDITS: usize = 4;

#[derive(Clone)]
struct Entry {
    lattice: Arc<Lattice>,
    /// Where the level has changed since.
    edits: Vec<Bounds>,
}

#[derive(Default)]
pub(in crate::level) struct Lattices {
    /// By the digest of the footprint that each is for.
    entries: Mutex<BTreeMap<u64, Entry>>,
    /// For each kind, its lattice with every gate shut, once that has been asked for since the last
    /// edit. Threads read these without taking turns.
    ready: Vec<OnceLock<Arc<Lattice>>>,
}

impl Clone for Lattices {
    fn clone(&self) -> Self {
        Self { entries: Mutex::new(self.lock().clone()), ready: self.ready.clone() }
    }
}

impl Lattices {
    fn lock(&self) -> MutexGuard<'_, BTreeMap<u64, Entry>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn fit(&mut self, kinds: usize) {
        self.ready.resize_with(kinds, OnceLock::new);
    }

    pub fn note_edits(&mut self, edits: &[Bounds]) {
        self.ready.fill_with(OnceLock::new);
        self.lock().retain(|_, entry| {
            entry.edits.extend(edits);
            entry.edits.len() <= MOST_EDITS * entry.lattice.pages.len()
        });
    }

    #[inline]
    pub fn get(
        &self,
        kind: u32,
        footprint: u64,
        walls: &Walls<'_>,
        frame: &Frame,
    ) -> Cow<'_, Arc<Lattice>> {
        let fetch = || self.fetch(footprint, walls, frame);
        match walls.pass {
            None => Cow::Borrowed(self.ready[kind as usize].get_or_init(fetch)),
            Some(_) => Cow::Owned(fetch()),
        }
    }

    #[inline]
    pub fn ready(&self, kind: u32) -> Option<&Lattice> {
        Some(self.ready.get(kind as usize)?.get()?)
    }

    fn fetch(&self, footprint: u64, walls: &Walls<'_>, frame: &Frame) -> Arc<Lattice> {
        let mut entries = self.lock();
        let entry = entries.entry(footprint).or_insert_with(|| Entry {
            lattice: Arc::new(Lattice::new(walls, *frame)),
            edits: Vec::new(),
        });
        if !entry.edits.is_empty() {
            Arc::make_mut(&mut entry.lattice).update(walls, &std::mem::take(&mut entry.edits));
        }
        entry.lattice.clone()
    }
}
