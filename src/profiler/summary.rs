//! What the steps of a run cost.

use std::fmt;
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;
use serde::Serialize;

use super::machine::Machine;
use super::source::Source;
use super::spread::{Spread, as_object, ms, share};
use super::waiting::MOST_WAITING;
use crate::host::{FileError, Run};
use crate::{Call, Pass, StepStats, World};

/// The coarsest that a system counts CPU time.
const CPU_TICK: Duration = Duration::from_millis(16);

/// Adds up steps as they are taken.
#[derive(Debug, Default)]
pub struct Tally {
    step_ms: Vec<f32>,
    passes: [Duration; Pass::ALL.len()],
    calls: [Duration; Call::ALL.len()],
    rules: Vec<(String, Duration)>,
    counters: Counters,
    pub(super) wall: Duration,
    pub(super) cpu: Duration,
}

/// The work that explains the time. All but `rebuilds` are means over the steps, of what
/// [`StepStats`] counts.
#[derive(Debug, Clone, Copy, Default, Serialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "they are the counts of a step")]
pub struct Counters {
    pub neighbours: f64,
    pub pairs_tested: f64,
    pub rebuilds: u64,
    pub contacts: f64,
    pub awake: f64,
    pub sleepers: f64,
    pub route_work: f64,
}

impl Tally {
    /// Takes a step of a run, and adds it.
    pub fn step<const D: usize>(&mut self, run: &mut Run<D>) -> Result<(), FileError> {
        let (cpu, wall) = (ProcessTime::try_now(), Instant::now());
        run.step()?;
        self.wall += wall.elapsed();
        self.cpu += cpu.and_then(|cpu| cpu.try_elapsed()).unwrap_or_default();
        self.add(run.world().stats());
        Ok(())
    }

    pub(super) fn add(&mut self, stats: &StepStats) {
        self.step_ms.push(ms(stats.total()) as f32);
        self.passes.iter_mut().zip(Pass::ALL).for_each(|(sum, &pass)| *sum += stats.time(pass));
        self.calls.iter_mut().zip(Call::ALL).for_each(|(sum, &call)| *sum += stats.call_time(call));
        for (name, time) in stats.rules() {
            match self.rules.iter_mut().find(|(known, _)| known == name) {
                Some((_, sum)) => *sum += time,
                None => self.rules.push((name.into(), time)),
            }
        }
        let (counters, count) = (&mut self.counters, self.step_ms.len() as f64);
        let mean = |mean: &mut f64, value: f64| *mean += (value - *mean) / count;
        mean(&mut counters.neighbours, stats.neighbours());
        mean(&mut counters.pairs_tested, stats.pairs_tested());
        mean(&mut counters.contacts, stats.contacts() as f64);
        mean(&mut counters.awake, stats.awake() as f64);
        mean(&mut counters.sleepers, stats.asleep() as f64);
        mean(&mut counters.route_work, stats.route_work() as f64);
        counters.rebuilds += u64::from(stats.rebuilt());
    }

    /// The steps so far, which have brought a `world` to where it is.
    pub fn summary<const D: usize>(&self, source: &Source, world: &World<D>) -> Summary {
        let steps = self.step_ms.len();
        let mean = |time: Duration| ms(time) / steps.max(1) as f64;
        let means = |times: &[Duration], names: &mut dyn Iterator<Item = &'static str>| {
            let spent = names.zip(times).filter(|(_, time)| !time.is_zero());
            spent.map(|(name, &time)| (name, mean(time))).collect()
        };
        let reports = world.not_finite().iter();
        let mut summary = Summary {
            source: source.clone(),
            seed: world.settings().seed,
            version: env!("CARGO_PKG_VERSION"),
            machine: Machine::this(),
            dimensions: D,
            agents: world.len(),
            first_step: world.steps().saturating_sub(steps as u64),
            steps,
            threads: world.threads(),
            index: world.index().name(),
            simd: world.simd().name(),
            hash: format!("{:016x}", world.state_hash()),
            counters: self.counters,
            step_ms: Spread::of(self.step_ms.iter().copied().map(f64::from)),
            passes: means(&self.passes, &mut Pass::ALL.iter().map(|pass| pass.name())),
            custom_rules: self
                .rules
                .iter()
                .map(|(name, time)| (name.clone(), mean(*time)))
                .collect(),
            calls_ms: means(&self.calls, &mut Call::ALL.iter().map(|call| call.name())),
            cpu_ms: mean(self.cpu),
            waiting: 0.0,
            disturbed: false,
            not_finite: reports.map(|report| (report.key.clone(), report.count)).collect(),
        };
        // One thread at least has work all the time.
        summary
            .note_waiting(share(ms(self.wall.saturating_sub(self.cpu + CPU_TICK)), ms(self.wall)));
        summary
    }
}

