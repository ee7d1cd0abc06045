//! The everyday changes that a game makes to one agent, between steps.

use super::World;
use crate::agents::{AgentId, KindId, Memory, Row, Scale, Status, check_position};
use crate::error::{Error, Result, check_vector};
use crate::limits;
use crate::math::{Point, Vector};
use crate::orders::{Event, EventKind, Mode, Stowed, Unit};

impl<const D: usize> World<D> {
    /// Puts an agent somewhere else. It keeps its velocity and its orders, and is not drawn in between.
    pub fn teleport(&mut self, agent: AgentId, position: impl Into<[f32; D]>) -> Result<()> {
        let row = self.state.registry.row(agent)?;
        let position = self.place(self.state.rows.kind[row], position.into())?;
        self.relocate(row, position);
        Ok(())
    }

    pub(super) fn relocate(&mut self, row: usize, position: Point<D>) {
        let rows = &mut self.state.rows;
        rows.position.set(row, position);
        rows.previous.set(row, position);
        self.queries.note_change(rows.slot[row]);
        if rows.is_extended() {
            rows.course.remainder.set(row, Point::ZERO);
            self.state.edit(row, |unit, _, _| {
                let mode = match std::mem::take(&mut unit.mode) {
                    Mode::Settled { .. } | Mode::Returning(_) => Mode::Resting,
                    mode => mode,
                };
                unit.enter(mode);
            });
        }
    }

    /// Scales one agent's limits, in place of any earlier scale: a slow, a haste or a stun.
    pub fn set_scale(&mut self, agent: AgentId, scale: Scale) -> Result<()> {
        let row = self.state.registry.row(agent)?;
        scale.check()?;
        self.state.edit(row, |unit, status, _| {
            unit.rare.get_or_insert_default().scale = scale;
            *status = status.with(Status::SCALED, scale != Scale::default());
        });
        Ok(())
    }

    /// Makes an agent one of another kind. It keeps its id and its orders.
    pub fn set_kind(&mut self, agent: AgentId, kind: KindId) -> Result<()> {
        let row = self.state.registry.row(agent)?;
        self.kind(kind)?;
        let state = &mut self.state;
        state.populations[state.rows.kind[row] as usize] -= 1;
        state.populations[kind.index()] += 1;
        state.rows.kind[row] = kind.0.into();
        state.units.get_mut(row).into_iter().for_each(|unit| unit.way = None);
        self.evict_row(row);
        Ok(())
    }

    /// Sets what the custom rule at this `place` in its kind's list keeps for an agent.
    pub fn set_memory(&mut self, agent: AgentId, place: usize, memory: Memory) -> Result<()> {
        let row = self.state.registry.row(agent)?;
        let count = self.state.tuning(row).rules.len();
        if place >= count {
            return Err(Error::invalid(
                "place",
                place,
                format!("the kind of agent {agent} has {count} custom rules"),
            ));
        }
        self.state.registry.set_memory(place, self.state.rows.slot[row], memory);
        Ok(())
    }

    /// Moves an agent to another team.
    pub fn set_team(&mut self, agent: AgentId, team: u16) -> Result<()> {
        let row = self.state.registry.row(agent)?;
        self.state.rows.team[row] = team.into();
        self.evict_row(row);
        Ok(())
    }

    /// Knocks an agent back, without turning it. It starts at a velocity of `impulse / mass` on
    /// top of its own, which dies away: in all it goes as far as a quarter second at that speed.
    pub fn knock(&mut self, agent: AgentId, impulse: impl Into<[f32; D]>) -> Result<()> {
        let (row, impulse) = (self.state.registry.row(agent)?, impulse.into());
        check_vector("impulse", &impulse)?;
        let velocity = Vector(impulse) * (1.0 / self.state.tuning(row).body.mass);
        self.state.edit(row, |unit, status, _| {
            let knock = &mut unit.rare.get_or_insert_default().knock;
            *knock = (*knock + velocity).shortened(limits::MAGNITUDE);
            *status = *status | Status::KNOCKED;
        });
        Ok(())
    }

    /// Takes an agent out of the world, as into a transport. Its orders are cancelled and its lock
    /// is lost. It keeps its id, and only [`unstow`](Self::unstow) and `despawn` accept that.
    pub fn stow(&mut self, agent: AgentId) -> Result<()> {
        let state = &mut self.state;
        let row = state.registry.row(agent)?;
        let (slot, kept) = (state.rows.slot[row], state.rows.get(row));
        let status = state
            .status(row)
            .only(Status::UNTARGETABLE | Status::AUTO_LOCK | Status::SCALED | Status::LED);
        let mut unit = state.remove(row).map_or_else(Unit::default, |unit| *unit);
        state
            .next_events
            .extend(unit.lock.target.map(|target| Event::of_lock(agent, EventKind::Lost, target)));
        state.registry.stow(slot);
        unit.rare.iter_mut().for_each(|rare| rare.knock = Point::ZERO);
        self.state.stowed.insert(agent, Stowed { row: kept, status, rare: unit.rare });
        Ok(())
    }

    /// Puts a stowed agent back, at rest.
    pub fn unstow(&mut self, agent: AgentId, position: impl Into<[f32; D]>) -> Result<()> {
        let (Some(stowed), Some(slot)) =
            (self.state.stowed.get(&agent), self.state.registry.slot(agent))
        else {
            self.state.registry.row(agent)?;
            return Err(Error::invalid(
                "agent",
                agent,
                "it is in the world, and only a stowed one can be put back",
            ));
        };
        let new = Row {
            position: self.place(stowed.row.kind, position.into())?,
            velocity: Point::ZERO,
            ..stowed.row
        };
        let row = self.len();
        self.state.registry.place(row, &[slot]);
        self.state.push(new, slot);
        self.queries.note_change(slot);
        if let Some(stowed) = self
            .state
            .stowed
            .remove(&agent)
            .filter(|stowed| stowed.status != Status::NONE || stowed.rare.is_some())
        {
            self.state.edit(row, |unit, status, _| {
                unit.mode = if stowed.status.has(Status::LED) { Mode::Resting } else { Mode::Free };
                (unit.rare, *status) = (stowed.rare, stowed.status);
            });
        }
        Ok(())
    }

    /// Accepts a place for an agent of this kind to be put, and moves it out of any wall.
    pub(super) fn place(&self, kind: u32, position: [f32; D]) -> Result<Point<D>> {
        let state = &self.state;
        let (position, radius) = (
            check_position("position", Vector(position), &state.space)?,
            state.tunings[kind as usize].body.radius,
        );
        state.level.refuge(kind, radius, position, &state.space).ok_or_else(|| {
            Error::invalid(
                "position",
                format!("{:?}", position.0),
                "it is in a wall, and the map has no tile that this kind can stand on",
            )
        })
    }
}
