//! When a unit that is not getting there tries another way, settles for less, or gives up.

use std::f32::consts::TAU;

use super::progress::{Progress, Record};
use super::unit::Unit;
use crate::agents::Status;
use crate::math::Real;
use crate::units::messages::{Crowding, Felt, RouteStatus};

/// How long a unit goes without progress before it is stuck.
struct Patience {
    seconds: f32,
    /// The same for a body that is so slow that this is longer.
    beats: f32,
}

const PATIENCE: Patience = Patience { seconds: 4.0, beats: 24.0 };

/// The factor on that in a queue where nobody gets on, since a jam may yet clear.
const PATIENCE_IN_TRAFFIC: f32 = 2.0;

/// The factor for a unit that is feeling its way round an obstacle with no route, or that only walks
/// to and fro while others get on.
const LONGEST_PATIENCE: f32 = 15.0;

/// The factor on the time that a longer way would take, within which it must have paid off.
const PATIENCE_WITH_A_DETOUR: f32 = 4.0;

/// A group with more than this breadth, in radii, follows a flow from the start. That is 20 bodies.
const MANY: f32 = 4.4;

/// Beats without progress after which it wants a route round those who stand in its way: when it
/// is against one, and when it is only turning from something.
const BEATS_AGAINST_A_BODY: f32 = 2.0;
const BEATS_OF_TURNING: f32 = 4.0;

/// Beats without progress after which it counts as hindered, whatever it touches.
const BEATS_BEFORE_DITHERING: f32 = 9.0;

/// Beats without progress after which the edge of the crowd at its goal will do.
const BEATS_BEFORE_SETTLING: f32 = 6.0;

/// Beats without a push after which the crowd round a unit at rest counts as still.
const BEATS_OF_PEACE: f32 = 3.0;

impl<const D: usize> Unit<'_, D> {
    /// Notes how much of the way is left, and for how long it has been `hindered` since the last
    /// note. `wait` is for how long nobody in its queue has got on. Returns whether it is stuck.
    #[inline]
    pub(super) fn note(
        &mut self,
        remaining: f32,
        hindered: f32,
        wait: &mut f32,
        bearing: RouteStatus,
    ) -> bool {
        // A large group takes long to get through anywhere.
        let queue = (self.breadth() / (8.0 * self.kind.body.radius)).at_least(1.0).at_most(10.0);
        let (progress, body) = (&mut *self.progress, &self.kind.body);
        let is_charted = self.status.has(Status::CHARTED);
        // Shuffling along a row of bodies that bars the way is no progress.
        let is_barred = is_charted && !bearing.is_open;
        let enough = if is_barred { 3.0 } else { 0.5 } * body.radius;
        if remaining < progress.record.least - enough {
            progress.record =
                Record { least: remaining, most: remaining, ..Progress::default().record };
        }
        let step = self.shared.step;
        let steps = step.saturating_sub(std::mem::replace(&mut progress.record.noted, step));
        progress.record.most = progress.record.most.max(remaining);
        if remaining < progress.best - enough {
            *progress =
                Progress { best: remaining, record: progress.record, ..Progress::default() };
            *wait = if is_barred { *wait } else { 0.0 };
            return false;
        }
        // A new route, or a way round others, is longer. It is measured from about where it begins.
        if bearing.is_open || bearing.rerouted {
            progress.best = progress.best.max(remaining - 8.0 * body.radius);
        }
        progress.stalled += hindered;
        // On a route it may go to and fro with nothing in its way.
        let is_routed = is_charted || (self.shared.level.has_routes() && self.gait.turns_freely());
        progress.record.age += if is_routed && self.gait.top_speed > 0.0 && !bearing.guessing {
            hindered.max(steps as f32 * self.shared.dt)
        } else {
            hindered
        };
        let Patience { seconds, beats } = PATIENCE;
        let patience = seconds.max((beats * body.beat).min(60.0 * seconds));
        // A vehicle that has missed its way must drive a loop or two.
        let looping = 2.0 * TAU * self.gait.circle() / self.gait.top_speed;
        let patience = patience + looping.at_least(0.0).at_most(60.0);
        let patience = if bearing.skirting { LONGEST_PATIENCE * patience } else { patience };
        progress.patience_used += hindered / patience;
        if (bearing.is_open || self.felt.has(Felt::IN_TRAFFIC)) && !self.status.has(Status::CHASING)
        {
            progress.patience_used =
                progress.patience_used.at_most(*wait / (PATIENCE_IN_TRAFFIC * patience));
        }
        let Record { least, most, age, .. } = progress.record;
        let detour = PATIENCE_WITH_A_DETOUR * (most - least) / self.gait.top_speed;
        progress.patience_used >= 1.0 || age > (2.0 * LONGEST_PATIENCE * patience + detour) * queue
    }

    /// Whether it has failed to get on for so long that its turning about counts as being hindered.
    pub(super) fn is_dithering(&self) -> bool {
        self.progress.stalled > BEATS_BEFORE_DITHERING * self.kind.body.beat
            && !self.status.has(Status::CLEARING)
    }

    /// What other bodies mean for its way, when it shares its goal with a crowd of this radius.
    #[inline]
    pub(super) fn crowding(&self, crowd: f32) -> Crowding {
        let (body, felt) = (&self.kind.body, self.felt);
        let stalled = self.progress.stalled / body.beat;
        let is_held_up = match felt.has(Felt::IN_TRAFFIC) && !felt.has(Felt::AT_STANDING) {
            // In the open a jam turns and clears. Walls stop that.
            true => stalled > BEATS_BEFORE_SETTLING && self.shared.level.has_routes(),
            false if felt.has(Felt::AT_STANDING) => stalled > BEATS_AGAINST_A_BODY,
            false => stalled > BEATS_OF_TURNING,
        };
        Crowding {
            is_one_of_many: self.breadth().max(0.85 * crowd) > MANY * body.radius,
            is_obstructed: is_held_up || felt.has(Felt::AT_CROWD),
            stalled,
        }
    }

    /// The radius of a disc with the area of its group's bodies.
    pub(super) fn breadth(&self) -> f32 {
        self.group.and_then(|group| group.stream).map_or(0.0, |stream| stream.breadth)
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
        if self.progress.patience_used > 0.6 {
            in_crowd.at_least(2.0 * body.radius)
        } else {
            in_crowd
        }
    }
}
