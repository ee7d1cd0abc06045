//! How a vehicle gets onto its leg where walls leave it little room to turn. It tries the arcs that
//! it could drive, and picks a gear and a speed at which it can stop short of the wall.

use glam::Vec2;

use super::wayfinder::Wayfinder;
use crate::math::{Real, angle};
use crate::units::messages::{Destination, Felt, Gear, Leg};

/// It is on its leg once it is within this angle of that, in radians.
const ALIGNED: f32 = 0.3;

/// The most chords that an arc is tried in.
const CHORDS: f32 = 48.0;

/// It backs up to a goal behind it that is within this many turning radii, and two lengths.
const SHORT_WAY: f32 = 2.0;

/// It backs out of a lane in which it cannot turn by the first angle, until it can turn by the second.
const ANGLE_TO_BACK_OUT: f32 = 0.45;
const ANGLE_TO_DRIVE_ON: f32 = 1.0;

/// Against a body it backs off for so many beats in each period.
const RETREAT_BEATS: f32 = 6.0;
const RETREAT_PERIOD: f32 = 16.0;

/// How far it can go along an arc, and whether that puts it on its leg.
#[derive(Clone, Copy)]
struct TurnArc {
    length: f32,
    is_enough: bool,
}

impl<const D: usize> Wayfinder<'_, '_, D> {
    /// Fits `leg` to a kind that has turn limits and can stop.
    #[inline(never)]
    pub(super) fn drive(&mut self, destination: &Destination<D>, leg: &mut Leg<D>) {
        let last = std::mem::take(&mut self.own.gear[self.row]);
        if self.gait.turn_radius > 0.0 {
            self.forgive_a_miss(leg);
            leg.gear = self.shift(last, destination, leg);
            self.own.gear[self.row] = leg.gear;
            self.bearing.skirting |= leg.gear != Gear::Forward;
        } else if self.gait.top_speed > self.gait.turn_rate() * self.kind.body.radius {
            self.slow_to_turn(leg);
        }
    }

    /// A miss this small is not worth a manoeuvre.
    fn trifle(&self) -> f32 {
        (0.05 * self.kind.body.radius).at_least(0.002 * self.gait.turn_radius)
    }

    /// Has it go straight, if that ends within a trifle of the end of its way.
    fn forgive_a_miss(&self, leg: &mut Leg<D>) {
        let along = self.heading.dot(leg.offset);
        let along = if along < 0.0 && along > -self.trifle() { 0.0 } else { along };
        let straight = self.heading * along;
        if !leg.loose
            && leg.distance < 8.0 * self.trifle()
            && (leg.offset - straight).length() <= self.trifle()
        {
            (leg.offset, leg.distance) = (straight, along.abs());
        }
    }

    /// One that turns on the spot, but slowly, goes no faster than lets it turn before the wall ahead.
    fn slow_to_turn(&self, leg: &mut Leg<D>) {
        let (heading, toward) = (self.heading.xy(), leg.direction(&self.gait, self.heading).xy());
        let seconds = heading.distance(toward) / self.gait.turn_rate();
        let (here, run) = (self.position.xy(), heading * (seconds * self.gait.top_speed));
        if seconds > self.job.shared.dt && !self.is_free(here, here + run) {
            leg.top_speed = leg.top_speed.at_most(self.free_part(here, run) * self.gait.top_speed);
        }
    }

