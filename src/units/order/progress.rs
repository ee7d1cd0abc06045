//! When a unit that is not getting there tries another way, settles for less, or gives up.

use super::duty::Unit;
use crate::agents::{Body, Status};
use crate::codec::{record, require};
use crate::math::Real;
use crate::units::messages::Felt;

/// How long a unit goes without progress before it is stuck.
struct Patience {
    seconds: f32,
    /// The same for a body that is so slow that this is longer.
    beats: f32,
}

const PATIENCE: Patience = Patience { seconds: 4.0, beats: 24.0 };

/// Among others who are on their way too, a jam may yet clear.
const PATIENCE_IN_TRAFFIC: Patience = Patience { seconds: 60.0, beats: 360.0 };

/// The depth of the crowd round a target, in radii.
const FRONT: f32 = 40.0;

/// Beats without progress after which the edge of the crowd at its goal will do.
const BEATS_BEFORE_SETTLING: f32 = 6.0;

/// Beats without progress after which it gives way to oncoming traffic.
const BEATS_BEFORE_RETREAT: f32 = 9.0;

/// Beats without a push after which the crowd round a unit at rest counts as still.
const BEATS_OF_PEACE: f32 = 3.0;

/// How a unit is getting on.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Progress {
    /// The least length of the way that has been left.
    pub best: f32,
    /// The length that was left when it last took note.
    pub last: f32,
    /// Seconds of being obstructed since then.
    pub stalled: f32,
    /// The part of its patience that this has used up.
    pub weary: f32,
    /// Whether something that may yet clear has held it up since then.
    pub patient: bool,
    /// At rest, seconds since it was last disturbed.
    pub peace: f32,
}

record!([] Progress { best, last, stalled, weary, patient, peace } check |progress| {
    let times = [progress.stalled, progress.weary, progress.peace];
    require(times.iter().all(|&time| time >= 0.0), "a time is negative")
});

impl Default for Progress {
    fn default() -> Self {
        Self {
            best: f32::INFINITY,
            last: 0.0,
            stalled: 0.0,
            weary: 0.0,
            patient: false,
            peace: 0.0,
        }
    }
}

impl Progress {
    /// Whether it has been held up for long enough to give way to oncoming traffic.
    #[inline]
    pub(super) fn is_deadlocked(&self, body: &Body) -> bool {
        self.stalled > BEATS_BEFORE_RETREAT * body.beat
    }
}

/// What follows from a unit's progress.
#[derive(Default)]
pub(super) struct Note {
    pub stuck: bool,
    /// Whether the way round that it chose ends at a wall.
    pub dead_end: bool,
}

impl<const D: usize> Unit<'_, D> {
    /// Notes how much of the way is left, and for how long it has been `hindered` since the last note.
    #[inline]
    pub(super) fn note(&mut self, remaining: f32, hindered: f32) -> Note {
        let (progress, body) = (&mut *self.progress, &self.kind.body);
        let gained = std::mem::replace(&mut progress.last, remaining) - remaining;
        if remaining < progress.best - 0.5 * body.radius {
            *progress = Progress { best: remaining, last: remaining, ..Progress::default() };
            return Note::default();
        }
        // Close to its target, what is in a chaser's way is the fight itself, which shoving will not clear.
        let at_the_front = self.status.has(Status::CHASING) && remaining < FRONT * body.radius;
        progress.patient = (progress.patient || self.felt.has(Felt::IN_TRAFFIC)) && !at_the_front;
        let Patience { seconds, beats } =
            if progress.patient { PATIENCE_IN_TRAFFIC } else { PATIENCE };
        // A large group takes long to get through anywhere.
        let stream = self.group.and_then(|group| group.stream).filter(|_| progress.patient);
        let queue = stream.map_or(1.0, |stream| stream.breadth / (8.0 * body.radius));
        let patience = seconds.max((beats * body.beat).min(60.0 * seconds))
            * queue.at_least(1.0).at_most(10.0);
        let turns = |stalled: f32| (stalled / (BEATS_BEFORE_SETTLING * body.beat)) as u32;
        let dead_end = self.felt.has(Felt::WALLED)
            && turns(progress.stalled + hindered) > turns(progress.stalled);
        progress.stalled += hindered;
        // In traffic, winning back lost ground restores its patience, and giving way costs none.
        let regained = if progress.patient && body.radius > 0.0 {
            gained / body.radius * body.beat * 3.0
        } else {
            0.0
        };
        if !self.status.has(Status::RETREATING) && hindered > 0.0 {
            let spent = hindered - regained.clamp(-3.0 * hindered, 3.0 * hindered);
            progress.weary = (progress.weary + spent / patience).max(0.0);
        }
        Note { stuck: progress.weary >= 1.0, dead_end }
    }

    /// Whether other bodies have kept it from getting any further, for long enough to settle.
    pub(super) fn is_crowded_out(&self) -> bool {
        self.felt.has(Felt::BLOCKED)
            && self.progress.stalled > BEATS_BEFORE_SETTLING * self.kind.body.beat
    }

    /// Counts this step toward the time for which nothing has disturbed it, and says whether that is long.
    pub(super) fn is_left_in_peace(&mut self) -> bool {
        let disturbed = self.status.has(Status::MOVED) || self.felt.has(Felt::IN_TRAFFIC);
        self.progress.peace = if disturbed { 0.0 } else { self.progress.peace + self.shared.dt };
        self.progress.peace > (BEATS_OF_PEACE * self.kind.body.beat).at_most(2.0)
    }

    /// The distance from its goal within which others have left it no better place. It shares that
    /// goal with a group of radius `crowd`.
    #[inline]
    pub(super) fn near_enough(&self, crowd: f32) -> f32 {
        let (felt, body) = (self.felt, &self.kind.body);
        if !felt.has(Felt::BLOCKED | Felt::AT_CROWD) {
            return 0.0;
        }
        let stalled = self.progress.stalled > BEATS_BEFORE_SETTLING * body.beat;
        if felt.has(Felt::GOAL_TAKEN) || (felt.has(Felt::AT_CROWD) && stalled) {
            return f32::INFINITY;
        }
        let in_crowd =
            if felt.has(Felt::AT_CROWD) || stalled { crowd } else { crowd.at_most(body.radius) };
        if self.progress.weary > 0.6 { in_crowd.at_least(2.0 * body.radius) } else { in_crowd }
    }
}
