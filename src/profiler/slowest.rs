//! The slowest steps, and what happened in them.

use serde::Serialize;

use super::spread::{Spread, brief, ms, with_calls};
use crate::{Call, Pass, StepStats};

const LISTED: usize = 5;

/// A cause is named if it explains this part of what a step took beyond the usual.
const LEAST_PART: f64 = 0.2;

/// One of the slowest steps.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct SlowStep {
    /// How many steps had been taken before it, which is the `step` of its orders in a scenario.
    pub step: u64,
    /// Its milliseconds, with the calls before it.
    pub ms: f64,
    /// That over the median's.
    pub times_median: f64,
    /// What happened in it, the dearest first.
    pub cause: String,
}

pub(super) fn find(history: &[StepStats], first_step: u64) -> Vec<SlowStep> {
    let median = |time: &dyn Fn(&StepStats) -> f64| Spread::of(history.iter().map(time)).median;
    let usual = median(&|stats| ms(with_calls(stats))).max(1e-9);
    let passes =
        Vec::from_iter(Pass::ALL.iter().map(|&pass| median(&|stats| ms(stats.time(pass)))));
    let calls =
        Vec::from_iter(Call::ALL.iter().map(|&call| median(&|stats| ms(stats.call_time(call)))));

    let mut steps = Vec::from_iter((first_step..).zip(history));
    steps.sort_by_key(|(_, stats)| std::cmp::Reverse(with_calls(stats)));
    let describe = |&(step, stats): &(u64, &StepStats)| {
        let time = ms(with_calls(stats));
        let of_calls =
            Call::ALL.iter().zip(&calls).filter(|(call, _)| stats.call_count(**call) > 0);
        let of_calls = of_calls.map(|(&call, usual)| {
            (ms(stats.call_time(call)) - usual, made(call, stats.call_count(call)))
        });
        let of_passes = Pass::ALL
            .iter()
            .zip(&passes)
            .map(|(&pass, usual)| (ms(stats.time(pass)) - usual, done(pass, stats)));
        let mut causes = Vec::from_iter(of_calls.chain(of_passes));
        causes.sort_by(|a, b| b.0.total_cmp(&a.0));
        let least = (LEAST_PART * (time - usual)).min(causes[0].0).max(0.05 * usual);
        let named = causes.iter().take_while(|(extra, _)| *extra >= least);
        let mut named =
            Vec::from_iter(named.map(|(extra, cause)| format!("{cause} (+{} ms)", brief(*extra))));
        // Orders and edits can be quick to give, and leave their work to the step.
        let quick = Call::ALL
            .iter()
            .map(|&call| (call, stats.call_count(call)))
            .filter(|&(_, count)| count > 0);
        let quick = quick.map(|(call, count)| made(call, count));
        let quick =
            Vec::from_iter(quick.filter(|call| !named.iter().any(|cause| cause.starts_with(call))));
        named.extend(
            (!named.is_empty() && !quick.is_empty())
                .then(|| format!("after {}", quick.join(" and "))),
        );
        named.extend((step == 0).then(|| "in the first step".into()));
        let cause = if named.is_empty() { "nothing unusual".into() } else { named.join(", ") };
        SlowStep { step, ms: time, times_median: time / usual, cause }
    };
    steps.iter().take(LISTED).map(describe).collect()
}

/// Some calls, in words.
fn made(call: Call, count: u64) -> String {
    match (call, count) {
        (Call::Orders, 1) => "an order".into(),
        (Call::Orders, ..10) => format!("{count} orders"),
        (Call::Orders, _) => format!("a burst of {count} orders"),
        (Call::Edits, 1) => "an edit".into(),
        (Call::Spawns, 1) => "a spawn or despawn".into(),
        (Call::Spawns, _) => format!("{count} spawns or despawns"),
        (Call::Queries, 1) => "a query".into(),
        (Call::Edits | Call::Queries, _) => format!("{count} {call}"),
    }
}

/// The work of a pass, in words.
fn done(pass: Pass, stats: &StepStats) -> String {
    match pass {
        Pass::Index if stats.rebuilt() => "a rebuild of the index".into(),
        Pass::Neighbours if stats.rebuilt() => "fresh lists of neighbours".into(),
        Pass::Routes if stats.route_work() > 0 => {
            format!("routes over {} tiles", stats.route_work())
        }
        Pass::Contacts => format!("{} contacts", stats.contacts()),
        pass => format!("the {pass} pass"),
    }
}
