//! Times as figures.

use std::time::Duration;

use serde::{Serialize, Serializer};

use crate::{Call, StepStats};

pub(super) fn ms(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

/// The time of a step, with the calls before it.
pub(super) fn with_calls(stats: &StepStats) -> Duration {
    Call::ALL.iter().map(|&call| stats.call_time(call)).sum::<Duration>() + stats.total()
}

/// A part of a whole, from 0 to 1.
pub(super) fn share(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { (part / whole).clamp(0.0, 1.0) } else { 0.0 }
}

/// A number to three digits, with no exponent.
pub fn brief(value: f64) -> String {
    format!("{value:.2e}").parse::<f64>().unwrap_or(value).to_string()
}

/// Writes named values as one object, in their order.
pub(super) fn as_object<S: Serializer>(
    entries: &[(impl Serialize, impl Serialize)],
    out: S,
) -> Result<S::Ok, S::Error> {
    out.collect_map(entries.iter().map(|(name, value)| (name, value)))
}

/// The spread of some times.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize)]
#[non_exhaustive]
pub struct Spread {
    /// Their mean.
    pub mean: f64,
    /// Half are no longer than this.
    pub median: f64,
    /// 99 in 100 are no longer than this.
    pub p99: f64,
    /// The longest.
    pub max: f64,
}

impl Spread {
    /// With no values, all is zero.
    #[doc(hidden)]
    pub fn of(values: impl IntoIterator<Item = f64>) -> Self {
        let mut values: Vec<f64> = values.into_iter().collect();
        values.sort_unstable_by(f64::total_cmp);
        let percentile = |percent: usize| {
            (values.len() * percent).div_ceil(100).checked_sub(1).map_or(0.0, |place| values[place])
        };
        Self {
            mean: values.iter().fold(0.0, |sum, value| sum + value) / values.len().max(1) as f64,
            median: percentile(50),
            p99: percentile(99),
            max: percentile(100),
        }
    }
}
