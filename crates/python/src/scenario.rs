//! Scenario and map files.

use std::path::PathBuf;

use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;
use throng::formats;

use crate::convert::{Any, arg, scenery};
use crate::engine::{Engine, Request};
use crate::failure::{Failure, Result};
use crate::world::World;

/// A scenario that has been read. The package's `Scenario` is the public face of it.
#[pyclass(module = "throng._throng", name = "_Scenario", frozen)]
pub struct Scenario(formats::Scenario);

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
    Ok(record!(py, "Map" { tiles: scenery::tiles(py, &map)? }))
}
