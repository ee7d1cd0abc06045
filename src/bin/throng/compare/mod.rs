//! `throng compare`.

mod pair;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::Value;
use throng::plumbing::read_text;

use self::pair::{Outcome, Pair};
use crate::bench::{CaseResult, Results};
use crate::console::write_json;
use crate::failure::Failure;

/// Parsed JSON can take over 100 times the memory of its text.
const MOST_MEGABYTES: u64 = 8;

/// Neighbour counts that are further apart than this are other work.
const MOST_NEIGHBOURS_APART: f64 = 0.05;

#[derive(clap::Args)]
pub struct Args {
    /// The JSON of `throng bench`, `run` or `profile` to compare with
    a: PathBuf,
    /// The newer JSON
    b: PathBuf,
    /// Fail only for a case that is slower by more than this, and by more than the noise
    #[arg(long, value_name = "PERCENT", default_value = "5", value_parser = percent)]
    threshold: f64,
    /// Print the comparison as JSON
    #[arg(long)]
    json: bool,
}

fn percent(text: &str) -> Result<f64, &'static str> {
    text.trim_end_matches('%')
        .parse()
        .ok()
        .filter(|percent| *percent >= 0.0)
        .ok_or("give a percentage of 0 or more")
}

#[derive(Default, Serialize)]
struct Comparison<'a> {
    cases: Vec<Pair<'a>>,
    warnings: Vec<String>,
    /// Why it fails, if it does.
    failures: Vec<String>,
}

pub fn run(args: &Args, out: &mut impl Write) -> Result<(), Failure> {
    let (a, b) = (read(&args.a)?, read(&args.b)?);
    let mut comparison = Comparison::default();
    comparison.check_runs(&a, &b);
    comparison.check_cases(&a, &b, args.threshold);
    match args.json {
        true => write_json(out, &comparison)?,
        false => comparison.write_table(out)?,
    }
    match comparison.failures.is_empty() {
        true => Ok(()),
        false => Err(Failure::Check(comparison.failures.join("\nerror: "))),
    }
}

fn name(case: &CaseResult) -> String {
    format!("{} agents, threads {}, index {}", case.agents, case.threads, case.index.escape_debug())
}

impl<'a> Comparison<'a> {
    fn other_work(&mut self, a: impl Display, b: impl Display) {
        self.failures.push(format!("the work is not the same: {a} against {b}"));
    }

    /// Checks what all the cases of a file share.
    fn check_runs(&mut self, a: &Results, b: &Results) {
        let (old, new) = (&a.source, &b.source);
        let is_same = match (&old.checksum, &new.checksum) {
            (Some(old), Some(new)) => old == new,
            _ => (&old.scenario, &old.set) == (&new.scenario, &new.set),
        };
        match is_same {
            true => {}
            false if old.to_string() == new.to_string() => {
                self.other_work(old, "the same name with other contents")
            }
            false => self.other_work(old, new),
        }
        if (a.warmup, a.steps) != (b.warmup, b.steps) {
            self.other_work(a.window(), b.window());
        }
        if a.budget_ms != b.budget_ms {
            let budget = |results: &Results| {
                results.budget_ms.map_or("no budget".into(), |ms| format!("a budget of {ms} ms"))
            };
            self.other_work(budget(a), budget(b));
        }
        if a.machine != b.machine {
            self.warnings.push(format!("the machine differs: {} against {}", a.machine, b.machine));
        }
        if let Some((old, new)) = a.seed.zip(b.seed).filter(|(old, new)| old != new) {
            self.warnings.push(format!("the seed differs: {old} against {new}"));
        }
    }

