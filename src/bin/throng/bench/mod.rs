//! `throng bench`.

mod budget;
mod case;
mod results;
mod warmup;

use std::io::Write;
use std::num::NonZero;
use std::path::PathBuf;

use throng::formats::Scenario;
use throng::{Index, SimdLevel, either};

use self::case::{Means, Plan, start_with};
pub use self::results::{CaseResult, Results};
use crate::console::write_json;
use crate::failure::Failure;
use crate::options::Overrides;
use crate::output::{Files, has_extension};

#[derive(clap::Args)]
pub struct Args {
    /// A scenario file, a built-in name, a save or a recording
    #[arg(default_value = "flock-2d")]
    scenario: PathBuf,
    /// Agent counts, parted by commas [default: a hundredth, a tenth and all of the scenario's]
    #[arg(long, value_name = "N,...", value_delimiter = ',', conflicts_with = "budget")]
    agents: Vec<usize>,
    /// Thread counts [default: 1 and one a core; with --budget, one a core]
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    threads: Vec<NonZero<usize>>,
    /// Indexes: tiles, kiddo or brute
    #[arg(long, value_name = "INDEX,...", value_delimiter = ',', default_value = "tiles")]
    index: Vec<Index>,
    /// Use this instruction set
    #[arg(long, value_name = "LEVEL", default_value_t)]
    simd: SimdLevel,
    /// Steps taken before the timing starts [default: until a flock has formed, or units are at their busiest]
    #[arg(long, value_name = "N")]
    warmup: Option<u64>,
    /// Steps timed in each repeat
    #[arg(long, value_name = "N", default_value = "60")]
    steps: NonZero<u64>,
    /// Runs of each case, each of the same steps
    #[arg(long, value_name = "N", default_value = "5")]
    repeats: NonZero<u32>,
    /// Find the most agents whose mean step takes at most this long
    #[arg(long, value_name = "MS", value_parser = milliseconds)]
    budget: Option<f64>,
    #[command(flatten)]
    overrides: Overrides,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    /// Write the results as JSON, for `throng compare`, or as CSV. It can be given twice
    #[arg(long, value_name = "FILE.json|.csv")]
    out: Vec<PathBuf>,
    /// Plot the time of a step against the agents
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
}

fn milliseconds(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|ms| (1e-3..=1e4).contains(ms))
        .ok_or("give 0.001 to 10000 milliseconds")
}

pub fn run(args: &Args, out: &mut impl Write) -> Result<(), Failure> {
    let scenario = args.overrides.open(&args.scenario, None)?;
    let (own_count, seed, inputs) = either!(start_with(&scenario, None)?, run => {
        (run.world().len(), run.world().settings().seed, run.inputs().to_vec())
    });
    let mut files = Files::new(&inputs);
    let records = args.out.iter().map(|path| files.create("--out", path, &["json", "csv"]));
    let records = records.collect::<Result<Vec<_>, _>>()?;
    let plot = files.create_if("--plot", args.plot.as_deref(), &["svg"])?;

    let plan = Plan {
        warmup: args.warmup.map_or_else(|| choose_warmup(args, &scenario, own_count), Ok)?,
        scenario,
        simd: args.simd,
        steps: args.steps.get(),
        repeats: args.repeats.get(),
    };
    let cases = match args.budget {
        Some(ms) => {
            means(args).into_iter().map(|means| budget::most_within(ms, &plan, means)).collect()
        }
        None => measure(args, &plan, own_count),
    };
    let results =
        Results::new(plan.scenario.source(), seed, [plan.warmup, plan.steps], args.budget, cases?);
    for (path, file) in args.out.iter().zip(records) {
        file.fill(|file| {
            if has_extension(path, "csv") {
                results.write_csv(file)
            } else {
                write_json(file, &results)
            }
        })?;
    }
    if let Some(file) = plot {
        file.fill(|file| file.write_all(results.plot().as_bytes()))?;
    }
    let audience = files.finish()?;
    match args.json {
        true => Ok(write_json(out, &results)?),
        false => audience.print(out, |out| results.write_table(out)),
    }
}

/// One warm-up serves all the cases. It is found on a crowd that is small enough to be quick.
fn choose_warmup(args: &Args, scenario: &Scenario, own_count: usize) -> Result<u64, Failure> {
    let agents = args.agents.iter().copied().max().unwrap_or(own_count).min(warmup::ENOUGH_AGENTS);
    let scaled = (agents != own_count).then(|| start_with(scenario, Some(agents)).ok()).flatten();
    either!(scaled.map_or_else(|| start_with(scenario, None), Ok)?, run => warmup::choose(*run))
}

fn means(args: &Args) -> Vec<Means> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let mut threads = Vec::from_iter(args.threads.iter().map(|threads| threads.get()));
    if threads.is_empty() {
        threads.extend((cores > 1 && args.budget.is_none()).then_some(1));
        threads.push(cores);
    }
    args.index
        .iter()
        .flat_map(|&index| threads.iter().map(move |&threads| Means { threads, index }))
        .collect()
}

fn measure(args: &Args, plan: &Plan, own_count: usize) -> Result<Vec<CaseResult>, Failure> {
    let mut counts = Vec::from_iter(args.agents.iter().copied().map(Some));
    if counts.is_empty() {
        let can_scale =
            |&agents: &usize| agents >= 1000 && start_with(&plan.scenario, Some(agents)).is_ok();
        counts.extend([own_count / 100, own_count / 10].into_iter().filter(can_scale).map(Some));
        counts.push(None);
    }
    let warm = counts.into_iter().map(|agents| plan.warm(agents)).collect::<Result<Vec<_>, _>>()?;
    let cases = means(args).into_iter().flat_map(|means| warm.iter().map(move |run| (run, means)));
    plan.measure(&Vec::from_iter(cases))
}
