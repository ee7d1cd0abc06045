//! The time in each pass, over the last few seconds of steps.

use std::collections::VecDeque;

use throng::{Pass, StepStats};

/// The milliseconds of each step, by the pass's place in [`Pass::ALL`], oldest first.
#[derive(Default)]
pub struct Timings(VecDeque<Vec<f32>>);

impl Timings {
    pub const STEPS: usize = 120;

    pub fn record(&mut self, stats: &StepStats) {
        if self.0.len() == Self::STEPS {
            self.0.pop_front();
        }
        self.0.push_back(
            Pass::ALL.iter().map(|&pass| stats.time(pass).as_secs_f32() * 1e3).collect(),
        );
    }

    pub fn steps(&self) -> impl ExactSizeIterator<Item = &[f32]> {
        self.0.iter().map(Vec::as_slice)
    }

    /// The place and the mean of each pass that took any time, in the order of the pipeline.
    pub fn means(&self) -> Vec<(usize, f32)> {
        let mean = |place| self.steps().map(|step| step[place]).sum::<f32>() / self.0.len() as f32;
        (0..Pass::ALL.len())
            .map(|place| (place, mean(place)))
            .filter(|&(_, mean)| mean > 0.0)
            .collect()
    }
}
