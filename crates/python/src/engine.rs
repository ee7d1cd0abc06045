//! A world whose dimensions are chosen at run time, and what Python keeps beside it.

use std::time::{Duration, Instant};

use throng::formats::Run;
use throng::{Event, Execution, Index, Save, SimdLevel, Snapshot};

use crate::failure::{Failure, Result};

/// Evaluates `$body` with `$run` bound to the `Run<D>` in `$any`, and `D` to its dimensions.
macro_rules! in_any_dimensions {
    ($any:expr, $run:ident => $body:expr) => {
        match $any {
            $crate::engine::AnyRun::Two($run) => {
                #[allow(dead_code)]
                const D: usize = 2;
                $body
            }
            $crate::engine::AnyRun::Three($run) => {
                #[allow(dead_code)]
                const D: usize = 3;
                $body
            }
        }
    };
}

/// Makes an `AnyRun` of `$body`, in which `D` is 2 if `$dimensions` is, and otherwise 3.
macro_rules! any_run {
    ($dimensions:expr, $body:expr) => {
        if $dimensions == 2 {
            const D: usize = 2;
            $crate::engine::AnyRun::Two(Box::new($body))
        } else {
            const D: usize = 3;
            $crate::engine::AnyRun::Three(Box::new($body))
        }
    };
}

/// Every world is held as a run, so that one from a scenario gives its later orders.
pub enum AnyRun {
    Two(Box<Run<2>>),
    Three(Box<Run<3>>),
}

pub enum AnySnapshot {
    Two(Box<Snapshot<2>>),
    Three(Box<Snapshot<3>>),
}

/// An [`Execution`] as it was asked for, kept to start copies of the world with.
#[derive(Clone, Copy)]
pub struct Request {
    pub threads: usize,
    pub index: Index,
    pub simd: SimdLevel,
}

impl Request {
    pub fn new(threads: usize, index: &str, simd: &str) -> throng::Result<Self> {
        Ok(Self { threads, index: index.parse()?, simd: simd.parse()? })
    }

    pub fn execution(self) -> Execution {
        Execution::new().threads(self.threads).index(self.index).simd(self.simd)
    }
}

pub struct Engine {
    pub run: AnyRun,
    pub request: Request,
    /// The events of every step of the last call, each with its step.
    pub events: Vec<(u64, Event)>,
}

impl Engine {
    pub fn new(run: AnyRun, request: Request) -> Self {
        let mut engine = Self { run, request, events: Vec::new() };
        engine.note_events();
        engine
    }

    pub fn load(save: &Save, request: Request) -> throng::Result<Self> {
        let run = any_run!(save.dimensions(), Run::<D>::resume(save, request.execution())?);
        Ok(Self::new(run, request))
    }

    pub fn save(&self) -> Save {
        in_any_dimensions!(&self.run, run => run.save())
    }

    pub fn snapshot(&self) -> AnySnapshot {
        match &self.run {
            AnyRun::Two(run) => AnySnapshot::Two(Box::new(run.world().snapshot())),
            AnyRun::Three(run) => AnySnapshot::Three(Box::new(run.world().snapshot())),
        }
    }

    pub fn restore(&mut self, snapshot: &AnySnapshot) -> Result<()> {
        match (&mut self.run, snapshot) {
            (AnyRun::Two(run), AnySnapshot::Two(snapshot)) => {
                run.world_mut().restore(snapshot);
            }
            (AnyRun::Three(run), AnySnapshot::Three(snapshot)) => {
                run.world_mut().restore(snapshot);
            }
            _ => {
                return Err(Failure::value(
                    "`snapshot` is of another world, with other dimensions",
                ));
            }
        }
        self.events.clear();
        self.note_events();
        Ok(())
    }

    /// Takes `steps` steps, or fewer if `time` runs out first, and returns how many it took.
    pub fn step_for(&mut self, steps: u64, time: Duration) -> Result<u64> {
        let started = Instant::now();
        for taken in 1..=steps {
            in_any_dimensions!(&mut self.run, run => run.step())?;
            self.note_events();
            if started.elapsed() >= time {
                return Ok(taken);
            }
        }
        Ok(steps)
    }

    fn note_events(&mut self) {
        in_any_dimensions!(&self.run, run => {
            let world = run.world();
            self.events.extend(world.events().iter().map(|&event| (world.steps(), event)));
        });
    }
}
