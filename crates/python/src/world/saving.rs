//! Saves, snapshots, pickles and copies of a world.

use pyo3::prelude::*;

use super::World;
use crate::convert::{Any, checked};
use crate::engine::{Engine, Request};
use crate::failure::Result;
use crate::saves::{Save, Snapshot};

#[pymethods]
impl World {
    /// The whole world, with the orders that its scenario has still to give.
    fn save(&self, py: Python<'_>) -> Result<Save> {
        self.0.with(py, |engine| Ok(Save(py.detach(|| engine.run.save()))))
    }

    /// A world that goes on from a save, to the bit.
    #[staticmethod]
    #[pyo3(signature = (save, *, threads = 0, index = "tiles", simd = "auto"))]
    fn load(
        py: Python<'_>,
        save: &Save,
        #[pyo3(from_py_with = checked)] threads: usize,
        index: &str,
        simd: &str,
    ) -> Result<Self> {
        let request = Request::new(threads, index, simd)?;
        Ok(py.detach(|| Engine::load(&save.0, request))?.into())
    }

    /// The state in memory, for rolling back to. It does not pickle.
    ///
    /// It is much cheaper than a save, unless the world came from a scenario or a save.
    fn snapshot(&self, py: Python<'_>) -> Result<Snapshot> {
        self.0.with(py, |engine| Ok(Snapshot(py.detach(|| engine.run.snapshot()))))
    }

    /// Goes back to one of its snapshots, which can be used again.
    fn restore(&self, py: Python<'_>, snapshot: &Snapshot) -> Result<()> {
        self.0.with(py, |engine| py.detach(|| engine.restore(&snapshot.0)))
    }

    /// Starts to record a save and every later call that changes the world, with the hash of every
    /// `hash_every`-th step. `Scenario` and `throng replay` play a file of those bytes.
    #[pyo3(signature = (hash_every = 10))]
    fn start_recording(
        &self,
        py: Python<'_>,
        #[pyo3(from_py_with = checked)] hash_every: u64,
    ) -> Result<()> {
        with_world!(self, py, world => world.start_recording(hash_every))
    }

    /// The bytes that have been recorded since the last were taken.
    fn take_recording(&self, py: Python<'_>) -> Result<Vec<u8>> {
        with_world!(self, py, world => world.take_recording())
    }

    /// Ends the recording, and gives the bytes that have not been taken.
    fn stop_recording(&self, py: Python<'_>) -> Result<Vec<u8>> {
        with_world!(self, py, world => world.stop_recording())
    }

    /// A pickle is a call of `load`. It leaves out `simd`, which another machine may lack.
    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<(Any<'py>, (Save,))> {
        let request = self.0.with(py, |engine| Ok(engine.request))?;
        let keywords = pyo3::types::PyDict::new(py);
        keywords.set_item("threads", request.threads)?;
        keywords.set_item("index", request.index.name())?;
        let partial = py.import("functools")?.getattr("partial")?;
        let load = partial.call((py.get_type::<Self>().getattr("load")?,), Some(&keywords))?;
        Ok((load, (self.save(py)?,)))
    }
}
