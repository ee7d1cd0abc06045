//! Ids, and the way from an id to its row.

use super::AgentId;
use crate::codec::{Fault, check_count, require};
use crate::error::{Error, Result};
use crate::limits;

/// The numbers that one rule keeps for one agent. They start at zero.
pub type Memory = [f32; 4];

/// The row of a slot whose agent is gone.
const NO_ROW: u32 = u32::MAX;

/// The row of a slot whose agent is out of the world for a while.
const STOWED: u32 = u32::MAX - 1;

/// The cold state of every agent, one slot each, in id order. A despawn leaves an empty slot
/// until [`Registry::compact`].
#[derive(Default)]
pub(crate) struct Registry {
    ids: Vec<AgentId>,
    rows: Vec<u32>,
    tags: Sparse<u64>,
    /// For each place in a list of custom rules.
    memories: Vec<Sparse<Memory>>,
    empty: usize,
    next: u64,
}

reusing_clone!([] Registry { ids, rows, tags, memories, empty, next });

impl Registry {
    pub fn next_id(&self) -> AgentId {
        AgentId(self.next)
    }

    pub fn reserve(&mut self, more: usize) {
        self.ids.reserve(more);
        self.rows.reserve(more);
    }

    /// How many agents have been despawned.
    pub fn departed(&self) -> u64 {
        self.next - (self.ids.len() - self.empty) as u64
    }

    #[inline]
    pub fn id(&self, slot: u32) -> AgentId {
        // Until some slot has been compacted away, this saves a cache miss.
        if self.next == self.ids.len() as u64 {
            AgentId(slot.into())
        } else {
            self.ids[slot as usize]
        }
    }

    #[inline]
    pub fn row_at(&self, slot: u32) -> Option<usize> {
        let row = *self.rows.get(slot as usize)?;
        (row < STOWED).then_some(row as usize)
    }

    pub fn tag(&self, slot: u32) -> u64 {
        self.tags.get(slot as usize)
    }

    pub fn set_tag(&mut self, slot: u32, tag: u64) {
        self.tags.set(slot as usize, tag);
    }

    #[inline]
    pub fn memory(&self, place: usize, slot: u32) -> Memory {
        self.memories.get(place).map_or([0.0; 4], |memories| memories.get(slot as usize))
    }

    pub fn set_memory(&mut self, place: usize, slot: u32, memory: Memory) {
        self.memories.resize_with(self.memories.len().max(place + 1), Sparse::default);
        // A negative zero equals the default, and so would be kept only by chance.
        self.memories[place].set(slot as usize, memory.map(|number| number + 0.0));
    }

    /// What every place keeps for an agent, up to the last that keeps anything.
    #[inline]
    pub fn memories(&self, slot: u32) -> impl ExactSizeIterator<Item = Memory> {
        let of_place = move |place: &Sparse<Memory>| place.get(slot as usize);
        let last = self.memories.iter().rposition(|place| of_place(place) != Memory::default());
        self.memories[..last.map_or(0, |last| last + 1)].iter().map(of_place)
    }

    /// Passes over the ids before `id`, as if their agents had come and gone.
    #[cfg(feature = "save")]
    pub fn skip_to(&mut self, id: AgentId) -> Result<(), Fault> {
        check_count(id.0).and(require(id.0 >= self.next, "the ids are out of order"))?;
        self.next = id.0;
        Ok(())
    }

    /// As [`Self::add`], for an agent of a save.
    #[cfg(feature = "save")]
    pub fn add_loaded(&mut self, id: AgentId, row: usize) -> Result<u32, Fault> {
        require(self.ids.len() < limits::AGENTS, "there are too many agents")?;
        self.skip_to(id).map(|()| self.add(row, 0))
    }

