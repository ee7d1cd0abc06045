//! Errors that point into a file.

use std::fmt::{self, Write};
use std::io;
use std::path::Path;
use std::sync::Arc;

/// What is wrong with an input, and where. It prints as `file:line: cause`.
#[derive(Debug, Clone)]
pub struct FileError {
    file: String,
    line: Option<usize>,
    cause: String,
    io: Option<Arc<io::Error>>,
}

impl FileError {
    pub(crate) fn new(file: impl ToString, line: Option<usize>, cause: impl ToString) -> Self {
        let mut cause = cause.to_string();
        // UTF-16 without a byte-order mark has zeros, and so have most files that are not text.
        if cause.contains([char::REPLACEMENT_CHARACTER, '\0']) {
            cause += ". The file is not UTF-8 text: save it as that";
        }
        Self { file: file.to_string(), line, cause, io: None }
    }

    pub(crate) fn unreadable(path: &Path, cause: io::Error) -> Self {
        let error = Self::new(path.display(), None, format!("cannot read it: {cause}"));
        Self { io: Some(Arc::new(cause)), ..error }
    }

    /// What the system said, if the file could not be read at all.
    pub fn io_error(&self) -> Option<&io::Error> {
        self.io.as_deref()
    }

    /// The file at fault, or the override that took the place of one of its keys.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line at fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}

impl PartialEq for FileError {
    fn eq(&self, other: &Self) -> bool {
        (&self.file, self.line, &self.cause) == (&other.file, other.line, &other.cause)
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        // The cause quotes the file, whose control characters must not reach a terminal.
        for letter in format!("{}{line}: {}", self.file, self.cause).chars() {
            match letter.is_control() {
                true => write!(f, "{}", letter.escape_default())?,
                false => f.write_char(letter)?,
            }
        }
        Ok(())
    }
}

impl std::error::Error for FileError {}
