//! The engine's errors as Python's ordinary exceptions.

use std::convert::Infallible;
use std::io;
use std::path::Path;

use pyo3::exceptions::{PyKeyError, PyOSError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use throng::Error;
use throng::formats::FileError;

pub type Result<T> = std::result::Result<T, Failure>;

/// An exception on its way to Python. It exists so that `?` accepts the engine's errors.
pub struct Failure(PyErr);

impl Failure {
    /// For an argument of the right type, and a value that it cannot take.
    pub fn value(message: impl Into<String>) -> Self {
        Self(PyValueError::new_err(message.into()))
    }

    /// For an argument that is not of the `wanted` type.
    pub fn wrong_type(wanted: &str, found: &Bound<'_, PyAny>) -> Self {
        match found.get_type().name() {
            Ok(name) => Self(PyTypeError::new_err(format!("give {wanted}, not {name}"))),
            Err(error) => Self(error),
        }
    }

    /// For an id that the world does not have.
    pub fn key(error: Error) -> Self {
        Self(PyKeyError::new_err(error.to_string()))
    }

    /// Given an error number, `OSError` makes the subclass that fits, such as `FileNotFoundError`.
    pub fn os(path: &Path, error: &io::Error) -> Self {
        let (text, path) = (error.to_string(), path.as_os_str().to_owned());
        let cause = text.split(" (os error").next().unwrap_or_default().to_owned();
        Self(match error.raw_os_error() {
            Some(number) if cfg!(windows) => PyOSError::new_err((0, cause, path, number)),
            Some(number) => PyOSError::new_err((number, cause, path)),
            None => io::Error::new(error.kind(), format!("{}: {cause}", path.display())).into(),
        })
    }

    /// Puts the name of the argument at fault before the message.
    pub fn about(self, py: Python<'_>, name: &str) -> Self {
        let message = || format!("`{name}`: {}", self.0.value(py));
        if self.0.is_instance_of::<PyTypeError>(py) {
            Self(PyTypeError::new_err(message()))
        } else if self.0.is_instance_of::<PyValueError>(py) {
            Self::value(message())
        } else {
            self
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::StaleId { .. } | Error::UnknownKind { .. } => Self::key(error),
            Error::Threads { .. } => Self(PyOSError::new_err(error.to_string())),
            _ => Self::value(error.to_string()),
        }
    }
}

impl From<FileError> for Failure {
    fn from(error: FileError) -> Self {
        match error.io_error() {
            Some(cause) => Self::os(Path::new(error.file()), cause),
            None => Self::value(error.to_string()),
        }
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}

impl From<Infallible> for Failure {
    fn from(never: Infallible) -> Self {
        match never {}
    }
}
