//! `throng run`.

use std::io::Write;
use std::path::{Path, PathBuf};

use throng::formats::{change_kinds, read_save};
use throng::host::{AnyRun, Run};
use throng::profiler::{Source, Tally, Waiting};
use throng::{Execution, either};

use crate::console::{tell, tell_notes, write_json};
use crate::failure::Failure;
use crate::options::{ExecutionOptions, ScenarioOptions, start};
use crate::outputs::{OutputOptions, Outputs};
use crate::progress::Progress;

#[derive(clap::Parser)]
pub struct Args {
    #[command(flatten)]
    scenario: ScenarioOptions,
    /// Go on from a save, for --steps more steps [default: those that its scenario had left]. --set then changes its kinds
    #[arg(long, value_name = "FILE", conflicts_with_all = ["scenario", "agents", "seed"])]
    resume: Option<PathBuf>,
    #[command(flatten)]
    play: PlayOptions,
}

/// What `run` and `replay` share.
#[derive(clap::Args)]
pub struct PlayOptions {
    #[command(flatten)]
    execution: ExecutionOptions,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    outputs: OutputOptions,
}

pub fn run(args: &Args, out: &mut impl Write) -> Result<(), Failure> {
    let execution = args.play.execution();
    let (run, source) = match &args.resume {
        Some(path) => {
            let mut run = AnyRun::resume(&read_save(path)?, execution)
                .map_err(|error| Failure::BadInput(format!("{path:?}: {error}")))?;
            let overrides = args.scenario.overrides();
            either!(&mut run, run => change_kinds(run.world_mut(), overrides))?;
            let mut source = Source::new(&path.display().to_string());
            source.set.extend(overrides.iter().map(|(key, value)| format!("{key}={value}")));
            (run, source)
        }
        None => {
            let scenario = args.scenario.open()?;
            (start(&scenario, execution)?, scenario.source())
        }
    };
    let path = args.resume.as_deref().unwrap_or(args.scenario.path());
    either!(run, run => args.play.play(*run, (path, &source), args.scenario.steps, out))
}

impl PlayOptions {
    pub fn execution(&self) -> Execution {
        self.execution.execution()
    }

    /// Steps a run that came from a `path`, and writes its outputs and its summary.
    pub fn play<const D: usize>(
        &self,
        mut run: Run<D>,
        (path, source): (&Path, &Source),
        steps: Option<u64>,
        out: &mut impl Write,
    ) -> Result<(), Failure> {
        let steps = steps.unwrap_or(run.steps_left());
        let mut outputs = Outputs::start(&self.outputs, &mut run, path, steps)?;
        let (mut tally, progress) = (Tally::default(), Progress::new(steps));
        // Watching the machine takes a little time, which only a result that may be compared is worth.
        let mut waiting = self.json.then(|| Waiting::start(run.world().threads()));
        let mut told = 0;
        for step in 0..=steps {
            if step > 0 {
                tally.step(&mut run)?;
                waiting.iter_mut().for_each(Waiting::keep_watch);
            }
            for report in &run.world().not_finite()[told..] {
                tell(format_args!("warning: {report}"));
                told += 1;
            }
            outputs.add(&mut run, step == steps)?;
            progress.show(step);
            if outputs.is_unread() {
                break;
            }
        }
        drop(progress);
        let audience = outputs.finish(&mut run)?;

        let mut summary = tally.summary(source, run.world());
        waiting.iter_mut().for_each(|waiting| summary.note_waiting(waiting.share()));
        match self.json {
            true => write_json(out, &summary)?,
            false => audience.print(out, |out| write!(out, "{summary}"))?,
        }
        match run.agreement() {
            Some(verdict) if verdict.differed.is_some() => {
                return Err(Failure::Check(verdict.to_string()));
            }
            Some(verdict) => tell_notes(&[verdict.to_string()]),
            None => {}
        }
        Ok(())
    }
}