    /// Sets the memories of an agent of a save, from their bits.
    #[cfg(feature = "save")]
    pub fn set_loaded_memories(&mut self, slot: u32, memories: Vec<[u32; 4]>) -> Result<(), Fault> {
        require(memories.len() <= limits::RULES, "there are too many memories")?;
        for (place, bits) in memories.into_iter().enumerate() {
            self.set_memory(place, slot, bits.map(f32::from_bits));
        }
        Ok(())
    }

    /// The slot of every agent, stowed or not, in id order.
    pub fn slots(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.rows).filter(|&(_, &row)| row != NO_ROW).map(|(slot, _)| slot)
    }

    pub fn slot(&self, id: AgentId) -> Option<u32> {
        // An id's slot is its number, less the slots before it that were compacted away.
        let compacted = self.next - self.ids.len() as u64;
        let end = id.0.saturating_add(1).min(self.ids.len() as u64) as usize;
        let start = id.0.saturating_sub(compacted).min(end as u64) as usize;
        self.ids[start..end].binary_search(&id).ok().map(|found| (start + found) as u32)
    }

    pub fn row(&self, id: AgentId) -> Result<usize> {
        let slot = self.slot(id).ok_or_else(|| id.stale())?;
        self.row_at(slot).ok_or_else(|| match self.rows[slot as usize] {
            STOWED => Error::Stowed { id: id.0 },
            _ => id.stale(),
        })
    }

    /// The row of every agent, in id order.
    pub fn rows(&self) -> impl Iterator<Item = usize> + Clone {
        self.rows.iter().filter(|&&row| row < STOWED).map(|&row| row as usize)
    }

    /// Gives out the next id, and returns its slot.
    pub fn add(&mut self, row: usize, tag: u64) -> u32 {
        self.ids.push(self.next_id());
        self.rows.push(row as u32);
        self.set_tag(self.ids.len() as u32 - 1, tag);
        self.next += 1;
        self.ids.len() as u32 - 1
    }

    pub fn remove(&mut self, slot: u32) {
        self.rows[slot as usize] = NO_ROW;
        self.empty += 1;
    }

    pub fn stow(&mut self, slot: u32) {
        self.rows[slot as usize] = STOWED;
    }

    /// Notes that the agents in `slots` now fill the rows from `first` on.
    pub fn place(&mut self, first: usize, slots: &[u32]) {
        for (row, &slot) in (first as u32..).zip(slots) {
            self.rows[slot as usize] = row;
        }
    }

    /// Closes up the empty slots once they are the majority, and renumbers the rows' `slots`.
    /// Returns whether it did.
    pub fn compact(&mut self, slots: &mut [u32]) -> bool {
        if self.empty * 2 <= self.ids.len() {
            return false;
        }
        let mut kept = 0;
        for slot in 0..self.ids.len() {
            if self.rows[slot] == NO_ROW {
                continue;
            }
            if let Some(row) = self.row_at(slot as u32) {
                slots[row] = kept as u32;
            }
            self.ids[kept] = self.ids[slot];
            self.rows[kept] = self.rows[slot];
            self.tags.set(kept, self.tags.get(slot));
            self.memories.iter_mut().for_each(|memories| memories.set(kept, memories.get(slot)));
            kept += 1;
        }
        self.ids.truncate(kept);
        self.rows.truncate(kept);
        self.tags.0.truncate(kept);
        self.memories.iter_mut().for_each(|memories| memories.0.truncate(kept));
        self.empty = 0;
        true
    }
}

/// A value for each slot. It ends at the last that is not the default, so one that is unused is empty.
#[derive(Default)]
struct Sparse<T>(Vec<T>);

reusing_clone!([T: Clone] Sparse<T> { 0 });

impl<T: Copy + Default + PartialEq> Sparse<T> {
    #[inline]
    fn get(&self, slot: usize) -> T {
        self.0.get(slot).copied().unwrap_or_default()
    }

    fn set(&mut self, slot: usize, value: T) {
        if slot < self.0.len() || value != T::default() {
            self.0.resize(self.0.len().max(slot + 1), T::default());
            self.0[slot] = value;
        }
    }
}
