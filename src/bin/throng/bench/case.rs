//! Timing a scenario at one size.

use peak_alloc::PeakAlloc;
use throng::formats::Scenario;
use throng::host::{AnyRun, Run};
use throng::profiler::{Source, Tally, Waiting};
use throng::{Execution, Index, SimdLevel, either};

use super::results::{CaseResult, Timed};
use crate::failure::Failure;
use crate::options::start;
use crate::progress::Progress;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

/// The last steps of the warm-up are taken by each copy, which has no lists or working memory yet.
const LEAD: u64 = 5;

/// What all the cases share.
pub struct Plan {
    pub scenario: Scenario,
    pub simd: SimdLevel,
    pub warmup: u64,
    pub steps: u64,
    pub repeats: u32,
}

/// How a case is computed.
#[derive(Clone, Copy)]
pub struct Means {
    pub threads: usize,
    pub index: Index,
}

/// A scenario with so many `agents`, or with its own count, computed in the quickest way.
pub fn start_with(scenario: &Scenario, agents: Option<usize>) -> Result<AnyRun, Failure> {
    let mut scenario = scenario.clone();
    agents.into_iter().for_each(|agents| scenario.scale_to(agents));
    start(&scenario, Execution::new())
}

impl Plan {
    /// A run that is nearly through its warm-up. Every means gives the same bits, so all can go on from it.
    pub fn warm(&self, agents: Option<usize>) -> Result<AnyRun, Failure> {
        let (mut run, steps) =
            (start_with(&self.scenario, agents)?, self.warmup.saturating_sub(LEAD));
        let progress = Progress::new(steps);
        for step in 0..steps {
            run.step()?;
            progress.show(step);
        }
        Ok(run)
    }

    /// The cases take turns, so that a noisy spell does not fall on one alone.
    pub fn measure(&self, cases: &[(&AnyRun, Means)]) -> Result<Vec<CaseResult>, Failure> {
        let mut timed = Vec::from_iter(
            cases.iter().map(|(_, means)| (Vec::new(), Waiting::start(means.threads))),
        );
        let progress = Progress::new(u64::from(self.repeats) * cases.len() as u64);
        for (done, place) in (0..self.repeats).flat_map(|_| 0..cases.len()).enumerate() {
            let ((warm, means), (runs, waiting)) = (cases[place], &mut timed[place]);
            runs.push(either!(warm, warm => self.time(warm, means))?);
            waiting.keep_watch();
            progress.show(done as u64 + 1);
        }
        Ok(timed
            .into_iter()
            .map(|(runs, mut waiting)| CaseResult::of(runs, waiting.share()))
            .collect())
    }

    fn time<const D: usize>(
        &self,
        warm: &Run<D>,
        Means { threads, index }: Means,
    ) -> Result<Timed, Failure> {
        let before = HEAP.current_usage();
        HEAP.reset_peak_usage();
        let execution = Execution::new().threads(threads).index(index).simd(self.simd);
        let mut run = warm.fork(execution).map_err(|error| Failure::BadInput(error.to_string()))?;
        (0..self.warmup.min(LEAD)).try_for_each(|_| run.step())?;
        let mut tally = Tally::default();
        (0..self.steps).try_for_each(|_| tally.step(&mut run))?;
        let bytes = HEAP.peak_usage().saturating_sub(before);
        Ok(Timed { summary: tally.summary(&Source::default(), run.world()), bytes })
    }
}
