//! A formation on the move. Its anchor goes along a track, and each member makes for a mark beside that.

use std::sync::Arc;

use glam::Vec2;

use super::Track;
use crate::codec::{Memoised, record, require};
use crate::limits;
use crate::math::{Real, angle};

/// The seconds between two changes of the anchor's speed.
const PACING_PERIOD: f32 = 0.25;

/// The anchor slows in proportion to how far its last member lags. At this many pitches it crawls.
const LONGEST_LAG: f32 = 4.0;
const CRAWL: f32 = 0.1;

/// After waiting for this many seconds it goes on at this part of its speed, and stragglers catch up.
const PATIENCE: f32 = 10.0;
const GOING_ON: f32 = 0.75;

/// While it wheels to its track, its outer files go this many times as fast as it does.
const WHEELING: f32 = 1.4;

#[derive(Debug, Clone)]
pub(crate) struct March {
    pub track: Arc<Memoised<Track>>,
    pub column: Column,
    /// The anchor's depth along the track at the last beat, and its speed since then.
    depth: f32,
    speed: f32,
    /// The seconds that it has lost by waiting, since it was last in shape.
    waited: f32,
}

/// What does not change about the marchers.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Column {
    /// The place of its last rank and of its first, and the distance to its furthest member.
    pub ends: [f32; 2],
    pub radius: f32,
    pub pitch: f32,
    /// The least and the most speed that all can keep, and the acceleration.
    pub speeds: [f32; 2],
    pub accel: f32,
    /// The angle from its track to the way that it faced at first.
    pub swing: f32,
    /// In 3D, the height of the track's two ends.
    pub heights: [f32; 2],
}

/// A member's place.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Place {
    /// From the anchor, with x ahead and y to the left.
    pub offset: Vec2,
    /// How far it drops back when its rank is staggered.
    pub stagger: f32,
}

/// Where a member should be.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    pub point: Vec2,
    pub height: f32,
    pub ahead: Vec2,
    /// The length of the track that is left, and whether it is still short of the track's start.
    pub left: f32,
    pub is_early: bool,
}

fn are_sound(numbers: &[f32]) -> bool {
    numbers.iter().all(|number| number.abs() <= 1e5 * limits::MAGNITUDE)
}

record!([] March { track, column, depth, speed, waited } check |march| {
    require(are_sound(&[march.depth, march.speed, march.waited]), "its anchor is impossible")
});
record!([] Column { ends, radius, pitch, speeds, accel, swing, heights } check |column| {
    let Column { ends, radius, pitch, speeds, accel, swing, heights } = *column;
    require(are_sound(&[ends, speeds, heights, [radius, pitch], [accel, swing]].concat()), "a number is impossible")
});
record!([] Place { offset, stagger } check |place| {
    require(are_sound(&[place.offset.x, place.offset.y, place.stagger]), "it is impossible")
});

impl Place {
    /// At this `offset`, among bodies that are a `pitch` apart.
    pub fn new(offset: Vec2, pitch: f32) -> Self {
        // By the golden ratio, the files of a rank stay evenly spread however narrow it becomes.
        let turns = 0.381_966 * offset.y / pitch.at_least(1e-9);
        Self { offset, stagger: pitch * (turns - libm::roundf(turns)) }
    }
}

impl March {
    pub fn new(track: Track, column: Column) -> Self {
        Self {
            track: Arc::new(track.into()),
            column,
            depth: 0.0,
            speed: column.speeds[0],
            waited: 0.0,
        }
    }

    /// The steps of a beat.
    pub fn beat(dt: f32) -> u64 {
        ((PACING_PERIOD / dt + 0.5) as u64).max(1)
    }

    /// The anchor's depth so many `seconds` after the last beat.
    pub fn depth_after(&self, seconds: f32) -> f32 {
        self.depth + self.speed * seconds
    }

    /// The depth by which it has wheeled to its track.
    fn wheeling(&self) -> f32 {
        self.column.swing.abs() * self.column.radius / (WHEELING - 1.0)
    }

    /// The mark of a `place` when the anchor is at this `depth`.
    pub fn mark(&self, Place { offset, stagger }: Place, depth: f32) -> Mark {
        let (track, [low, high]) = (&self.track, self.column.heights);
        let section = track.at(depth + offset.x - stagger * track.at(depth + offset.x).stagger());
        let mut point = section.middle + section.ahead.perp() * (offset.y * section.squeeze);
        let anchor = track.at(depth);
        if depth < self.wheeling() {
            let swing: Vec2 =
                angle::direction(self.column.swing * (1.0 - depth / self.wheeling())).0.into();
            point = anchor.middle + swing.rotate(point - anchor.middle);
        }
        let height =
            low + (high - low) * (anchor.length / track.end().length).at_least(0.0).at_most(1.0);
        let left = track.end().length - section.length;
        Mark { point, height, ahead: section.ahead, left, is_early: section.depth < 0.0 }
    }

    /// Ends a beat of so many `seconds`.
    pub fn advance(&mut self, seconds: f32) {
        self.depth = self.depth_after(seconds).at_most(self.track.end().depth);
    }

    /// Sets the speed for the next beat, given how far the last member lags, if any is marching.
    pub fn set_speed(&mut self, lag: Option<f32>, seconds: f32) {
        let Column { ends, pitch, speeds: [least, most], accel, .. } = self.column;
        let Some(lag) = lag else {
            self.speed = 0.0;
            return;
        };
        let part = (1.0 - lag / (LONGEST_LAG * pitch)).at_least(CRAWL);
        let part = if self.waited > PATIENCE { part.at_least(GOING_ON) } else { part };
        self.waited =
            if part > 0.9 { 0.0 } else { self.waited + seconds * (GOING_ON - part).at_least(0.0) };
        let coming = 2.0 * seconds * self.speed + pitch;
        let haste = self.track.haste([self.depth + ends[0] - pitch, self.depth + ends[1] + coming]);
        let haste = if self.depth < self.wheeling() { haste * WHEELING } else { haste };
        self.speed =
            (most * part / haste).at_most(self.speed + 0.5 * accel * seconds).at_least(least);
    }
}
