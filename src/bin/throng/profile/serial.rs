//! How much of a step further threads could not help with, from a run on one.

use std::time::Duration;

use throng::formats::Run;

use crate::failure::Failure;
use crate::progress::Progress;

/// The share over some `steps`. The first of them sets the world up, and is left out.
pub fn measure<const D: usize>(mut run: Run<D>, steps: u64) -> Result<Option<f64>, Failure> {
    let (mut serial, mut total, progress) = (Duration::ZERO, Duration::ZERO, Progress::new(steps));
    for step in 0..steps {
        run.world_mut().set_profiling(step > 0);
        run.step()?;
        if let Some(time) = run.world().profile().and_then(|profile| profile.serial()) {
            (serial, total) = (serial + time, total + run.world().stats().total());
        }
        progress.show(step);
    }
    Ok((!total.is_zero()).then(|| serial.div_duration_f64(total)))
}
