//! Changing many agents at once, and reading everybody's neighbours.

use numpy::PyArray1;
use pyo3::prelude::*;
use throng::{AgentId, Steer};

use super::World;
use super::view::Chosen;
use crate::convert::arrays::OneOrMany;
use crate::convert::ids::agent_ids;
use crate::convert::{Any, arg, optional};
use crate::failure::{Failure, Result};

#[pymethods]
impl World {
    /// Teleports these agents, or all, each to its row of `positions`.
    #[pyo3(signature = (positions, agents = None))]
    fn set_positions(&self, positions: &Any<'_>, agents: Chosen<'_, '_>) -> Result<()> {
        with_world!(self, positions.py(), world => {
            world.set_positions(&chosen(world, agents)?, &arg::<Vec<_>>("positions", positions)?)?
        })
    }

    /// Gives these agents, or all, new velocities, and turns them to face along those.
    #[pyo3(signature = (velocities, agents = None))]
    fn set_velocities(&self, velocities: &Any<'_>, agents: Chosen<'_, '_>) -> Result<()> {
        with_world!(self, velocities.py(), world => {
            world.set_velocities(&chosen(world, agents)?, &arg::<Vec<_>>("velocities", velocities)?)?
        })
    }

    /// Sets a named value of these agents, or of all: to one number, or to one for each.
    #[pyo3(signature = (name, numbers, agents = None))]
    fn set_values(&self, name: &str, numbers: &Any<'_>, agents: Chosen<'_, '_>) -> Result<()> {
        with_world!(self, numbers.py(), world => {
            let (agents, py) = (chosen(world, agents)?, numbers.py());
            // A mask is a fine way to say who is sick.
            let numbers = py.import("numpy")?.call_method1("asanyarray", (numbers,))?;
            let is_mask = numbers.getattr("dtype")?.eq("bool")?;
            let numbers = if is_mask { numbers.call_method1("astype", ("float32",))? } else { numbers };
            let numbers = arg::<OneOrMany<f32>>("numbers", &numbers)?.for_each_of(agents.len());
            world.set_values(name, &agents, &numbers.map_err(|failure| failure.about(py, "numbers"))?)?
        })
    }

    /// As `drive`, for these agents or for all.
    #[pyo3(signature = (velocities, agents = None))]
    fn drive_many(&self, velocities: &Any<'_>, agents: Chosen<'_, '_>) -> Result<()> {
        with_world!(self, velocities.py(), world => {
            world.drive_many(&chosen(world, agents)?, &arg::<Vec<_>>("velocities", velocities)?)?
        })
    }

    /// Acts as one more rule of these agents, or of all, in the next step alone. Give `offsets`, which
    /// join those of the other rules, or `directions`, which are flown at top speed.
    #[pyo3(signature = (offsets = None, agents = None, *, directions = None))]
    fn steer(
        &self,
        py: Python<'_>,
        offsets: Chosen<'_, '_>,
        agents: Chosen<'_, '_>,
        directions: Chosen<'_, '_>,
    ) -> Result<()> {
        with_world!(self, py, world => {
            let read = |name, vectors| optional::<Vec<[f32; D]>>(name, vectors);
            let (name, wishes): (_, Vec<_>) = match (read("offsets", offsets)?, read("directions", directions)?) {
                (Some(offsets), None) => ("offsets", offsets.into_iter().map(Steer::offset).collect()),
                (None, Some(directions)) => ("directions", directions.into_iter().map(Steer::heading).collect()),
                _ => return Err(Failure::value("give either `offsets` or `directions`")),
            };
            let steered = world.steer(&chosen(world, agents)?, &wishes);
            steered.map_err(|error| Failure::from(error).about(py, name))?
        })
    }

    /// Every agent's neighbours within `range`, or its `nearest` few, as a rule would see them.
    #[pyo3(signature = (range = None, *, nearest = None))]
    fn neighbour_lists<'py>(
        &self,
        py: Python<'py>,
        range: Option<f32>,
        nearest: Chosen<'_, '_>,
    ) -> Result<Any<'py>> {
        let nearest = optional("nearest", nearest)?;
        let range = range.or(nearest.map(|_| f32::INFINITY));
        let range = range.ok_or_else(|| Failure::value("give a `range`, or `nearest`, or both"))?;
        let lists =
            with_world!(self, py, world => py.detach(|| world.neighbour_lists(range, nearest))?)?;
        Ok(record!(py, "NeighbourLists" {
            starts: PyArray1::from_iter(py, lists.starts.into_iter().map(|start| start as i64)),
            indices: PyArray1::<i32>::from_vec(py, lists.indices.into_iter().map(u32::cast_signed).collect()),
        }))
    }
}

fn chosen<const D: usize>(
    world: &throng::World<D>,
    agents: Chosen<'_, '_>,
) -> Result<Vec<AgentId>> {
    agents.map_or_else(
        || Ok(world.agents().map(|agent| agent.id()).collect()),
        |agents| agent_ids(world, agents),
    )
}
