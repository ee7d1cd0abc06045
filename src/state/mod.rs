//! Everything that a step reads and writes.

use std::collections::BTreeMap;

use crate::agents::{AgentId, Column, Kind, Registry, Row, Rows, Status, Tuning};
use crate::exec::{Crew, Isa};
use crate::level::{Level, Routes};
use crate::math::{Point, Space};
use crate::orders::{Event, Stowed, Teams, Unit};
use crate::spatial::Scene;

pub(crate) struct State<const D: usize> {
    pub space: Space<D>,
    pub dt: f32,
    pub seed: u64,
    /// Steps done so far.
    pub steps: u64,
    pub kinds: Vec<Kind<D>>,
    /// One for each of `kinds`.
    pub tunings: Vec<Tuning<D>>,
    /// How many agents there are of each of `kinds`.
    pub populations: Vec<usize>,
    pub rows: Rows<D>,
    /// One for each row, once the rows are extended. They are boxed so that a reordering moves little.
    pub units: Vec<Box<Unit<D>>>,
    pub registry: Registry,
    pub level: Level<D>,
    pub routes: Routes,
    pub teams: Teams,
    /// Orders given so far.
    pub orders: u64,
    /// What has happened since the last step ended.
    pub next_events: Vec<Event>,
    /// What the last step reported.
    pub events: Vec<Event>,
    pub stowed: BTreeMap<AgentId, Stowed<D>>,
    /// For each goal given since the last step, the last agent sent there and the room that all need.
    pub converging: BTreeMap<[u32; D], (AgentId, f64)>,
}

reusing_clone!([const D: usize] State<D> {
    space, dt, seed, steps, kinds, tunings, populations, rows, units, registry, level, routes,
    teams, orders, next_events, events, stowed, converging,
});

impl<const D: usize> State<D> {
    pub fn new(space: Space<D>, dt: f32, seed: u64) -> Self {
        Self {
            space,
            dt,
            seed,
            steps: 0,
            kinds: Vec::new(),
            tunings: Vec::new(),
            populations: Vec::new(),
            rows: Rows::default(),
            units: Vec::new(),
            registry: Registry::default(),
            level: Level::default(),
            routes: Routes::default(),
            teams: Teams::default(),
            orders: 0,
            next_events: Vec::new(),
            events: Vec::new(),
            stowed: BTreeMap::new(),
            converging: BTreeMap::new(),
        }
    }

    /// The tuning of each kind that has agents.
    pub fn present(&self) -> impl Iterator<Item = &Tuning<D>> {
        let populated = self.tunings.iter().zip(&self.populations).filter(|(_, count)| **count > 0);
        populated.map(|(tuning, _)| tuning)
    }

    pub fn has_bodies(&self) -> bool {
        self.present().any(|kind| kind.body.radius > 0.0)
    }

    #[inline]
    pub fn tuning(&self, row: usize) -> &Tuning<D> {
        &self.tunings[self.rows.kind[row] as usize]
    }

    #[inline]
    pub fn status(&self, row: usize) -> Status {
        self.rows.status.get(row).copied().unwrap_or_default()
    }

    /// The agents where they are now.
    pub fn scene(&self, isa: Isa) -> Scene<'_, D> {
        let radii = self.has_bodies().then_some(&*self.rows.radius);
        Scene {
            positions: self.rows.position.axes(),
            radii,
            len: self.rows.len(),
            space: &self.space,
            isa,
        }
    }

    /// Gives every agent the state that orders, locks and bodies need.
    pub fn extend(&mut self) {
        if !self.rows.is_extended() {
            self.rows.extend();
            self.units.resize_with(self.rows.len(), Box::default);
        }
    }

    /// Changes a unit between steps, and wakes it.
    pub fn edit<R>(
        &mut self,
        row: usize,
        change: impl FnOnce(&mut Unit<D>, &mut Status, &mut Vec<Event>) -> R,
    ) -> R {
        self.extend();
        let (rows, unit) = (&mut self.rows, &mut self.units[row]);
        let result = change(unit, &mut rows.status[row], &mut self.next_events);
        let body = &self.tunings[rows.kind[row] as usize].body;
        let status = unit.status(rows.status[row]).with(Status::LAYERS | Status::FIRM, false);
        rows.status[row] = status | body.status | Status::MOVED | Status::DISTURBED;
        rows.radius[row] = body.radius;
        rows.site[row] = unit.site();
        if !(rows.status[row].has(Status::LAYERS) && rows.status[row].has(Status::GOING)) {
            rows.swerve.set(row, Point::ZERO);
            rows.slowing[row] = 0.0;
        }
        result
    }

    /// Has every unit look at its route again in the next step.
    pub fn end_cruises(&mut self) {
        self.rows
            .status
            .iter_mut()
            .for_each(|status| *status = status.with(Status::CRUISING, false));
    }

    /// Has the agents that pass `test` take up changed settings.
    pub fn wake(&mut self, test: impl Fn(&Self, usize) -> bool) {
        if self.rows.is_extended() {
            for row in 0..self.rows.len() {
                if test(self, row) {
                    self.edit(row, |_, _, _| ());
                }
            }
        }
    }

    pub fn push(&mut self, new: Row<D>, slot: u32) {
        let row = self.rows.len();
        if self.tunings[new.kind as usize].body.radius > 0.0 {
            self.extend();
        }
        self.rows.push(new, slot);
        self.populations[new.kind as usize] += 1;
        if self.rows.is_extended() {
            self.units.push(Box::default());
            self.edit(row, |_, status, _| *status = Status::NONE);
        }
    }

    /// Takes a row out, and cancels its orders.
    pub fn remove(&mut self, row: usize) -> Option<Box<Unit<D>>> {
        let mut unit = self.rows.is_extended().then(|| self.units.swap_remove(row));
        if let Some(unit) = &mut unit {
            unit.cancel_all(self.registry.id(self.rows.slot[row]), &mut self.next_events);
        }
        self.populations[self.rows.kind[row] as usize] -= 1;
        self.rows.swap_remove(row);
        if row < self.rows.len() {
            self.registry.place(row, &self.rows.slot[row..=row]);
        }
        unit
    }

    /// Moves row `order[i]` to row `i`.
    pub fn reorder(&mut self, order: &[u32], spare: &mut Column<u32>, crew: Crew) {
        self.rows.reorder(order, spare, crew);
        self.registry.place(0, &self.rows.slot[..self.rows.len()]);
        let mut placed = vec![false; self.units.len()];
        for start in 0..self.units.len() {
            let mut row = start;
            while !std::mem::replace(&mut placed[row], true) && order[row] as usize != start {
                self.units.swap(row, order[row] as usize);
                row = order[row] as usize;
            }
        }
    }
}
