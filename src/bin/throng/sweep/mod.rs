//! `throng sweep`.

mod axis;
mod conflicts;
mod journal;
mod results;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use throng::formats::Scenario;
use throng::host::{AnyRun, Run};
use throng::plumbing::Destination;
use throng::rayon::ThreadPoolBuilder;
use throng::rayon::prelude::*;
use throng::{Execution, either, limits};

use self::axis::{Axis, MOST_RUNS, values_at};
use self::journal::Journal;
use self::results::Results;
use crate::failure::Failure;
use crate::metrics::{MetricOptions, NAMES};
use crate::options::{ScenarioOptions, start};
use crate::output::Files;
use crate::progress::Progress;

const DEFAULT_TABLE: &str = "sweep.csv";

/// The mean of each of [`NAMES`] over a run.
type Measures = [f64; NAMES.len()];

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scenario: ScenarioOptions,
    /// A dotted key and its values, as A,B,C or FIRST:LAST:STEP. Several make a grid
    #[arg(long, value_name = "KEY=VALUES", value_parser = Axis::parse, required = true)]
    vary: Vec<Axis>,
    /// Runs at each point, with seeds that count up from the scenario's
    #[arg(long, value_name = "N", default_value = "5")]
    seeds: NonZero<usize>,
    /// Steps taken before measuring starts [default: half of them]
    #[arg(long, value_name = "N")]
    burn_in: Option<u64>,
    /// Measure the last step, and every K-th before it
    #[arg(long, value_name = "K", default_value = "10")]
    every: NonZero<u64>,
    #[command(flatten)]
    measuring: MetricOptions,
    /// Take this many runs at once [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=limits::THREADS as i64))]
    threads: Option<u16>,
    /// Write one row a run. Finished runs wait in FILE.csv.runs, from which the same command goes on [default: sweep.csv]
    #[arg(long, value_name = "FILE.csv")]
    out: Option<PathBuf>,
    /// Plot against the first key, with error bars [default: the table's name, with .svg]
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// The measures to print and plot
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', default_value = "polarisation", value_parser = NAMES)]
    show: Vec<String>,
}

pub fn run(args: &Args, out: &mut impl Write) -> Result<(), Failure> {
    conflicts::check(&args.vary, args.scenario.keys())?;
    let base = args.scenario.open()?;
    let runs = args
        .vary
        .iter()
        .try_fold(args.seeds.get(), |runs, axis| runs.checked_mul(axis.values.len()));
    let runs = runs.filter(|&runs| runs <= MOST_RUNS).ok_or(Failure::BadInput(format!(
        "a sweep has at most {MOST_RUNS} runs: give fewer --vary values or --seeds"
    )))?;
    let (first_seed, inputs) = args.check(&base, runs / args.seeds)?;
    let seeds: Vec<u64> =
        (0..args.seeds.get() as u64).map(|place| first_seed.wrapping_add(place)).collect();

    let table_path = args.out.as_deref().unwrap_or(Path::new(DEFAULT_TABLE));
    // The other files take their names from the table's, unless that is a stream.
    let is_file = |path: &&Path| matches!(Destination::of(path), Ok(Destination::File(_)));
    let stem = Some(table_path).filter(is_file).unwrap_or(Path::new(DEFAULT_TABLE));
    let plot_path = args.plot.clone().unwrap_or(stem.with_extension("svg"));
    let journal_path = stem.with_added_extension("runs");

    let mut files = Files::new(&inputs);
    let mut create = |option, given: &Option<PathBuf>, path, extension| match given {
        Some(_) => files.create(option, path, &[extension]),
        None => files.create_default(option, path),
    };
    let table = create("--out", &args.out, table_path, "csv")?;
    let plot = create("--plot", &args.plot, &plot_path, "svg")?;
    files.take("--out", &journal_path)?;
    let journal = Journal::open(journal_path, args.fingerprint(&base))?;
    let journal = args.run_all(&base, &seeds, runs, journal)?;

    let measures: Vec<Measures> = journal.done.values().take(runs).copied().collect();
    let results = Results { axes: &args.vary, seeds: &seeds, runs: &measures };
    let shown: Vec<usize> =
        args.show.iter().filter_map(|name| NAMES.iter().position(|known| known == name)).collect();
    table.fill(|file| results.write_csv(file))?;
    plot.fill(|file| file.write_all(results.plot(&shown).as_bytes()))?;
    let audience = files.finish()?;
    journal.remove()?;
    audience.print(out, |out| {
        results.write_summary(&shown, out)?;
        writeln!(out, "wrote {table_path:?} and {plot_path:?}")
    })
}

