//! The progress bar.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

const DELAY: Duration = Duration::from_millis(500);

/// A bar on standard error, if that is a terminal and the run turns out to be long.
pub struct Progress {
    bar: ProgressBar,
    started: Instant,
}

impl Progress {
    pub fn new(steps: u64) -> Self {
        let style = ProgressStyle::with_template("{bar:40} {pos} of {len}, {eta} left {msg}");
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::new(steps)
            .with_style(style)
            .with_finish(indicatif::ProgressFinish::AndClear);
        Self { bar, started: Instant::now() }
    }

    /// Starts again for a `stage` of so many steps, unless it is at that one.
    pub fn enter(&self, stage: &'static str, steps: u64) {
        if self.started.elapsed() > DELAY && self.bar.message() != stage {
            self.bar.reset();
            self.bar.set_length(steps);
            self.bar.set_message(stage);
        }
    }

    pub fn show(&self, step: u64) {
        if self.started.elapsed() > DELAY {
            self.bar.set_position(step);
        }
    }
}
