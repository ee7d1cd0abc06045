//! A profile as tables of text.

use std::fmt;

use super::advice::Advice;
use super::behaviour::Shift;
use super::costs::Cost;
use super::profile::Profile;
use super::spread::{Spread, brief, share};
use super::trial::Saving;
use crate::{Call, StepStats};

/// A part of a profile, ready to be shown. Control characters in names are escaped.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Table {
    /// What it is about.
    pub title: &'static str,
    /// How the figures were got.
    pub note: String,
    /// The name of each column. The first column is a name, and so is one that is called `remark`.
    pub header: &'static [&'static str],
    /// The cells.
    pub rows: Vec<Vec<String>>,
}

fn table(
    title: &'static str,
    note: &str,
    header: &'static [&'static str],
    rows: impl IntoIterator<Item = Vec<String>>,
) -> Table {
    Table { title, note: note.into(), header, rows: rows.into_iter().collect() }
}

fn ms(time: f64) -> String {
    format!("{time:.3}")
}

fn percent(part: f64) -> String {
    format!("{:.1}%", 100.0 * part)
}

/// The milliseconds, the share and the noise of a saving, and a remark.
fn saved(saving: &Saving) -> [String; 4] {
    let noise = format!("±{:.0}%", 100.0 * saving.noise.min(1.0));
    match (saving.pass, saving.slowdown()) {
        (Some(pass), _) => {
            [ms(saving.ms), percent(saving.share), noise, format!("mainly in {pass}")]
        }
        (None, slowdown) => {
            ["-".into(), "-".into(), noise, slowdown.unwrap_or("within noise".into())]
        }
    }
}

fn cost_row(Cost { name, kind, agents, saving, .. }: &Cost) -> Vec<String> {
    let name = kind.as_ref().map_or(name.clone(), |kind| format!("{kind}: {name}"));
    let decimals = usize::from(*agents < 10.0 && agents.fract() != 0.0);
    [name.escape_debug().to_string(), format!("{agents:.decimals$}")]
        .into_iter()
        .chain(saved(saving))
        .collect()
}

/// Only a scenario `takes_overrides`.
fn advice_row(advice: &Advice, takes_overrides: bool) -> Vec<String> {
    let Advice { kind, set, saving, watched, behaviour } = advice;
    let change = match set {
        None => format!("leave out {kind}"),
        Some(set) if !takes_overrides => format!("set {set}"),
        Some(set) if set.contains(' ') => format!("--set '{set}'"),
        Some(set) => format!("--set {set}"),
    };
    let [ms, share, noise, _] = saved(saving);
    let shift = |&Shift { measure, before, after }| {
        let [before, after] =
            [before, after].map(|value| brief((value * 100.0_f64).round() / 100.0));
        (before != after).then(|| format!("{measure} {before} to {after}"))
    };
    let shifts = Vec::from_iter(behaviour.iter().filter_map(shift));
    let shifts = if shifts.is_empty() { "no change".into() } else { shifts.join(", ") };
    let shifts = (!behaviour.is_empty()).then(|| format!("{}: {shifts}", watched.escape_debug()));
    let outcome = saving.slowdown().or(saving.is_noise.then(|| "within noise".into()));
    let remark = Vec::from_iter(outcome.into_iter().chain(shifts)).join("; ");
    let change = change.escape_debug().to_string().replace("\\'", "'");
    vec![change, ms, share, noise, remark]
}

impl Profile {
    /// The verdict, or why there is none.
    pub fn headline(&self) -> String {
        match (&self.verdict, self.summary.disturbance()) {
            (Some(verdict), _) => verdict.text.clone(),
            (None, Some(disturbance)) => format!(
                "No verdict. {disturbance} Run it again when the machine is quiet, or with fewer threads."
            ),
            (None, None) => "No verdict. No step had any work to do.".into(),
        }
    }

    /// All its figures. Tables that would be empty are left out.
    #[doc(hidden)]
    pub fn tables(&self) -> Vec<Table> {
        let mut tables = self.savings();
        tables.extend(self.times());
        tables.extend(self.work());
        tables.retain(|table| !table.rows.is_empty());
        tables
    }

    fn savings(&self) -> Vec<Table> {
        // It says so if only some of the steps were compared.
        let note = |note: &str, saving: Option<&Saving>| match saving {
            Some(Saving { steps, .. }) if *steps < self.summary.steps as u64 => {
                format!("{note} Measured on {steps} of the steps, in short stretches.")
            }
            _ => note.into(),
        };
        let costs = |title, how: &str, header, costs: &[Cost]| {
            table(
                title,
                &note(how, costs.first().map(|cost| &cost.saving)),
                header,
                costs.iter().map(cost_row),
            )
        };
        vec![
            table(
                "Advice",
                &note(
                    "Each change was tried, and the remark says what it did to the behaviour.",
                    self.advice.first().map(|advice| &advice.saving),
                ),
                &["change", "saves ms", "share", "noise", "remark"],
                self.advice
                    .iter()
                    .map(|advice| advice_row(advice, self.summary.source.checksum.is_some())),
            ),
            costs(
                "Kinds",
                "Each is measured by leaving it out. They need not add up. The agents are a mean over the steps.",
                &["kind", "agents", "saves ms", "share", "noise", "remark"],
                &self.kinds,
            ),
            costs(
                "Rules",
                "Each is measured by leaving it out, which also changes how the agents crowd.",
                &["rule", "agents", "saves ms", "share", "noise", "remark"],
                &self.rules,
            ),
            costs(
                "Orders",
                "Each is measured by stopping the units that get it, and edits by not making them. The units are a mean over the steps.",
                &["order", "units", "saves ms", "share", "noise", "remark"],
                &Vec::from_iter(self.orders.iter().chain(&self.edits).cloned()),
            ),
        ]
    }

