//! What a world is made from: settings that decide its results, and an execution that cannot.

use std::sync::Arc;

use rayon::ThreadPool;

use crate::error::{Error, Result, check_between};
use crate::exec::{Isa, SimdLevel, Workers};
use crate::limits;
use crate::math::{Boundary, Space, Vector};
use crate::spatial::Index;
use crate::state::State;
use crate::step::Pipeline;

/// The shape and the pace of a world. Peers in lockstep need equal settings.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Settings<const D: usize> {
    /// Seconds a step. Default: 1/60.
    pub dt: f32,
    /// Keys every random number. Default: 1.
    pub seed: u64,
    /// The far corner of a box from the origin. A world that wraps or bounces needs one.
    pub size: Option<[f32; D]>,
    /// Default: [`Boundary::Open`].
    pub boundary: Boundary,
}

impl<const D: usize> Default for Settings<D> {
    fn default() -> Self {
        Self { dt: 1.0 / 60.0, seed: 1, size: None, boundary: Boundary::Open }
    }
}

impl<const D: usize> Settings<D> {
    /// An open world at 60 steps a second.
    pub fn new() -> Self {
        Self::default()
    }

    setters! { dt: f32, seed: u64, boundary: Boundary }

    /// Sets [`size`](field@Self::size).
    #[must_use]
    pub fn size(mut self, size: impl Into<[f32; D]>) -> Self {
        self.size = Some(size.into());
        self
    }

    pub(super) fn to_state(&self) -> Result<State<D>> {
        check_between("dt", self.dt, limits::SHORTEST_TIME, limits::LONGEST_TIME)?;
        for &side in self.size.iter().flatten() {
            check_between("size", side, 1e-6, limits::MAGNITUDE)?;
        }
        if self.size.is_none() && self.boundary != Boundary::Open {
            return Err(Error::invalid(
                "size",
                "missing",
                "a world that wraps or bounces needs one",
            ));
        }
        Ok(State::new(Space::new(self.boundary, self.size.map(Vector)), self.dt, self.seed))
    }
}

/// How a world is computed. It changes the speed and never the result.
#[derive(Debug, Clone, Default)]
pub struct Execution {
    threads: usize,
    pool: Option<Arc<ThreadPool>>,
    index: Index,
    simd: SimdLevel,
}

impl Execution {
    /// Every core, the tile index and the best instruction set.
    pub fn new() -> Self {
        Self::default()
    }

    /// Has the world start this many threads, which end when it is dropped. With 1 it starts none
    /// and steps on the caller's. With 0, the default, it starts one a core.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, pool: None, ..self }
    }

    /// Has the world step on the host's pool, and start no thread of its own.
    #[must_use]
    pub fn pool(self, pool: Arc<ThreadPool>) -> Self {
        Self { pool: Some(pool), ..self }
    }

    /// Chooses how neighbours are found.
    #[must_use]
    pub fn index(self, index: Index) -> Self {
        Self { index, ..self }
    }

    /// Chooses the instruction set. One that the processor lacks is refused.
    #[must_use]
    pub fn simd(self, simd: SimdLevel) -> Self {
        Self { simd, ..self }
    }

    pub(super) fn start<const D: usize>(self) -> Result<Pipeline<D>> {
        let isa = Isa::new(self.simd)?;
        let workers = match self.pool {
            Some(pool) => Workers::borrow(pool),
            None => Workers::start(self.threads)?,
        };
        Ok(Pipeline::new(workers, isa, self.index))
    }
}
