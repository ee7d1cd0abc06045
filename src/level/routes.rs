//! The flow fields that units are using, and the work on those that they wait for.
//!
//! Which fields exist decides when a unit learns its way, so all here is state: work is counted and
//! never timed, and only a step or an edit changes it.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::IVec2;

use super::field::{Field, Metric};
use super::map::Patch;
use super::{FlowField, Ground};
use crate::codec::{Fault, Memoised, record, require};
use crate::exec::Crew;

/// The budget is split this many ways, whatever the number of threads.
const LANES: usize = 4;

/// Steps for which a field is kept after its last use: by a lone unit, which copies its way out,
/// and by a group.
const KEPT_STEPS: [u64; 2] = [8, 1000];

/// A grid, and the node that a field leads to.
pub(super) type Key = (usize, [i32; 2]);

/// A unit's use of a field.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Request {
    pub(super) key: Key,
    /// The node that it is waiting at, unless it found what it needed.
    pub(super) wanted: Option<[i32; 2]>,
    pub(super) shared: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Routes {
    entries: BTreeMap<Key, Entry>,
}

#[derive(Clone, Default)]
struct Entry {
    /// Made when its turn comes, and shared with snapshots until it is searched further.
    pub field: Option<Arc<Memoised<Field>>>,
    pub wanted: Vec<[i32; 2]>,
    /// Short trips go first, until a long one has waited.
    pub turn: u64,
    pub last_used: u64,
    pub last_searched: u64,
    pub shared: bool,
}

record!([] Routes { entries });
record!([] Entry { field, wanted, turn, last_used, last_searched, shared });

impl Routes {
    #[inline]
    pub(super) fn field(&self, key: Key) -> Option<&Field> {
        Some(self.entries.get(&key)?.field.as_ref()?)
    }

    /// Drops the fields of one grid that have been near `patch`. They are searched afresh when next
    /// asked for, and the others are already what a fresh search would give.
    pub(super) fn forget(&mut self, grid: usize, patch: Patch) {
        self.entries.retain(|key, entry| {
            key.0 != grid || entry.field.as_ref().is_some_and(|field| !field.reaches(patch))
        });
    }

    pub fn fields<'a>(&'a self, ground: &'a Ground) -> impl Iterator<Item = FlowField<'a>> {
        self.entries.iter().filter_map(move |(&(grid, _), entry)| {
            Some(FlowField { ground, grid, field: entry.field.as_deref()? })
        })
    }

    pub fn bytes(&self) -> usize {
        self.entries.values().flat_map(|entry| &entry.field).map(|field| field.bytes()).sum()
    }

    /// Checks routes that have been loaded, and works out what a save leaves out of their fields.
    pub fn revive(&mut self, ground: Option<&Ground>, step: u64) -> Result<(), Fault> {
        for (&(footprint, root), entry) in &mut self.entries {
            let (ground, grid) = ground
                .and_then(|ground| Some((ground, ground.grids.get(footprint)?)))
                .ok_or_else(|| Fault::new("there is no such footprint"))?;
            let on_map = |node: &[i32; 2]| ground.map.get(node.map(|part| part as u32)).is_some();
            require(entry.wanted.iter().chain([&root]).all(on_map), "a node is off the map")?;
            require(entry.last_used.max(entry.last_searched) <= step, "it was used in the future")?;
            if let Some(field) = &mut entry.field {
                require(field.root == root.into(), "a field leads somewhere else")?;
                Arc::make_mut(field).revive(&ground.layers[grid.layer])?;
            }
        }
        Ok(())
    }

    /// Notes a step's requests and spends its budget. Returns the nodes settled.
    pub fn serve(
        &mut self,
        mut requests: Vec<Request>,
        ground: &Ground,
        step: u64,
        crew: Crew,
    ) -> u64 {
        requests.sort_unstable();
        requests.dedup();
        for requests in requests.chunk_by(|a, b| a.key == b.key) {
            let (key, mut wanted) =
                (requests[0].key, requests.iter().filter_map(|request| request.wanted).peekable());
            let entry = self.entries.entry(key).or_default();
            if let Some(&first) = wanted.peek().filter(|_| entry.wanted.is_empty()) {
                let length = Metric::COARSE.between(first.into(), key.1.into());
                entry.turn = if entry.field.is_some() { 0 } else { step * 16 + u64::from(length) };
            }
            entry.wanted.extend(wanted);
            entry.wanted.sort_unstable();
            entry.wanted.dedup();
            entry.shared |= requests.iter().any(|request| request.shared);
            entry.last_used = step;
        }
        self.evict(ground, step);
        self.search(ground, step, crew)
    }

