//! `throng run`.

use std::io::Write;
use std::path::PathBuf;

use throng::formats::{Run, read_save};

use crate::failure::Failure;
use crate::options::{ExecutionOptions, ScenarioOptions, start};
use crate::progress::Progress;
use crate::recording::{Recording, RecordingOptions};
use crate::summary::{Tally, write_json};

#[derive(clap::Parser)]
pub struct Args {
    #[command(flatten)]
    scenario: ScenarioOptions,
    /// Go on from a save, for --steps more steps [default: those that its scenario had left]
    #[arg(long, value_name = "FILE", conflicts_with_all = ["scenario", "agents", "seed", "set"])]
    resume: Option<PathBuf>,
    #[command(flatten)]
    execution: ExecutionOptions,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    recording: RecordingOptions,
}

pub fn run(args: &Args, out: &mut impl Write) -> Result<(), Failure> {
    let execution = args.execution.execution();
    if let Some(path) = &args.resume {
        let refused = |error| Failure::BadInput(format!("{path:?}: {error}"));
        return match read_save(path)? {
            save if save.dimensions() == 2 => {
                play(args, Run::<2>::resume(&save, execution).map_err(refused)?, out)
            }
            save => play(args, Run::<3>::resume(&save, execution).map_err(refused)?, out),
        };
    }
    let scenario = args.scenario.open()?;
    match scenario.dimensions()? {
        2 => play(args, start::<2>(scenario, execution)?, out),
        _ => play(args, start::<3>(scenario, execution)?, out),
    }
}

fn play<const D: usize>(args: &Args, mut run: Run<D>, out: &mut impl Write) -> Result<(), Failure> {
    let steps =
        args.scenario.steps.unwrap_or(run.planned_steps().saturating_sub(run.world().steps()));
    let mut recording = Recording::start(&args.recording, &run, args.resume.as_deref(), steps)?;
    let (mut tally, progress) = (Tally::default(), Progress::new(steps));
    for step in 0..=steps {
        if step > 0 {
            run.step()?;
            tally.add(run.world().stats());
        }
        recording.add(run.world(), step == steps)?;
        progress.show(step);
        if recording.is_unread() {
            break;
        }
    }
    drop(progress);
    let audience = recording.finish(&run)?;

    let name = args.resume.as_ref().map_or(args.scenario.name(), |path| path.display().to_string());
    let summary = tally.summary(name, run.world(), args.execution.index);
    match args.json {
        true => Ok(write_json(out, &summary)?),
        false => audience.print(out, |out| summary.write_table(out)),
    }
}