    /// Pairs the cases up. Two lone ones are a pair whatever their threads and index, so that those
    /// can be compared.
    fn check_cases(&mut self, a: &'a Results, b: &'a Results, threshold: f64) {
        let is_budget = a.budget_ms.is_some() && b.budget_ms.is_some();
        let is_lone = a.cases.len() == 1 && b.cases.len() == 1;
        let key = |case: &'a CaseResult| {
            (!is_lone)
                .then(|| ((!is_budget).then_some(case.agents), case.threads, case.index.as_str()))
        };
        let [in_a, in_b]: [BTreeMap<_, _>; 2] = [a, b]
            .map(|results| results.cases.iter().rev().map(|case| (key(case), case)).collect());
        let added = b.cases.iter().filter(|case| !in_a.contains_key(&key(case)));
        self.warnings.extend(added.map(|case| format!("only the second file has {}", name(case))));
        for old in &a.cases {
            match in_b.get(&key(old)) {
                Some(new) => self.check_pair(old, new, is_budget, threshold),
                None => self.failures.push(format!("a case has vanished: {}", name(old))),
            }
        }
    }

    fn check_pair(
        &mut self,
        old: &CaseResult,
        new: &'a CaseResult,
        is_budget: bool,
        threshold: f64,
    ) {
        let (pair, place) = (Pair::of(old, new, is_budget), name(new));
        if old.agents != new.agents && !is_budget {
            self.other_work(format!("{} agents", old.agents), new.agents);
        } else if (old.neighbours - new.neighbours).abs() > MOST_NEIGHBOURS_APART * old.neighbours {
            self.other_work(
                format!("{:.1} neighbours", old.neighbours),
                format!("{:.1}, at {place}", new.neighbours),
            );
        } else if old.hash != new.hash && old.agents == new.agents {
            self.warnings
                .push(format!("the hashes differ at {place}, as they may between versions"));
        }
        if (old.threads, &old.index, &old.simd) != (new.threads, &new.index, &new.simd) {
            let [old, new] =
                [old, new].map(|case| format!("{}, simd {}", name(case), case.simd.escape_debug()));
            self.warnings.push(format!("the means differ: {old} against {new}"));
        }
        if pair.verdict == Outcome::Disturbed {
            self.warnings.push(format!(
                "there is no verdict at {place}, since other programs disturbed a run"
            ));
        }
        if pair.verdict == Outcome::Slower && pair.ratio > 1.0 + threshold / 100.0 {
            self.failures.push(match is_budget && new.agents < old.agents {
                true => format!("fewer agents fit the budget: {} against {place}", old.agents),
                false => format!("slower by {:.0}% at {place}", 100.0 * (pair.ratio - 1.0)),
            });
        }
        self.cases.push(pair);
    }

    fn write_table(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "  a agents  b agents threads  index       a ms       b ms   b / a   noise")?;
        for &Pair {
            a_agents,
            agents,
            threads,
            index,
            a_ms,
            b_ms,
            ratio,
            is_cpu_time,
            noise,
            verdict,
        } in &self.cases
        {
            writeln!(
                out,
                "{a_agents:>10}{agents:>10}{threads:>8}{:>7}{a_ms:>11.3}{b_ms:>11.3}{ratio:>8.3}{:>7.1}%  {}{}",
                index.escape_debug().to_string(),
                noise * 100.0,
                <&str>::from(verdict),
                if is_cpu_time { ", by the ratio of CPU times" } else { "" }
            )?;
        }
        self.warnings.iter().try_for_each(|warning| writeln!(out, "warning: {warning}"))
    }
}

fn read(path: &Path) -> Result<Results, Failure> {
    let refuse = |cause: &dyn std::fmt::Display| {
        Failure::BadInput(format!("{path:?}: {}", cause.to_string().escape_debug()))
    };
    let value: Value = serde_json::from_str(&read_text(path, MOST_MEGABYTES)?)
        .map_err(|cause| refuse(&format!("it is not JSON: {cause}")))?;
    let mut results: Results =
        serde::Deserialize::deserialize(&value).map_err(|cause| refuse(&cause))?;
    if let Some(ms) = value["step_ms"]["mean"].as_f64() {
        let calls = value["calls_ms"].as_object().into_iter().flat_map(|calls| calls.values());
        results.cases = vec![CaseResult {
            ms: ms + calls.filter_map(Value::as_f64).sum::<f64>(),
            ..serde::Deserialize::deserialize(&value).map_err(|cause| refuse(&cause))?
        }];
    }
    let timed = |case: &CaseResult| case.range()[0] > 0.0;
    match !results.cases.is_empty() && results.cases.iter().all(timed) {
        true => Ok(results),
        false => {
            Err(refuse(&"it lacks step times: give the JSON of `throng bench`, `run` or `profile`"))
        }
    }
}
