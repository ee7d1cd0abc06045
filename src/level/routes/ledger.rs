//! The flow fields that units are using, and the work on those that they wait for.
//!
//! Which fields exist decides when a unit learns its way, so all here is state: work is counted and
//! never timed, and only a step or an edit changes it.
//!
//! An edit stops no search. It marks the fields that have been near it as stale, and units go on
//! using such a field while its successor is searched. So however often the level changes, each
//! search ends.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::FlowField;
use super::field::{Aim, Field, Metric};
use crate::codec::{Fault, Memoised, record, require};
use crate::exec::Crew;
use crate::level::footing::Footing;
use crate::level::lattice::{Node, reach_of_an_edit};
use crate::level::shapes::Bounds;
use crate::level::tiles::{ROUTE_BUDGET, ROUTE_MEMORY};
use crate::level::tolls::Tolls;
use crate::level::whole::Level;

/// The budget is split this many ways, whatever the number of threads.
const LANES: usize = 4;

/// Steps for which a field is kept after its last use. A lone unit copies its way out.
const KEPT_FOR_A_UNIT: u64 = 8;
const KEPT_FOR_A_GROUP: u64 = 1000;

/// What a field is of: a footprint, and the nodes that it leads to.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    pub footprint: u64,
    pub root: [i32; 2],
    /// Never empty, since comparing two empty vectors is very slow on some processors.
    other_roots: Option<Vec<[i32; 2]>>,
}

record!([] Key { footprint, root, other_roots });

impl Key {
    pub fn new(footprint: u64, root: Node, others: impl IntoIterator<Item = Node>) -> Self {
        let others = Vec::from_iter(others.into_iter().map(|root| root.to_array()));
        Self { footprint, root: root.into(), other_roots: (!others.is_empty()).then_some(others) }
    }

    fn roots(&self) -> impl Iterator<Item = Node> {
        std::iter::once(&self.root)
            .chain(self.other_roots.iter().flatten())
            .map(|&root| root.into())
    }
}

/// A unit's use of a field.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Request {
    pub(super) key: Key,
    /// A kind and a team that have that footprint.
    pub(super) of: [u32; 2],
    /// The node from which it wants a way, unless it has one that is up to date.
    pub(super) wanted: Option<[i32; 2]>,
    pub(super) shared: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Routes {
    entries: BTreeMap<Key, Entry>,
}

#[derive(Clone)]
pub(super) struct Search {
    /// Shared with snapshots until it is searched further.
    pub field: Arc<Memoised<Field>>,
    pub is_stale: bool,
}

#[derive(Clone, Default)]
struct Entry {
    of: [u32; 2],
    /// Made when its turn comes.
    current: Option<Search>,
    /// What takes the place of a stale one, once it has reached all who are waiting.
    successor: Option<Search>,
    /// Whether those who wait do so for a successor.
    renewing: bool,
    wanted: Vec<[i32; 2]>,
    /// Short trips go first, until a long one has waited.
    turn: u64,
    last_used: u64,
    last_searched: u64,
    shared: bool,
}

record!([] Routes { entries });
record!([] Search { field, is_stale });
record!([] Entry { of, current, successor, renewing, wanted, turn, last_used, last_searched, shared });

impl Routes {
    #[inline]
    pub(super) fn search_for(&self, key: &Key) -> Option<&Search> {
        self.entries.get(key)?.current.as_ref()
    }

    /// Marks the fields that have been near any of some edits.
    pub fn note_edits<const D: usize>(&mut self, level: &Level<D>, edits: &[Bounds]) {
        for entry in self.entries.values_mut() {
            let Some(Footing { walls, frame, .. }) = level.footing(entry.of[0], entry.of[1]) else {
                continue;
            };
            let reach = reach_of_an_edit(walls.radius, frame);
            for search in entry.current.iter_mut().chain(&mut entry.successor) {
                let is_near =
                    |edit: &Bounds| search.field.reaches(frame.cells_in(edit.grown(reach)));
                search.is_stale = search.is_stale || edits.iter().any(is_near);
            }
        }
    }

