//! The avoidance rule. A mover tries a fan of courses round the one that it would prefer, and takes
//! the cheapest. A course costs the progress that it loses, the turn that it needs, and the worst
//! blow that it leads to: how hard it would hit a body or a wall, times how soon.

use crate::math::Real;
use crate::math::lanes::*;

/// Costs are measured against the progress of a course, which is 1 straight ahead and 0 sideways.
pub(super) struct Rule {
    /// The factor on the sum of two radii at which bodies pass, so that they do not brush.
    berth: f32,
    /// The cost of a blow at the mover's full speed, that comes at once: against a body, and against
    /// a wall. Both are above 1, so going along a thing is better than going into it.
    blow: f32,
    wall: f32,
    /// The part of a blow that falls to a mover: when the other is on its way too, and when it is
    /// in the same queue, where turning aside gains nothing.
    pub mutual: f32,
    pub queuing: f32,
    /// The part of a blow that is let off on a course at right angles to the favoured side. When every
    /// course is blocked all then veer that way, so a jam turns and clears.
    veer: f32,
    /// The cost of a right angle to the other side, which makes two who meet choose sides that agree.
    other_side: f32,
    /// The cost of a right angle from the last course, which keeps it to one side of a long row.
    change: f32,
    /// A blow straight ahead that costs less than this is not worth a turn.
    pub trifle: f32,
    /// As parts of the sum of two radii: the gap at which a mover starts to ease off, the overlap at
    /// which it stops pushing, and how far ahead the other must be. Bodies at its side let it by.
    ease: f32,
    crush: f32,
    ahead: f32,
}

pub(super) const RULE: Rule = Rule {
    berth: 1.05,
    blow: 3.0,
    wall: 8.0,
    mutual: 0.5,
    queuing: 0.3,
    veer: 0.8,
    other_side: 0.3,
    change: 0.2,
    trifle: 0.1,
    ease: 0.02,
    crush: 0.03,
    ahead: 0.45,
};

/// The courses, as the tangent of half of each one's angle to the left. So no turn needs
/// trigonometry. They are 0, 7, 17, 31, 48, 70, 90 and 111 degrees to each side.
const FAN: [f32; 15] =
    [0.0, -0.06, 0.06, -0.15, 0.15, -0.28, 0.28, -0.45, 0.45, -0.7, 0.7, -1.0, 1.0, -1.45, 1.45];

/// The same as a cosine and a sine each.
pub(super) const COURSES: [(f32, f32); FAN.len()] = {
    let (mut courses, mut number) = ([(1.0, 0.0); FAN.len()], 0);
    while number < FAN.len() {
        let (turn, scale) = (FAN[number], 1.0 / (FAN[number] * FAN[number] + 1.0));
        courses[number] = ((1.0 - turn * turn) * scale, turn * 2.0 * scale);
        number += 1;
    }
    courses
};

/// The same with a course a lane.
pub(super) const ACROSS_LANES: [[f32; MAX_LANES]; 2] = {
    let (mut lanes, mut number) = ([[0.0; MAX_LANES]; 2], 0);
    while number < FAN.len() {
        (lanes[0][number], lanes[1][number]) = COURSES[number];
        number += 1;
    }
    lanes
};

/// The cosine and the sine of a `turn`, which is the tangent of half its angle.
#[inline(always)]
pub(super) fn rotation<T: Real>(turn: T) -> (T, T) {
    let scale = turn.constant(1.0) / (turn * turn + 1.0);
    ((-(turn * turn) + 1.0) * scale, turn * 2.0 * scale)
}

/// What each lane's mover means to do.
#[derive(Clone, Copy)]
pub(super) struct Intent<S: Simd, const D: usize> {
    /// The unit vector along its preferred course, and the one to the left of that.
    pub ahead: Vectors<S, D>,
    pub left: Vectors<S, D>,
    pub per_speed: Floats<S>,
    /// The length that it looks ahead, and the length of the way that it has left.
    pub foresight: Floats<S>,
    pub remaining: Floats<S>,
}

/// Another body, as each lane sees it.
#[derive(Clone, Copy)]
pub(super) struct Encounter<S: Simd, const D: usize> {
    pub apart: Vectors<S, D>,
    /// The velocity that it means to have.
    pub velocity: Vectors<S, D>,
    /// The sum of the two radii.
    pub width: Floats<S>,
}

/// An encounter in the mover's own axes and at its own speed, ready for any course.
#[derive(Clone, Copy)]
pub(super) struct Threat<S: Simd> {
    apart: [Floats<S>; 2],
    velocity: [Floats<S>; 2],
    /// The parts of `apart · velocity` and of `velocity²` that no course changes.
    drift: Floats<S>,
    squared: Floats<S>,
    /// The square of the distance, less that of the berth.
    gap: Floats<S>,
    /// Its foresight over that, and the length after which it no longer matters.
    sight: Floats<S>,
    latest: Floats<S>,
    weight: Floats<S>,
}

impl<S: Simd, const D: usize> Encounter<S, D> {
    /// `share` is the part of the getting out of the way that falls to the mover.
    #[inline(always)]
    pub fn threat(self, intent: Intent<S, D>, share: Floats<S>) -> Threat<S> {
        let (velocity, berth) = (self.velocity * intent.per_speed, self.width * RULE.berth);
        let gap = (self.apart.length_squared() - berth * berth).max(berth * berth * 1e-3);
        let (along, one) = (self.apart.dot(intent.ahead), gap.constant(1.0));
        let inverse = one / (gap * berth);
        Threat {
            apart: [along, self.apart.dot(intent.left)],
            velocity: [velocity.dot(intent.ahead) * 2.0, velocity.dot(intent.left) * 2.0],
            drift: self.apart.dot(velocity),
            squared: velocity.length_squared() + 1.0,
            gap,
            sight: intent.foresight * berth * inverse,
            latest: intent.remaining - (berth - self.width) * 2.0,
            weight: share * gap * inverse * RULE.blow,
        }
    }

