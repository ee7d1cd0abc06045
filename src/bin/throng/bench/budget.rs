//! The most agents whose step fits a budget.

use throng::limits;

use super::case::{Means, Plan};
use super::results::CaseResult;
use crate::failure::Failure;

/// The part of the budget that a count may use. The rest is for the dearer stretches of a longer run.
const USABLE: f64 = 0.95;

/// A count that takes at least this part of what it may is near enough.
const NEAR: f64 = 0.96;

/// The largest case that fits, to within a few percent. Each count that is tried is warmed up and timed in full.
pub fn most_within(budget: f64, plan: &Plan, means: Means) -> Result<CaseResult, Failure> {
    let (mut best, mut fits, mut too_many, mut agents) = (None, 0, limits::AGENTS + 1, 2000);
    while too_many as f64 * NEAR > fits as f64 + NEAR {
        let case = plan.measure(&[(&plan.warm(Some(agents))?, means)])?.remove(0);
        let used = case.ms / (USABLE * budget);
        if used <= 1.0 {
            (best, fits) = (Some(case), agents);
        } else {
            too_many = agents;
        }
        if (NEAR..=1.0).contains(&used) {
            break;
        }
        // Time grows about as the count does. The guess stays clear of both ends, so the search closes in.
        let guess = (agents as f64 * (0.5 * (1.0 + NEAR) / used).min(10.0)) as usize;
        let margin = (too_many - fits).min(agents) / 50;
        agents = guess.min(too_many - 1 - margin).max(fits + 1 + margin);
    }
    best.ok_or_else(|| {
        Failure::BadInput(format!("--budget {budget}: not even one agent fits, so allow more"))
    })
}
