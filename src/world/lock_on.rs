//! Choosing targets between steps.

use super::{Agent, World};
use crate::agents::{AgentId, Status, check_position};
use crate::error::{Error, Result, check_vector};
use crate::math::motion::bearing;
use crate::orders::{Camera, Cycle, Event, EventKind, Lock, Sight, View, choose};
use crate::units::Observer;

/// An agent that a unit could lock on to.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    /// Who it is.
    pub id: AgentId,
    /// Its angle from the middle of the view, in radians and positive to the left.
    pub bearing: f32,
    /// How far its centre is from the unit's.
    pub distance: f32,
}

pub(super) fn no_settings(agent: AgentId) -> Error {
    Error::invalid(
        "lock",
        "missing",
        format!("give the kind of agent {agent} a lock-on `range` and `half_angle`"),
    )
}

impl<const D: usize> World<D> {
    /// The hostile, targetable agents in a unit's range and view, from left to right.
    pub fn candidates(&self, agent: AgentId) -> Result<Vec<Candidate>> {
        let observer = self.observer(agent)?;
        let mut candidates: Vec<_> = self
            .sights(&observer)
            .iter()
            .map(|sight| self.candidate(&observer, sight.row))
            .collect();
        candidates.sort_unstable_by(left_to_right);
        Ok(candidates)
    }

    /// Locks the best candidate by the kind's [`Priority`](crate::Priority), and returns the
    /// unit's target. With no candidate, nothing changes. No lock disturbs the orders in hand.
    pub fn lock(&mut self, agent: AgentId) -> Result<Option<AgentId>> {
        let observer = self.observer(agent)?;
        let best = choose(&self.sights(&observer), observer.settings.priority);
        self.switch(agent, best.map(|sight| self.state.registry.id(sight.slot)), true)
    }

    /// As [`lock`](Self::lock), with the candidate that scores highest. One that scores NaN is
    /// left out, and of two with equal scores the one further left wins.
    pub fn lock_by(
        &mut self,
        agent: AgentId,
        mut score: impl FnMut(Candidate, Agent<'_, D>) -> f32,
    ) -> Result<Option<AgentId>> {
        let mut best = None;
        for candidate in self.candidates(agent)? {
            let score = score(candidate, self.agent(candidate.id)?);
            if !score.is_nan() && best.is_none_or(|(most, _)| score > most) {
                best = Some((score, candidate.id));
            }
        }
        self.switch(agent, best.map(|(_, id)| id), true)
    }

    /// Locks a given hostile, targetable agent. One that is out of view is held until it has been
    /// seen, so that a unit can be sent to chase it from afar.
    pub fn lock_on(&mut self, agent: AgentId, target: AgentId) -> Result<()> {
        if !self.observer(agent)?.may_target(self.state.registry.row(target)?) {
            let remedy =
                format!("choose an agent that is targetable, and hostile to agent {agent}");
            return Err(Error::invalid("target", format!("agent {target}"), remedy));
        }
        self.switch(agent, Some(target), false).map(drop)
    }

    /// Lets go of the target, with no event, and stops acquiring.
    pub fn unlock(&mut self, agent: AgentId) -> Result<()> {
        let row = self.state.registry.row(agent)?;
        self.state.edit(row, |unit, status, _| {
            unit.lock = Lock::default();
            *status = status.with(Status::LOCKED | Status::AUTO_LOCK, false);
        });
        Ok(())
    }

    /// [`unlock`](Self::unlock) if the unit has a target, and [`lock`](Self::lock) if not.
    pub fn toggle_lock(&mut self, agent: AgentId) -> Result<Option<AgentId>> {
        match self.agent(agent)?.target() {
            Some(_) => self.unlock(agent).map(|()| None),
            None => self.lock(agent),
        }
    }

    /// Moves the lock to the next candidate on one side, and returns the unit's target. It stops
    /// at the last. A unit with no target locks the best.
    pub fn cycle_lock(&mut self, agent: AgentId, way: Cycle) -> Result<Option<AgentId>> {
        let current =
            self.agent(agent)?.target().and_then(|target| self.state.registry.row(target).ok());
        let Some(current) = current else { return self.lock(agent) };
        let (current, mut candidates) =
            (self.candidate(&self.observer(agent)?, current), self.candidates(agent)?.into_iter());
        let next = match way {
            Cycle::Left => candidates.rfind(|other| left_to_right(other, &current).is_lt()),
            Cycle::Right => candidates.find(|other| left_to_right(other, &current).is_gt()),
        };
        self.switch(agent, next.map(|next| next.id), true)
    }

    /// Sets whether these units lock the best candidate in every step that finds them without a target.
    pub fn set_auto_lock(&mut self, agents: &[AgentId], on: bool) -> Result<()> {
        let rows =
            agents.iter().map(|&agent| self.observer(agent).and(self.state.registry.row(agent)));
        for row in rows.collect::<Result<Vec<_>>>()? {
            self.state.edit(row, |_, status, _| *status = status.with(Status::AUTO_LOCK, on));
        }
        Ok(())
    }

    /// Gives a unit's view cone a position and a direction of its own, or with `None` the unit's.
    pub fn set_camera(&mut self, agent: AgentId, camera: Option<Camera<D>>) -> Result<()> {
        let row = self.state.registry.row(agent)?;
        let checked = camera.map(|Camera(View { eye, facing })| {
            check_vector("camera", &eye.0).and(check_vector("camera", &facing.0))?;
            if facing.left().is_tiny() {
                return Err(Error::invalid(
                    "camera",
                    format!("looking along {:?}", facing.0),
                    "give a direction with some x or y",
                ));
            }
            let space = &self.state.space;
            Ok(Camera(View {
                eye: if space.wraps() { check_position("camera", eye, space)? } else { eye },
                facing,
            }))
        });
        let camera = checked.transpose()?;
        self.state.edit(row, |unit, _, _| unit.rare.get_or_insert_default().camera = camera);
        Ok(())
    }

    /// Sets whether others can lock on to an agent. At first they can.
    pub fn set_targetable(&mut self, agent: AgentId, targetable: bool) -> Result<()> {
        let row = self.state.registry.row(agent)?;
        self.state
            .edit(row, |_, status, _| *status = status.with(Status::UNTARGETABLE, !targetable));
        Ok(())
    }

    /// Sets whether two teams are friends. At first, different teams are hostile.
    pub fn set_allied(&mut self, team: u16, other: u16, allied: bool) {
        self.state.teams.set_allied(team.into(), other.into(), allied);
        self.state.wake(|state, row| [team, other].contains(&(state.rows.team[row] as u16)));
    }

    fn observer(&self, agent: AgentId) -> Result<Observer<'_, D>> {
        let row = self.state.registry.row(agent)?;
        Observer::new(&self.state, row, self.state.units.get(row).and_then(|unit| unit.camera()))
            .ok_or_else(|| no_settings(agent))
    }

