//! The steps that are profiled, and the means to take them again and again.

use std::ops::ControlFlow;
use std::time::Duration;

use super::census::Census;
use super::source::Source;
use super::spread::with_calls;
use super::summary::{Summary, Tally};
use super::waiting::Waiting;
use crate::host::{FileError, Run};
use crate::{Execution, StepStats};

/// A fresh copy has no lists and no working memory, so it takes this many steps before it is timed.
const LEAD: u64 = 3;

/// How many stretches stand for steps that would take too long.
const STRETCHES: u64 = 6;

/// About this many steps are profiled in detail, for the threads and the map.
const SAMPLES: u64 = 24;

/// The most times that the same steps are taken, for the quickest to count.
const MOST_TAKES: u32 = 5;

/// How far a profile is.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// What it is measuring.
    pub stage: &'static str,
    /// The steps of that stage that have been taken.
    pub done: u64,
    /// The most that it will take.
    pub steps: u64,
}

pub(super) enum Halt {
    Stopped,
    Failed(FileError),
}

impl From<FileError> for Halt {
    fn from(error: FileError) -> Self {
        Self::Failed(error)
    }
}

/// Steps to be timed: those that come after `lead` others, from a `start`.
pub(super) struct Stretch<'a, const D: usize> {
    pub start: &'a Run<D>,
    pub lead: u64,
    pub steps: u64,
}

/// Reports each step, and watches the machine meanwhile.
pub(super) struct Pulse<'a> {
    watch: &'a mut dyn FnMut(Progress) -> ControlFlow<()>,
    progress: Progress,
    waiting: Waiting,
}

impl Pulse<'_> {
    pub fn begin(&mut self, stage: &'static str, steps: u64) {
        self.progress = Progress { stage, done: 0, steps };
    }

    pub fn beat(&mut self) -> Result<(), Halt> {
        self.progress.done += 1;
        self.waiting.keep_watch();
        (self.watch)(self.progress).continue_value().ok_or(Halt::Stopped)
    }

    fn step<const D: usize>(&mut self, run: &mut Run<D>, steps: u64) -> Result<(), Halt> {
        (0..steps).try_for_each(|_| run.step().map_err(Halt::from).and_then(|()| self.beat()))
    }
}

pub(super) struct Lab<'a, const D: usize> {
    pub window: Window<D>,
    pub pulse: Pulse<'a>,
}

/// The steps that are profiled.
pub(super) struct Window<const D: usize> {
    start: Run<D>,
    lead: u64,
    pub steps: u64,
    /// Copies from evenly spaced steps.
    checkpoints: Vec<Run<D>>,
    /// How long it takes to step through.
    time: Duration,
    patience: Duration,
}

/// A copy on the same threads.
pub(super) fn fork<const D: usize>(run: &Run<D>) -> Result<Run<D>, Halt> {
    fork_on(run, run.world().execution())
}

fn fork_on<const D: usize>(run: &Run<D>, execution: Execution) -> Result<Run<D>, Halt> {
    Ok(run.fork(execution).map_err(|error| FileError::new("profile", None, error))?)
}

impl<const D: usize> Window<D> {
    /// How many of these `passes` over the whole there is the patience for.
    fn room(&self, passes: usize) -> f64 {
        self.patience.as_secs_f64() / (self.time.as_secs_f64() * passes as f64).max(1e-9)
    }

    /// How many times to take something that makes so many `passes`. Only what is quick is repeated,
    /// since a hiccup of the machine is small beside the rest.
    pub fn takes(&self, passes: usize) -> u32 {
        ((self.room(passes) / 4.0) as u32).clamp(1, MOST_TAKES)
    }

    /// What to time in each of so many `passes`: the whole, or as much as there is the patience for.
    pub fn stretches(&self, passes: usize) -> Vec<Stretch<'_, D>> {
        let room = self.room(passes);
        if room >= 1.0 || self.checkpoints.is_empty() {
            return vec![Stretch { start: &self.start, lead: self.lead, steps: self.steps }];
        }
        let spacing = self.steps / STRETCHES;
        let steps =
            ((spacing as f64 * room) as u64).min(spacing / 2).saturating_sub(LEAD).max(LEAD);
        self.checkpoints.iter().map(|start| Stretch { start, lead: LEAD, steps }).collect()
    }
}

