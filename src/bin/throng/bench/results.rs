//! What a bench found: as a table, a plot, CSV, and the JSON that `throng compare` reads.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};
use throng::plumbing::csv_cell;
use throng::profiler::{Machine, Source, Spread, Summary};

use crate::chart::{Chart, Series, Style};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Results {
    #[serde(flatten)]
    pub source: Source,
    pub seed: Option<u64>,
    /// Of the crate. Hashes are comparable only within one.
    pub version: String,
    pub machine: Machine,
    #[serde(alias = "first_step")]
    pub warmup: u64,
    pub steps: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub budget_ms: Option<f64>,
    pub cases: Vec<CaseResult>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CaseResult {
    pub agents: usize,
    pub threads: usize,
    pub index: String,
    pub simd: String,
    /// The median of `repeats_ms`, each of which is one run's mean step with its calls.
    pub ms: f64,
    pub repeats_ms: Vec<f64>,
    /// The range of the repeats, as a part of `ms`.
    pub spread: f64,
    pub p99_ms: f64,
    /// The median of the repeats' CPU time a step.
    pub cpu_ms: f64,
    pub waiting: f64,
    pub disturbed: bool,
    pub peak_bytes: usize,
    pub neighbours: f64,
    pub pairs_tested: f64,
    pub hash: String,
}

/// One repeat of a case.
pub struct Timed {
    pub summary: Summary,
    /// The most that the heap held.
    pub bytes: usize,
}

impl CaseResult {
    /// From at least one run, on a machine that kept threads `waiting` for this part of the time.
    pub(super) fn of(mut runs: Vec<Timed>, waiting: f64) -> Self {
        let repeats_ms = Vec::from_iter(runs.iter().map(|run| run.summary.total_ms()));
        let median = |value: fn(&Summary) -> f64| {
            Spread::of(runs.iter().map(|run| value(&run.summary))).median
        };
        let (p99_ms, cpu_ms) = (median(|run| run.step_ms.p99), median(|run| run.cpu_ms));
        let peak_bytes = runs.iter().map(|run| run.bytes).max().unwrap_or(0);
        runs.sort_by(|a, b| a.summary.total_ms().total_cmp(&b.summary.total_ms()));
        let mut middle = runs.swap_remove((runs.len() - 1) / 2).summary;
        middle.note_waiting(waiting);
        let mut result = Self {
            agents: middle.agents,
            threads: middle.threads,
            index: middle.index.into(),
            simd: middle.simd.into(),
            ms: middle.total_ms(),
            repeats_ms,
            spread: 0.0,
            p99_ms,
            cpu_ms,
            waiting: middle.waiting,
            disturbed: middle.disturbed,
            peak_bytes,
            neighbours: middle.counters.neighbours,
            pairs_tested: middle.counters.pairs_tested,
            hash: middle.hash,
        };
        let [least, _, most] = result.range();
        result.spread = (most - least) / result.ms.max(1e-12);
        result
    }

    /// The least, the median and the most of the repeats.
    pub fn range(&self) -> [f64; 3] {
        let extreme =
            |pick: fn(f64, f64) -> f64| self.repeats_ms.iter().copied().fold(self.ms, pick);
        [extreme(f64::min), self.ms, extreme(f64::max)]
    }
}

impl Results {
    pub(super) fn new(
        source: Source,
        seed: u64,
        [warmup, steps]: [u64; 2],
        budget_ms: Option<f64>,
        cases: Vec<CaseResult>,
    ) -> Self {
        let version = env!("CARGO_PKG_VERSION").into();
        Self {
            source,
            seed: Some(seed),
            version,
            machine: Machine::this(),
            warmup,
            steps,
            budget_ms,
            cases,
        }
    }

    /// Which steps were timed.
    pub fn window(&self) -> String {
        format!(
            "steps {} to {}",
            self.warmup.saturating_add(1),
            self.warmup.saturating_add(self.steps)
        )
    }

    /// What ran, and on what.
    fn caption(&self) -> [String; 2] {
        let (repeats, simd) =
            self.cases.first().map_or((0, ""), |case| (case.repeats_ms.len(), &case.simd));
        let seed = self.seed.unwrap_or_default();
        [
            format!(
                "{}, seed {seed}: the median of {repeats} runs of {}",
                self.source,
                self.window()
            ),
            format!("throng {} on {}, simd {simd}", self.version, self.machine),
        ]
    }

    pub fn write_table(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "{}\n", self.caption().join("\n"))?;
        writeln!(
            out,
            "    agents threads  index  ms a step  spread     p99   CPU ms  ns each  bytes each  neighbours  hash"
        )?;
        for case in &self.cases {
            let CaseResult { agents, threads, index, ms, p99_ms, cpu_ms, neighbours, hash, .. } =
                case;
            let (each, bytes) =
                (ms * 1e6 / *agents.max(&1) as f64, case.peak_bytes / agents.max(&1));
            writeln!(
                out,
                "{agents:>10}{threads:>8}{index:>7}{ms:>11.3}{:>7.1}%{p99_ms:>8.2}{cpu_ms:>9.3}{each:>9.1}{bytes:>12}{neighbours:>12.1}  {hash}{}",
                case.spread * 100.0,
                if case.disturbed { "  disturbed" } else { "" }
            )?;
        }
        for (budget, case) in self.cases.iter().filter_map(|case| Some((self.budget_ms?, case))) {
            let CaseResult { agents, threads, index, neighbours, .. } = case;
            let means = format!("{budget} ms with threads {threads} and index {index}");
            match case.disturbed {
                true => writeln!(out, "\nThere is no verdict on {means}."),
                false => writeln!(
                    out,
                    "\nAbout {agents} agents fit in {means}, over {} and at {neighbours:.0} neighbours each.",
                    self.window()
                ),
            }?;
        }
        if self.cases.iter().any(|case| case.disturbed) {
            writeln!(
                out,
                "\nOther programs kept the threads of a disturbed case waiting, so its time is too long."
            )?;
        }
        Ok(())
    }

    /// Each row has all that is needed to repeat it, so files can be put together.
    pub fn write_csv(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(
            out,
            "agents,threads,index,simd,ms,least_ms,most_ms,p99_ms,cpu_ms,disturbed,peak_bytes,neighbours,pairs_tested,\
             hash,warmup,steps,repeats,budget_ms,scenario,set,seed,version,machine"
        )?;
        let Self { source, warmup, steps, .. } = self;
        let budget = self.budget_ms.map_or(String::new(), |ms| ms.to_string());
        let [scenario, set, version, machine] =
            [&source.scenario, &source.set.join(" "), &self.version, &self.machine.to_string()]
                .map(
                    |text| if text.is_empty() { String::new() } else { csv_cell(text).to_string() },
                );
        let origin =
            format!("{scenario},{set},{},{version},{machine}", self.seed.unwrap_or_default());
        for case in &self.cases {
            let CaseResult {
                agents,
                threads,
                index,
                simd,
                p99_ms,
                cpu_ms,
                disturbed,
                peak_bytes,
                ..
            } = case;
            let CaseResult { neighbours, pairs_tested, hash, .. } = case;
            let ([least, ms, most], repeats) = (case.range(), case.repeats_ms.len());
            write!(
                out,
                "{agents},{threads},{index},{simd},{ms:.6},{least:.6},{most:.6},{p99_ms:.6},{cpu_ms:.6},{disturbed},"
            )?;
            writeln!(
                out,
                "{peak_bytes},{neighbours:.3},{pairs_tested:.3},0x{hash},{warmup},{steps},{repeats},{budget},{origin}"
            )?;
        }
        Ok(())
    }

    pub fn plot(&self) -> String {
        let line = |cases: &[CaseResult]| {
            let mut points =
                Vec::from_iter(cases.iter().map(|case| (case.agents as f64, case.range())));
            points.sort_by(|a, b| a.0.total_cmp(&b.0));
            let CaseResult { index, threads, .. } = &cases[0];
            Series {
                name: format!("{index}, {threads} thread{}", if *threads == 1 { "" } else { "s" }),
                points,
            }
        };
        let lines = self.cases.chunk_by(|a, b| (a.threads, &a.index) == (b.threads, &b.index));
        let [mut run, machine] = self.caption();
        run += ", with bars from the quickest to the slowest";
        let disturbed = self
            .cases
            .iter()
            .any(|case| case.disturbed)
            .then(|| "Other programs disturbed this run.".into());
        Chart {
            style: Style::Scaling,
            axes: ["agents", "ms a step"],
            series: &Vec::from_iter(lines.map(line)),
            caption: &Vec::from_iter([run, machine].into_iter().chain(disturbed)),
            has_legend: true,
        }
        .svg()
    }
}
