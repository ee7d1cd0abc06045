//! Whether one case has become slower.

use serde::Serialize;

use crate::bench::CaseResult;

/// The noise that is assumed of a case with fewer than three repeats to measure it by.
const ASSUMED_NOISE: f64 = 0.3;

/// Repeats in one process are more alike than two processes are.
const LEAST_NOISE: f64 = 0.05;

/// The noise of CPU time on a busy machine, where other programs empty the caches.
const BUSY_NOISE: f64 = 0.5;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(into = "&str")]
pub enum Outcome {
    Slower,
    Faster,
    WithinNoise,
    /// The times say nothing, and the CPU times are not far enough apart to go by.
    Disturbed,
}

impl From<Outcome> for &str {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Slower => "slower",
            Outcome::Faster => "faster",
            Outcome::WithinNoise => "within noise",
            Outcome::Disturbed => "disturbed",
        }
    }
}

#[derive(Serialize)]
pub struct Pair<'a> {
    pub a_agents: usize,
    pub agents: usize,
    pub threads: usize,
    pub index: &'a str,
    pub a_ms: f64,
    pub b_ms: f64,
    /// The second's time for each agent over the first's. If either was disturbed, it is of CPU time.
    pub ratio: f64,
    pub is_cpu_time: bool,
    /// The largest change that chance would explain.
    pub noise: f64,
    pub verdict: Outcome,
}

impl<'a> Pair<'a> {
    /// Cases that fill a budget differ in their agents.
    pub fn of(old: &CaseResult, new: &'a CaseResult, is_budget: bool) -> Self {
        let fewer =
            if is_budget { old.agents.max(1) as f64 / new.agents.max(1) as f64 } else { 1.0 };
        let is_disturbed = old.disturbed || new.disturbed;
        let is_cpu_time = is_disturbed && old.cpu_ms > 0.0 && new.cpu_ms > 0.0;
        let (ratio, noise) = match is_disturbed {
            true if is_cpu_time => (fewer * new.cpu_ms / old.cpu_ms, BUSY_NOISE),
            true => (fewer * new.ms / old.ms, BUSY_NOISE),
            false => (fewer * new.ms / old.ms, noise(old, new, fewer * new.ms > old.ms)),
        };
        let verdict = match ratio {
            _ if ratio > 1.0 + noise => Outcome::Slower,
            _ if 1.0 / ratio > 1.0 + noise => Outcome::Faster,
            _ if is_disturbed => Outcome::Disturbed,
            _ => Outcome::WithinNoise,
        };
        let CaseResult { agents, threads, ref index, .. } = *new;
        Self {
            a_agents: old.agents,
            agents,
            threads,
            index,
            a_ms: old.ms,
            b_ms: new.ms,
            ratio,
            is_cpu_time,
            noise,
            verdict,
        }
    }
}

/// A change counts only if the two sets of repeats do not overlap.
fn noise(old: &CaseResult, new: &CaseResult, is_slower: bool) -> f64 {
    let (quick, slow) = if is_slower { (old, new) } else { (new, old) };
    let overlap = quick.range()[2] / quick.ms * (slow.ms / slow.range()[0]) - 1.0;
    overlap.max(if old.repeats_ms.len().min(new.repeats_ms.len()) < 3 {
        ASSUMED_NOISE
    } else {
        LEAST_NOISE
    })
}
