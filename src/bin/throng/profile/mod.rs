//! `throng profile`.

mod html;
mod map;
mod trace;

use std::io::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use throng::host::Run;
use throng::profiler::{Profile, Profiler};

use self::trace::Trace;
use crate::console::{tell, write_json};
use crate::failure::Failure;
use crate::options::{ExecutionOptions, ScenarioOptions, start};
use crate::output::{Audience, Files};
use crate::progress::Progress;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scenario: ScenarioOptions,
    /// Take this many steps before those that are profiled
    #[arg(long, value_name = "N", default_value = "0")]
    warmup: u64,
    /// Also try changes that may save time, and show what each saves and does to the behaviour
    #[arg(long)]
    advise: bool,
    /// Spend about this long at most on the kinds, and again on the rules and on the advice
    #[arg(long, value_name = "SECONDS", default_value = "20", value_parser = seconds)]
    patience: Duration,
    #[command(flatten)]
    execution: ExecutionOptions,
    /// Print the profile as JSON
    #[arg(long)]
    json: bool,
    /// Write a report with plots and a map of the cost, as one file
    #[arg(long, value_name = "FILE.html")]
    html: Option<PathBuf>,
    /// Write every stage and job, for ui.perfetto.dev
    #[arg(long, value_name = "FILE.json")]
    trace: Option<PathBuf>,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or("give 0 or more seconds")
}

pub fn run(args: &Args, out: &mut impl Write) -> Result<(), Failure> {
    let scenario = args.scenario.open()?;
    let run = start(&scenario, args.execution.execution())?;
    let mut profiler =
        Profiler::new().warmup(args.warmup).advise(args.advise).patience(args.patience);
    (profiler.steps, profiler.source) = (args.scenario.steps, scenario.source());
    let (profile, audience) = throng::either!(run, run => measure(args, &profiler, *run))?;
    match args.json {
        true => Ok(write_json(out, &profile)?),
        false => audience.print(out, |out| write!(out, "{profile}")),
    }
}

fn measure<const D: usize>(
    args: &Args,
    profiler: &Profiler,
    mut run: Run<D>,
) -> Result<(Profile, Audience), Failure> {
    let mut files = Files::new(run.inputs());
    let report = files.create_if("--html", args.html.as_deref(), &["html"])?;
    let mut trace = files.create_if("--trace", args.trace.as_deref(), &["json"])?.map(Trace::new);

    let progress = Progress::new(0);
    let profile = profiler.profile_with(&run, |now| {
        progress.enter(now.stage, now.steps);
        progress.show(now.done);
        ControlFlow::Continue(())
    })?;
    let profile = profile.expect("nothing stops it");
    for (key, count) in &profile.summary.not_finite {
        tell(format_args!(
            "warning: {count} results of `{}` were not finite, and were left out",
            key.escape_debug()
        ));
    }

    // The trace is of the run itself, and the report shows the level as that leaves it.
    let steps = args.warmup + profile.summary.steps as u64;
    progress.enter("outputs", steps);
    for step in (0..steps).take_while(|_| args.html.is_some() || args.trace.is_some()) {
        run.world_mut().set_profiling(trace.is_some() && step >= args.warmup);
        run.step()?;
        trace
            .iter_mut()
            .filter(|_| step >= args.warmup)
            .try_for_each(|trace| trace.add(run.world()))?;
        progress.show(step);
    }
    if let Some(file) = report {
        let map = map::figure(&profile.cost_map, run.world());
        file.fill(|file| file.write_all(html::page(&profile, &map).as_bytes()))?;
    }
    trace.map_or(Ok(()), |trace| trace.end(&profile.summary))?;
    Ok((profile, files.finish()?))
}
