//! The everyday changes that a game makes to one agent, between steps.

use super::{Command, World};
use crate::agents::{AgentId, KindId, Memory, Row, Scale, Status, check_position};
use crate::error::{Error, Result, check_vector};
use crate::exec::{Call, StandardFloats};
use crate::limits;
use crate::math::{Point, Vector};
use crate::state::Stowed;
use crate::units::{Event, EventKind};

impl<const D: usize> World<D> {
    /// Puts an agent somewhere else. It keeps its velocity and its orders, and is not drawn in between.
    pub fn teleport(&mut self, agent: AgentId, position: impl Into<[f32; D]>) -> Result<()> {
        let _call = self.begin(Call::Edits);
        let (row, position) = (self.row(agent)?, position.into());
        let rows = &self.state.agents.rows;
        self.relocate(row, self.place([rows.kind[row], rows.team[row]], position)?);
        self.note(|_| Command::Teleport { agent, position });
        Ok(())
    }

    pub(super) fn relocate(&mut self, row: usize, position: Point<D>) {
        let rows = &mut self.state.agents.rows;
        rows.position.set(row, position);
        rows.previous.set(row, position);
        rows.remainder.set(row, Point::ZERO, rows.len());
        self.queries.note_change(rows.slot[row]);
        if self.state.agents.has_units() || self.state.tuning(row).body.radius > 0.0 {
            self.state.edit(row, |units, _| {
                units.order.agenda[row].relocate();
                units.redirect(row);
            });
        }
    }

    /// Scales one agent's limits, in place of any earlier scale: a slow, a haste or a stun.
    pub fn set_scale(&mut self, agent: AgentId, scale: Scale) -> Result<()> {
        let _floats = StandardFloats::set();
        let row = self.row(agent)?;
        scale.check()?;
        self.state.set_scale(row, scale);
        self.note(|_| Command::SetScale { agent, scale });
        Ok(())
    }

    /// Makes an agent one of another kind. It keeps its id, its orders, and the values that both kinds have.
    pub fn set_kind(&mut self, agent: AgentId, kind: KindId) -> Result<()> {
        let _call = self.begin(Call::Edits);
        let row = self.row(agent)?;
        self.kind(kind)?;
        let state = &mut self.state;
        state.populations[state.agents.rows.kind[row] as usize] -= 1;
        state.populations[kind.index()] += 1;
        let had = Vec::from_iter(state.tuning(row).formulas.columns());
        let rules = state.tuning(row).rules.clone();
        state.agents.rows.kind[row] = kind.0.into();
        state.forget_memories(row, &rules);
        self.pipeline.give_first_values(state, row..row + 1, &had);
        self.forget_way(row);
        self.evict_row(row, None);
        self.note(|_| Command::SetKind { agent, kind });
        Ok(())
    }

    /// Sets what the custom rule at this `place` in its kind's list keeps for an agent.
    pub fn set_memory(&mut self, agent: AgentId, place: usize, memory: Memory) -> Result<()> {
        let _floats = StandardFloats::set();
        let row = self.row(agent)?;
        let count = self.state.tuning(row).rules.len();
        if place >= count {
            let remedy = format!("the kind of agent {agent} has {count} custom rules");
            return Err(Error::invalid("place", place, remedy));
        }
        let agents = &mut self.state.agents;
        agents.registry.set_memory(place, agents.rows.slot[row], memory);
        self.note(|_| Command::SetMemory { agent, place, memory });
        Ok(())
    }

    /// Moves an agent to another team.
    pub fn set_team(&mut self, agent: AgentId, team: u16) -> Result<()> {
        let _call = self.begin(Call::Edits);
        let row = self.row(agent)?;
        self.state.agents.rows.team[row] = team.into();
        self.forget_way(row);
        self.evict_row(row, None);
        self.note(|_| Command::SetTeam { agent, team });
        Ok(())
    }

    /// Changes the number that the engine keeps for the host.
    pub fn set_tag(&mut self, id: AgentId, tag: u64) -> Result<()> {
        let slot = self.state.agents.rows.slot[self.row(id)?];
        self.state.agents.registry.set_tag(slot, tag);
        self.note(|_| Command::SetTag { agent: id, tag });
        Ok(())
    }

