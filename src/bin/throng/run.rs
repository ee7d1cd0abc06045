//! `throng run`.

use std::io::Write;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use throng::formats::Run;

use crate::failure::Failure;
use crate::options::{ExecutionOptions, ScenarioOptions};
use crate::recording::{Recording, RecordingOptions};
use crate::report::Tally;

#[derive(clap::Parser)]
pub struct Args {
    #[command(flatten)]
    scenario: ScenarioOptions,
    #[command(flatten)]
    execution: ExecutionOptions,
    #[command(flatten)]
    recording: RecordingOptions,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, out: &mut impl Write) -> Result<(), Failure> {
    let (scenario, execution) = (args.scenario.open()?, args.execution.execution());
    match scenario.dimensions()? {
        2 => play(args, scenario.start::<2>(execution)?, out),
        _ => play(args, scenario.start::<3>(execution)?, out),
    }
}

fn play<const D: usize>(args: &Args, mut run: Run<D>, out: &mut impl Write) -> Result<(), Failure> {
    let steps = args.scenario.steps.unwrap_or(run.planned_steps());
    let mut recording = Recording::start(&args.recording, &run)?;
    let (mut tally, progress) = (Tally::default(), Progress::new(steps));
    for step in 0..=steps {
        if step > 0 {
            run.step()?;
            tally.add(run.world().stats());
        }
        recording.add(run.world(), step == steps)?;
        progress.show(step);
    }
    drop(progress);
    recording.finish()?;

    let report = tally.report(
        args.scenario.scenario.display().to_string(),
        run.world(),
        args.execution.index,
    );
    Ok(if args.json { report.write_json(out) } else { report.write_table(out) }?)
}

/// A bar on standard error, if that is a terminal and the run turns out to be long.
struct Progress {
    bar: ProgressBar,
    started: Instant,
}

impl Progress {
    fn new(steps: u64) -> Self {
        let style = ProgressStyle::with_template("{bar:40} step {pos} of {len}, {eta} left");
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::new(steps)
            .with_style(style)
            .with_finish(indicatif::ProgressFinish::AndClear);
        Self { bar, started: Instant::now() }
    }

    fn show(&self, step: u64) {
        if self.started.elapsed() > Duration::from_millis(500) {
            self.bar.set_position(step);
        }
    }
}
