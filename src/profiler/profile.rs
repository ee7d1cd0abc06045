//! All that a profile has found.

use serde::Serialize;

use super::advice::Advice;
use super::census::Histogram;
use super::cost_map::CostMap;
use super::costs::Cost;
use super::slowest::SlowStep;
use super::spread::{Spread, as_object};
use super::summary::Summary;
use super::verdict::Verdict;
use crate::StepStats;

/// Where the time of a run went. It prints as its verdict and its [`tables`](Self::tables).
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Profile {
    /// The largest cost. A run that was disturbed, or did no work, has none.
    pub verdict: Option<Verdict>,
    /// The run, with each step at its quickest of a few takes.
    #[serde(flatten)]
    pub summary: Summary,
    /// The milliseconds of each pass that ran.
    #[serde(serialize_with = "as_object")]
    pub pass_ms: Vec<(&'static str, Spread)>,
    /// What a step saves without the agents of each kind, the dearest first.
    pub kinds: Vec<Cost>,
    /// What it saves without each rule of the dearest kinds.
    pub rules: Vec<Cost>,
    /// What it saves when units stop as soon as they get each order.
    pub orders: Vec<Cost>,
    /// What it saves when the level is not edited, beside the time of the calls themselves.
    pub edits: Option<Cost>,
    /// The changes that were tried, if [`advise`](field@super::Profiler::advise) was set.
    pub advice: Vec<Advice>,
    /// The slowest steps, and what happened in them.
    pub slowest: Vec<SlowStep>,
    /// The part of a step that no further thread could help with.
    pub serial_share: Option<f64>,
    /// For each thread, the part of the time that it spent in jobs.
    pub thread_load: Vec<f64>,
    /// How many flockmates agents have.
    pub neighbour_histogram: Histogram,
    /// Where in the world the cost lies.
    pub cost_map: CostMap,
    /// Every step.
    #[serde(skip)]
    pub history: Vec<StepStats>,
}
