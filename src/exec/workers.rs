//! The threads that a world runs on.

use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::floats::StandardFloats;
use super::timeline::Timeline;
use crate::error::{Error, Result};
use crate::limits;

/// Waking a pool costs about as much as stepping this many agents.
const FEWEST_AGENTS_TO_SHARE: usize = 3000;

pub(crate) struct Workers {
    pool: Option<Arc<ThreadPool>>,
    /// The threads that this world started, and so must end.
    started: Vec<JoinHandle<()>>,
    /// Less work than that of this many agents is not shared.
    fewest: usize,
}

impl Workers {
    /// Starts `threads` threads: none for 1, and one a core for 0.
    pub fn start(threads: usize) -> Result<Self> {
        let threads = match threads {
            0 => thread::available_parallelism().map_or(1, usize::from),
            1..=limits::THREADS => threads,
            _ => {
                let remedy = format!("give 1 to {}, or 0 for one a core", limits::THREADS);
                return Err(Error::invalid("threads", threads, remedy));
            }
        };
        let mut workers = Self::on(None);
        if threads > 1 {
            let pool = ThreadPoolBuilder::new()
                .num_threads(threads)
                .spawn_handler(|worker| {
                    let builder = thread::Builder::new().name(format!("throng-{}", worker.index()));
                    workers.started.push(builder.spawn(|| worker.run())?);
                    Ok(())
                })
                .build()
                .map_err(|cause| Error::Threads { threads, cause: cause.to_string() })?;
            workers.pool = Some(Arc::new(pool));
        }
        Ok(workers)
    }

    pub fn on(pool: Option<Arc<ThreadPool>>) -> Self {
        Self { pool, started: Vec::new(), fewest: FEWEST_AGENTS_TO_SHARE }
    }

    pub fn share_everything(&mut self) {
        self.fewest = 0;
    }

    #[cfg(feature = "profiler")]
    pub fn pool(&self) -> Option<Arc<ThreadPool>> {
        self.pool.clone()
    }

    pub fn threads(&self) -> usize {
        self.pool.as_ref().map_or(1, |pool| pool.current_num_threads())
    }

    /// Runs `work` inside the pool, or on the calling thread if there are too few `agents`.
    pub fn run<R: Send>(
        &self,
        agents: usize,
        timeline: Option<&Timeline>,
        work: impl FnOnce(Crew) -> R + Send,
    ) -> R {
        let crew =
            Crew { in_pool: false, shares: agents >= self.fewest, fewest: self.fewest, timeline };
        let work = |crew| {
            let _floats = StandardFloats::set();
            work(crew)
        };
        match &self.pool {
            Some(pool) if crew.shares => pool.install(|| work(Crew { in_pool: true, ..crew })),
            _ => work(crew),
        }
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.pool = None;
        for thread in self.started.drain(..) {
            // A worker's panic has already been passed on to the step that caused it.
            let _ = thread.join();
        }
    }
}

/// Leave to run jobs in parallel. It is only given inside the world's pool, so that rayon's
/// global pool is never started.
#[derive(Clone, Copy)]
pub(crate) struct Crew<'a> {
    in_pool: bool,
    /// Whether the work is worth sharing, if there are threads to share it.
    shares: bool,
    fewest: usize,
    /// Where jobs are recorded, while profiling.
    timeline: Option<&'a Timeline>,
}

impl Crew<'_> {
    pub const ALONE: Self = Self { in_pool: false, shares: false, fewest: 0, timeline: None };

    pub fn is_profiling(self) -> bool {
        self.timeline.is_some()
    }

    pub fn is_parallel(self) -> bool {
        self.in_pool && self.shares
    }

    /// The same crew, or the caller alone if there are too few `items` to be worth sharing.
    pub fn for_work(self, items: usize) -> Self {
        Self { shares: self.shares && items >= self.fewest, ..self }
    }

    /// Runs every job, and returns their results in the jobs' order.
    pub fn map<J: Send, R: Send>(
        self,
        jobs: impl IntoIterator<Item = J>,
        work: impl Fn(J) -> R + Sync,
    ) -> Vec<R> {
        let (jobs, batch) = (Vec::from_iter(jobs), self.timeline.map(Timeline::batch));
        // One compiled copy of `work` serves all branches.
        let work: &(dyn Fn(J) -> R + Sync) = &work;
        let work: &(dyn Fn(J) -> R + Sync) = &|job| match &batch {
            Some(batch) => batch.run(self.in_pool, || work(job)),
            None => work(job),
        };
        let results = if self.is_parallel() {
            let on_any_thread = |job| {
                let _floats = StandardFloats::set();
                work(job)
            };
            jobs.into_par_iter().with_max_len(1).map(on_any_thread).collect()
        } else {
            jobs.into_iter().map(work).collect()
        };
        if let Some(batch) = batch.filter(|_| self.shares) {
            batch.spare();
        }
        results
    }

    pub fn for_each<J: Send>(self, jobs: impl IntoIterator<Item = J>, work: impl Fn(J) + Sync) {
        self.map(jobs, work);
    }
}

/// Working memory that jobs borrow in turn, so that a step does not allocate it afresh.
/// There is a piece for each thread, which keeps it in that thread's cache.
pub(crate) struct Scratch<T>(Vec<Mutex<Box<T>>>);

impl<T: Default> Scratch<T> {
    pub fn new(threads: usize) -> Self {
        Self((0..threads).map(|_| Mutex::default()).collect())
    }

    /// `work` must not start parallel jobs of its own.
    pub fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        let thread = rayon::current_thread_index().unwrap_or(0) % self.0.len();
        work(&mut self.0[thread].lock().unwrap_or_else(PoisonError::into_inner))
    }
}
