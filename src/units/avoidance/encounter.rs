//! What one moving body makes of another: how it swerves, and how much it slows.

use crate::math::Real;
use crate::math::lanes::*;

/// A mover passes at this factor on the sum of the radii.
const BERTH: f32 = 1.07;

/// It passes on the right of a body that is up to this part of their width to its own right.
pub(super) const RIGHT_BIAS: f32 = 0.33;

/// A swerve is spread over at least this part of their width, which keeps it finite.
const SHORTEST_RUN: f32 = 0.33;

/// The overlap with the body ahead at which a mover stops pushing, and the gap at which it starts to
/// ease off: for one that is idle, and for one that is on its way too.
const CRUSH: [(f32, f32); 2] = [(0.05, 0.005), (0.015, 0.05)];

/// What each lane's mover means to do. One that is going nowhere has no foresight.
#[derive(Clone, Copy)]
pub(super) struct Intent<S: Simd, const D: usize> {
    pub wanted: Vectors<S, D>,
    pub speed: Floats<S>,
    pub per_speed: Floats<S>,
    /// One over the seconds that it looks ahead.
    pub per_foresight: Floats<S>,
    /// The seconds that it has to go. What it would hit after that does not matter.
    pub remaining: Floats<S>,
    /// Its [`RIGHT_BIAS`], or zero.
    pub bias: Floats<S>,
}

/// Another body, as each lane sees it.
#[derive(Clone, Copy)]
pub(super) struct Encounter<S: Simd, const D: usize> {
    pub apart: Vectors<S, D>,
    pub velocity: Vectors<S, D>,
    /// The sum of the two radii.
    pub width: Floats<S>,
    pub going: bool,
}

impl<S: Simd, const D: usize> Encounter<S, D> {
    /// The sideways velocity that takes a mover clear by the time that they meet, at most twice its
    /// speed, and how pressing that is, from 0 to 1.
    #[inline(always)]
    pub fn swerve(self, intent: Intent<S, D>) -> (Vectors<S, D>, Floats<S>) {
        let (zero, one) = (self.width.constant(0.0), self.width.constant(1.0));
        let relative = intent.wanted - self.velocity;
        let squared = relative.length_squared() + intent.speed * intent.speed * 1e-6;
        let (closing, per_squared) = (squared.sqrt(), one / squared);
        // These lengths are all times the closing speed, which keeps the chain of dependent steps short.
        let (along, miss, clear) =
            (self.apart.dot(relative), relative.cross_z(self.apart), self.width * BERTH * closing);
        let hits = match D {
            2 => miss.abs().below(clear),
            _ => (self.apart.length_squared() * squared - along * along).below(clear * clear),
        };
        // About when they touch. A glancing blow comes later than one head-on.
        let time = (along + miss.abs() * 0.6 - clear).max(zero) * per_squared;
        let matters = hits
            & zero.below(along)
            & (time + self.width * intent.per_speed * (2.0 * (BERTH - 1.0)))
                .below(intent.remaining);
        let urgency = (one - time * intent.per_foresight).max(zero).masked(matters);
        // Both see the same miss, so they choose sides that agree.
        let aside = Floats::select((clear * -intent.bias).below(miss), miss - clear, miss + clear);
        let most = intent.speed * 2.0 * per_squared * closing;
        let turn = (aside / along.max(clear * SHORTEST_RUN) * urgency).min(most).max(-most);
        (relative.left() * turn, urgency * (closing * intent.per_speed).min(one))
    }

    /// Whether it is near enough to slow a mover.
    #[inline(always)]
    pub fn is_pressed(self) -> Mask<S> {
        self.apart
            .length_squared()
            .below(self.width * self.width * (1.0 + 2.0 * CRUSH[usize::from(self.going)].1))
    }

    /// The part of its speed that a mover keeps against this body: less the more they are pressed
    /// together, and never less than the other is leaving at.
    #[inline(always)]
    pub fn pace(self, intent: Intent<S, D>, heading: Vectors<S, D>) -> Floats<S> {
        let (zero, one) = (self.width.constant(0.0), self.width.constant(1.0));
        let (crush, ease) = CRUSH[usize::from(self.going)];
        let ahead = heading.dot(self.apart);
        let gap = (self.apart.length_squared() / (self.width * self.width) - one) * 0.5;
        let (room, following) = (
            (gap + crush) * (1.0 / (crush + ease)),
            self.velocity.dot(self.apart) * intent.per_speed / ahead,
        );
        Floats::select((self.width * 1e-3).below(ahead), room.max(following).max(zero), one)
    }
}
