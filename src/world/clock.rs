//! Turning frames of any length into whole steps.

use std::time::Duration;

use super::World;

/// A fixed-step clock for a game loop.
///
/// ```
/// # use std::time::Duration;
/// # use throng::{Clock, Settings, World2};
/// # let mut world = World2::new(Settings::new())?;
/// # let (frame_time, mut instances) = (Duration::from_millis(40), Vec::new());
/// let mut clock = Clock::new(&world);
/// // Each frame:
/// for _ in 0..clock.advance(frame_time) {
///     world.step();
/// }
/// world.write_instances(clock.blend(), &mut instances);
/// # assert_eq!(world.steps(), 2);
/// # Ok::<(), throng::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Clock {
    step: Duration,
    /// Time that has passed and is not yet a whole step.
    owed: Duration,
    max_steps: u32,
}

impl Clock {
    /// A clock that ticks at the world's rate, and catches up by at most 8 steps a frame.
    pub fn new<const D: usize>(world: &World<D>) -> Self {
        Self {
            step: Duration::from_secs_f32(world.settings().dt),
            owed: Duration::ZERO,
            max_steps: 8,
        }
    }

    /// Sets the most steps that one frame may ask for, at least 1. Time beyond that is dropped,
    /// so a slow frame cannot make the next one slower.
    #[must_use]
    pub fn max_steps(self, max_steps: u32) -> Self {
        Self { max_steps: max_steps.max(1), ..self }
    }

    /// Counts a frame's time, and returns how many steps are now due.
    #[must_use = "the world must be stepped this many times"]
    pub fn advance(&mut self, frame: Duration) -> u32 {
        let (owed, step) = (self.owed.saturating_add(frame).as_nanos(), self.step.as_nanos());
        self.owed = Duration::from_nanos((owed % step) as u64);
        (owed / step).min(self.max_steps.into()) as u32
    }

    /// How far the clock is into the next step, from 0 to 1.
    pub fn blend(&self) -> f32 {
        self.owed.div_duration_f32(self.step)
    }
}
