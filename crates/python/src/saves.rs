//! Saves and snapshots.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use throng::formats;

use crate::convert::Any;
use crate::failure::{Failure, Result};

/// A whole world as portable bytes. `bytes(save)` gives them, and `Save(data)` checks them.
#[pyclass(module = "throng", frozen)]
pub struct Save(pub throng::Save);

#[pymethods]
impl Save {
    #[new]
    fn new(data: &[u8]) -> Result<Self> {
        Ok(Self(throng::Save::from_bytes(data.to_vec())?))
    }

    /// 2 or 3.
    #[getter]
    fn dimensions(&self) -> usize {
        self.0.dimensions()
    }

    /// The first agent and field that differ from `other`, or None if nothing does.
    fn difference<'py>(&self, py: Python<'py>, other: &Self) -> Result<Option<Any<'py>>> {
        let Some(found) = py.detach(|| self.0.difference(&other.0)) else { return Ok(None) };
        Ok(Some(record!(py, "Difference" {
            agent: found.agent(),
            field: found.field(),
            description: found.to_string(),
        })))
    }

    fn __bytes__<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, self.0.as_bytes())
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> (Any<'py>, (Bound<'py, PyBytes>,)) {
        (this.get_type().into_any(), (this.get().__bytes__(this.py()),))
    }

    fn __repr__(&self) -> String {
        format!("<throng.Save: {}D, {} bytes>", self.0.dimensions(), self.0.as_bytes().len())
    }
}

/// Reads a save file, such as the command's `--save` writes.
#[pyfunction]
pub fn read_save(py: Python<'_>, path: PathBuf) -> Result<Save> {
    Ok(Save(py.detach(|| formats::read_save(path))?))
}

/// Writes a save file. An old one is replaced atomically.
#[pyfunction]
pub fn write_save(py: Python<'_>, path: PathBuf, save: &Save) -> Result<()> {
    py.detach(|| formats::write_save(&path, &save.0)).map_err(|error| Failure::os(&path, &error))
}

/// A world's state in this process's memory, for `World.restore`.
#[pyclass(module = "throng", frozen)]
pub struct Snapshot(pub throng::host::AnySnapshot);
