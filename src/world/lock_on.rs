//! Choosing targets between steps.

use super::{Agent, Command, World};
use crate::agents::{AgentId, Status, check_position, no_lock_settings};
use crate::error::{Error, Result, check_vector};
use crate::exec::{Call, StandardFloats};
use crate::math::motion::bearing;
use crate::units::lock::Observer;
use crate::units::{Camera, Cycle, Event, EventKind, Sight, View, choose};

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

impl<const D: usize> World<D> {
    /// The hostile, targetable agents in a unit's range and view, from left to right.
    pub fn candidates(&self, agent: AgentId) -> Result<Vec<Candidate>> {
        let _call = self.begin(Call::Queries);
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
        let _call = self.begin(Call::Orders);
        let observer = self.observer(agent)?;
        let best = choose(&self.sights(&observer), observer.settings.priority);
        self.switch(agent, best.map(|sight| self.state.agents.registry.id(sight.slot)), true)
    }

    /// As [`lock`](Self::lock), with the candidate that scores highest. A score of NaN vetoes
    /// a candidate, and of two with equal scores the one further left wins.
    pub fn lock_by(
        &mut self,
        agent: AgentId,
        mut score: impl FnMut(Candidate, Agent<'_, D>) -> f32,
    ) -> Result<Option<AgentId>> {
        let _call = self.begin(Call::Orders);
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
        self.lock_given(agent, target, false).map(drop)
    }

    pub(super) fn lock_given(
        &mut self,
        agent: AgentId,
        target: AgentId,
        seen: bool,
    ) -> Result<Option<AgentId>> {
        let _call = self.begin(Call::Orders);
        if !self.observer(agent)?.may_target(self.row(target)?) {
            let remedy = format!(
                "choose one that agent {agent} can target: hostile, targetable, not hidden, and of a kind in its `targets`"
            );
            return Err(Error::invalid("target", format!("agent {target}"), remedy));
        }
        self.switch(agent, Some(target), seen)
    }

    /// Lets go of the target, with no event, and stops acquiring.
    pub fn unlock(&mut self, agent: AgentId) -> Result<()> {
        let _floats = StandardFloats::set();
        let row = self.row(agent)?;
        self.state.edit(row, |units, _| {
            units.lock[row].iter_mut().for_each(|lock| lock.set(None, false));
            units.status[row] = units.status[row].with(Status::LOCKED | Status::AUTO_LOCK, false);
        });
        self.note(|_| Command::Unlock { agent });
        Ok(())
    }

    /// [`unlock`](Self::unlock) if the unit has a target, and [`lock`](Self::lock) if not.
    pub fn toggle_lock(&mut self, agent: AgentId) -> Result<Option<AgentId>> {
        let _call = self.begin(Call::Orders);
        match self.agent(agent)?.target() {
            Some(_) => self.unlock(agent).map(|()| None),
            None => self.lock(agent),
        }
    }

    /// Moves the lock to the next candidate on one side, and returns the unit's target. It stops
    /// at the last. A unit with no target locks the best.
    pub fn cycle_lock(&mut self, agent: AgentId, way: Cycle) -> Result<Option<AgentId>> {
        let _call = self.begin(Call::Orders);
        let current = self.agent(agent)?.target().and_then(|target| self.row(target).ok());
        let Some(current) = current else { return self.lock(agent) };
        let (current, mut candidates) =
            (self.candidate(&self.observer(agent)?, current), self.candidates(agent)?.into_iter());
        let next = match way {
            Cycle::Left => candidates.rfind(|other| left_to_right(other, &current).is_lt()),
            Cycle::Right => candidates.find(|other| left_to_right(other, &current).is_gt()),
        };
        self.switch(agent, next.map(|next| next.id), true)
    }

    /// Sets whether these units lock the best candidate whenever they are without a target. When
    /// hundreds want one at once, those without a camera take turns.
    pub fn set_auto_lock(&mut self, agents: &[AgentId], on: bool) -> Result<()> {
        let _call = self.begin(Call::Orders);
        let rows = agents.iter().map(|&agent| self.observer(agent).and(self.row(agent)));
        for row in rows.collect::<Result<Vec<_>>>()? {
            self.state.set_flag(row, Status::AUTO_LOCK, on);
        }
        self.note(|_| Command::SetAutoLock { agents: agents.into(), on });
        Ok(())
    }

    /// Gives a unit's view cone a position and a direction of its own, or with `None` the unit's.
    pub fn set_camera(&mut self, agent: AgentId, camera: Option<Camera<D>>) -> Result<()> {
        let _floats = StandardFloats::set();
        let row = self.row(agent)?;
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
        let checked = checked.transpose()?;
        self.state.edit(row, |units, _| units.lock[row].get_or_insert_default().camera = checked);
        self.note(|_| Command::SetCamera { agent, camera });
        Ok(())
    }

    /// Sets whether others can lock on to an agent. At first they can.
    pub fn set_targetable(&mut self, agent: AgentId, targetable: bool) -> Result<()> {
        let row = self.row(agent)?;
        self.state.set_flag(row, Status::UNTARGETABLE, !targetable);
        self.note(|_| Command::SetTargetable { agent, targetable });
        Ok(())
    }

    /// Hides an agent from these teams, as fog or a cloak does, and shows it to all others. They
    /// cannot lock on to it, and lose the locks that they have.
    pub fn set_hidden(&mut self, agent: AgentId, teams: &[u16]) -> Result<()> {
        self.id(agent.0)?;
        self.state.hidden.set(agent, teams);
        self.note(|_| Command::SetHidden { agent, teams: teams.into() });
        Ok(())
    }

    /// Sets whether two teams are friends. At first, different teams are hostile.
    pub fn set_allied(&mut self, team: u16, other: u16, allied: bool) {
        let _floats = StandardFloats::set();
        if team == other || self.state.teams.hostile(team.into(), other.into()) != allied {
            return;
        }
        self.state.teams.set_allied(team.into(), other.into(), allied);
        let invalidation = self.state.level.set_teams(&self.state.teams);
        self.state.invalidate(invalidation);
        for row in 0..if self.state.agents.has_units() { self.len() } else { 0 } {
            if [team, other].contains(&(self.state.agents.rows.team[row] as u16)) {
                self.state.wake(row);
            }
        }
        self.note(|_| Command::SetAllied { team, other, allied });
    }

    fn observer(&self, agent: AgentId) -> Result<Observer<'_, D>> {
        let row = self.row(agent)?;
        let camera = self.state.agents.units.lock.get(row).and_then(|lock| lock.as_ref()?.camera);
        Observer::new(self.state.crowd(), row, camera).ok_or_else(|| no_lock_settings(agent))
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
        let row = self.row(agent)?;
        let dead = self.agent(agent)?.target().is_none();
        self.state.edit(row, |units, events| {
            let lock = units.lock[row].get_or_insert_default();
            events.extend(
                lock.target.filter(|_| dead).map(|old| Event::about(agent, EventKind::Lost, old)),
            );
            if lock.target != Some(target) {
                events.push(Event::about(agent, EventKind::Locked, target));
            }
            lock.set(Some(target), seen);
            lock.is_given = true;
            units.status[row] = units.status[row] | Status::LOCKED;
        });
        self.note(|_| {
            if seen {
                Command::LockCandidate { agent, target }
            } else {
                Command::LockOn { agent, target }
            }
        });
        Ok(Some(target))
    }
}

/// Of two in line, the nearer counts as further left.
fn left_to_right(a: &Candidate, b: &Candidate) -> std::cmp::Ordering {
    b.bearing.total_cmp(&a.bearing).then(a.distance.total_cmp(&b.distance)).then(a.id.cmp(&b.id))
}