    pub fn fields<'a, const D: usize>(
        &'a self,
        level: &'a Level<D>,
    ) -> impl Iterator<Item = FlowField<'a>> {
        self.entries.iter().filter_map(|(key, entry)| {
            Some(FlowField {
                frame: level.footing(entry.of[0], entry.of[1])?.frame,
                root: key.root.into(),
                field: &entry.current.as_ref()?.field,
            })
        })
    }

    pub fn bytes(&self) -> usize {
        self.entries.values().map(Entry::bytes).sum()
    }

    /// Checks routes that have been loaded.
    pub fn validate<const D: usize>(&self, level: &Level<D>, step: u64) -> Result<(), Fault> {
        self.entries.values().try_for_each(|entry| {
            let footing = level.footing(entry.of[0], entry.of[1]);
            let footing = footing.ok_or_else(|| Fault::new("there is no such footprint"))?;
            require(entry.last_used.max(entry.last_searched) <= step, "it was used in the future")?;
            let mut searches = entry.current.iter().chain(&entry.successor);
            searches.try_for_each(|search| search.field.validate(footing.frame))
        })
    }

    /// Notes a step's requests and spends its budget. Returns the nodes settled.
    pub fn serve<const D: usize>(
        &mut self,
        mut requests: Vec<Request>,
        level: &Level<D>,
        step: u64,
        crew: Crew,
    ) -> u64 {
        requests.sort_unstable();
        requests.dedup();
        for requests in requests.chunk_by(|a, b| a.key == b.key) {
            self.entries.entry(requests[0].key.clone()).or_default().take(requests, step);
        }
        let (budget, memory) = level
            .map()
            .map_or((ROUTE_BUDGET, ROUTE_MEMORY), |map| (map.route_budget, map.route_memory));
        self.evict(memory, step);
        let ground = |of: [u32; 2]| {
            let footing = level.footing(of[0], of[1])?;
            Some((footing, footing.costs.has_tolls.then(|| level.tolls(of)).flatten()))
        };
        self.search(&ground, budget, step, crew)
    }

    fn search<'a>(
        &mut self,
        ground: &(dyn Fn([u32; 2]) -> Option<(Footing<'a>, Option<Tolls<'a>>)> + Sync),
        budget: u32,
        step: u64,
        crew: Crew,
    ) -> u64 {
        let mut pending: Vec<_> =
            self.entries.iter_mut().filter(|(_, entry)| !entry.wanted.is_empty()).collect();
        pending.sort_by_key(|(_, entry)| entry.turn);
        let mut lanes: Vec<Vec<_>> = (0..pending.len().min(LANES)).map(|_| Vec::new()).collect();
        pending.into_iter().enumerate().for_each(|(place, entry)| lanes[place % LANES].push(entry));
        // One field cannot share the threads, so it gets half the budget and not all.
        let quota = budget / lanes.len().max(2) as u32;
        let spent = crew.map(lanes, |lane| {
            let mut budget = quota;
            for (key, entry) in lane {
                if budget > 0
                    && let Some((footing, tolls)) = ground(entry.of)
                {
                    entry.search(key, footing, tolls.as_ref(), &mut budget);
                    (entry.last_used, entry.last_searched) = (step, step);
                }
            }
            u64::from(quota - budget)
        });
        spent.into_iter().sum()
    }

    fn evict(&mut self, memory: usize, step: u64) {
        self.entries.retain(|_, entry| {
            step - entry.last_used <= if entry.shared { KEPT_FOR_A_GROUP } else { KEPT_FOR_A_UNIT }
        });
        let mut excess = self.bytes().saturating_sub(memory);
        if excess == 0 {
            return;
        }
        // Those who waited for a field get time to read it.
        let done = self
            .entries
            .iter()
            .filter(|(_, entry)| entry.wanted.is_empty() && step - entry.last_searched > 4);
        let mut oldest: Vec<_> = done.map(|(key, entry)| (entry.last_used, key.clone())).collect();
        oldest.sort_unstable();
        for (_, key) in oldest {
            if excess > 0 {
                excess = excess
                    .saturating_sub(self.entries.remove(&key).map_or(0, |entry| entry.bytes()));
            }
        }
    }
}

impl Entry {
    fn bytes(&self) -> usize {
        self.current.iter().chain(&self.successor).map(|search| search.field.bytes()).sum()
    }

    /// Notes the requests of one step, which have one key.
    fn take(&mut self, requests: &[Request], step: u64) {
        let mut wanted = requests.iter().filter_map(|request| request.wanted).peekable();
        if let Some(&first) = wanted.peek().filter(|_| self.wanted.is_empty()) {
            let to_root = |root| Metric::COARSE.between(first.into(), root);
            let length = requests[0].key.roots().map(to_root).min().unwrap_or(0) / 16;
            self.renewing = self.current.as_ref().is_some_and(|search| search.is_stale);
            let goes_on = self.current.is_some() && !self.renewing;
            self.turn = if goes_on { 0 } else { step * 16 + u64::from(length) };
        }
        // A lone unit walks on while it waits for its turn, and needs no way from where it has been.
        if self.current.is_none() && !self.shared && wanted.peek().is_some() {
            self.wanted.clear();
        }
        self.wanted.extend(wanted);
        self.wanted.sort_unstable();
        self.wanted.dedup();
        self.shared |= requests.iter().any(|request| request.shared);
        (self.of, self.last_used) = (requests[0].of, step);
    }

    fn search(
        &mut self,
        key: &Key,
        footing: Footing<'_>,
        tolls: Option<&Tolls<'_>>,
        budget: &mut u32,
    ) {
        /// Making a field costs as much as settling this many nodes.
        const SETTING_UP: u32 = 50;
        let search = if self.renewing { &mut self.successor } else { &mut self.current };
        let search = search.get_or_insert_with(|| {
            *budget = budget.saturating_sub(SETTING_UP);
            let roots = Vec::from_iter(key.roots());
            let focus = self.wanted[self.wanted.len() / 2].into();
            let is_scattered = footing.walls.solids.is_some() && footing.costs.is_even();
            let aim =
                if is_scattered && !self.shared { Aim::Hastily(focus) } else { Aim::At(focus) };
            let field = Field::new(&footing, &roots, aim, Metric::COARSE);
            Search { field: Arc::new(field.into()), is_stale: false }
        });
        let (field, lattice) = (Arc::make_mut(&mut search.field), footing.lattice());
        let mut settle = |node: &mut [i32; 2]| {
            // An edit may have taken the node away, and then the search would never find it.
            let region = lattice.region((*node).into());
            key.roots().all(|root| lattice.region(root) != region)
                || field.settle_paying((*node).into(), &lattice, footing.costs, tolls, budget)
        };
        while self.wanted.pop_if(&mut settle).is_some() {}
        if self.wanted.is_empty() && self.renewing {
            (self.current, self.renewing) = (self.successor.take(), false);
        }
    }
}