/// What the steps of a run cost, and all that is needed to repeat them. It prints as a table.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// Where the run came from.
    #[serde(flatten)]
    pub source: Source,
    /// The world's seed.
    pub seed: u64,
    /// Of this crate.
    pub version: &'static str,
    /// Where it ran.
    pub machine: Machine,
    /// 2 or 3.
    pub dimensions: usize,
    /// How many there were at the end.
    pub agents: usize,
    /// How many steps the world had taken before these.
    pub first_step: u64,
    /// How many were timed.
    pub steps: usize,
    /// How many threads a step could use.
    pub threads: usize,
    /// The name of the [`Index`](crate::Index).
    pub index: &'static str,
    /// The name of the [`SimdLevel`](crate::SimdLevel).
    pub simd: &'static str,
    /// The world's hash at the end, in hexadecimal.
    pub hash: String,
    /// The work that explains the time.
    #[serde(flatten)]
    pub counters: Counters,
    /// The milliseconds of a step.
    pub step_ms: Spread,
    /// The mean of each pass that ran. They add up to the step.
    #[serde(serialize_with = "as_object")]
    pub passes: Vec<(&'static str, f64)>,
    /// The part of the `custom` pass that each rule took.
    #[serde(serialize_with = "as_object")]
    pub custom_rules: Vec<(String, f64)>,
    /// The mean of each sort of [`Call`], which comes on top of the step.
    #[serde(serialize_with = "as_object")]
    pub calls_ms: Vec<(&'static str, f64)>,
    /// The CPU time of all the process's threads, for a step with its calls.
    pub cpu_ms: f64,
    /// The part of the time that its threads are known to have waited for a core.
    pub waiting: f64,
    /// Whether that is so much that the times say more about the machine than about the run.
    pub disturbed: bool,
    /// How many results of each formula were left out.
    #[serde(serialize_with = "as_object")]
    pub not_finite: Vec<(String, u64)>,
}

impl Summary {
    /// Takes in what a [`Waiting`](super::Waiting) has measured.
    #[doc(hidden)]
    pub fn note_waiting(&mut self, share: f64) {
        self.waiting = self.waiting.max(share);
        self.disturbed = self.waiting > MOST_WAITING;
    }

    /// The mean milliseconds of a step with its calls.
    #[doc(hidden)]
    pub fn total_ms(&self) -> f64 {
        self.calls_ms.iter().fold(self.step_ms.mean, |sum, (_, time)| sum + time)
    }

    /// What ran, in a line.
    #[doc(hidden)]
    pub fn title(&self) -> String {
        let Self { agents, dimensions, steps, first_step, threads, index, simd, .. } = self;
        let after = if *first_step > 0 { format!(" after {first_step}") } else { String::new() };
        format!(
            "{agents} agents in {dimensions}D, {steps} steps{after}, threads {threads}, index {index}, simd {simd}"
        )
    }

    /// What it ran on, in a line.
    #[doc(hidden)]
    pub fn footing(&self) -> String {
        format!("throng {}, seed {}, on {}", self.version, self.seed, self.machine)
    }

    /// What to tell the user, if it was disturbed.
    #[doc(hidden)]
    pub fn disturbance(&self) -> Option<String> {
        let percent = 100.0 * self.waiting;
        self.disturbed.then(|| {
            format!(
                "The run was disturbed: its threads waited for a core {percent:.0}% of the time."
            )
        })
    }

    /// The counters that are not zero, each with its name.
    pub(super) fn work(&self) -> Vec<(&'static str, f64)> {
        let Counters { neighbours, pairs_tested, rebuilds, contacts, awake, sleepers, route_work } =
            self.counters;
        let mut work = vec![
            ("neighbours an agent", neighbours),
            ("pairs tested an agent", pairs_tested),
            ("tree rebuilds", rebuilds as f64),
            ("units awake", awake),
            ("sleepers", sleepers),
            ("contacts a step", contacts),
            ("route tiles a step", route_work),
        ];
        work.retain(|&(_, value)| value > 0.0);
        work
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Spread { mean, median, p99, max } = self.step_ms;
        writeln!(f, "{}: {}\n", self.source, self.title())?;
        writeln!(f, "{:<22}{:>10}{:>8}", "pass", "ms a step", "share")?;
        let mut row = |name: &str, time: f64| {
            writeln!(f, "{name:<22}{time:>10.3}{:>7.1}%", 100.0 * share(time, mean))
        };
        for &(name, time) in &self.passes {
            row(name, time)?;
            for (rule, time) in self.custom_rules.iter().filter(|_| name == Pass::Custom.name()) {
                row(&format!("  {}", rule.escape_debug()), *time)?;
            }
        }
        writeln!(f, "{:<22}{mean:>10.3}   median {median:.3}, p99 {p99:.3}, max {max:.3}", "step")?;
        for (name, time) in &self.calls_ms {
            writeln!(f, "{:<22}{time:>10.3}", format!("+ the host's {name}"))?;
        }
        writeln!(f, "{:<22}{:>10.3}\n", "CPU time", self.cpu_ms)?;
        self.work()
            .into_iter()
            .try_for_each(|(name, value)| writeln!(f, "{name:<22}{value:>10.1}"))?;
        for (key, count) in &self.not_finite {
            writeln!(
                f,
                "{count} results of `{}` were not finite, and were left out",
                key.escape_debug()
            )?;
        }
        self.disturbance().iter().try_for_each(|line| writeln!(f, "{line}"))?;
        writeln!(f, "hash            {}", self.hash)
    }
}
