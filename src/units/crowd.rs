//! What the stages that look at neighbours can see of every unit. They cannot change it.

use std::ops::Deref;

use super::messages::Felt;
use super::order::Agenda;
use super::{Shared, contacts, navigation, order};
use crate::agents::{AgentId, Rows, Status, Tuning, VectorColumn};
use crate::math::Point;

pub(crate) struct Crowd<'a, const D: usize> {
    shared: Shared<'a, D>,
    pub position: &'a VectorColumn<D>,
    pub previous: &'a VectorColumn<D>,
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
    pub wait: &'a [f32],
    pub wanted: &'a VectorColumn<D>,
    pub remaining: &'a [f32],
    pub felt: &'a [Felt],
    pub normal: &'a VectorColumn<D>,
}

impl<'a, const D: usize> Crowd<'a, D> {
    pub fn new(
        shared: Shared<'a, D>,
        rows: &'a Rows<D>,
        status: &'a [Status],
        radius: &'a [f32],
        order: &'a order::Columns<D>,
        navigation: &'a navigation::Columns<D>,
        contacts: &'a contacts::Columns<D>,
    ) -> Self {
        Self {
            shared,
            position: &rows.position,
            previous: &rows.previous,
            velocity: &rows.velocity,
            heading: &rows.heading,
            kind: &rows.kind,
            team: &rows.team,
            slot: &rows.slot,
            status,
            radius,
            agenda: &order.agenda,
            site: &order.site,
            wait: &order.wait,
            wanted: &navigation.wanted,
            remaining: &navigation.remaining,
            felt: &contacts.felt,
            normal: &contacts.normal,
        }
    }

    #[inline]
    pub fn tuning(&self, row: usize) -> &'a Tuning<D> {
        &self.shared.tunings[self.kind[row] as usize]
    }

    /// How it really moved in the last step, until this step's moves are made.
    #[inline(always)]
    pub fn motion(&self, row: usize) -> Point<D> {
        self.space.between(self.previous.get(row), self.position.get(row)) * (1.0 / self.dt)
    }

    /// Whether it is on its way, and not stunned.
    #[inline(always)]
    pub fn is_going(&self, row: usize) -> bool {
        self.status[row].has(Status::GOING) && !self.wanted.get(row).is_tiny()
    }

    /// What equals the `site` of those who queue with it, and of nobody if it follows no chart.
    #[inline(always)]
    pub fn queue_of(&self, row: usize) -> i32 {
        // A site is zero or odd.
        if self.status[row].has(Status::CHARTED) { self.site[row] as i32 } else { 2 }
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
