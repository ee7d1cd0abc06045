//! Things whose dimensions are chosen when the program runs.

use super::{FileError, Run};
use crate::{Error, Result, Snapshot, World2};

/// One thing for 2 dimensions, or another for 3. [`in_dimensions!`](crate::in_dimensions) makes one,
/// and [`either!`](crate::either) uses it.
#[derive(Debug, Clone)]
pub enum Either<A, B> {
    /// In 2D.
    Two(Box<A>),
    /// In 3D.
    Three(Box<B>),
}

/// A run in 2 or 3 dimensions. A world with nothing planned is one too.
pub type AnyRun = Either<Run<2>, Run<3>>;

/// A snapshot in 2 or 3 dimensions.
pub type AnySnapshot = Either<Snapshot<2>, Snapshot<3>>;

/// Evaluates an expression for what an [`Either`](crate::host::Either) holds, with the constant `D`
/// as its dimensions.
///
/// ```
/// use throng::host::{AnyRun, Run};
/// use throng::{Settings, World, either, in_dimensions};
///
/// let any: AnyRun = in_dimensions!(3, Run::from(World::<D>::new(Settings::new())?));
/// assert_eq!(either!(&any, run => (D, run.world().len())), (3, 0));
/// # Ok::<(), throng::Error>(())
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! either {
    ($any:expr, $value:pat => $body:expr) => {
        match $any {
            $crate::host::Either::Two($value) => {
                #[allow(dead_code)]
                const D: usize = 2;
                $body
            }
            $crate::host::Either::Three($value) => {
                #[allow(dead_code)]
                const D: usize = 3;
                $body
            }
        }
    };
}

/// Makes an [`Either`](crate::host::Either) of an expression, in which the constant `D` is 2 if the
/// dimensions are, and otherwise 3.
#[doc(hidden)]
#[macro_export]
macro_rules! in_dimensions {
    ($dimensions:expr, $body:expr) => {
        if $dimensions == 2 {
            const D: usize = 2;
            $crate::host::Either::Two(::std::boxed::Box::new($body))
        } else {
            const D: usize = 3;
            $crate::host::Either::Three(::std::boxed::Box::new($body))
        }
    };
}

impl<A, B> Either<A, B> {
    /// 2 or 3.
    pub fn dimensions(&self) -> usize {
        either!(self, _ => D)
    }
}

impl AnyRun {
    /// See [`Run::step`].
    pub fn step(&mut self) -> Result<(), FileError> {
        either!(self, run => run.step())
    }

    /// See [`Run::save`].
    #[cfg(feature = "save")]
    pub fn save(&self) -> crate::Save {
        either!(self, run => run.save())
    }

    /// See [`Run::resume`].
    #[cfg(feature = "save")]
    pub fn resume(save: &crate::Save, execution: crate::Execution) -> Result<Self> {
        Ok(in_dimensions!(save.dimensions(), Run::<D>::resume(save, execution)?))
    }

    /// See [`Run::replay`].
    #[cfg(feature = "save")]
    pub fn replay(recording: &crate::Recording, execution: crate::Execution) -> Result<Self> {
        Ok(in_dimensions!(recording.start().dimensions(), Run::<D>::replay(recording, execution)?))
    }

    /// See [`World::snapshot`](crate::World::snapshot).
    pub fn snapshot(&self) -> AnySnapshot {
        match self {
            Self::Two(run) => Either::Two(run.world().snapshot().into()),
            Self::Three(run) => Either::Three(run.world().snapshot().into()),
        }
    }

    /// See [`World::snapshot_into`](crate::World::snapshot_into). A snapshot of other dimensions is refused.
    pub fn snapshot_into(&self, snapshot: &mut AnySnapshot) -> Result<()> {
        match (self, snapshot) {
            (Self::Two(run), Either::Two(snapshot)) => run.world().snapshot_into(snapshot),
            (Self::Three(run), Either::Three(snapshot)) => run.world().snapshot_into(snapshot),
            _ => return Err(other_dimensions()),
        }
        Ok(())
    }

    /// See [`World::restore`](crate::World::restore). A snapshot of other dimensions is refused.
    pub fn restore(&mut self, snapshot: &AnySnapshot) -> Result<()> {
        match (self, snapshot) {
            (Self::Two(run), Either::Two(snapshot)) => run.world_mut().restore(snapshot),
            (Self::Three(run), Either::Three(snapshot)) => run.world_mut().restore(snapshot),
            _ => return Err(other_dimensions()),
        }
        Ok(())
    }

    /// Its world, for the calls that only a world of 2 dimensions has.
    pub fn flat(&self) -> Result<&World2> {
        either!(self, run => run.world().flat()).ok_or_else(Error::not_flat)
    }

    /// As [`flat`](Self::flat), to be changed.
    pub fn flat_mut(&mut self) -> Result<&mut World2> {
        either!(self, run => run.world_mut().flat_mut()).ok_or_else(Error::not_flat)
    }
}

fn other_dimensions() -> Error {
    Error::invalid("snapshot", "of another world", "that world has other dimensions")
}
