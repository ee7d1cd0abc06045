//! A run of a scenario or a recording, with no file formats.
//!
//! The hidden items are what the command, the viewer and the bindings share: a world of either
//! dimension, the tables of settings, and colours. They are not part of the API, and change freely.

#[cfg(feature = "save")]
mod capture;
mod change;
#[doc(hidden)]
pub mod colours;
mod cues;
mod either;
mod file_error;
#[cfg(feature = "save")]
mod replay;
mod run;

#[cfg(feature = "save")]
#[doc(hidden)]
pub use self::capture::Capture;
#[cfg(feature = "profiler")]
pub(crate) use self::cues::Edits;
pub(crate) use self::cues::give_values;
#[doc(hidden)]
pub use self::either::{AnyRun, AnySnapshot, Either};
pub use self::file_error::FileError;
#[cfg(feature = "save")]
pub use self::replay::Agreement;
pub use self::run::Run;
#[doc(hidden)]
pub use crate::described::{Choice, Described, Field, MaybeDescribed, Setting, Unit};
