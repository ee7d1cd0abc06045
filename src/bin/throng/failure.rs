//! How the command ends when it cannot finish.

use std::io;
use std::path::Path;
use std::process::ExitCode;

use throng::formats::FileError;

use crate::console::tell;

pub enum Failure {
    /// The user can mend it by changing a file or an option.
    BadInput(String),
    /// A check that the user asked for did not pass.
    Check(String),
    /// The named output could not be written.
    Output(String, io::Error),
}

impl Failure {
    pub fn writing(path: &Path, cause: io::Error) -> Self {
        Self::Output(format!("{path:?}"), cause)
    }

    pub fn report(self) -> ExitCode {
        let (message, code) = match self {
            Self::BadInput(message) => (message, 2),
            Self::Check(message) => (message, 1),
            Self::Output(name, cause) => (format!("cannot write {name}: {cause}"), 1),
        };
        tell(format_args!("error: {message}"));
        ExitCode::from(code)
    }
}

impl From<FileError> for Failure {
    fn from(error: FileError) -> Self {
        Self::BadInput(error.to_string())
    }
}

impl From<io::Error> for Failure {
    fn from(cause: io::Error) -> Self {
        Self::Output("the standard output".into(), cause)
    }
}