    fn search(&mut self, ground: &Ground, step: u64, crew: Crew) -> u64 {
        let mut pending: Vec<_> =
            self.entries.iter_mut().filter(|(_, entry)| !entry.wanted.is_empty()).collect();
        pending.sort_by_key(|(_, entry)| entry.turn);
        let mut lanes: Vec<Vec<_>> = (0..pending.len().min(LANES)).map(|_| Vec::new()).collect();
        pending.into_iter().enumerate().for_each(|(place, entry)| lanes[place % LANES].push(entry));
        // One field cannot share the threads, so it gets half the budget and not all.
        let quota = ground.map.route_budget / lanes.len().max(2) as u32;
        let spent = crew.map(lanes, |lane| {
            let mut budget = quota;
            for (&key, entry) in lane {
                if budget > 0 {
                    entry.search(key, ground, &mut budget);
                    (entry.last_used, entry.last_searched) = (step, step);
                }
            }
            u64::from(quota - budget)
        });
        spent.into_iter().sum()
    }

    fn evict(&mut self, ground: &Ground, step: u64) {
        self.entries
            .retain(|_, entry| step - entry.last_used <= KEPT_STEPS[usize::from(entry.shared)]);
        let mut excess = self.bytes().saturating_sub(ground.map.route_memory);
        if excess == 0 {
            return;
        }
        // Those who waited for a field get time to read it.
        let done = self
            .entries
            .iter()
            .filter(|(_, entry)| entry.wanted.is_empty() && step - entry.last_searched > 4);
        let mut oldest: Vec<_> = done.map(|(&key, entry)| (entry.last_used, key)).collect();
        oldest.sort_unstable();
        for (_, key) in oldest {
            if excess > 0 {
                excess = excess.saturating_sub(
                    self.entries
                        .remove(&key)
                        .and_then(|entry| entry.field)
                        .map_or(0, |field| field.bytes()),
                );
            }
        }
    }
}

impl Entry {
    fn search(&mut self, (grid, root): Key, ground: &Ground, budget: &mut u32) {
        /// Making a field costs as much as settling this many nodes.
        const SETTING_UP: u32 = 50;
        let grid = &ground.grids[grid];
        let layer = &ground.layers[grid.layer];
        let field = self.field.get_or_insert_with(|| {
            *budget = budget.saturating_sub(SETTING_UP);
            let focus = self.wanted[self.wanted.len() / 2];
            Arc::new(Field::new(layer, root.into(), focus.into(), Metric::COARSE).into())
        });
        let field = Arc::make_mut(field);
        while self
            .wanted
            .pop_if(|node| field.settle(IVec2::from(*node), layer, grid, budget))
            .is_some()
        {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::mix;
    use crate::{Class, Kind, Map, Terrain};

    fn ground(map: Map) -> Ground {
        let mut ground = Ground::new(map).unwrap();
        let kind = Kind::<2>::new().class(Class::ground().cost(Terrain::SWAMP, 3));
        [0.4, 0.9, 1.5]
            .into_iter()
            .enumerate()
            .for_each(|(index, radius)| ground.admit(index, &kind.clone().radius(radius)).unwrap());
        ground
    }

    #[test]
    fn after_any_edits_the_ground_and_its_fields_equal_fresh_ones() {
        let (mut state, mut compared) = (1, 0);
        let mut random = |below: u32| {
            state = mix(state, 7);
            (state % u64::from(below)) as u32
        };
        let (mut edited, mut routes) = (ground(Map::new(150, 100).unwrap()), Routes::default());
        for step in 0..200 {
            let corner = [random(140), random(90)];
            let terrain = [Terrain::WALL, Terrain::GROUND, Terrain::SWAMP][random(3) as usize];
            edited
                .edit(corner, corner.map(|part| part + random(10)), terrain, &mut routes)
                .unwrap();
            let (grid, root) =
                (random(3) as usize, IVec2::new(random(130) as i32, random(80) as i32));
            let wanted = Some([root.x + random(20) as i32, root.y + random(20) as i32]);
            if edited.grids[grid].fits(&edited.layers[1], root) {
                routes.serve(
                    vec![Request { key: (grid, root.into()), wanted, shared: true }],
                    &edited,
                    step,
                    Crew::ALONE,
                );
            }

            let fresh = ground(edited.map.clone());
            assert!(
                edited.layers.iter().zip(&fresh.layers).all(|(a, b)| a.room.cells == b.room.cells)
            );
            assert!(
                edited.grids.iter().zip(&fresh.grids).all(|(a, b)| a.moves.cells == b.moves.cells)
            );
            for (&(grid, root), entry) in &routes.entries {
                let (mut whole, layer) = (
                    Field::new(&fresh.layers[1], root.into(), IVec2::ZERO, Metric::COARSE),
                    &fresh.layers[1],
                );
                for node in (0..150).flat_map(|x| (0..100).map(move |y| IVec2::new(x, y))) {
                    if let Some((cost, _)) =
                        entry.field.as_ref().and_then(|field| field.settled(node))
                    {
                        whole.settle(node, layer, &fresh.grids[grid], &mut { u32::MAX });
                        assert_eq!(whole.settled(node).map(|found| found.0), Some(cost));
                        assert_eq!(
                            edited.grids[grid].region(node),
                            edited.grids[grid].region(root.into())
                        );
                        compared += 1;
                    }
                }
            }
        }
        assert!(compared > 10_000);
    }
}