impl Args {
    fn start(&self, base: &Scenario, point: usize, seed: Option<u64>) -> Result<AnyRun, Failure> {
        let (mut scenario, alone) = (base.clone(), Execution::new().threads(1));
        self.vary
            .iter()
            .zip(values_at(&self.vary, point))
            .try_for_each(|(axis, value)| scenario.set(&axis.key, value))?;
        seed.map(|seed| scenario.set("world.seed", &seed.to_string())).transpose()?;
        start(scenario, alone)
    }

    /// Starts every point once, so that none is refused half way. Returns the first seed, and the files read.
    fn check(&self, base: &Scenario, points: usize) -> Result<(u64, Vec<PathBuf>), Failure> {
        let (mut seed, mut inputs) = (0, Vec::new());
        for point in 0..points {
            either!(self.start(base, point, None)?, run => {
                self.window(&run)?;
                seed = run.world().settings().seed;
                inputs.extend_from_slice(run.inputs());
            });
        }
        inputs.sort();
        inputs.dedup();
        Ok((seed, inputs))
    }

    /// The burn-in and the steps in all.
    fn window<const D: usize>(&self, run: &Run<D>) -> Result<(u64, u64), Failure> {
        let steps = self.scenario.steps.unwrap_or(run.planned_steps());
        let burn_in = self.burn_in.unwrap_or(steps / 2);
        if burn_in >= steps {
            return Err(Failure::BadInput(format!(
                "--burn-in {burn_in} leaves none of the {steps} steps to measure: give less, or more --steps"
            )));
        }
        Ok((burn_in, steps))
    }

    /// Everything that decides the runs' results, once every point has read its files.
    fn fingerprint(&self, base: &Scenario) -> u64 {
        let mut hasher = DefaultHasher::new();
        (
            env!("CARGO_PKG_VERSION"),
            base.fingerprint(),
            format!("{:?}", (&self.vary, self.measuring.group_range)),
        )
            .hash(&mut hasher);
        (self.seeds, self.scenario.steps, self.burn_in, self.every).hash(&mut hasher);
        hasher.finish()
    }

    fn run_all(
        &self,
        base: &Scenario,
        seeds: &[u64],
        runs: usize,
        journal: Journal,
    ) -> Result<Journal, Failure> {
        let pending: Vec<usize> = (0..runs).filter(|run| !journal.done.contains_key(run)).collect();
        let pool =
            ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from)).build();
        let pool = pool.map_err(|cause| Failure::BadInput(format!("--threads: {cause}")))?;
        let (journal, progress) = (Mutex::new(journal), Progress::new(runs as u64));
        let run_one = |number: usize| {
            let measures = either!(self.start(base, number / seeds.len(), Some(seeds[number % seeds.len()]))?, run => self.measure(*run))?;
            let mut journal = journal.lock().unwrap_or_else(PoisonError::into_inner);
            progress.show(journal.done.len() as u64 + 1);
            journal.add(number, measures)
        };
        pool.install(|| pending.into_iter().par_bridge().try_for_each(run_one))?;
        Ok(journal.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    fn measure<const D: usize>(&self, mut run: Run<D>) -> Result<Measures, Failure> {
        let ((burn_in, steps), mut sums, mut samples) =
            (self.window(&run)?, Measures::default(), 0.0);
        for step in 1..=steps {
            run.step()?;
            if step > burn_in && (steps - step) % self.every == 0 {
                sums.iter_mut()
                    .zip(self.measuring.measure(run.world()).0)
                    .for_each(|(sum, value)| *sum += value);
                samples += 1.0;
            }
        }
        Ok(sums.map(|sum| sum / samples))
    }
}
