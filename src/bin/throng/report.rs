//! The summary of a run, as a table or as JSON.

use std::io::{self, Write};
use std::time::Duration;

use serde_json::{Map, Value, json};
use throng::{Index, Pass, StepStats, World};

/// What the steps of a run cost.
#[derive(Default)]
pub struct Tally {
    step_ms: Vec<f32>,
    passes: [Duration; Pass::ALL.len()],
    neighbours: f64,
    pairs_tested: f64,
    rebuilds: u64,
}

impl Tally {
    pub fn add(&mut self, stats: &StepStats) {
        self.step_ms.push(milliseconds(stats.total()) as f32);
        self.passes.iter_mut().zip(Pass::ALL).for_each(|(sum, &pass)| *sum += stats.time(pass));
        self.neighbours += stats.neighbours();
        self.pairs_tested += stats.pairs_tested();
        self.rebuilds += u64::from(stats.rebuilt());
    }

    pub fn report<const D: usize>(
        mut self,
        scenario: String,
        world: &World<D>,
        index: Index,
    ) -> Report {
        self.step_ms.sort_unstable_by(f32::total_cmp);
        let steps = self.step_ms.len();
        let mean = |sum: f64| sum / steps.max(1) as f64;
        let percentile = |percent: usize| {
            let rank = (steps * percent).div_ceil(100);
            rank.checked_sub(1).map_or(0.0, |place| self.step_ms[place].into())
        };
        let passes = Pass::ALL.iter().zip(self.passes).filter(|(_, time)| !time.is_zero());
        Report {
            scenario,
            dimensions: D,
            agents: world.len(),
            steps,
            threads: world.threads(),
            index,
            simd: world.simd().to_string(),
            hash: format!("{:016x}", world.state_hash()),
            neighbours: mean(self.neighbours),
            pairs_tested: mean(self.pairs_tested),
            rebuilds: self.rebuilds,
            step_ms: [
                ("mean", mean(milliseconds(self.passes.iter().sum()))),
                ("median", percentile(50)),
                ("p99", percentile(99)),
                ("max", percentile(100)),
            ],
            passes: passes.map(|(pass, time)| (pass.name(), mean(milliseconds(time)))).collect(),
        }
    }
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

pub struct Report {
    scenario: String,
    dimensions: usize,
    agents: usize,
    steps: usize,
    threads: usize,
    index: Index,
    simd: String,
    hash: String,
    neighbours: f64,
    pairs_tested: f64,
    rebuilds: u64,
    step_ms: [(&'static str, f64); 4],
    /// The mean time of each pass that ran.
    passes: Vec<(&'static str, f64)>,
}

impl Report {
    pub fn write_json(&self, out: &mut impl Write) -> io::Result<()> {
        let object = |entries: &[(&str, f64)]| -> Map<String, Value> {
            entries.iter().map(|&(name, value)| (name.into(), value.into())).collect()
        };
        let report = json!({
            "scenario": self.scenario,
            "dimensions": self.dimensions,
            "agents": self.agents,
            "steps": self.steps,
            "threads": self.threads,
            "index": self.index.to_string(),
            "simd": self.simd,
            "hash": self.hash,
            "neighbours": self.neighbours,
            "pairs_tested": self.pairs_tested,
            "rebuilds": self.rebuilds,
            "step_ms": object(&self.step_ms),
            "passes": object(&self.passes),
        });
        writeln!(out, "{report:#}")
    }

    pub fn write_table(&self, out: &mut impl Write) -> io::Result<()> {
        let Self { agents, dimensions, steps, threads, index, simd, .. } = self;
        let [(_, mean), (_, median), (_, p99), (_, max)] = self.step_ms;
        writeln!(
            out,
            "{}: {agents} agents in {dimensions}D, {steps} steps",
            self.scenario.escape_debug()
        )?;
        writeln!(out, "threads {threads}, index {index}, simd {simd}\n")?;
        writeln!(out, "{:<20}{:>10}{:>8}", "pass", "ms a step", "share")?;
        for (name, time) in &self.passes {
            writeln!(out, "{name:<20}{time:>10.3}{:>7.1}%", 100.0 * time / mean)?;
        }
        writeln!(
            out,
            "{:<20}{mean:>10.3}   median {median:.3}, p99 {p99:.3}, max {max:.3}\n",
            "step"
        )?;
        writeln!(
            out,
            "neighbours an agent {:>10.1}   of {:.1} tested",
            self.neighbours, self.pairs_tested
        )?;
        writeln!(out, "hash          {}", self.hash)
    }
}
