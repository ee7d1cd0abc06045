//! What every program that hosts a world needs, with no file formats: a world of either dimension,
//! a run of a scenario or a recording, the tables of settings, and the colours of a crowd. The
//! command, the viewer and the bindings are all built on this.

#[cfg(feature = "save")]
mod capture;
mod change;
pub mod colours;
mod cues;
mod either;
mod file_error;
#[cfg(feature = "save")]
mod replay;
mod run;

#[cfg(feature = "save")]
pub use self::capture::Capture;
#[cfg(feature = "profiler")]
pub(crate) use self::cues::Edits;
pub(crate) use self::cues::give_values;
pub use self::either::{AnyRun, AnySnapshot, Either};
pub use self::file_error::FileError;
#[cfg(feature = "save")]
pub use self::replay::Verdict;
pub use self::run::Run;
pub use crate::described::{Choice, Described, Field, MaybeDescribed, Setting, Unit};
