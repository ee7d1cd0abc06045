//! What the stages that look at neighbours can see of every unit. They cannot change it.

use std::ops::Deref;

use super::contacts::Columns as Contacts;
use super::messages::Felt;
use super::order::Agenda;
use super::{Shared, navigation, order};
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
    pub reach: &'a [f32],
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
        [radius, reach]: [&'a [f32]; 2],
        order: &'a order::Columns<D>,
        navigation: &'a navigation::Columns<D>,
        contacts: &'a Contacts<D>,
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
            reach,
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

    /// The gap between two bodies, edge to edge.
    #[inline]
    pub fn gap(&self, row: usize, other: usize) -> f32 {
        let apart = self.space.between(self.position.get(row), self.position.get(other));
        apart.length() - self.radius[other] - self.radius[row]
    }

    /// Whether it finds targets by itself. One that holds takes only those in its range.
    #[inline]
    pub fn acquires(&self, row: usize) -> bool {
        let status = self.status[row];
        (status.has(Status::ACQUIRES) || (status.has(Status::HOLDING) && self.reach[row] >= 0.0))
            && !status.has(Status::ASSIGNED)
    }

    /// Whether it can lock on to `other`, wherever that is.
    #[inline]
    pub fn may_target(&self, row: usize, other: usize) -> bool {
        self.teams.hostile(self.team[row], self.team[other])
            && !self.status.get(other).is_some_and(|status| status.has(Status::UNTARGETABLE))
            && self.tuning(row).can_target(self.kind[other])
            && !self.hidden.hides(self.id(other), self.team[row])
    }

    /// The row of the agent that it follows.
    #[inline(always)]
    pub fn leader(&self, row: usize) -> Option<usize> {
        let leader = self.status[row]
            .has(Status::ESCORTING)
            .then(|| self.agenda[row].duty().named_agent())?;
        self.registry.row(leader?).ok()
    }

    /// A friend whose range is below this is let through by a unit that fights where it stands.
    #[inline(always)]
    pub fn lets_through_below(&self, row: usize) -> f32 {
        let fights = self.status[row].only(Status::UNYIELDING) == Status::ENGAGED;
        if fights { self.reach[row] - 2.0 * self.radius[row] } else { -1.0 }
    }

    /// Whether it stands, and makes way for the `mover` because that must get nearer to the enemy.
    #[inline]
    pub fn lets_through(&self, row: usize, mover: usize) -> bool {
        (0.0..self.lets_through_below(row)).contains(&self.reach[mover])
            && !self.teams.hostile(self.team[row], self.team[mover])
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
