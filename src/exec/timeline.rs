//! When each stage and each job of a step ran, kept only while profiling.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// A stretch of a step.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Span {
    /// The stage that it is, or is a part of: the name of a [`Pass`](super::Pass), or `plan`, `bodies`,
    /// `minorities`, `flock` or `advance` for the passes that share those sweeps.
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
    /// The nanoseconds that threads without number would have saved so far. It is right on one thread.
    spared: AtomicU64,
}

/// Jobs that are handed out together.
pub(super) struct Batch<'a> {
    timeline: &'a Timeline,
    began: Duration,
    /// In nanoseconds.
    longest: AtomicU64,
}

impl Batch<'_> {
    /// Runs and records one `job`.
    pub fn run<R>(&self, in_pool: bool, job: impl FnOnce() -> R) -> R {
        let timeline = self.timeline;
        let (spared, start) = (timeline.spared(), timeline.now());
        let result = job();
        let thread = Some(rayon::current_thread_index().filter(|_| in_pool).unwrap_or(0));
        let span = Span { name: "", thread, start, duration: timeline.now() - start };
        timeline.jobs.lock().unwrap_or_else(PoisonError::into_inner).push(span);
        // It may have had batches of its own.
        let least = span.duration.saturating_sub(timeline.spared() - spared);
        self.longest.fetch_max(least.as_nanos() as u64, Relaxed);
        result
    }

    /// Notes that all its jobs were free to run at the same time.
    pub fn spare(self) {
        let all = self.timeline.unspared().saturating_sub(self.began).as_nanos() as u64;
        self.timeline.spared.fetch_add(all.saturating_sub(self.longest.into_inner()), Relaxed);
    }
}

impl Timeline {
    pub fn start(origin: Option<Instant>) -> Self {
        Self { origin, jobs: Mutex::default(), spared: AtomicU64::new(0) }
    }

    fn now(&self) -> Duration {
        self.origin.map_or(Duration::ZERO, |origin| origin.elapsed())
    }

    pub fn spared(&self) -> Duration {
        Duration::from_nanos(self.spared.load(Relaxed))
    }

    fn unspared(&self) -> Duration {
        self.now().saturating_sub(self.spared())
    }

    pub(super) fn batch(&self) -> Batch<'_> {
        Batch { timeline: self, began: self.unspared(), longest: AtomicU64::new(0) }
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
