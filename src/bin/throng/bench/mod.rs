//! `throng bench`.

mod case;
mod results;

use std::io::Write;
use std::num::NonZero;
use std::path::PathBuf;

use throng::{Index, SimdLevel, limits};

use self::case::{Case, Plan};
pub use self::results::{CaseResult, Results};
use crate::failure::Failure;
use crate::machine::Machine;
use crate::options::Overrides;
use crate::output::Files;
use crate::progress::Progress;
use crate::summary::write_json;

#[derive(clap::Args)]
pub struct Args {
    /// A scenario file or a built-in name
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
    /// Steps taken before the timing starts
    #[arg(long, value_name = "N", default_value = "5")]
    warmup: u64,
    /// Steps timed in each repeat
    #[arg(long, value_name = "N", default_value = "60")]
    steps: NonZero<u64>,
    /// Runs of each case, each from the start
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
    /// Write the results as JSON, for `throng compare`
    #[arg(long, value_name = "FILE.json")]
    out: Option<PathBuf>,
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
    let plan = Plan {
        scenario,
        name: args.scenario.display().to_string(),
        simd: args.simd,
        warmup: args.warmup,
        steps: args.steps.get(),
    };
    let (own_count, inputs) = case::inspect(&plan.scenario)?;
    let mut files = Files::new(&inputs);
    let (record, plot) = (
        files.create_if("--out", args.out.as_deref(), &["json"])?,
        files.create_if("--plot", args.plot.as_deref(), &["svg"])?,
    );

    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let mut threads: Vec<usize> = args.threads.iter().map(|threads| threads.get()).collect();
    if threads.is_empty() {
        threads
            .extend([1].into_iter().filter(|_| cores > 1 && args.budget.is_none()).chain([cores]));
    }
    let mut cases = Vec::new();
    for (index, threads) in
        args.index.iter().flat_map(|&index| threads.iter().map(move |&threads| (index, threads)))
    {
        let case = |agents| Case { agents, threads, index };
        match args.budget {
            Some(budget) => cases.push(most_within(budget, &plan, case)?),
            None => cases.extend(counts(args, &plan, own_count).into_iter().map(case)),
        }
    }

    let results = Results {
        budget_ms: args.budget,
        cases: measure(&plan, &cases, args.repeats.get())?,
        ..Results::of(&plan, Machine::this())
    };
    if let Some(file) = record {
        file.fill(|file| write_json(file, &results))?;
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

fn counts(args: &Args, plan: &Plan, own_count: usize) -> Vec<Option<usize>> {
    if !args.agents.is_empty() {
        return args.agents.iter().copied().map(Some).collect();
    }
    let fewer = [own_count / 100, own_count / 10]
        .into_iter()
        .filter(|&agents| agents >= 1000 && plan.can_scale_to(agents));
    fewer.map(Some).chain([None]).collect()
}

/// The cases take turns, so that a noisy spell does not fall on one alone.
fn measure(plan: &Plan, cases: &[Case], repeats: u32) -> Result<Vec<CaseResult>, Failure> {
    let mut runs: Vec<Vec<_>> = cases.iter().map(|_| Vec::new()).collect();
    let progress = Progress::new(u64::from(repeats) * cases.len() as u64);
    for (done, place) in (0..repeats).flat_map(|_| 0..cases.len()).enumerate() {
        runs[place].push(plan.run(cases[place])?);
        progress.show(done as u64 + 1);
    }
    Ok(runs.iter().map(|runs| CaseResult::of(runs)).collect())
}

/// The largest case that fits the budget, to within a few percent.
fn most_within(
    budget: f64,
    plan: &Plan,
    case: impl Fn(Option<usize>) -> Case,
) -> Result<Case, Failure> {
    let (mut fits, mut too_many, mut agents) = (0, limits::AGENTS + 1, 2000);
    while too_many as f64 > fits as f64 * 1.03 + 1.0 {
        // A second try, so that one pause of the machine does not end the search early.
        let time = |_| plan.run(case(Some(agents))).map(|run| run.summary.step_ms.mean);
        let mut ms = time(0)?;
        if ms > budget && ms < 2.0 * budget {
            ms = ms.min(time(1)?);
        }
        *(if ms <= budget { &mut fits } else { &mut too_many }) = agents;
        // Time grows about as the count does. Aim just past that guess, to close in from both sides.
        let guess =
            agents as f64 * (budget / ms).min(8.0) * if ms <= budget { 1.015 } else { 0.985 };
        let quarter = (too_many - fits) / 4;
        agents = if too_many > limits::AGENTS {
            guess as usize
        } else {
            (guess as usize).clamp(fits + quarter, too_many - quarter)
        };
        agents = agents.min(too_many - 1).max(fits + 1);
    }
    match fits {
        0 => Err(Failure::BadInput(format!(
            "--budget {budget}: not even one agent fits, so allow more"
        ))),
        fits => Ok(case(Some(fits))),
    }
}
