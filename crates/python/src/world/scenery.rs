//! Maps and obstacles: setting them, editing them, and asking about them.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use throng::{Building, ObstacleId};

use super::World;
use crate::convert::arrays::{Column, vector, vectors};
use crate::convert::ids::{kind_id, obstacle_id};
use crate::convert::scenery::Each;
use crate::convert::{Any, ToPython, arg, checked, scenery};
use crate::failure::{Failure, Result};

#[pymethods]
impl World {
    /// Lays a copy of a map over an open 2D world. Walls are then hard, and moves find their way.
    fn set_map(&self, py: Python<'_>, map: &Any<'_>) -> Result<()> {
        let map = arg("map", map)?;
        self.with_flat(py, |world| Ok(py.detach(|| world.set_map(map))?))
    }

    /// Sets the tiles between two opposite corners, both included. A corner is a column and a row.
    fn set_tiles(&self, corner: &Any<'_>, opposite: &Any<'_>, terrain: &Any<'_>) -> Result<()> {
        let (corner, opposite) = (arg("corner", corner)?, arg("opposite", opposite)?);
        let (py, terrain) = (terrain.py(), arg("terrain", terrain)?);
        self.with_flat(py, |world| Ok(world.set_tiles(corner, opposite, terrain)?))
    }

    /// A copy of the map's terrain at each `[row, column]`, with its edits, or None without a map.
    fn tiles<'py>(&self, py: Python<'py>) -> Result<Option<Any<'py>>> {
        with_world!(self, py, world => world.map().map(|map| scenery::tiles(py, map)).transpose()?)
    }

    /// The side of the map's tiles, or None without a map.
    #[getter]
    fn tile_size<'py>(&self, py: Python<'py>) -> Result<Any<'py>> {
        with_world!(self, py, world => world.map().map(|map| map.tile_size).to_python(py)?)
    }

    /// Whether an agent of this kind can get from one point to the other. It needs no search.
    #[pyo3(signature = (kind, start, end, *, team = 0))]
    fn can_reach(
        &self,
        kind: &Any<'_>,
        start: &Any<'_>,
        end: &Any<'_>,
        #[pyo3(from_py_with = checked)] team: u16,
    ) -> Result<bool> {
        self.with_flat(kind.py(), |world| {
            let [start, end] = ends::<2>(start, end)?;
            Ok(world.can_reach((kind_id(world, kind)?, team), start, end)?)
        })
    }

    /// The way that an agent of this kind would take round the walls, or None.
    #[pyo3(signature = (kind, start, end, *, team = 0))]
    fn route<'py>(
        &self,
        py: Python<'py>,
        kind: &Any<'py>,
        start: &Any<'py>,
        end: &Any<'py>,
        #[pyo3(from_py_with = checked)] team: u16,
    ) -> Result<Option<Any<'py>>> {
        let route = self.with_flat(py, |world| {
            let (kind, [start, end]) = (kind_id(world, kind)?, ends::<2>(start, end)?);
            Ok(py.detach(|| world.route((kind, team), start, end))?)
        })?;
        let Some(route) = route else { return Ok(None) };
        let points = route.points.iter().map(|point| point.to_array()).collect();
        Ok(Some(record!(py, "Route" { points: vectors(py, points)?, length: route.length })))
    }

    /// Adds what `read_level` has read, and returns the ids of its obstacles.
    fn add_level(&self, py: Python<'_>, level: &Any<'_>) -> Result<Vec<u64>> {
        expect_class!(level, "LevelFile");
        let map = level.getattr("map")?;
        if !map.is_none() {
            self.set_map(py, &map)?;
        }
        self.add_obstacles(py, &level.getattr("obstacles")?)
    }

    /// Adds an obstacle, moves out the agents that it covers, and returns its id.
    fn add_obstacle(&self, py: Python<'_>, obstacle: &Any<'_>) -> Result<u64> {
        with_world!(self, py, world => world.add_obstacle(arg::<Building<D>>("obstacle", obstacle)?)?.number())
    }

    /// Adds all of these obstacles or, if one is refused, none. Returns their ids.
    fn add_obstacles(&self, py: Python<'_>, obstacles: &Any<'_>) -> Result<Vec<u64>> {
        with_world!(self, py, world => {
            let Each::<Building<D>>(obstacles) = arg("obstacles", obstacles)?;
            world.add_obstacles(obstacles)?.into_iter().map(ObstacleId::number).collect()
        })
    }

    /// Removes an obstacle.
    fn remove_obstacle(&self, py: Python<'_>, id: &Any<'_>) -> Result<()> {
        with_world!(self, py, world => world.remove_obstacle(obstacle_id(world, arg("id", id)?)?)?)
    }

    /// Removes all of these obstacles or, if one is not there, none.
    fn remove_obstacles(&self, py: Python<'_>, ids: &Any<'_>) -> Result<()> {
        let Each(numbers) = arg("ids", ids)?;
        with_world!(self, py, world => {
            let ids = numbers.iter().map(|&id| obstacle_id(world, id)).collect::<Result<Vec<_>>>()?;
            world.remove_obstacles(&ids)?
        })
    }

    /// Opens an obstacle to these teams, and shuts it to all others.
    fn set_gate(&self, py: Python<'_>, id: &Any<'_>, open_to: &Any<'_>) -> Result<()> {
        let Each(teams) = arg("open_to", open_to)?;
        with_world!(self, py, world => world.set_gate(obstacle_id(world, arg("id", id)?)?, &teams)?)
    }

    /// The id of the newest obstacle that covers a point, or None.
    fn obstacle_at(&self, py: Python<'_>, point: &Any<'_>) -> Result<Option<u64>> {
        with_world!(self, py, world => world.obstacle_at(arg::<[f32; D]>("point", point)?)?.map(ObstacleId::number))
    }

    /// Whether no wall hides `other` from `agent`, as lock-on judges it.
    fn can_see(&self, py: Python<'_>, agent: &Any<'_>, other: &Any<'_>) -> Result<bool> {
        with_world!(self, py, world => {
            world.can_see(world.id(arg("agent", agent)?)?, world.id(arg("other", other)?)?)?
        })
    }

    /// Every obstacle, by id.
    fn obstacles<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyDict>> {
        with_world!(self, py, world => {
            let obstacles = PyDict::new(py);
            for (id, _) in world.obstacles() {
                obstacles.set_item(id.number(), world.building(id)?.to_python(py)?)?;
            }
            obstacles
        })
    }

    /// Whether no opaque tile and no obstacle lies between two points.
    fn line_of_sight(&self, py: Python<'_>, start: &Any<'_>, end: &Any<'_>) -> Result<bool> {
        with_world!(self, py, world => {
            let [start, end] = ends::<D>(start, end)?;
            world.line_of_sight(start, end)?
        })
    }

    /// Where the line between two points first meets an opaque tile or an obstacle, or None.
    fn ray_cast<'py>(&self, start: &Any<'py>, end: &Any<'py>) -> Result<Option<Any<'py>>> {
        let py = start.py();
        with_world!(self, py, world => {
            let [start, end] = ends::<D>(start, end)?;
            let Some(hit) = world.ray_cast(start, end)? else { return Ok(None) };
            Some(record!(py, "RayHit" {
                point: vector(py, hit.point.to_array()),
                normal: vector(py, hit.normal.to_array()),
                distance: hit.distance,
            }))
        })
    }

    /// The nearest place to `point` where a body of this kind overlaps nothing, or None.
    fn free_spot<'py>(
        &self,
        kind: &Any<'py>,
        point: &Any<'py>,
    ) -> Result<Option<Column<'py, f32>>> {
        with_world!(self, kind.py(), world => {
            let spot = world.free_spot(kind_id(world, kind)?, arg::<[f32; D]>("point", point)?)?;
            spot.map(|spot| vector(kind.py(), spot.to_array()))
        })
    }
}

impl World {
    fn with_flat<T>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut throng::World2) -> Result<T>,
    ) -> Result<T> {
        self.0.with(py, |engine| work(engine.run.flat_mut()?))
    }
}

fn ends<const D: usize>(start: &Any<'_>, end: &Any<'_>) -> Result<[[f32; D]; 2]> {
    Ok([arg("start", start)?, arg("end", end)?])
}