impl<'a, const D: usize> Lab<'a, D> {
    pub fn new(
        run: &Run<D>,
        warmup: u64,
        steps: u64,
        patience: Duration,
        watch: &'a mut dyn FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Self, Halt> {
        let progress = Progress { stage: "warm-up", done: 0, steps: warmup };
        let mut pulse = Pulse { watch, progress, waiting: Waiting::start(run.world().threads()) };
        let (mut start, lead) = (fork(run)?, warmup.min(LEAD));
        pulse.step(&mut start, warmup - lead)?;
        let window =
            Window { start, lead, steps, checkpoints: Vec::new(), time: Duration::ZERO, patience };
        Ok(Self { window, pulse })
    }

    /// Goes through the steps for the first time, to see who is there and to leave the checkpoints.
    pub fn survey(&mut self, census: &mut Census<D>) -> Result<(), Halt> {
        let Self { window, pulse } = self;
        let (steps, spacing) = (window.steps, window.steps / STRETCHES);
        pulse.begin("survey", steps);
        let mut run = fork(&window.start)?;
        pulse.step(&mut run, window.lead)?;
        for step in 0..steps {
            if spacing >= 4 * LEAD && step % spacing == spacing / 2 && step / spacing < STRETCHES {
                window.checkpoints.push(fork(&run)?);
            }
            run.world_mut()
                .set_profiling((steps - 1 - step).is_multiple_of(steps.div_ceil(SAMPLES)));
            pulse.step(&mut run, 1)?;
            window.time += with_calls(run.world().stats());
            census.add(run.world());
        }
        Ok(())
    }

    /// Times the steps. They are the same work in every take, so each counts at its quickest.
    pub fn time(&mut self, source: &Source) -> Result<(Vec<StepStats>, Summary), Halt> {
        let Self { window, pulse } = self;
        let takes = window.takes(1).max(2);
        pulse.begin("passes", window.steps.saturating_mul(takes.into()));
        let (mut history, mut clocks, mut run) = (Vec::new(), Vec::new(), fork(&window.start)?);
        for _ in 0..takes {
            run = fork(&window.start)?;
            pulse.step(&mut run, window.lead)?;
            let mut tally = Tally::default();
            for step in 0..window.steps as usize {
                tally.step(&mut run)?;
                let stats = run.world().stats();
                match history.get_mut(step) {
                    None => history.push(stats.clone()),
                    Some(best) if with_calls(stats) < with_calls(best) => best.clone_from(stats),
                    Some(_) => {}
                }
                pulse.beat()?;
            }
            clocks.push((tally.wall, tally.cpu));
        }
        let mut tally = Tally::default();
        history.iter().for_each(|stats| tally.add(stats));
        (tally.wall, tally.cpu) = clocks.into_iter().min().unwrap_or_default();
        window.time = tally.wall;
        Ok((history, tally.summary(source, run.world())))
    }

    /// How much of a step further threads could not help with, from a copy on one. A copy's first step
    /// sets it up, and is left out.
    pub fn serial_share(&mut self) -> Result<Option<f64>, Halt> {
        let Self { window, pulse } = self;
        let stretches = window.stretches(4 * window.start.world().threads());
        pulse.begin(
            "serial share",
            stretches.iter().map(|stretch| stretch.lead + stretch.steps).sum(),
        );
        let (mut serial, mut total) = (Duration::ZERO, Duration::ZERO);
        for Stretch { start, lead, steps } in stretches {
            let mut run = fork_on(start, start.world().execution().threads(1))?;
            for step in 0..lead + steps {
                run.world_mut().set_profiling(step >= lead.max(1));
                pulse.step(&mut run, 1)?;
                if let Some(time) = run.world().profile().and_then(|profile| profile.serial()) {
                    serial += time;
                    total += run.world().stats().total();
                }
            }
        }
        Ok((!total.is_zero()).then(|| serial.div_duration_f64(total)))
    }

    pub fn waiting(&mut self) -> f64 {
        self.pulse.waiting.share()
    }
}
