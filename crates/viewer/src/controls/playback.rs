//! How many steps a frame takes.

use std::time::Duration;

use throng::{Clock, World};

pub struct Playback {
    pub paused: bool,
    /// The world's seconds for each real one.
    pub speed: f32,
    clock: Clock,
}

impl Playback {
    pub const SLOWEST: f32 = 1.0 / 32.0;
    pub const FASTEST: f32 = 32.0;

    pub fn new<const D: usize>(world: &World<D>, paused: bool) -> Self {
        Self { paused, speed: 1.0, clock: Clock::new(world).max_steps(u32::MAX) }
    }

    pub fn scale_speed(&mut self, factor: f32) {
        self.speed = (self.speed * factor).clamp(Self::SLOWEST, Self::FASTEST);
    }

    /// The steps that a frame of this many seconds brings due.
    pub fn advance(&mut self, seconds: f32) -> u32 {
        let time = Duration::try_from_secs_f32(seconds * self.speed).unwrap_or_default();
        if self.paused { 0 } else { self.clock.advance(time) }
    }

    /// How far to draw between the last two steps. A paused world is drawn as it is.
    pub fn blend(&self) -> f32 {
        if self.paused { 1.0 } else { self.clock.blend() }
    }
}
