//! Who is where.

use numpy::PyArray1;
use pyo3::prelude::*;
use throng::{Agent, Neighbour, Query};

use super::World;
use crate::convert::arrays::{self, Column, OneOrMany};
use crate::convert::ids::kind_id;
use crate::convert::{Any, arg, optional};
use crate::failure::Result;

type Maybe<'a, 'py> = Option<&'a Any<'py>>;

#[pymethods]
impl World {
    /// The nearest agent to `point`, or None.
    ///
    /// Every query can be kept to one `kind`, to one `team`, and to the ids in `among`.
    #[pyo3(signature = (point, *, kind = None, team = None, among = None))]
    fn nearest<'py>(
        &self,
        point: &Any<'py>,
        kind: Maybe<'_, 'py>,
        team: Maybe<'_, 'py>,
        among: Maybe<'_, 'py>,
    ) -> Result<Option<Any<'py>>> {
        let py = point.py();
        let found = with_world!(self, py, world => {
            query(world, kind, team, among)?.nearest(arg::<[f32; D]>("point", point)?)?
        })?;
        let Some(Neighbour { id, distance, .. }) = found else { return Ok(None) };
        Ok(Some(record!(py, "Neighbour" { id: id.number(), distance: distance })))
    }

    /// The `k` nearest agents to `point`, or all if there are fewer.
    #[pyo3(signature = (point, k, *, kind = None, team = None, among = None))]
    fn k_nearest<'py>(
        &self,
        point: &Any<'py>,
        k: &Any<'py>,
        kind: Maybe<'_, 'py>,
        team: Maybe<'_, 'py>,
        among: Maybe<'_, 'py>,
    ) -> Result<Any<'py>> {
        let (py, k) = (point.py(), arg("k", k)?);
        let found = with_world!(self, py, world => {
            query(world, kind, team, among)?.k_nearest(arg::<[f32; D]>("point", point)?, k)?
        })?;
        neighbours(py, &found)
    }

    /// The agents whose centres are within `radius` of `point`.
    #[pyo3(signature = (point, radius, *, kind = None, team = None, among = None))]
    fn within_radius<'py>(
        &self,
        point: &Any<'py>,
        radius: f32,
        kind: Maybe<'_, 'py>,
        team: Maybe<'_, 'py>,
        among: Maybe<'_, 'py>,
    ) -> Result<Any<'py>> {
        let found = with_world!(self, point.py(), world => {
            let point: [f32; D] = arg("point", point)?;
            query(world, kind, team, among)?.within_radius(point, radius)?
        })?;
        neighbours(point.py(), &found)
    }

    /// The ids of the agents whose centres are in a box, edges included, in rising order.
    #[pyo3(signature = (min, max, *, kind = None, team = None, among = None))]
    fn within_box<'py>(
        &self,
        min: &Any<'py>,
        max: &Any<'py>,
        kind: Maybe<'_, 'py>,
        team: Maybe<'_, 'py>,
        among: Maybe<'_, 'py>,
    ) -> Result<Column<'py, i64>> {
        let found = with_world!(self, min.py(), world => {
            let (min, max): ([f32; D], [f32; D]) = (arg("min", min)?, arg("max", max)?);
            query(world, kind, team, among)?.within_box(min, max)?
        })?;
        Ok(arrays::ids(min.py(), found))
    }
}

fn query<'w, const D: usize>(
    world: &'w throng::World<D>,
    kind: Maybe<'_, '_>,
    team: Maybe<'_, '_>,
    among: Maybe<'_, '_>,
) -> Result<Query<'w, D, impl Fn(Agent<'_, D>) -> bool>> {
    let kind = kind.map(|kind| kind_id(world, kind)).transpose()?;
    let team: Option<u16> = optional("team", team)?;
    let mut among = optional("among", among)?.map(OneOrMany::<u64>::into_vec);
    among.iter_mut().for_each(|ids| ids.sort_unstable());
    Ok(world.query().filter(move |agent| {
        kind.is_none_or(|kind| agent.kind() == kind)
            && team.is_none_or(|team| agent.team() == team)
            && among.as_ref().is_none_or(|ids| ids.binary_search(&agent.id().number()).is_ok())
    }))
}

fn neighbours<'py>(py: Python<'py>, found: &[Neighbour]) -> Result<Any<'py>> {
    Ok(record!(py, "Neighbours" {
        ids: arrays::ids(py, found.iter().map(|each| each.id)),
        distances: PyArray1::from_iter(py, found.iter().map(|each| each.distance)),
    }))
}
