//! Changes between steps that must keep several tables in agreement.

use super::{Agents, Settings, State, Stowed};
use crate::agents::{Row, Scale, SharedRule, Status};
use crate::error::Result;
use crate::flows::Flows;
use crate::level::{Invalidation, Routes};
use crate::units::order::{Idle, Mode, pace_marches};
use crate::units::{Event, Units};

impl<const D: usize> State<D> {
    pub fn new(settings: Settings<D>) -> Result<Self> {
        Ok(Self { space: settings.space()?, settings, ..Self::default() })
    }

    /// Changes a unit, and wakes it.
    pub fn edit(&mut self, row: usize, change: impl FnOnce(&mut Units<D>, &mut Vec<Event>)) {
        self.agents.add_units();
        change(&mut self.agents.units, &mut self.next_events);
        self.agents.units.wake(row, &self.tunings[self.agents.rows.kind[row] as usize]);
    }

    /// Has a unit take up changed settings.
    pub fn wake(&mut self, row: usize) {
        self.edit(row, |_, _| ());
    }

    pub fn set_flag(&mut self, row: usize, flag: Status, on: bool) {
        self.edit(row, |units, _| units.status[row] = units.status[row].with(flag, on));
    }

    pub fn set_scale(&mut self, row: usize, scale: Scale) {
        self.edit(row, |units, _| {
            units.locomotion.effects[row].get_or_insert_default().scale = scale
        });
        self.set_flag(row, Status::SCALED, scale != Scale::default());
    }

    /// Clears what the Rust `rules` that an agent had kept for it, where it now has another or none.
    pub fn forget_memories(&mut self, row: usize, rules: &[SharedRule<D>]) {
        for (place, old) in rules.iter().enumerate() {
            if self.tuning(row).rules.get(place).is_none_or(|new| new.name != old.name) {
                self.agents.registry.set_memory(place, self.agents.rows.slot[row], [0.0; 4]);
            }
        }
    }

    /// Has the routes and the units take note of a change to the level.
    pub fn invalidate(&mut self, invalidation: Invalidation) {
        match invalidation {
            Invalidation::Within(edits) if edits.is_empty() => return,
            Invalidation::Within(edits) => self.routes.note_edits(&self.level, &edits),
            Invalidation::Everywhere => {
                (self.routes, self.flows) = (Routes::default(), Flows::default());
                self.agents.units.navigation.way.fill(None);
            }
        }
        let statuses = self.agents.units.status.iter_mut();
        statuses.for_each(|status| {
            let sleeps = status.has(Status::ASLEEP) && !status.has(Status::HUNTING);
            *status = status.with(Status::CRUISING, false).with(Status::ASLEEP, sleeps);
        });
    }

    pub fn push(&mut self, new: Row<D>, slot: u32) -> usize {
        if self.tunings[new.kind as usize].body.radius > 0.0 {
            self.agents.add_units();
        }
        let row = self.agents.push(slot);
        self.agents.rows.set(row, new);
        self.populations[new.kind as usize] += 1;
        if self.agents.has_units() {
            self.wake(row);
        }
        row
    }

    /// Takes a row out, and cancels its orders.
    pub fn remove(&mut self, row: usize) {
        let agents = &mut self.agents;
        if let Some(agenda) = agents.units.order.agenda.get_mut(row) {
            agenda.cancel_all(agents.registry.id(agents.rows.slot[row]), &mut self.next_events);
        }
        self.populations[agents.rows.kind[row] as usize] -= 1;
        agents.swap_remove(row);
    }

    /// What is kept of the agent in `row` if it is stowed.
    pub fn to_stowed(&self, row: usize) -> Stowed<D> {
        let units = &self.agents.units;
        Stowed {
            row: self.agents.rows.get(row),
            status: self.status(row).only(Stowed::<D>::KEPT),
            scale: units.scale(row),
            camera: units.lock.get(row).and_then(|lock| lock.as_ref()?.camera),
            values: self
                .tuning(row)
                .formulas
                .columns()
                .map(|column| (column, self.agents.rows.values.0[column][row]))
                .collect(),
        }
    }

    /// Gives a stowed agent the last row.
    pub fn push_stowed(
        &mut self,
        Stowed { row, status, scale, camera, values }: Stowed<D>,
        slot: u32,
    ) {
        self.agents.registry.place(self.agents.rows.len(), &[slot]);
        let row = self.push(row, slot);
        values
            .into_iter()
            .for_each(|(column, number)| self.agents.rows.values.set(column, row, number));
        if scale != Scale::default() {
            self.set_scale(row, scale);
        }
        if status != Status::NONE || camera.is_some() {
            self.edit(row, |units, _| {
                units.status[row] = units.status[row] | status;
                units.lock[row].get_or_insert_default().camera = camera;
                if status.has(Status::LED) {
                    units.order.agenda[row].enter(Mode::Idle(Idle::Resting));
                }
            });
        }
    }

    /// Moves the marches on.
    pub fn pace_marches(&mut self) {
        let Agents { rows, units, .. } = &self.agents;
        let marchers = (rows, &*units.status, &*units.order.agenda);
        pace_marches(&mut self.groups, marchers, &self.space, (self.steps, self.settings.dt));
    }

    /// Ends a step: what has happened becomes its events.
    pub fn publish_events(&mut self) {
        self.converging.clear();
        self.events.clear();
        std::mem::swap(&mut self.events, &mut self.next_events);
        // A stable sort leaves each agent's events in the order in which they happened.
        self.events.sort_by_key(|event| event.agent);
        for order in self.events.iter().filter_map(|event| event.order) {
            self.groups.retire_member(order.0);
        }
    }
}
