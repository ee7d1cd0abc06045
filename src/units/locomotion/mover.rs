//! How a unit turns and changes speed in one step. It turns first, then goes along its new heading.

use crate::math::motion::{Turn, turn_between};
use crate::math::pace::Stride;
use crate::math::turn::{turn_limit, turn_toward};
use crate::math::{Point, Real, Space, Vector, angle};
use crate::units::messages::{Gear, Leg};
use crate::units::{Gait, Limit};

/// The fastest that a vehicle turns on the spot when it has no room to drive, in radians a second.
const FASTEST_PIVOT: f32 = 0.8;

/// A unit in the course of a step.
pub(super) struct Mover<const D: usize> {
    pub gait: Gait,
    pub heading: Point<D>,
    /// Negative if it is going backward.
    pub speed: f32,
    /// How far it has gone in this step.
    pub travel: Point<D>,
    pub limit: Option<Limit>,
    /// What avoidance adds to the wanted velocity, and the part of the speed that it takes off.
    pub swerve: Point<D>,
    pub slowing: f32,
    /// The part of its steps that walls leave it, which is all that it can turn in.
    pub grip: f32,
    /// Whether it is driving straight on, to get its goal out of its turning circle.
    pub clearing: bool,
}

/// The direction and the speed that avoidance makes of going `toward` something at speed `top`.
#[inline(always)]
pub(crate) fn dodged<T: Real, const D: usize>(
    toward: Vector<T, D>,
    top: T,
    swerve: Vector<T, D>,
    slowing: T,
) -> (Vector<T, D>, T) {
    let velocity = toward * top + swerve;
    let (length, straight) = (velocity.length(), swerve.is_tiny());
    let direction = Vector::select(
        straight | velocity.is_tiny(),
        toward,
        velocity * (top.constant(1.0) / length),
    );
    (direction, T::select(straight, top, length.at_most(top)) * (-slowing + 1.0))
}

impl<const D: usize> Mover<D> {
    /// Comes to rest, or flies on if it cannot. Returns whether it is at rest.
    #[inline]
    pub fn rest(&mut self) -> bool {
        let target = self.gait.resting_speed(self.speed);
        self.go(self.gait.pace.toward(self.speed.into(), target.into()), target);
        self.speed == 0.0
    }

    /// Takes a step of stopping in `distance`. Returns whether it is at rest.
    pub fn brake(&mut self, distance: &mut f64) -> bool {
        let stride = self.gait.pace.stop_in(self.speed.into(), *distance);
        *distance = (*distance - stride.length.abs()).max(0.0);
        self.go(stride, 0.0);
        self.speed == 0.0
    }

    /// Comes to rest, turning to look along `direction`.
    pub fn watch(&mut self, direction: Point<D>) {
        let stride = self.gait.pace.toward(self.speed.into(), 0.0);
        if stride.length == 0.0 {
            self.turn(direction, stride);
        }
        self.go(stride, 0.0);
    }

    /// Follows a velocity that the host wants.
    pub fn follow(&mut self, velocity: Point<D>) {
        let direction = velocity.direction_or(self.heading);
        let mut target = velocity.length().at_most(self.gait.top_speed);
        if self.gait.turn_radius == 0.0 {
            target *= turn_toward(self.heading, direction, self.gait.max_turn)
                .dot(direction)
                .clamp(0.0, 1.0);
        }
        let target = target.at_least(self.gait.min_speed);
        let stride = self.gait.pace.toward(self.speed.into(), target.into());
        self.turn(direction, stride);
        self.go(stride, target);
    }

    /// Takes a step of a `leg` in another gear than forward. Returns whether it is at rest at its end.
    #[inline(never)]
    pub fn shunt(&mut self, leg: &Leg<D>) -> bool {
        let (gait, toward) = (self.gait, leg.direction(&self.gait, self.heading));
        let top = gait.reverse_speed.at_most(leg.top_speed);
        if leg.gear == Gear::Astern {
            (self.heading, self.speed, self.gait.top_speed) = (-self.heading, -self.speed, top);
            let done = self.seek(leg);
            (self.heading, self.speed, self.gait) = (-self.heading, 0.0 - self.speed, gait);
            return done;
        }
        let target = if leg.gear == Gear::Pivot { 0.0 } else { -top };
        let stride = gait.pace.toward(self.speed.into(), target.into());
        match leg.gear {
            Gear::Pivot if stride.length == 0.0 => self.pivot(toward),
            Gear::Retreat => self.turn(dodged(toward, gait.top_speed, self.swerve, 0.0).0, stride),
            _ => self.turn(toward, stride),
        }
        self.go(stride, target);
        self.clearing = false;
        false
    }

