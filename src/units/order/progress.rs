//! How a unit is getting on.

use crate::codec::{record, require};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Progress {
    /// The least length of the way that has been left.
    pub best: f32,
    /// Seconds of being obstructed since then.
    pub stalled: f32,
    /// The same over all its routes, so that no change of mind can go on for ever.
    pub record: Record,
    /// The part of its patience that this has used up.
    pub patience_used: f32,
    /// At rest, seconds since it was last disturbed.
    pub peace: f32,
}

/// The least of the way that has ever been left, the most since then, and the seconds since then.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Record {
    pub least: f32,
    pub most: f32,
    pub age: f32,
    /// The step of the last note. A unit that cruises takes few.
    pub noted: u64,
}

record!([] Record { least, most, age, noted });
record!([] Progress { best, stalled, record, patience_used, peace } check |progress| {
    let times = [progress.stalled, progress.record.age, progress.patience_used, progress.peace];
    require(times.iter().all(|&time| time >= 0.0), "a time is negative")
});

impl Default for Progress {
    fn default() -> Self {
        Self {
            best: f32::INFINITY,
            stalled: 0.0,
            record: Record { least: f32::INFINITY, most: 0.0, age: 0.0, noted: u64::MAX },
            patience_used: 0.0,
            peace: 0.0,
        }
    }
}
