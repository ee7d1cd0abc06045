//! Kinds, and agents coming and going.

use pyo3::prelude::*;
use throng::{Scatter, Spawn};

use super::World;
use crate::convert::arrays::{self, Column, OneOrMany};
use crate::convert::ids::{agent_id, agent_ids, kind_id};
use crate::convert::{Any, FromPython, ToPython, arg, checked, optional, tables};
use crate::failure::{Failure, Result};

#[pymethods]
impl World {
    /// Adds a kind of agent, and returns its id. Ids count up from 0.
    fn add_kind(&self, py: Python<'_>, kind: &Any<'_>) -> Result<usize> {
        with_world!(self, py, world => world.add_kind(tables::read_kind(world, kind)?)?.index())
    }

    /// The settings of every kind, by id.
    fn kinds<'py>(&self, py: Python<'py>) -> Result<Vec<Any<'py>>> {
        with_world!(self, py, world => {
            world.kinds().map(|(_, kind)| kind.to_python(py)).collect::<Result<_>>()?
        })
    }

    /// Replaces the settings of a kind. Its agents follow them from the next step.
    fn replace_kind(&self, py: Python<'_>, id: &Any<'_>, kind: &Any<'_>) -> Result<()> {
        with_world!(self, py, world => {
            world.replace_kind(world.kind_id(arg("id", id)?)?, tables::read_kind(world, kind)?)?
        })
    }

    /// Changes kinds by the dotted keys of a scenario, such as `kind.bird.max_speed`. As in files,
    /// angles are degrees.
    fn change_kinds(&self, py: Python<'_>, overrides: &Any<'_>) -> Result<()> {
        let overrides: Vec<(String, String)> =
            py.import("throng._scenario")?.call_method1("_as_toml", (overrides,))?.extract()?;
        with_world!(self, py, world => throng::formats::change_kinds(world, &overrides)?)
    }

    /// Adds an agent, and returns its id. Without a `heading` it faces along its velocity, or +x.
    #[pyo3(signature = (kind, position, *, velocity = None, heading = None, team = 0, tag = 0))]
    fn spawn(
        &self,
        kind: &Any<'_>,
        position: &Any<'_>,
        velocity: Option<&Any<'_>>,
        heading: Option<f32>,
        #[pyo3(from_py_with = checked)] team: u16,
        #[pyo3(from_py_with = checked)] tag: u64,
    ) -> Result<u64> {
        with_world!(self, kind.py(), world => {
            let spawn = Spawn::new(kind_id(world, kind)?, arg::<[f32; D]>("position", position)?)
                .velocity(optional("velocity", velocity)?.unwrap_or([0.0; D]))
                .team(team)
                .tag(tag);
            world.spawn(heading.into_iter().fold(spawn, Spawn::heading))?.number()
        })
    }

    /// Adds an agent at each position or, if one is refused, none. Returns their ids.
    ///
    /// `kind`, `headings`, `teams` and `tags` are each one number for all, or one for each.
    #[pyo3(signature = (
        kind, positions, *, velocities = None, headings = None, teams = None, tags = None,
    ))]
    fn spawn_many<'py>(
        &self,
        kind: &Any<'py>,
        positions: &Any<'py>,
        velocities: Option<&Any<'py>>,
        headings: Option<&Any<'py>>,
        teams: Option<&Any<'py>>,
        tags: Option<&Any<'py>>,
    ) -> Result<Column<'py, i64>> {
        with_world!(self, kind.py(), world => {
            let positions: Vec<[f32; D]> = arg("positions", positions)?;
            let kinds = for_each("kind", kind, positions.len())?.into_iter();
            let spawn = |(kind, position)| Ok(Spawn::new(world.kind_id(kind)?, position));
            let mut spawns: Vec<Spawn<D>> = kinds.zip(positions).map(spawn).collect::<Result<_>>()?;
            set_velocities(&mut spawns, velocities)?;
            set_each(&mut spawns, "headings", headings, Spawn::heading)?;
            set_each(&mut spawns, "teams", teams, Spawn::team)?;
            set_each(&mut spawns, "tags", tags, Spawn::tag)?;
            arrays::ids(kind.py(), world.spawn_many(&spawns)?)
        })
    }

    /// Adds agents at random places on free ground, and returns their ids.
    ///
    /// `within` is the lowest and the highest corner of a box, by default the whole world. They
    /// start at `speed`, along `heading` or else each in a random direction.
    #[pyo3(signature = (kind, count, *, within = None, speed = 0.0, heading = None, team = 0))]
    fn scatter<'py>(
        &self,
        kind: &Any<'py>,
        count: &Any<'py>,
        within: Option<&Any<'py>>,
        speed: f32,
        heading: Option<f32>,
        #[pyo3(from_py_with = checked)] team: u16,
    ) -> Result<Column<'py, i64>> {
        let py = kind.py();
        with_world!(self, py, world => {
            let scatter = Scatter::new(kind_id(world, kind)?, arg("count", count)?).speed(speed);
            let scatter = heading.into_iter().fold(scatter.team(team), Scatter::heading);
            let scatter = match optional::<Vec<[f32; D]>>("within", within)?.as_deref() {
                None => scatter,
                Some(&[min, max]) => scatter.within(min, max),
                Some(_) => return Err(Failure::value("`within`: give the two corners of a box")),
            };
            arrays::ids(py, py.detach(|| world.scatter(scatter))?)
        })
    }

    /// Removes an agent for good, and cancels its orders.
    fn despawn(&self, py: Python<'_>, agent: &Any<'_>) -> Result<()> {
        with_world!(self, py, world => world.despawn(agent_id(world, agent)?)?)
    }

    /// Removes all of these agents or, if an id is stale, none.
    fn despawn_many(&self, py: Python<'_>, agents: &Any<'_>) -> Result<()> {
        with_world!(self, py, world => world.despawn_many(&agent_ids(world, agents)?)?)
    }

    fn __len__(&self, py: Python<'_>) -> Result<usize> {
        with_world!(self, py, world => world.len())
    }

    fn __contains__(&self, py: Python<'_>, agent: &Any<'_>) -> Result<bool> {
        with_world!(self, py, world => {
            agent_id(world, agent).is_ok_and(|id| world.agent(id).is_ok())
        })
    }
}

