//! When each stage and each job of a step ran, kept only while profiling.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// A stretch of a step.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Span {
    /// The stage that it is, or is a part of: the name of a [`Pass`](super::Pass), or `flock` or
    /// `bodies` for the passes that share those sweeps.
    pub name: &'static str,
    /// The thread that ran this job, counted from 0. A whole stage has none.
    pub thread: Option<usize>,
    /// From the start of the step.
    pub start: Duration,
    /// How long it took.
    pub duration: Duration,
}

pub(crate) struct Timeline {
    origin: Option<Instant>,
    jobs: Mutex<Vec<Span>>,
}

impl Timeline {
    pub fn start(origin: Option<Instant>) -> Self {
        Self { origin, jobs: Mutex::default() }
    }

    pub fn now(&self) -> Duration {
        self.origin.map_or(Duration::ZERO, |origin| origin.elapsed())
    }

    pub fn note_job(&self, start: Duration, in_pool: bool) {
        let thread = Some(rayon::current_thread_index().filter(|_| in_pool).unwrap_or(0));
        let job = Span { name: "", thread, start, duration: self.now() - start };
        self.jobs.lock().unwrap_or_else(PoisonError::into_inner).push(job);
    }

    /// The `stages`, then the jobs by thread and time, each named after its stage.
    pub fn into_spans(self, stages: Vec<Span>) -> Vec<Span> {
        let mut jobs = self.jobs.into_inner().unwrap_or_else(PoisonError::into_inner);
        jobs.sort_by_key(|job| (job.thread, job.start, std::cmp::Reverse(job.duration)));
        // A job that ran inside another is already counted.
        jobs.dedup_by(|inner, outer| {
            inner.thread == outer.thread && inner.start < outer.start + outer.duration
        });
        for job in &mut jobs {
            let stage = stages.partition_point(|stage| stage.start <= job.start).checked_sub(1);
            job.name = stage.map_or("", |stage| stages[stage].name);
        }
        [stages, jobs].concat()
    }
}
