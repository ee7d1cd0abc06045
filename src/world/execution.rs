//! How a world is computed, which cannot change its results.

use std::sync::Arc;

use rayon::ThreadPool;

use crate::error::Result;
use crate::exec::{Isa, SimdLevel, Workers};
use crate::spatial::Index;
use crate::step::Pipeline;

/// How a world is computed. It changes the speed and never the result.
#[derive(Debug, Clone, Default)]
pub struct Execution {
    threads: usize,
    pool: Option<Arc<ThreadPool>>,
    index: Index,
    simd: SimdLevel,
    shares_everything: bool,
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

    /// Has the threads share even work that is too small to be worth it, so that a test of a small
    /// world runs on them.
    #[doc(hidden)]
    #[must_use]
    pub fn share_everything(self) -> Self {
        Self { shares_everything: true, ..self }
    }

    pub(super) fn start<const D: usize>(self) -> Result<Pipeline<D>> {
        let isa = Isa::new(self.simd)?;
        let mut workers = match self.pool {
            Some(pool) => Workers::on(Some(pool)),
            None => Workers::start(self.threads)?,
        };
        if self.shares_everything {
            workers.share_everything();
        }
        Ok(Pipeline::new(workers, isa, self.index))
    }
}
