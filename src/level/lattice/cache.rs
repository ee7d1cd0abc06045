//! The lattices that have been asked for. Each follows from the level alone, so none is saved, and
//! when it is made or brought up to date cannot reach a result.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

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

/// By the digest of the footprint that each is for.
#[derive(Default)]
pub(in crate::level) struct Lattices(Mutex<BTreeMap<u64, Entry>>);

impl Clone for Lattices {
    fn clone(&self) -> Self {
        Self(Mutex::new(self.lock().clone()))
    }
}

impl Lattices {
    fn lock(&self) -> MutexGuard<'_, BTreeMap<u64, Entry>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn note_edit(&mut self, bounds: Bounds) {
        self.lock().retain(|_, entry| {
            entry.edits.push(bounds);
            entry.edits.len() <= MOST_EDITS * entry.lattice.pages.len()
        });
    }

    pub fn get(&self, footprint: u64, walls: &Walls<'_>, frame: &Frame) -> Arc<Lattice> {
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
