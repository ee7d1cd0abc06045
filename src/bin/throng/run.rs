//! `throng run`.

use std::io::Write;

use throng::formats::Run;

use crate::failure::Failure;
use crate::options::{ExecutionOptions, ScenarioOptions};
use crate::progress::Progress;
use crate::recording::{Recording, RecordingOptions};
use crate::summary::{Tally, write_json};

#[derive(clap::Parser)]
pub struct Args {
    #[command(flatten)]
    scenario: ScenarioOptions,
    #[command(flatten)]
    execution: ExecutionOptions,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    recording: RecordingOptions,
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
    let mut recording = Recording::start(&args.recording, &run, steps)?;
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

    let summary = tally.summary(args.scenario.name(), run.world(), args.execution.index);
    Ok(if args.json { write_json(out, &summary) } else { summary.write_table(out) }?)
}