fn for_each<T: Clone>(name: &str, values: &Any<'_>, count: usize) -> Result<Vec<T>>
where
    OneOrMany<T>: FromPython,
{
    let each = arg::<OneOrMany<T>>(name, values)?.for_each_of(count);
    each.map_err(|failure| failure.about(values.py(), name))
}

fn set_each<T: Clone, const D: usize>(
    spawns: &mut [Spawn<D>],
    name: &str,
    values: Option<&Any<'_>>,
    set: fn(Spawn<D>, T) -> Spawn<D>,
) -> Result<()>
where
    OneOrMany<T>: FromPython,
{
    let Some(values) = values else { return Ok(()) };
    for (value, spawn) in for_each(name, values, spawns.len())?.into_iter().zip(spawns) {
        *spawn = set(*spawn, value);
    }
    Ok(())
}

fn set_velocities<const D: usize>(spawns: &mut [Spawn<D>], values: Option<&Any<'_>>) -> Result<()> {
    let Some(velocities) = optional::<Vec<[f32; D]>>("velocities", values)? else { return Ok(()) };
    if velocities.len() != spawns.len() {
        let (wanted, found) = (spawns.len(), velocities.len());
        let message = format!("`velocities`: give one for each of {wanted} agents, not {found}");
        return Err(Failure::value(message));
    }
    for (velocity, spawn) in velocities.into_iter().zip(spawns) {
        *spawn = spawn.velocity(velocity);
    }
    Ok(())
}
