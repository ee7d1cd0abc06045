//! numpy's masked arrays, whose hidden values every conversion would uncover.

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyFloat, PyInt, PyList, PyTuple};

use super::Any;
use crate::failure::{Failure, Result};

/// Refuses a value with a masked entry, in itself or in the lists that it is made of.
pub fn check_unmasked(value: &Any<'_>) -> Result<()> {
    /// No argument has more axes, and a list may hold itself.
    const DEEPEST: usize = 3;
    match has_masked(value, DEEPEST)? {
        true => Err(Failure::value("it has masked entries: leave those out, or fill them")),
        false => Ok(()),
    }
}

fn has_masked(value: &Any<'_>, depth: usize) -> PyResult<bool> {
    static IS_MASKED: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    if value.is_instance_of::<PyFloat>() || value.is_instance_of::<PyInt>() || depth == 0 {
        return Ok(false);
    }
    if !value.is_instance_of::<PyList>() && !value.is_instance_of::<PyTuple>() {
        // Only a masked array has this, so other values are spared the import and the call.
        return Ok(value.hasattr(pyo3::intern!(value.py(), "recordmask"))?
            && IS_MASKED
                .import(value.py(), "numpy.ma", "is_masked")?
                .call1((value,))?
                .is_truthy()?);
    }
    for item in value.try_iter()? {
        if has_masked(&item?, depth - 1)? {
            return Ok(true);
        }
    }
    Ok(false)
}
