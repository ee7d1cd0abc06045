//! One timed run of a scenario.

use std::path::PathBuf;

use peak_alloc::PeakAlloc;
use throng::formats::Scenario;
use throng::host::Run;
use throng::{Execution, Index, SimdLevel, either};

use crate::failure::Failure;
use crate::options::start;
use crate::summary::{Summary, Tally};

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

/// What all the cases share.
pub struct Plan {
    pub scenario: Scenario,
    pub name: String,
    pub simd: SimdLevel,
    pub warmup: u64,
    pub steps: u64,
}

#[derive(Clone, Copy)]
pub struct Case {
    /// `None` for the scenario's own count.
    pub agents: Option<usize>,
    pub threads: usize,
    pub index: Index,
}

pub struct Timed {
    pub summary: Summary,
    /// The most that the heap held.
    pub bytes: usize,
}

impl Plan {
    pub fn can_scale_to(&self, agents: usize) -> bool {
        let mut scenario = self.scenario.clone();
        scenario.scale_to(agents);
        inspect(&scenario).is_ok()
    }

    pub fn run(&self, case: Case) -> Result<Timed, Failure> {
        let mut scenario = self.scenario.clone();
        case.agents.into_iter().for_each(|agents| scenario.scale_to(agents));
        let before = HEAP.current_usage();
        HEAP.reset_peak_usage();
        let execution = Execution::new().threads(case.threads).index(case.index).simd(self.simd);
        let summary = either!(scenario.start_any(execution)?, run => self.time(*run, case))?;
        Ok(Timed { summary, bytes: HEAP.peak_usage().saturating_sub(before) })
    }

    fn time<const D: usize>(&self, mut run: Run<D>, case: Case) -> Result<Summary, Failure> {
        (0..self.warmup).try_for_each(|_| run.step())?;
        let mut tally = Tally::default();
        for _ in 0..self.steps {
            run.step()?;
            tally.add(run.world().stats());
        }
        Ok(tally.summary(self.name.clone(), run.world(), case.index))
    }
}

/// A scenario's number of agents, and the files that it reads.
pub fn inspect(scenario: &Scenario) -> Result<(usize, Vec<PathBuf>), Failure> {
    let run = start(scenario.clone(), Execution::new().threads(1))?;
    Ok(either!(run, run => (run.world().len(), run.inputs().into())))
}
