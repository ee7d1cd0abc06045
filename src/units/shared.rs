//! The world's tables, which every stage may read and none writes.

use crate::agents::{AgentId, Hidden, Registry, Rows, Teams, Tuning};
use crate::exec::Isa;
use crate::flows::Flows;
use crate::groups::Groups;
use crate::level::{Level, Routes};
use crate::math::Space;

#[derive(Clone, Copy)]
pub(crate) struct Shared<'a, const D: usize> {
    pub space: &'a Space<D>,
    pub level: &'a Level<D>,
    pub routes: &'a Routes,
    pub flows: &'a Flows,
    pub groups: &'a Groups<D>,
    pub teams: &'a Teams,
    pub hidden: &'a Hidden,
    pub tunings: &'a [Tuning<D>],
    pub registry: &'a Registry,
    pub dt: f32,
    pub seed: u64,
    /// The steps that are done, and the orders that have been given.
    pub step: u64,
    pub orders: u64,
}

/// One job of a stage. Rows count from the job's first, here and in the parts of columns beside it.
#[derive(Clone, Copy)]
pub(super) struct Job<'a, const D: usize> {
    pub shared: &'a Shared<'a, D>,
    pub isa: Isa,
    pub first: usize,
    /// The tiles that need work, in order: the first row of each, and its lanes that are awake.
    pub awake: &'a [(u16, u16)],
    pub kinds: &'a [u32],
    pub teams: &'a [u32],
    pub slots: &'a [u32],
}

impl<'a, const D: usize> Job<'a, D> {
    #[inline]
    pub fn tuning(&self, row: usize) -> &'a Tuning<D> {
        &self.shared.tunings[self.kinds[row] as usize]
    }

    pub fn id(&self, row: usize) -> AgentId {
        self.shared.registry.id(self.slots[row])
    }
}

/// The job's rows of the motion that every agent has.
#[derive(Clone, Copy)]
pub(super) struct Motion<'a, const D: usize> {
    pub position: [&'a [f32]; D],
    pub velocity: [&'a [f32]; D],
    pub heading: [&'a [f32]; D],
}

impl<'a, const D: usize> Motion<'a, D> {
    pub fn of(rows: &'a Rows<D>, first: usize) -> Self {
        let [position, velocity, heading] = [&rows.position, &rows.velocity, &rows.heading]
            .map(|column| column.axes().map(|axis| &axis[first..]));
        Self { position, velocity, heading }
    }
}
