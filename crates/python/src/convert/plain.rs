//! Numbers, text, `None`, and the enums that go by their names.

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyOverflowError;
use pyo3::prelude::*;
use pyo3::types::PyBool;
use throng::{Axes, Boundary, Cycle, Index, SimdLevel};

use super::{Any, FromPython, ToPython};
use crate::failure::{Failure, Result};

macro_rules! unchanged_to_python {
    ($($type:ty),+) => {$(
        impl ToPython for $type {
            fn to_python<'py>(&self, py: Python<'py>) -> Result<Any<'py>> {
                Ok(self.into_bound_py_any(py)?)
            }
        }
    )+};
}

unchanged_to_python!(bool, String, u16, u32, u64, usize, f64);

macro_rules! whole_numbers {
    ($($type:ty),+) => {$(
        impl FromPython for $type {
            fn from_python(value: &Any<'_>) -> Result<Self> {
                match value.extract::<Self>() {
                    // A mask would otherwise pass for the ids 0 and 1.
                    Ok(number) if !value.is_instance_of::<PyBool>() => Ok(number),
                    Err(error) if error.is_instance_of::<PyOverflowError>(value.py()) => Err(
                        Failure::value(format!("give 0 to {}, not {}", Self::MAX, value.str()?)),
                    ),
                    _ => Err(Failure::wrong_type("a whole number", value)),
                }
            }
        }
    )+};
}

whole_numbers!(u8, u16, u32, u64, usize);

macro_rules! extracted {
    ($($type:ty = $wanted:literal),+) => {$(
        impl FromPython for $type {
            fn from_python(value: &Any<'_>) -> Result<Self> {
                value.extract().map_err(|_| Failure::wrong_type($wanted, value))
            }
        }
    )+};
}

extracted!(bool = "a bool", f32 = "a float", String = "a str");

impl ToPython for f32 {
    /// Through its shortest decimal, so that a setting of 0.1 reads back as 0.1.
    fn to_python<'py>(&self, py: Python<'py>) -> Result<Any<'py>> {
        let short = self.to_string().parse::<f64>().ok().filter(|&short| short as f32 == *self);
        Ok(short.unwrap_or((*self).into()).into_bound_py_any(py)?)
    }
}

impl<T: FromPython> FromPython for Option<T> {
    fn from_python(value: &Any<'_>) -> Result<Self> {
        (!value.is_none()).then(|| T::from_python(value)).transpose()
    }
}

impl<T: ToPython> ToPython for Option<T> {
    fn to_python<'py>(&self, py: Python<'py>) -> Result<Any<'py>> {
        self.as_ref().map_or_else(|| Ok(py.None().into_bound(py)), |value| value.to_python(py))
    }
}

macro_rules! named {
    ($($type:ty),+) => {$(
        impl FromPython for $type {
            fn from_python(value: &Any<'_>) -> Result<Self> {
                Ok(String::from_python(value)?.parse()?)
            }
        }

        impl ToPython for $type {
            fn to_python<'py>(&self, py: Python<'py>) -> Result<Any<'py>> {
                Ok(self.name().into_bound_py_any(py)?)
            }
        }
    )+};
}

named!(Axes, Boundary, Cycle, Index, SimdLevel);
