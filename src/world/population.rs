//! Agents coming and going, between steps.

use super::{Command, World};
use crate::agents::{AgentId, Row, Scatter, Spawn};
use crate::error::{Error, Result};
use crate::exec::Call;
use crate::limits;
use crate::math::Point;

/// The memory that an agent of a plain flock takes.
const LEAST_BYTES: usize = 120;

impl<const D: usize> World<D> {
    /// How many agents there are.
    pub fn len(&self) -> usize {
        self.state.agents.rows.len()
    }

    /// Whether there are no agents.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The id of the agent with this [`number`](AgentId::number), if it has not been despawned.
    pub fn id(&self, number: u64) -> Result<AgentId> {
        let id = AgentId(number);
        if self.state.agents.stowed.contains_key(&id) { Ok(id) } else { self.row(id).map(|_| id) }
    }

    /// Adds an agent. One that would be in a wall goes to the nearest free spot.
    pub fn spawn(&mut self, spawn: Spawn<D>) -> Result<AgentId> {
        let _call = self.begin(Call::Spawns);
        self.check_room(1)?;
        let id = self.insert(spawn)?;
        self.start_values(self.len() - 1);
        self.note(|_| Command::Spawn { spawns: vec![spawn] });
        Ok(id)
    }

    /// Adds all of these agents or, if one is refused, none.
    pub fn spawn_many(&mut self, spawns: &[Spawn<D>]) -> Result<Vec<AgentId>> {
        let _call = self.begin(Call::Spawns);
        self.check_room(spawns.len())?;
        let ids = self.insert_all(spawns.len(), |_, number| spawns[number])?;
        self.note(|_| Command::Spawn { spawns: spawns.into() });
        Ok(ids)
    }

    /// Adds agents at random places, on free ground. If one has nowhere to stand, none is added.
    pub fn scatter(&mut self, scatter: Scatter<D>) -> Result<Vec<AgentId>> {
        let _call = self.begin(Call::Spawns);
        self.check_room(scatter.count)?;
        self.kind(scatter.kind)?;
        let state = &self.state;
        let whole = state.level.open_ground().or(state.space.size.map(|size| (Point::ZERO, size)));
        let region = scatter.region(&state.space, whole)?;
        let [kind, team] = [scatter.kind.0, scatter.team].map(u32::from);
        let (seed, first) = (state.settings.seed, state.agents.registry.next_id());
        let ids = self.insert_all(scatter.count, |world, number| {
            let has_room =
                |point: Point<D>| world.state.level.walls(kind, team).has_room(point.solid());
            scatter.draw(region, seed, AgentId(first.0 + number as u64), has_room)
        })?;
        self.note(|_| Command::Scatter { scatter });
        Ok(ids)
    }

    /// Removes an agent for good, and cancels its orders.
    pub fn despawn(&mut self, id: AgentId) -> Result<()> {
        let _call = self.begin(Call::Spawns);
        let state = &mut self.state;
        let slot = state.agents.registry.slot(id).ok_or_else(|| id.stale())?;
        if state.agents.stowed.remove(&id).is_none() {
            state.remove(state.agents.registry.row(id)?);
        }
        state.agents.registry.remove(slot);
        state.hidden.set(id, &[]);
        if state.agents.registry.compact(&mut state.agents.rows.slot) {
            self.queries.clear();
        }
        self.note(|_| Command::Despawn { agents: vec![id] });
        Ok(())
    }

    /// Removes all of these agents or, if an id is stale, none. An id may be given twice.
    pub fn despawn_many(&mut self, ids: &[AgentId]) -> Result<()> {
        let _call = self.begin(Call::Spawns);
        distinct(ids)
            .into_iter()
            .map(|id| self.id(id.0))
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .try_for_each(|id| self.despawn(id))
    }

    fn check_spawn(&self, spawn: Spawn<D>) -> Result<Row<D>> {
        self.kind(spawn.kind)?;
        let row = spawn.to_row(&self.state.space)?;
        Ok(Row { position: self.place([row.kind, row.team], row.position.0)?, ..row })
    }

    pub(crate) fn check_room(&self, count: usize) -> Result<()> {
        if count > limits::AGENTS - self.len() - self.state.agents.stowed.len() {
            let remedy = format!("a world holds at most {} agents", limits::AGENTS);
            return Err(Error::invalid("count", count, remedy));
        }
        // Running out part way would end the process, so a great many are asked for at once first.
        let (mut trial, bytes) = (Vec::<u8>::new(), count.saturating_mul(LEAST_BYTES));
        if count > 1 << 16 && std::hint::black_box(&mut trial).try_reserve_exact(bytes).is_err() {
            let remedy =
                format!("they need at least {} MB, which the system will not give", bytes >> 20);
            return Err(Error::invalid("count", count, remedy));
        }
        Ok(())
    }

    /// Gives their first values to the new agents, which are in the rows from `first` on.
    fn start_values(&mut self, first: usize) {
        let rows = first..self.len();
        self.pipeline.give_first_values(&mut self.state, rows, &[]);
    }

    /// Adds all or none. Each spawn is asked for twice, so that a great many need not be kept.
    fn insert_all(
        &mut self,
        count: usize,
        spawn: impl Fn(&Self, usize) -> Spawn<D>,
    ) -> Result<Vec<AgentId>> {
        (0..count).try_for_each(|number| self.check_spawn(spawn(self, number)).map(drop))?;
        self.state.agents.reserve(count);
        let first = self.len();
        let ids = (0..count).map(|number| self.insert(spawn(self, number))).collect();
        self.start_values(first);
        ids
    }

    fn insert(&mut self, spawn: Spawn<D>) -> Result<AgentId> {
        let row = self.check_spawn(spawn)?;
        let state = &mut self.state;
        let slot = state.agents.registry.add(state.agents.rows.len(), spawn.tag);
        state.push(row, slot);
        self.queries.note_change(slot);
        Ok(state.agents.registry.id(slot))
    }
}

/// The ids in order, each once.
pub(super) fn distinct(ids: &[AgentId]) -> Vec<AgentId> {
    let mut ids = ids.to_vec();
    ids.sort_unstable();
    ids.dedup();
    ids
}