    /// Knocks an agent back, without turning it. It starts at a velocity of `impulse / mass` on
    /// top of its own, which dies away: in all it goes as far as a quarter second at that speed.
    pub fn knock(&mut self, agent: AgentId, impulse: impl Into<[f32; D]>) -> Result<()> {
        let _floats = StandardFloats::set();
        let (row, impulse) = (self.row(agent)?, impulse.into());
        check_vector("impulse", &impulse)?;
        let velocity = Vector(impulse) * (1.0 / self.state.tuning(row).body.mass);
        self.state.edit(row, |units, _| {
            let knock = &mut units.locomotion.effects[row].get_or_insert_default().knock;
            *knock = (*knock + velocity).shortened(limits::MAGNITUDE);
            units.status[row] = units.status[row] | Status::KNOCKED;
        });
        self.note(|_| Command::Knock { agent, impulse });
        Ok(())
    }

    /// Takes an agent out of the world, as into a transport. Its orders are cancelled and its lock
    /// is lost. It keeps its id, which most calls refuse until [`unstow`](Self::unstow).
    pub fn stow(&mut self, agent: AgentId) -> Result<()> {
        let _call = self.begin(Call::Spawns);
        let row = self.row(agent)?;
        let state = &mut self.state;
        let (slot, kept) = (state.agents.rows.slot[row], state.to_stowed(row));
        let target = state.agents.units.lock.get(row).and_then(|lock| lock.as_ref()?.target);
        state.remove(row);
        state.next_events.extend(target.map(|target| Event::about(agent, EventKind::Lost, target)));
        state.agents.registry.stow(slot);
        state.agents.stowed.insert(agent, kept);
        self.note(|_| Command::Stow { agent });
        Ok(())
    }

    /// Puts a stowed agent back, at rest.
    pub fn unstow(&mut self, agent: AgentId, position: impl Into<[f32; D]>) -> Result<()> {
        let _call = self.begin(Call::Spawns);
        let (agents, position) = (&self.state.agents, position.into());
        let (Some(stowed), Some(slot)) = (agents.stowed.get(&agent), agents.registry.slot(agent))
        else {
            self.row(agent)?;
            let remedy = "it is in the world, and only a stowed one can be put back";
            return Err(Error::invalid("agent", agent, remedy));
        };
        let row = Row {
            position: self.place([stowed.row.kind, stowed.row.team], position)?,
            velocity: Point::ZERO,
            ..stowed.row
        };
        let stowed = Stowed { row, ..stowed.clone() };
        self.state.agents.stowed.remove(&agent);
        // Its kind may have gained or lost values while it was away.
        let (had, row) =
            (Vec::from_iter(stowed.values.iter().map(|&(column, _)| column)), self.len());
        self.state.push_stowed(stowed, slot);
        self.pipeline.give_first_values(&mut self.state, row..row + 1, &had);
        self.queries.note_change(slot);
        self.note(|_| Command::Unstow { agent, position });
        Ok(())
    }

    /// Has an agent that now meets other walls find its way afresh.
    fn forget_way(&mut self, row: usize) {
        self.state.agents.units.navigation.way.get_mut(row).into_iter().for_each(|way| *way = None);
    }

    pub(super) fn row(&self, agent: AgentId) -> Result<usize> {
        self.state.agents.registry.row(agent)
    }

    /// Accepts a place for an agent `of` a kind and a team to be put, and moves it out of any wall.
    pub(super) fn place(&self, of: [u32; 2], position: [f32; D]) -> Result<Point<D>> {
        let state = &self.state;
        let position = check_position("position", Vector(position), &state.space)?;
        if state.level.is_empty() {
            return Ok(state.space.nearest_inside(position));
        }
        state.level.refuge(of, position, None, &state.space).ok_or_else(|| {
            Error::invalid(
                "position",
                format!("{:?}", position.0),
                "it is in a wall, and the level has no tile or open ground that this kind can stand on",
            )
        })
    }
}
