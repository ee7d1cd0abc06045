//! `throng compare`.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::Value;
use throng::plumbing::read_text;

use crate::bench::{CaseResult, Results};
use crate::failure::Failure;
use crate::summary::write_json;

/// Parsed JSON can take over 100 times the memory of its text.
const MOST_MEGABYTES: u64 = 8;

/// The noise that is assumed of a case with fewer than three repeats to measure it by.
const ASSUMED_NOISE: f64 = 0.1;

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

#[derive(Serialize)]
struct Comparison<'a> {
    cases: Vec<Pair<'a>>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct Pair<'a> {
    agents: usize,
    threads: usize,
    index: &'a str,
    a_ms: f64,
    b_ms: f64,
    /// `b_ms / a_ms`.
    ratio: f64,
    /// The largest change that the spread of the repeats would explain.
    noise: f64,
    verdict: &'static str,
}

pub fn run(args: &Args, out: &mut impl Write) -> Result<(), Failure> {
    let (a, b) = (read(&args.a)?, read(&args.b)?);
    let Comparison { cases, warnings } = compare(&a, &b);
    if cases.is_empty() {
        return Err(Failure::BadInput(format!(
            "{:?} and {:?} have no case with the same agents, threads and index",
            args.a, args.b
        )));
    }
    let slower = cases
        .iter()
        .filter(|case| case.verdict == "slower" && case.ratio > 1.0 + args.threshold / 100.0)
        .count();
    if args.json {
        write_json(out, &Comparison { cases, warnings })?;
    } else {
        writeln!(out, "    agents threads  index       a ms       b ms   b / a   noise")?;
        for Pair { agents, threads, index, a_ms, b_ms, ratio, noise, verdict } in cases {
            writeln!(
                out,
                "{agents:>10}{threads:>8}{:>7}{a_ms:>11.3}{b_ms:>11.3}{ratio:>8.3}{:>7.1}%  {verdict}",
                index.escape_debug().to_string(),
                noise * 100.0
            )?;
        }
        warnings.iter().try_for_each(|warning| writeln!(out, "warning: {warning}"))?;
    }
    match slower {
        0 => Ok(()),
        _ => Err(Failure::Check(format!(
            "slower by more than {}% in {slower} of the cases",
            args.threshold
        ))),
    }
}

fn compare<'a>(a: &'a Results, b: &'a Results) -> Comparison<'a> {
    let (mut cases, mut warnings) = (Vec::new(), Vec::new());
    if a.machine != b.machine {
        warnings.push(format!("the machine differs: {} against {}", a.machine, b.machine));
    }
    if (&a.scenario, a.steps, a.warmup) != (&b.scenario, b.steps, b.warmup) {
        let [a, b] = [a, b].map(|results| {
            format!("{} steps of {:?} after {}", results.steps, results.scenario, results.warmup)
        });
        warnings.push(format!("the work differs: {a} against {b}"));
    }
    let key = |case: &'a CaseResult| (case.agents, case.threads, case.index.as_str());
    let name = |case: &CaseResult| {
        format!(
            "{} agents, threads {}, index {}",
            case.agents,
            case.threads,
            case.index.escape_debug()
        )
    };
    let lone = a.cases.len() == 1 && b.cases.len() == 1;
    let [in_a, in_b]: [BTreeMap<_, _>; 2] =
        [a, b].map(|results| results.cases.iter().rev().map(|case| (key(case), case)).collect());
    for (own, others, side) in
        [(a, &in_b, "first"), (b, &in_a, "second")].into_iter().filter(|_| !lone)
    {
        let unmatched = own.cases.iter().filter(|case| !others.contains_key(&key(case)));
        warnings.extend(unmatched.map(|case| format!("only the {side} file has {}", name(case))));
    }
    let partner = |old| if lone { b.cases.first() } else { in_b.get(&key(old)).copied() };
    for (old, new) in a.cases.iter().filter_map(|old| Some((old, partner(old)?))) {
        if key(old) != key(new) {
            warnings.push(format!(
                "the work or the means differ: {} against {}",
                name(old),
                name(new)
            ));
        }
        if old.simd != new.simd {
            warnings.push(format!(
                "the machine's instruction set differs at {}: {:?} against {:?}",
                name(new),
                old.simd,
                new.simd
            ));
        }
        if (old.neighbours - new.neighbours).abs() > 0.01 * old.neighbours {
            warnings.push(format!(
                "the work differs at {}: {:.1} neighbours against {:.1}",
                name(new),
                old.neighbours,
                new.neighbours
            ));
        } else if old.hash != new.hash {
            warnings.push(format!(
                "the work may differ at {}: the hashes do, as they may between versions",
                name(new)
            ));
        }
        cases.push(pair(old, new));
    }
    Comparison { cases, warnings }
}

fn pair<'a>(old: &CaseResult, new: &'a CaseResult) -> Pair<'a> {
    let (ratio, [old_least, _, old_most], [new_least, _, new_most]) =
        (new.ms / old.ms, old.range(), new.range());
    // A change counts only if the two sets of repeats do not overlap.
    let measured = if ratio > 1.0 {
        old_most / old.ms * (new.ms / new_least)
    } else {
        old.ms / old_least * (new_most / new.ms)
    } - 1.0;
    let noise = measured.max(if old.repeats_ms.len().min(new.repeats_ms.len()) < 3 {
        ASSUMED_NOISE
    } else {
        0.01
    });
    let verdict = match ratio {
        _ if ratio > 1.0 + noise => "slower",
        _ if 1.0 / ratio > 1.0 + noise => "faster",
        _ => "within noise",
    };
    Pair {
        agents: new.agents,
        threads: new.threads,
        index: &new.index,
        a_ms: old.ms,
        b_ms: new.ms,
        ratio,
        noise,
        verdict,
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
        results.cases = vec![CaseResult {
            ms,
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
