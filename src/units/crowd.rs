//! What the stages that look at neighbours can see of every unit. They cannot change it.

use std::ops::Deref;

use super::messages::Felt;
use super::order::Agenda;
use super::{Shared, navigation, order};
use crate::agents::{AgentId, Rows, Status, Tuning, VectorColumn};

pub(crate) struct Crowd<'a, const D: usize> {
    shared: Shared<'a, D>,
    pub position: &'a VectorColumn<D>,
    pub velocity: &'a VectorColumn<D>,
    pub heading: &'a VectorColumn<D>,
    pub kind: &'a [u32],
    pub team: &'a [u32],
    pub slot: &'a [u32],
    /// From here on the columns are empty in a plain flock.
    pub status: &'a [Status],
    pub radius: &'a [f32],
    pub agenda: &'a [Box<Agenda<D>>],
    pub site: &'a [u32],
    pub wanted: &'a VectorColumn<D>,
    pub remaining: &'a [f32],
    pub felt: &'a [Felt],
}

impl<'a, const D: usize> Crowd<'a, D> {
    pub fn new(
        shared: Shared<'a, D>,
        rows: &'a Rows<D>,
        status: &'a [Status],
        radius: &'a [f32],
        order: &'a order::Columns<D>,
        navigation: &'a navigation::Columns<D>,
        felt: &'a [Felt],
    ) -> Self {
        Self {
            shared,
            position: &rows.position,
            velocity: &rows.velocity,
            heading: &rows.heading,
            kind: &rows.kind,
            team: &rows.team,
            slot: &rows.slot,
            status,
            radius,
            agenda: &order.agenda,
            site: &order.site,
            wanted: &navigation.wanted,
            remaining: &navigation.remaining,
            felt,
        }
    }

    #[inline]
    pub fn tuning(&self, row: usize) -> &'a Tuning<D> {
        &self.shared.tunings[self.kind[row] as usize]
    }

    #[inline]
    pub fn id(&self, row: usize) -> AgentId {
        self.shared.registry.id(self.slot[row])
    }
}

impl<'a, const D: usize> Deref for Crowd<'a, D> {
    type Target = Shared<'a, D>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.shared
    }
}