    fn pivot(&mut self, direction: Point<D>) {
        let rate = (0.5 * self.gait.top_speed / self.gait.turn_radius).at_most(FASTEST_PIVOT);
        let most = self.gait.max_turn.at_most(rate * self.gait.pace.dt as f32);
        (self.heading, self.limit) =
            (turn_toward(self.heading, direction, most), Some(Limit::TurnRadius));
    }

    /// Takes a step along `leg`. Returns whether it is at rest at its end or, for a unit that cannot
    /// rest, has passed that.
    #[inline(always)]
    pub fn seek(&mut self, leg: &Leg<D>) -> bool {
        let (Gait { pace, min_speed, .. }, distance) = (self.gait, leg.distance);
        let speed = f64::from(self.speed);
        let whole_way = f64::from(distance) + f64::from(leg.beyond);
        let (top, near) = (leg.speed(&self.gait), leg.tolerance(&self.gait));
        let toward = leg.direction(&self.gait, self.heading);

        if min_speed == 0.0 && !pace.can_stop(speed, whole_way) {
            // It will overshoot. Turning back before it can stop would swing it to and fro.
            let stride = pace.toward(speed, 0.0);
            if self.heading.dot(leg.offset) > stride.length as f32 {
                self.turn(toward, stride);
            }
            self.go(stride, 0.0);
            return false;
        }

        let (mut direction, mut top) = dodged(toward, top, self.swerve, self.slowing);
        if self.slowing > 0.0 {
            self.limit = Some(Limit::Crowd);
        }
        if !self.gait.turns_freely() {
            top = top.at_most(self.plan_turn(
                &mut direction,
                top,
                if leg.loose { distance.at_least(4.0 * self.gait.circle()) } else { distance },
                near,
            ));
        }

        let top = top.at_least(min_speed);
        let stride = match min_speed > 0.0 || self.clearing {
            true => pace.toward(speed, top.into()),
            false => pace.arrive(speed, top.into(), whole_way),
        };
        let is_barred =
            self.slowing > 0.9 && self.gait.turn_radius > 0.0 && self.gait.reverse_speed == 0.0;
        match is_barred && min_speed == 0.0 && self.speed < 0.1 * self.gait.top_speed {
            true => self.pivot(direction),
            false => self.turn(direction, stride),
        }
        self.go(stride, top);
        if min_speed > 0.0 {
            let length = stride.length as f32;
            return !leg.loose
                && distance <= length
                && (self.heading * distance - leg.offset).length() <= length * 0.5;
        }
        stride.lands
            && leg.beyond == 0.0
            && (self.travel - leg.offset).length() <= 2.0 * near + distance * 1e-5
    }

    /// Having reached the first of some `points`, which lay at `travel`, follows the line through
    /// them for `length` more. Returns how many it has passed, which never counts the last.
    pub fn follow_line(
        &mut self,
        space: &Space<D>,
        mut travel: Point<D>,
        mut points: impl Iterator<Item = Point<D>>,
        mut length: f32,
    ) -> u32 {
        let (mut corner, mut passed) = (points.next().unwrap_or_default(), 0);
        for next in points {
            let stretch = space.between(corner, next);
            passed += 1;
            self.heading = stretch.direction_or(self.heading);
            self.travel = travel + self.heading * length.at_most(stretch.length());
            if length < stretch.length() {
                break;
            }
            (corner, travel, length) = (next, travel + stretch, length - stretch.length());
        }
        passed
    }