    fn shift(&self, last: Gear, destination: &Destination<D>, leg: &mut Leg<D>) -> Gear {
        let (gait, radius) = (self.gait, self.kind.body.radius);
        let (circle, toward) = (gait.turn_radius, leg.direction(&gait, self.heading));
        let aim = toward.xy()
            * if leg.loose { leg.distance.at_least(4.0 * circle) } else { leg.distance };
        let (reverses, cos) = (gait.reverse_speed > 0.0 && D == 2, self.heading.dot(toward));
        let stalled = destination.crowding.map_or(0.0, |crowding| crowding.stalled);
        let is_barred = stalled % RETREAT_PERIOD > RETREAT_PERIOD - RETREAT_BEATS
            && (last == Gear::Retreat || self.felt.has(Felt::BLOCKED));
        if reverses && is_barred {
            return Gear::Retreat;
        }

        let whole_way = leg.distance + leg.beyond + destination.beyond;
        let is_short = whole_way < SHORT_WAY * circle + 4.0 * radius
            && !leg.loose
            && destination.short.is_none();
        let is_backing = last == Gear::Astern && cos < 0.0;
        if reverses
            && is_short
            && (is_backing || (cos < -0.5 && self.arc(-self.heading.xy(), 1.0, aim).is_enough))
        {
            return Gear::Astern;
        }
        let ahead = self.arc(self.heading.xy(), 1.0, aim);
        if ahead.is_enough {
            return Gear::Forward;
        }
        let behind = if reverses {
            self.arc(self.heading.xy(), -1.0, aim)
        } else {
            TurnArc { length: 0.0, is_enough: false }
        };
        let least = 0.02 * circle + 0.05 * radius;
        let lane = if is_backing { ANGLE_TO_DRIVE_ON } else { ANGLE_TO_BACK_OUT } * circle;
        let (gear, room) = match last {
            _ if reverses
                && cos < -0.7
                && !behind.is_enough
                && ahead.length.max(behind.length) < lane
                && self.is_open_astern() =>
            {
                (Gear::Astern, f32::INFINITY)
            }
            Gear::Swing | Gear::Astern if behind.length > least => (Gear::Swing, behind.length),
            Gear::Pivot => (Gear::Pivot, 0.0),
            _ if ahead.length > least => (Gear::Forward, ahead.length),
            _ if behind.length > least => (Gear::Swing, behind.length),
            _ => (Gear::Pivot, 0.0),
        };
        if gear != Gear::Swing || !behind.is_enough {
            leg.top_speed = leg
                .top_speed
                .at_most((gait.pace.brake as f32 * room).sqrt())
                .at_most(room / self.job.shared.dt);
        }
        gear
    }

    fn is_open_astern(&self) -> bool {
        let (here, length) = (self.position.xy(), 0.2 * self.gait.turn_radius);
        self.footing().is_none_or(|footing| footing.passes(here, here - self.heading.xy() * length))
    }

    /// The arc that turns its `heading` to an `aim`, going forward or, with a `sign` of -1, backward.
    /// It goes straight while the aim is inside its turning circle, if it cannot back away from that.
    fn arc(&self, mut heading: Vec2, sign: f32, aim: Vec2) -> TurnArc {
        let (circle, start) = (self.gait.turn_radius, self.position.xy());
        let chord = (0.2 * circle).at_most(self.kind.body.radius.at_least(6.3 * circle / CHORDS));
        let turn: Vec2 = angle::direction(chord / circle).0.into();
        let (mut gone, mut length) = (Vec2::ZERO, 0.0);
        for _ in 0..CHORDS as usize {
            let (along, aside) = (heading.dot(aim - gone), heading.perp_dot(aim - gone));
            let is_inside = (aim - gone).length_squared() < 2.0 * circle * aside.abs();
            let backs_away =
                is_inside && self.gait.reverse_speed > 0.0 && aside.abs() > self.trifle();
            if backs_away && sign > 0.0 {
                return TurnArc { length: 0.0, is_enough: false };
            }
            if aside.abs() <= ALIGNED * along && !backs_away {
                break;
            }
            if !is_inside || sign < 0.0 {
                heading =
                    Vec2::new(turn.x, if aside < 0.0 { -turn.y } else { turn.y }).rotate(heading);
            }
            let (from, run) = (start + gone, heading * (sign * chord));
            if !self.is_free(from, from + run) {
                return TurnArc {
                    length: length + chord * self.free_part(from, run),
                    is_enough: false,
                };
            }
            (gone, length) = (gone + run, length + chord);
        }
        TurnArc { length, is_enough: true }
    }

    fn is_free(&self, from: Vec2, to: Vec2) -> bool {
        let mut end = self.position;
        (end[0], end[1]) = (to.x, to.y);
        self.job.shared.space.admits(end)
            && self.footing().is_none_or(|footing| footing.has_room_in_view(from, to))
    }

    /// The part of a `run` that it can go.
    fn free_part(&self, from: Vec2, run: Vec2) -> f32 {
        let spans = [0.5, 0.25, 0.125, 0.0625, 0.031_25];
        spans.into_iter().fold(0.0, |part, span| {
            if self.is_free(from, from + run * (part + span)) { part + span } else { part }
        })
    }
}
