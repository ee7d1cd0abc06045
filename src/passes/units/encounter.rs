//! What one moving body makes of another: how it swerves, and how much it slows.

use crate::math::{Real, Vector};

/// A mover passes at this factor on the sum of the radii.
const BERTH: f32 = 1.07;

/// It passes on the right of a body that is up to this part of their width to its own right.
const RIGHT_BIAS: f32 = 0.33;

/// A swerve is spread over at least this part of their width, which keeps it finite.
const SHORTEST_RUN: f32 = 0.35;

/// The overlap with the body ahead at which a mover stops pushing, and the gap at which it starts to ease off.
const CRUSH: (f32, f32) = (0.05, 0.005);

/// What a mover means to do. One that is going nowhere has no foresight.
#[derive(Clone, Copy)]
pub(super) struct Intent<T, const D: usize> {
    pub wanted: Vector<T, D>,
    pub speed: T,
    pub foresight: T,
    /// The reciprocals of the speed and of the foresight.
    pub per_speed: T,
    pub per_foresight: T,
    /// How far it has to go. What it would hit after that does not matter.
    pub remaining: T,
}

/// Another body, as a mover sees it.
#[derive(Clone, Copy)]
pub(super) struct Encounter<T, const D: usize> {
    pub apart: Vector<T, D>,
    pub squared: T,
    pub velocity: Vector<T, D>,
    /// The sum of the two radii.
    pub width: T,
}

impl<T: Real, const D: usize> Encounter<T, D> {
    /// The sideways velocity that takes a mover clear by the time that they meet, at most twice its
    /// speed, and how pressing that is, from 0 to 1.
    #[inline(always)]
    pub fn swerve(self, intent: Intent<T, D>) -> (Vector<T, D>, T) {
        let zero = self.width.constant(0.0);
        let relative = intent.wanted - self.velocity;
        let closing = relative.length().at_least(intent.speed * 1e-3);
        let slowness = zero.constant(1.0) / closing;
        let course = relative * slowness;
        let (along, miss, clear) =
            (self.apart.dot(course), course.cross_z(self.apart), self.width * BERTH);
        let depth = clear * clear - (self.squared - along * along);
        // How far the mover itself goes before they touch.
        let travel =
            (along - depth.at_least(zero).sqrt()).at_least(zero) * (intent.speed * slowness);
        let in_time = travel.below(intent.foresight)
            & (travel + self.width * (2.0 * (BERTH - 1.0))).below(intent.remaining);
        let urgency = (-(travel * intent.per_foresight) + 1.0)
            .masked(zero.below(along) & zero.below(depth) & in_time);
        // Both see the same miss, so they choose sides that agree.
        let aside = T::select((clear * -RIGHT_BIAS).below(miss), miss - clear, miss + clear);
        let rate = aside * closing * urgency / along.at_least(self.width * SHORTEST_RUN);
        let most = intent.speed * 2.0;
        (
            course.left() * rate.at_most(most).at_least(-most),
            urgency * (closing * intent.per_speed).at_most(zero.constant(1.0)),
        )
    }

    /// The part of its speed that a mover keeps against this body: less the more they are pressed
    /// together, and never less than the other is leaving at.
    #[inline(always)]
    pub fn pace(self, intent: Intent<T, D>, heading: Vector<T, D>) -> T {
        let (zero, one) = (self.width.constant(0.0), self.width.constant(1.0));
        let ahead = heading.dot(self.apart);
        let room =
            (self.squared.sqrt() / self.width + (CRUSH.0 - 1.0)) * (1.0 / (CRUSH.0 + CRUSH.1));
        let following = self.velocity.dot(self.apart) * intent.per_speed / ahead;
        T::select((self.width * 1e-3).below(ahead), room.at_least(following).at_least(zero), one)
    }
}
