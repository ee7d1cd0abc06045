//! The class `World`: making one and stepping it. Its other methods are in the files beside this.

/// Evaluates `$body` with `$world` bound to the `World<D>` in `$this`, and `D` to its dimensions.
macro_rules! with_world {
    ($this:expr, $py:expr, $world:ident => $body:expr) => {
        $this.0.with($py, |engine| {
            throng::either!(&mut engine.run, run => {
                let $world = run.world_mut();
                Ok($body)
            })
        })
    };
}

mod arrays;
mod edits;
mod lock_on;
mod measures;
mod orders;
mod pictures;
mod population;
mod profile;
mod query;
mod saving;
mod scenery;
mod view;

use std::time::Duration;

use pyo3::exceptions::PyRuntimeWarning;
use pyo3::prelude::*;
use throng::Settings;
use throng::host::Run;

use crate::convert::{Any, ToPython, check_dimensions, checked, optional};
use crate::engine::{Engine, Request};
use crate::failure::Result;
use crate::guarded::Guarded;

/// How long steps run between looks for Ctrl-C. Each look may wait 5 ms for the interpreter's lock.
const BURST: Duration = Duration::from_millis(100);

/// A crowd of agents in 2 or 3 dimensions, stepped at a fixed rate.
///
/// `size` is the far corner of a box from the origin, which a `boundary` of "wrap" or "bounce"
/// needs. `dimensions` is by default the length of `size`, or else 2. `dt` is the seconds a step,
/// by default 1/60. `origin` is where the world's zero is in the coordinates of files: every call
/// measures from there. `threads` (0 for one a core), `index` and `simd` change the speed and never
/// the result.
#[pyclass(module = "throng", frozen, weakref)]
pub struct World(Guarded);

impl From<Engine> for World {
    fn from(engine: Engine) -> Self {
        Self(Guarded::new(engine))
    }
}

#[pymethods]
impl World {
    #[new]
    #[pyo3(signature = (
        *, dimensions = None, size = None, boundary = "open", dt = 0.016666666666666666, seed = 1,
        origin = None, threads = 0, index = "tiles", simd = "auto",
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are keywords")]
    fn new(
        dimensions: Option<&Any<'_>>,
        size: Option<&Any<'_>>,
        boundary: &str,
        dt: f64,
        #[pyo3(from_py_with = checked)] seed: u64,
        origin: Option<&Any<'_>>,
        #[pyo3(from_py_with = checked)] threads: usize,
        index: &str,
        simd: &str,
    ) -> Result<Self> {
        let request = Request::new(threads, index, simd)?;
        let implied = if size.is_some_and(|size| matches!(size.len(), Ok(3))) { 3 } else { 2 };
        let dimensions = check_dimensions(optional("dimensions", dimensions)?.unwrap_or(implied))?;
        let run = throng::in_dimensions!(dimensions, {
            let mut settings = Settings::new().dt(dt as f32).seed(seed).boundary(boundary.parse()?);
            settings.size = optional("size", size)?;
            settings.origin = optional("origin", origin)?.unwrap_or(settings.origin);
            Run::from(throng::World::<D>::with_execution(settings, request.execution())?)
        });
        Ok(Engine::new(run, request).into())
    }

    /// Takes so many steps, and lets other threads run meanwhile. Ctrl-C stops it between two.
    /// The first time that a formula is not finite, it gives a `RuntimeWarning`.
    #[pyo3(signature = (steps = 1))]
    fn step(&self, py: Python<'_>, #[pyo3(from_py_with = checked)] steps: u64) -> Result<()> {
        let mut left = steps;
        loop {
            left -= self.0.with(py, |engine| {
                if left == steps {
                    engine.events.clear();
                }
                py.detach(|| engine.step_for(left, BURST))
            })?;
            for report in self.0.with(py, |engine| Ok(engine.news_of_formulas()))? {
                py.import("warnings")?
                    .call_method1("warn", (report, py.get_type::<PyRuntimeWarning>()))?;
            }
            if left == 0 {
                return Ok(());
            }
            // The world is free here, so a signal handler may save it.
            py.check_signals()?;
        }
    }

    /// How many steps have been taken.
    #[getter]
    fn steps(&self, py: Python<'_>) -> Result<u64> {
        with_world!(self, py, world => world.steps())
    }

    /// How many steps its scenario asks for. Nothing stops it from taking more.
    #[getter]
    fn planned_steps(&self, py: Python<'_>) -> Result<u64> {
        self.0.with(py, |engine| Ok(throng::either!(&engine.run, run => run.planned_steps())))
    }

    /// 2 or 3.
    #[getter]
    fn dimensions(&self, py: Python<'_>) -> Result<usize> {
        with_world!(self, py, _world => D)
    }

    /// The far corner of its box, or None.
    #[getter]
    fn size<'py>(&self, py: Python<'py>) -> Result<Any<'py>> {
        with_world!(self, py, world => world.settings().size.to_python(py)?)
    }

    /// Where its zero is in the coordinates of files.
    #[getter]
    fn origin<'py>(&self, py: Python<'py>) -> Result<Any<'py>> {
        with_world!(self, py, world => world.settings().origin.to_python(py)?)
    }

    /// What happens at its edge.
    #[getter]
    fn boundary(&self, py: Python<'_>) -> Result<&'static str> {
        with_world!(self, py, world => world.settings().boundary.name())
    }

    /// The seconds a step.
    #[getter]
    fn dt<'py>(&self, py: Python<'py>) -> Result<Any<'py>> {
        with_world!(self, py, world => world.settings().dt.to_python(py)?)
    }

    /// The key of every random number.
    #[getter]
    fn seed(&self, py: Python<'_>) -> Result<u64> {
        with_world!(self, py, world => world.settings().seed)
    }

    /// How many threads a step may use.
    #[getter]
    fn threads(&self, py: Python<'_>) -> Result<usize> {
        with_world!(self, py, world => world.threads())
    }

    /// The instruction set in use.
    #[getter]
    fn simd(&self, py: Python<'_>) -> Result<&'static str> {
        with_world!(self, py, world => world.simd().name())
    }

    fn __repr__(&self, py: Python<'_>) -> Result<String> {
        with_world!(self, py, world => {
            format!("<throng.World: {D}D, {} agents, step {}>", world.len(), world.steps())
        })
    }
}
