//! Renewing a flow from where the bodies are now.

use glam::Vec2;

use crate::agents::Status;
use crate::flows::{Draft, Member, Presence, Scene, Stance};
use crate::level::Request;
use crate::math::Boundary;
use crate::units::{Crowd, Units};

/// The first `len` rows of the units.
#[derive(Clone, Copy)]
pub(crate) struct Traffic<'a, const D: usize> {
    pub crowd: &'a Crowd<'a, D>,
    pub units: &'a Units<D>,
    pub len: usize,
}

impl<const D: usize> Traffic<'_, D> {
    /// Begins a flow's next chart, unless it has no members left.
    pub fn draft(self, id: u32, requests: &mut Vec<Request>) -> Option<Draft> {
        let (crowd, of) = (self.crowd, self.crowd.flows.get(id)?.errand.of);
        let size = crowd.space.size.filter(|_| crowd.space.boundary == Boundary::Bounce);
        let scene = Scene {
            members: &self.members(id),
            bodies: &|corners| self.bodies(of, corners),
            footing: crowd.level.footing(of[0], of[1]),
            enclosure: size.map(|size| size.xy()),
            routes: crowd.routes,
            step: crowd.step,
            dt: crowd.dt,
        };
        crowd.flows.draft(id, &scene, requests)
    }

    fn members(self, id: u32) -> Vec<Member> {
        let (crowd, flows) = (self.crowd, self.units.navigation.flow.iter().take(self.len));
        let rows = flows.enumerate().filter(|(_, flow)| **flow == id);
        let mut rows = Vec::from_iter(rows.map(|(row, _)| (crowd.slot[row], row)));
        rows.sort_unstable_by_key(|&(slot, _)| slot);
        let member = |(_, row): (u32, usize)| Member {
            position: crowd.position.get(row).xy(),
            radius: crowd.radius[row],
            speed: crowd.wanted.get(row).length(),
            remaining: crowd.remaining[row],
        };
        rows.into_iter().map(member).collect()
    }

    /// The bodies between two corners, as a unit `of` a kind and a team sees them.
    fn bodies(self, of: [u32; 2], [low, high]: [Vec2; 2]) -> Vec<Presence> {
        let crowd = self.crowd;
        let layers = crowd.tunings[of[0] as usize].body.status.only(Status::LAYERS);
        let [xs, ys] = [0, 1].map(|axis| &crowd.position.axes()[axis][..self.len]);
        let is_inside = |&row: &usize| {
            (low.x < xs[row]) & (xs[row] < high.x) & (low.y < ys[row]) & (ys[row] < high.y)
        };
        let rows = (0..self.len).filter(is_inside).filter(|&row| crowd.status[row].has(layers));
        rows.map(|row| Presence {
            position: Vec2::new(xs[row], ys[row]),
            radius: crowd.radius[row],
            stance: self.stance(of, row),
        })
        .collect()
    }

    fn stance(self, [kind, team]: [u32; 2], row: usize) -> Stance {
        let (crowd, status) = (self.crowd, self.crowd.status[row]);
        let speed = crowd.velocity.get(row).length();
        if crowd.is_going(row) {
            let (wanted, pushed) = (crowd.wanted.get(row), self.units.contacts.pushed.get(row));
            let setback = (-pushed.dot(wanted) / (wanted.length() * crowd.dt)).max(0.0);
            Stance::Moving(wanted.length() * (1.0 - self.units.avoidance.slowing[row]) - setback)
        } else if speed > 0.0 && (status.has(Status::DRIVEN) || !status.has(Status::LED)) {
            Stance::Moving(speed)
        } else if !status.steps_aside()
            || crowd.teams.hostile(team, crowd.team[row])
            || crowd.tunings[kind as usize].body.is_dwarfed_by(&crowd.tuning(row).body)
        {
            Stance::Firm
        } else {
            Stance::Idle
        }
    }
}