    fn sights(&self, observer: &Observer<'_, D>) -> Vec<Sight> {
        let (mut sights, edge) = (Vec::new(), self.state.tuning(observer.row).lock_edge);
        self.visit_near(observer.position, observer.settings.range, |row| {
            sights.extend(observer.sight(row, edge))
        });
        sights
    }

    fn candidate(&self, observer: &Observer<'_, D>, row: usize) -> Candidate {
        let other = Agent { state: &self.state, row };
        let distance = self.state.space.between(observer.position, other.point()).length();
        Candidate {
            id: other.id(),
            bearing: bearing(observer.view.facing.0, observer.offset(row).0),
            distance,
        }
    }

    /// Locks `target` if there is one, and returns the unit's target.
    fn switch(
        &mut self,
        agent: AgentId,
        target: Option<AgentId>,
        seen: bool,
    ) -> Result<Option<AgentId>> {
        let Some(target) = target else { return Ok(self.agent(agent)?.target()) };
        let row = self.state.registry.row(agent)?;
        let dead = self.agent(agent)?.target().is_none();
        self.state.edit(row, |unit, status, events| {
            events.extend(
                unit.lock
                    .target
                    .filter(|_| dead)
                    .map(|old| Event::of_lock(agent, EventKind::Lost, old)),
            );
            if unit.lock.target != Some(target) {
                events.push(Event::of_lock(agent, EventKind::Locked, target));
            }
            unit.lock = Lock { target: Some(target), unseen: seen.then_some(0) };
            *status = *status | Status::LOCKED;
        });
        Ok(Some(target))
    }
}

/// Of two in line, the nearer counts as further left.
fn left_to_right(a: &Candidate, b: &Candidate) -> std::cmp::Ordering {
    b.bearing.total_cmp(&a.bearing).then(a.distance.total_cmp(&b.distance)).then(a.id.cmp(&b.id))
}