    /// The part of its speed that a mover keeps against this body: what the other is leaving at, and
    /// less beyond that the more they are pressed together.
    #[inline(always)]
    pub fn pace(self, per_speed: Floats<S>, heading: Vectors<S, D>) -> Floats<S> {
        let (zero, one) = (self.width.constant(0.0), self.width.constant(1.0));
        let ahead = heading.dot(self.apart);
        let gap = (self.apart.length_squared() / (self.width * self.width) - one) * 0.5;
        let room = (gap + RULE.crush) * (1.0 / (RULE.crush + RULE.ease));
        let following = self.velocity.dot(self.apart) * per_speed / ahead;
        let is_ahead = (self.width * RULE.ahead).below(ahead);
        Floats::select(
            is_ahead,
            (room.max(following) + room.min(following).max(zero)).max(zero),
            one,
        )
    }
}

/// Whether a body is near enough to slow a mover.
#[inline(always)]
pub(super) fn is_pressed<S: Simd, const D: usize>(
    apart: Vectors<S, D>,
    width: Floats<S>,
) -> Mask<S> {
    apart.length_squared().below(width * width * (1.0 + 2.0 * RULE.ease))
}

impl<S: Simd> Threat<S> {
    /// That of one `lane`, in every lane.
    #[inline(always)]
    pub fn of_lane(&self, lane: usize) -> Self {
        Self {
            apart: [self.apart[0].spread(lane), self.apart[1].spread(lane)],
            velocity: [self.velocity[0].spread(lane), self.velocity[1].spread(lane)],
            drift: self.drift.spread(lane),
            squared: self.squared.spread(lane),
            gap: self.gap.spread(lane),
            sight: self.sight.spread(lane),
            latest: self.latest.spread(lane),
            weight: self.weight.spread(lane),
        }
    }

    /// The lanes for which it can matter at all.
    #[inline(always)]
    pub fn is_real(&self) -> Mask<S> {
        self.weight.constant(0.0).below(self.weight)
    }

    /// The blow on the course with this cosine and sine.
    #[inline(always)]
    pub fn blow(&self, cos: Floats<S>, sin: Floats<S>) -> Floats<S> {
        let zero = self.gap.constant(0.0);
        let closing = self.apart[0] * cos + self.apart[1] * sin - self.drift;
        let squared = self.squared - self.velocity[0] * cos - self.velocity[1] * sin;
        // Over the berth, this is the speed at which they meet. They do so after going `gap / haste`.
        let impact = (closing * closing - squared * self.gap).max(zero).sqrt();
        let haste = closing + impact;
        let matters = self.gap.below(haste * self.latest) & zero.below(closing) & self.is_real();
        (impact * self.weight * urgency(haste * self.sight)).masked(matters)
    }
}

/// From 0 for what is met at the end of its foresight, to 1 at a third of that. `sooner` is the foresight over the
/// length that it goes until then.
#[inline(always)]
fn urgency<S: Simd>(sooner: Floats<S>) -> Floats<S> {
    ((sooner + -1.0) * 0.5).max(sooner.constant(0.0)).min(sooner.constant(1.0))
}

/// The nearest wall on one side of each lane, taken for a plane.
#[derive(Clone, Copy)]
pub(super) struct Flank<S: Simd, const D: usize> {
    /// The unit vector toward it, or zero, and its distance from the mover's centre.
    pub toward: Vectors<S, D>,
    pub distance: Floats<S>,
}

impl<S: Simd, const D: usize> Flank<S, D> {
    #[inline(always)]
    pub fn hides(self, apart: Vectors<S, D>) -> Mask<S> {
        self.distance.below(apart.dot(self.toward))
    }

    /// The blow on a course. Navigation has seen to the preferred one, so only what a turn adds counts.
    #[inline(always)]
    pub fn blow(
        self,
        intent: Intent<S, D>,
        radius: Floats<S>,
        (cos, sin): (f32, f32),
    ) -> Floats<S> {
        let (zero, straight) = (radius.constant(0.0), self.toward.dot(intent.ahead));
        let impact =
            (straight * cos + self.toward.dot(intent.left) * sin - straight.max(zero)).max(zero);
        let gap = (self.distance - radius).max(radius * 1e-3);
        impact * urgency(impact * intent.foresight * 0.5 / gap) * RULE.wall
    }
}

/// The cheapest turn, given each course's worst blow, the `last` turn, and the side that is
/// `favoured`: 1 for left and -1 for right.
#[inline(always)]
pub(super) fn choose<S: Simd>(
    blows: &[Floats<S>; FAN.len()],
    last: Floats<S>,
    favoured: Floats<S>,
) -> Floats<S> {
    let mut best = (last.constant(f32::INFINITY), last.constant(0.0));
    for ((turn, (cos, sin)), &blow) in FAN.into_iter().zip(COURSES).zip(blows) {
        let toward = favoured * sin;
        let cost = blow - blow * toward * RULE.veer
            + (1.0 - cos)
            + (last + -turn).abs() * RULE.change
            + (-toward + sin.abs()) * (0.5 * RULE.other_side);
        let is_better = cost.below(best.0);
        best = (
            Floats::select(is_better, cost, best.0),
            Floats::select(is_better, last.constant(turn), best.1),
        );
    }
    best.1
}
