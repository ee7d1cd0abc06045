//! Scenario and map files.

use std::path::PathBuf;

use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;
use throng::formats;

use crate::convert::{Any, ToPython, arg, checked};
use crate::engine::{Engine, Request};
use crate::failure::{Failure, Result};
use crate::world::World;

/// A scenario that has been read. The package's `Scenario` is the public face of it.
#[pyclass(module = "throng._throng", name = "_Scenario", frozen)]
pub struct Scenario(pub formats::Scenario);

#[pymethods]
impl Scenario {
    #[new]
    fn new(path: PathBuf, overrides: Vec<(String, String)>, agents: &Any<'_>) -> Result<Self> {
        let mut scenario = formats::Scenario::open(path)?;
        for (key, value) in overrides {
            scenario.set(&key, &value)?;
        }
        if let Some(agents) = arg("agents", agents)? {
            scenario.scale_to(agents);
        }
        Ok(Self(scenario))
    }

    #[staticmethod]
    fn built_in_names() -> Vec<&'static str> {
        formats::Scenario::built_in_names().collect()
    }

    fn start(&self, py: Python<'_>, threads: &Any<'_>, index: &str, simd: &str) -> Result<World> {
        let request = Request::new(arg("threads", threads)?, index, simd)?;
        let run = py.detach(|| self.0.start_any(request.execution()))?;
        for note in throng::either!(&run, run => run.notes()) {
            // At level 2 it points at the user's line, and not at the package's `start`.
            py.import("warnings")?
                .call_method1("warn", (note, py.get_type::<PyUserWarning>(), 2))?;
        }
        Ok(Engine::new(run, request).into())
    }

    fn write(&self, path: PathBuf) -> Result<()> {
        self.0.write(&path).map_err(|error| Failure::os(&path, &error))
    }
}

/// Reads a map in the format of the Moving AI benchmarks.
#[pyfunction]
pub fn read_map(py: Python<'_>, path: PathBuf) -> Result<Any<'_>> {
    let map = py.detach(|| formats::read_map(path))?;
    map.to_python(py)
}

/// Reads a Tiled `.tmx`, a `.png` in which dark is wall, a `.mesh` or a Moving AI map. `walls` names
/// the Tiled layers that are solid, which by default are those named collision or walls.
#[pyfunction]
#[pyo3(signature = (path, *, tile_size = 1.0, walls = None))]
pub fn read_level(
    py: Python<'_>,
    path: PathBuf,
    #[pyo3(from_py_with = checked)] tile_size: f32,
    walls: Option<Vec<String>>,
) -> Result<Any<'_>> {
    let mut options = formats::LevelOptions::new().tile_size(tile_size);
    options.walls = walls;
    let level = py.detach(|| formats::read_level(path, &options))?;
    let obstacles = Vec::from_iter(level.obstacles.into_iter().map(throng::Building::from));
    Ok(record!(py, "LevelFile" {
        map: level.map.to_python(py)?,
        obstacles: obstacles.to_python(py)?,
        names: level.names,
    }))
}