    /// The speed at which a turn toward `direction` leads to a point `distance` away, and not into
    /// an orbit round it. If the point is inside the turning circle, the direction becomes straight on.
    #[inline(never)]
    fn plan_turn(&mut self, direction: &mut Point<D>, top: f32, distance: f32, near: f32) -> f32 {
        let cos = self.heading.dot(*direction);
        let sin = (*direction - self.heading * cos).length();
        let (circle, rate) = (self.gait.circle(), self.gait.turn_rate());
        if cos > 0.0 && distance * sin <= near {
            self.clearing = false;
            return top;
        }
        // Half the speed at which it could just follow the arc that passes through the point.
        let on_arc = 0.25 * rate * distance / sin.at_least(1e-6);
        if circle == 0.0 {
            let turned = turn_toward(self.heading, *direction, self.gait.max_turn);
            return if turned == *direction {
                top
            } else {
                on_arc.at_most(top * turned.dot(*direction).at_least(0.0))
            };
        }
        let (ahead, aside) = (distance * cos, distance * sin);
        let from_centre = (ahead * ahead + (aside - circle) * (aside - circle)).sqrt();
        let step = self.speed.at_least(top.at_most(rate * circle)) * self.gait.pace.dt as f32;
        // Whole steps go round a slightly different circle, so a long turn needs room to spare.
        self.clearing = match self.clearing {
            true => from_centre < 1.1 * circle + 2.0 * step,
            false if cos < 0.5 => from_centre < circle + step,
            false => distance < 2.0 * circle * sin,
        };
        if self.clearing {
            *direction = self.heading;
            self.limit = Some(Limit::TurnRadius);
            return rate * circle;
        }
        (rate * circle).at_least(if cos < 0.0 { 0.0 } else { on_arc })
    }

    /// Takes a step of coming to rest facing `target`, with `left` radians still to turn. Returns
    /// whether it is done.
    pub fn face(&mut self, target: f32, turn: Turn, left: &mut Option<f64>) -> bool {
        let Gait { pace, min_speed, top_speed, max_turn, turn_radius, .. } = self.gait;
        let left =
            left.get_or_insert_with(|| turn_between(angle::of(self.heading), target, turn).into());
        let (speed, arc) = (f64::from(self.speed), left.abs() * f64::from(turn_radius));
        let top = top_speed.at_most(self.gait.turn_rate() * turn_radius).at_least(min_speed);
        let stride = match min_speed > 0.0 {
            true => pace.toward(speed, top.into()),
            false => pace.arrive(speed, top.into(), arc),
        };
        let most = f64::from(turn_limit(max_turn, turn_radius, self.arc_length(stride)));
        // What is left after a whole number of steps is rounding.
        *left = if left.abs() <= most * (1.0 + 1e-5) + 1e-7 {
            0.0
        } else {
            *left - most.copysign(*left)
        };
        let level = if D == 2 { 1.0 } else { self.heading.left().length() };
        let flat = angle::direction_exactly::<2>(f64::from(target) - *left) * level;
        self.heading.0[..2].copy_from_slice(&flat.0);
        self.go(stride, top);
        if *left != 0.0 {
            self.limit =
                Some(if most < max_turn.into() { Limit::TurnRadius } else { Limit::TurnRate });
        }
        *left == 0.0 && (self.speed == 0.0 || min_speed > 0.0)
    }

    /// The length by which a turn radius bounds this stride's turn.
    #[inline]
    fn arc_length(&self, stride: Stride) -> f32 {
        let by_mean_speed = (f64::from(self.speed) + stride.speed) * 0.5 * self.gait.pace.dt;
        let length = stride.length.abs();
        (if stride.lands { length } else { length.min(by_mean_speed.abs()) }) as f32 * self.grip
    }

    #[inline(always)]
    fn turn(&mut self, direction: Point<D>, stride: Stride) {
        if self.gait.turns_freely() {
            self.heading = direction;
        } else {
            self.turn_within_limits(direction, stride);
        }
    }

    #[inline(never)]
    fn turn_within_limits(&mut self, direction: Point<D>, stride: Stride) {
        let most = turn_limit(self.gait.max_turn, self.gait.turn_radius, self.arc_length(stride));
        self.heading = turn_toward(self.heading, direction, most);
        if self.heading != direction {
            self.limit =
                Some(if most < self.gait.max_turn { Limit::TurnRadius } else { Limit::TurnRate });
        }
    }

    #[inline(always)]
    fn go(&mut self, stride: Stride, target: f32) {
        let speed = stride.speed as f32;
        self.limit = self.limit.or(match speed {
            _ if speed.abs() < self.speed.abs() && speed != target => Some(Limit::Braking),
            _ if speed < target && !stride.lands => Some(Limit::Acceleration),
            _ => (speed == self.gait.top_speed).then_some(Limit::Speed),
        });
        self.speed = speed;
        self.travel = self.heading * stride.length as f32;
    }
}
