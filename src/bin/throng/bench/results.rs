//! What a bench found: as a table, a plot, and the JSON that `throng compare` reads.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use super::case::{Plan, Timed};
use crate::chart::{self, Series, Style};
use crate::machine::Machine;
use crate::summary::Spread;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Results {
    pub scenario: String,
    /// Of the crate. Hashes are comparable only within one.
    pub version: String,
    pub machine: Machine,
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
    /// The median of `repeats_ms`, each of which is one run's mean step.
    pub ms: f64,
    pub repeats_ms: Vec<f64>,
    /// The range of the repeats, as a part of `ms`.
    pub spread: f64,
    pub p99_ms: f64,
    pub peak_bytes: usize,
    pub neighbours: f64,
    pub pairs_tested: f64,
    pub hash: String,
}

impl CaseResult {
    /// From at least one run.
    pub(super) fn of(runs: &[Timed]) -> Self {
        let (first, repeats_ms): (_, Vec<f64>) =
            (&runs[0].summary, runs.iter().map(|run| run.summary.step_ms.mean).collect());
        let mut result = Self {
            agents: first.agents,
            threads: first.threads,
            index: first.index.clone(),
            simd: first.simd.clone(),
            ms: Spread::of(repeats_ms.iter().copied()).median,
            repeats_ms,
            spread: 0.0,
            p99_ms: Spread::of(runs.iter().map(|run| run.summary.step_ms.p99)).median,
            peak_bytes: runs.iter().map(|run| run.bytes).max().unwrap_or(0),
            neighbours: first.counters.neighbours,
            pairs_tested: first.counters.pairs_tested,
            hash: first.hash.clone(),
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
    pub(super) fn of(plan: &Plan, machine: Machine) -> Self {
        Self {
            scenario: plan.name.clone(),
            version: env!("CARGO_PKG_VERSION").into(),
            machine,
            warmup: plan.warmup,
            steps: plan.steps,
            ..Self::default()
        }
    }

    pub fn write_table(&self, out: &mut impl Write) -> io::Result<()> {
        let (repeats, simd) =
            self.cases.first().map_or((0, ""), |case| (case.repeats_ms.len(), &case.simd));
        writeln!(
            out,
            "{}: the median of {repeats} runs, each {} steps after {} to warm up",
            self.scenario.escape_debug(),
            self.steps,
            self.warmup
        )?;
        writeln!(out, "{}, simd {simd}\n", self.machine)?;
        writeln!(
            out,
            "    agents threads  index  ms a step  spread     p99  ns each  bytes each  neighbours  hash"
        )?;
        for CaseResult {
            agents,
            threads,
            index,
            ms,
            spread,
            p99_ms,
            peak_bytes,
            neighbours,
            hash,
            ..
        } in &self.cases
        {
            let (each, bytes) = (ms * 1e6 / (*agents).max(1) as f64, peak_bytes / agents.max(&1));
            writeln!(
                out,
                "{agents:>10}{threads:>8}{index:>7}{ms:>11.3}{:>7.1}%{p99_ms:>8.2}{each:>9.1}{bytes:>12}{neighbours:>12.1}  {hash}",
                spread * 100.0
            )?;
        }
        for (budget, case) in self
            .budget_ms
            .into_iter()
            .flat_map(|budget| self.cases.iter().map(move |case| (budget, case)))
        {
            writeln!(
                out,
                "\nAbout {} agents fit in {budget} ms with threads {} and index {}",
                case.agents, case.threads, case.index
            )?;
        }
        Ok(())
    }

    pub fn plot(&self) -> String {
        let line = |cases: &[CaseResult]| {
            let mut points: Vec<_> =
                cases.iter().map(|case| (case.agents as f64, case.range())).collect();
            points.sort_by(|a, b| a.0.total_cmp(&b.0));
            Series { name: format!("{}, threads {}", cases[0].index, cases[0].threads), points }
        };
        let lines: Vec<_> = self
            .cases
            .chunk_by(|a, b| (a.threads, &a.index) == (b.threads, &b.index))
            .map(line)
            .collect();
        chart::draw(Style::Logarithmic, ["agents", "ms a step"], &lines)
    }
}
