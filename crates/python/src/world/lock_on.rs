//! Choosing targets.

use pyo3::prelude::*;
use throng::{AgentId, Camera};

use super::World;
use crate::convert::ids::{agent_id, agent_ids};
use crate::convert::scenery::Each;
use crate::convert::{Any, arg, optional};
use crate::failure::{Failure, Result};

#[pymethods]
impl World {
    /// The hostile, targetable agents in a unit's range and view, from left to right.
    fn candidates<'py>(&self, py: Python<'py>, agent: &Any<'py>) -> Result<Vec<Any<'py>>> {
        let found = with_world!(self, py, world => world.candidates(agent_id(world, agent)?)?)?;
        let records = found.into_iter().map(|candidate| {
            Ok(record!(py, "Candidate" {
                id: candidate.id.number(),
                bearing: candidate.bearing,
                distance: candidate.distance,
            }))
        });
        records.collect()
    }

    /// Locks the best candidate, and returns the unit's target. With none, nothing changes.
    fn lock(&self, py: Python<'_>, agent: &Any<'_>) -> Result<Option<u64>> {
        with_world!(self, py, world => world.lock(agent_id(world, agent)?)?.map(AgentId::number))
    }

    /// Locks a given hostile, targetable agent. One out of view is held until it has been seen.
    fn lock_on(&self, py: Python<'_>, agent: &Any<'_>, target: &Any<'_>) -> Result<()> {
        with_world!(self, py, world => {
            world.lock_on(agent_id(world, agent)?, world.id(arg("target", target)?)?)?
        })
    }

    /// Lets go of the target, with no event, and stops acquiring.
    fn unlock(&self, py: Python<'_>, agent: &Any<'_>) -> Result<()> {
        with_world!(self, py, world => world.unlock(agent_id(world, agent)?)?)
    }

    /// `unlock` if the unit has a target, and `lock` if not.
    fn toggle_lock(&self, py: Python<'_>, agent: &Any<'_>) -> Result<Option<u64>> {
        with_world!(self, py, world => {
            world.toggle_lock(agent_id(world, agent)?)?.map(AgentId::number)
        })
    }

    /// Moves the lock to the next candidate to the "left" or "right", and returns the target.
    fn cycle_lock(&self, py: Python<'_>, agent: &Any<'_>, way: &Any<'_>) -> Result<Option<u64>> {
        with_world!(self, py, world => {
            world.cycle_lock(agent_id(world, agent)?, arg("way", way)?)?.map(AgentId::number)
        })
    }

    /// Sets whether these units lock the best candidate whenever they have no target.
    #[pyo3(signature = (agents, on = true))]
    fn set_auto_lock(&self, py: Python<'_>, agents: &Any<'_>, on: bool) -> Result<()> {
        with_world!(self, py, world => world.set_auto_lock(&agent_ids(world, agents)?, on)?)
    }

    /// Gives a unit's view cone a position and a direction of its own, or with None the unit's.
    fn set_camera(&self, py: Python<'_>, agent: &Any<'_>, camera: Option<&Any<'_>>) -> Result<()> {
        with_world!(self, py, world => {
            let camera = match optional::<Vec<[f32; D]>>("camera", camera)?.as_deref() {
                None => None,
                Some(&[position, direction]) => Some(Camera::new(position, direction)),
                Some(_) => return Err(Failure::value("`camera`: give a position and a direction")),
            };
            world.set_camera(agent_id(world, agent)?, camera)?
        })
    }

    /// Sets whether others can lock on to an agent. At first they can.
    fn set_targetable(&self, py: Python<'_>, agent: &Any<'_>, targetable: bool) -> Result<()> {
        with_world!(self, py, world => world.set_targetable(agent_id(world, agent)?, targetable)?)
    }

    /// Hides an agent from these teams, as fog or a cloak does, and shows it to all others.
    fn set_hidden(&self, py: Python<'_>, agent: &Any<'_>, teams: &Any<'_>) -> Result<()> {
        let Each(teams) = arg("teams", teams)?;
        with_world!(self, py, world => world.set_hidden(agent_id(world, agent)?, &teams)?)
    }

    /// Sets whether two teams are friends. At first, different teams are hostile.
    #[pyo3(signature = (team, other, allied = true))]
    fn set_allied(&self, team: &Any<'_>, other: &Any<'_>, allied: bool) -> Result<()> {
        let (py, team, other) = (team.py(), arg("team", team)?, arg("other", other)?);
        with_world!(self, py, world => world.set_allied(team, other, allied))
    }
}
