//! One timed run of a scenario.

use std::path::PathBuf;

use peak_alloc::PeakAlloc;
use throng::formats::Scenario;
use throng::{Dim, Dimension, Execution, Index, SimdLevel};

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
        let summary = match scenario.dimensions()? {
            2 => self.time::<2>(&scenario, case),
            _ => self.time::<3>(&scenario, case),
        }?;
        Ok(Timed { summary, bytes: HEAP.peak_usage().saturating_sub(before) })
    }

    fn time<const D: usize>(&self, scenario: &Scenario, case: Case) -> Result<Summary, Failure>
    where
        Dim<D>: Dimension<D>,
    {
        let mut run = scenario
            .start::<D>(Execution::new().threads(case.threads).index(case.index).simd(self.simd))?;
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
    let alone = Execution::new().threads(1);
    match scenario.dimensions()? {
        2 => {
            start::<2>(scenario.clone(), alone).map(|run| (run.world().len(), run.inputs().into()))
        }
        _ => {
            start::<3>(scenario.clone(), alone).map(|run| (run.world().len(), run.inputs().into()))
        }
    }
}
