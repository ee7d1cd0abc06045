//! The everyday changes to one agent.

use pyo3::prelude::*;
use throng::Scale;

use super::World;
use crate::convert::ids::{agent_id, kind_id};
use crate::convert::{Any, arg};
use crate::failure::Result;

#[pymethods]
impl World {
    /// Puts an agent somewhere else. It keeps its velocity and its orders.
    fn teleport(&self, py: Python<'_>, agent: &Any<'_>, position: &Any<'_>) -> Result<()> {
        with_world!(self, py, world => {
            world.teleport(agent_id(world, agent)?, arg::<[f32; D]>("position", position)?)?
        })
    }

    /// Knocks an agent back at `impulse / mass` on top of its own velocity, which dies away.
    fn knock(&self, py: Python<'_>, agent: &Any<'_>, impulse: &Any<'_>) -> Result<()> {
        with_world!(self, py, world => {
            world.knock(agent_id(world, agent)?, arg::<[f32; D]>("impulse", impulse)?)?
        })
    }

    /// Scales one agent's limits, in place of any earlier scale: a slow, a haste or a stun.
    #[pyo3(signature = (agent, *, speed = 1.0, accel = 1.0, turn = 1.0))]
    fn set_scale(&self, agent: &Any<'_>, speed: f32, accel: f32, turn: f32) -> Result<()> {
        let scale = Scale::new().speed(speed).accel(accel).turn(turn);
        with_world!(self, agent.py(), world => world.set_scale(agent_id(world, agent)?, scale)?)
    }

    /// Makes an agent one of another kind. It keeps its id and its orders.
    fn set_kind(&self, py: Python<'_>, agent: &Any<'_>, kind: &Any<'_>) -> Result<()> {
        with_world!(self, py, world => {
            world.set_kind(agent_id(world, agent)?, kind_id(world, kind)?)?
        })
    }

    /// Moves an agent to another team.
    fn set_team(&self, py: Python<'_>, agent: &Any<'_>, team: &Any<'_>) -> Result<()> {
        with_world!(self, py, world => world.set_team(agent_id(world, agent)?, arg("team", team)?)?)
    }

    /// Changes the number that the engine keeps for the host.
    fn set_tag(&self, py: Python<'_>, agent: &Any<'_>, tag: &Any<'_>) -> Result<()> {
        with_world!(self, py, world => world.set_tag(agent_id(world, agent)?, arg("tag", tag)?)?)
    }

    /// Takes an agent out of the world, as into a transport. It keeps its id for `unstow`.
    fn stow(&self, py: Python<'_>, agent: &Any<'_>) -> Result<()> {
        with_world!(self, py, world => world.stow(agent_id(world, agent)?)?)
    }

    /// Puts a stowed agent back, at rest.
    fn unstow(&self, py: Python<'_>, agent: &Any<'_>, position: &Any<'_>) -> Result<()> {
        with_world!(self, py, world => {
            world.unstow(agent_id(world, agent)?, arg::<[f32; D]>("position", position)?)?
        })
    }
}