    fn times(&self) -> [Table; 4] {
        let summary = &self.summary;
        let of_step = |time: f64| percent(share(time, summary.step_ms.mean));
        let whole = [("step", summary.step_ms)];
        let passes =
            self.pass_ms.iter().chain(&whole).map(|&(name, Spread { mean, median, p99, max })| {
                vec![name.into(), ms(mean), of_step(mean), ms(median), ms(p99), ms(max)]
            });
        let custom = summary.custom_rules.iter();
        let custom = custom
            .map(|(name, time)| vec![name.escape_debug().to_string(), ms(*time), of_step(*time)]);
        let calls = Call::ALL.iter().filter_map(|&call| {
            let count: u64 = self.history.iter().map(|stats| stats.call_count(call)).sum();
            let time = |stats: &StepStats| super::spread::ms(stats.call_time(call));
            let Spread { mean, max, .. } = Spread::of(self.history.iter().map(time));
            (count > 0).then(|| vec![call.to_string(), count.to_string(), ms(mean), ms(max)])
        });
        let slowest = self.slowest.iter().map(|slow| {
            vec![
                slow.step.to_string(),
                ms(slow.ms),
                format!("{:.1}x", slow.times_median),
                slow.cause.clone(),
            ]
        });
        [
            table(
                "Passes",
                "Milliseconds, with each step at its quickest of a few takes. The means add up to the step.",
                &["pass", "mean", "share", "median", "p99", "max"],
                passes,
            ),
            table(
                "Custom rules",
                "The parts of the `custom` pass.",
                &["rule", "ms", "share"],
                custom,
            ),
            table(
                "The host's calls",
                "Milliseconds between two steps, which come on top of the step. Despawns count as spawns.",
                &["calls", "count", "mean", "max"],
                calls,
            ),
            table(
                "The slowest steps",
                "Each with the calls before it, and its ratio to the median.",
                &["step", "ms", "ratio", "remark"],
                slowest,
            ),
        ]
    }

    fn work(&self) -> [Table; 4] {
        let summary = &self.summary;
        let counters = summary
            .work()
            .into_iter()
            .map(|(name, value)| vec![name.into(), format!("{value:.1}")]);
        let loads = self.thread_load.iter().enumerate();
        let loads =
            loads.map(|(thread, &load)| vec![format!("thread {thread} in jobs"), percent(load)]);
        let clocks = [
            ("wall ms a step", ms(summary.total_ms())),
            ("CPU ms a step", ms(summary.cpu_ms)),
            ("waiting for a core", percent(summary.waiting)),
        ];
        let serial = self.serial_share.map(|share| {
            let gain = |cores: f64| format!("{:.1}x", 1.0 / (share + (1.0 - share) / cores));
            vec![percent(share), gain(4.0), gain(8.0), gain(16.0)]
        });
        let width = self.neighbour_histogram.bin_width;
        let bins = self
            .neighbour_histogram
            .shares
            .iter()
            .zip(0..)
            .filter(|_| summary.counters.neighbours > 0.0);
        let bins = bins.map(|(&part, bin)| {
            vec![format!("{} to {}", bin * width, (bin + 1) * width - 1), percent(part)]
        });
        [
            table("Work", "The counts that explain the time.", &["counter", "value"], counters),
            table(
                "Threads",
                "Both times include the host's calls.",
                &["measure", "value"],
                clocks.map(|(name, value)| vec![name.into(), value]).into_iter().chain(loads),
            ),
            table(
                "More cores",
                "The serial part of a step on one thread, and the most that more cores could gain.",
                &["serial share", "4 cores", "8 cores", "16 cores"],
                serial,
            ),
            table(
                "Neighbours",
                "How many flockmates agents have.",
                &["neighbours", "agents"],
                bins,
            ),
        ]
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}. {}", self.title, self.note)?;
        let header = Vec::from_iter(self.header.iter().map(|&name| name.to_owned()));
        let width = self.rows.iter().map(|row| row[0].chars().count()).fold(24, usize::max).min(60);
        for row in [&header].into_iter().chain(&self.rows) {
            write!(f, "  {:<width$}", row[0])?;
            for (cell, name) in row.iter().zip(self.header).skip(1) {
                if *name == "remark" { write!(f, "  {cell}") } else { write!(f, "{cell:>10}") }?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let summary = &self.summary;
        writeln!(f, "{}\n", self.headline().replace(". ", ".\n"))?;
        writeln!(f, "{}: {}\n{}", summary.source, summary.title(), summary.footing())?;
        self.tables().iter().try_for_each(|table| write!(f, "\n{table}"))?;
        writeln!(f, "\nhash {}", summary.hash)
    }
}
