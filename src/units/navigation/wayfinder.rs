//! One unit's next leg: straight to its destination, along a route, or past an obstacle.

use super::{ColumnsPart, Known};
use crate::agents::{Status, Tuning, point_at, set_point};
use crate::level::{Approach, Request, Stream, Traveller, Way};
use crate::math::{Point, Real, pace};
use crate::units::Gait;
use crate::units::messages::{Bearing, Destination, Felt, Finish, Leg, Manoeuvre};
use crate::units::shared::Job;

/// For how many beats at a time a unit backs away from oncoming traffic.
const BEATS_OF_RETREAT: f32 = 4.0;

pub(super) struct Wayfinder<'a, 'b, const D: usize> {
    job: &'a Job<'a, D>,
    row: usize,
    kind: &'a Tuning<D>,
    gait: Gait,
    position: Point<D>,
    remainder: Point<D>,
    heading: Point<D>,
    speed: f32,
    felt: Felt,
    status: &'a mut Status,
    own: &'a mut ColumnsPart<'b, D>,
    /// The point that the leg ends at.
    aim: Point<D>,
    bearing: Bearing,
}

impl<'a, 'b, const D: usize> Wayfinder<'a, 'b, D> {
    #[inline]
    pub fn new(
        job: &'a Job<'a, D>,
        known: Known<'_, D>,
        row: usize,
        gait: Gait,
        status: &'a mut Status,
        own: &'a mut ColumnsPart<'b, D>,
    ) -> Self {
        let heading = point_at(&known.motion.heading, row);
        Self {
            job,
            row,
            kind: job.tuning(row),
            gait,
            position: point_at(&known.motion.position, row),
            remainder: point_at(&known.remainder, row),
            heading,
            speed: pace::signed_speed(point_at(&known.motion.velocity, row), heading),
            felt: known.felt[row],
            status,
            own,
            aim: Point::ZERO,
            bearing: Bearing::default(),
        }
    }

    #[inline]
    pub fn find(
        mut self,
        mut destination: Destination<D>,
        requests: &mut Vec<Request>,
    ) -> (Manoeuvre<D>, Bearing) {
        let level = self.job.shared.level;
        let mut leg = Leg {
            offset: Point::ZERO,
            distance: 0.0,
            beyond: 0.0,
            top_speed: destination.top_speed,
            loose: false,
            finish: std::mem::replace(&mut destination.finish, Finish::Pass),
        };
        self.aim_at(destination.point, &mut leg);
        if level.has_routes() {
            self.follow_route(&destination, &mut leg, requests);
        } else if !level.is_empty() {
            self.skirt_obstacles(&mut leg);
        }
        let is_straight =
            |short: &Point<D>| level.is_empty() || (!leg.loose && short.length() < leg.distance);
        if let Some(short) = destination.short.filter(is_straight) {
            (leg.offset, leg.distance) = (short, short.length());
        }
        self.note_retreat();

        let to_point = leg.distance + leg.beyond;
        let near_enough = to_point < destination.enough && !self.bearing.guessing;
        let bearing = Bearing {
            to_point,
            remaining: to_point + destination.beyond,
            near_enough,
            is_last_leg: !leg.loose && !self.bearing.guessing,
            ..self.bearing
        };
        if near_enough {
            return (Manoeuvre::Rest, bearing);
        }
        self.plan_cruise(&leg, &destination);
        leg.beyond += destination.beyond;
        (Manoeuvre::Seek(leg), bearing)
    }

    #[inline]
    fn aim_at(&mut self, point: Point<D>, leg: &mut Leg<D>) {
        self.aim = point;
        leg.offset = self.job.shared.space.between(self.position, point) - self.remainder;
        leg.distance = leg.offset.length();
    }

    /// The length of a step at full speed.
    fn stride(&self, leg: &Leg<D>) -> f32 {
        self.gait.top_speed.at_most(leg.top_speed) * self.job.shared.dt
    }

    #[inline(never)]
    fn follow_route(
        &mut self,
        destination: &Destination<D>,
        leg: &mut Leg<D>,
        requests: &mut Vec<Request>,
    ) {
        let (shared, stride) = (self.job.shared, self.stride(leg));
        let way = &mut self.own.way[self.row];
        way.take_if(|_| destination.is_new);
        let way = way.get_or_insert_with(|| {
            let phase = self.job.id(self.row).number() as u8;
            Box::new(Way::new(phase, destination.stream.is_some(), shared.step))
        });
        if self.felt.has(Felt::WALLED) || self.status.has(Status::CHASING) {
            way.hurry(shared.step);
        }
        let (kind, team) = (self.job.kinds[self.row], self.job.teams[self.row]);
        let footing = || shared.level.footing(kind, team);
        if way.is_due(shared.level.version(), self.position.xy(), shared.step)
            && let Some(footing) = footing()
        {
            let traveller = Traveller {
                position: self.position.xy(),
                target: destination.point.xy(),
                choices: destination.choices.as_deref().map_or(&[], Vec::as_slice),
                group: destination.stream.map(Stream::flat),
                stride,
                step: shared.step,
            };
            self.bearing.rerouted = way.update(&footing, shared.routes, &traveller, requests);
        }
        let flat = |point: glam::Vec2| Point::flat(point.x, point.y);
        let (approach, aim, beyond, end) =
            (way.approach, flat(way.aim), way.beyond, way.end.map(flat));
        self.bearing.sooner = way.sooner;
        self.bearing.guessing = approach == Approach::Unknown;
        self.bearing.unreachable = end.is_some();
        if let (Finish::Land(point), Some(end)) = (&mut leg.finish, end) {
            *point = end;
        }
        if approach == Approach::Via || (approach == Approach::Straight && end.is_some()) {
            (leg.beyond, leg.loose) = (beyond, approach == Approach::Via);
            self.aim_at(aim, leg);
        }
        if leg.loose
            && stride > leg.distance
            && let Some(footing) = footing()
        {
            // A long stride would carry it far past the bend.
            leg.top_speed =
                leg.top_speed.at_most(leg.distance.at_least(footing.cell()) / shared.dt);
        }
    }

    /// Where there are no routes, it steers past what it sees ahead.
    #[inline(never)]
    fn skirt_obstacles(&mut self, leg: &mut Leg<D>) {
        let (shared, body) = (self.job.shared, &self.kind.body);
        let range = (body.foresight + 2.0 * self.gait.circle() + 8.0 * self.stride(leg))
            .at_most(leg.distance - 0.1 * body.radius);
        let walls =
            shared.level.walls(self.job.kinds[self.row], self.job.teams[self.row]).without_edges();
        let [from, ahead, leans] =
            [self.position, leg.offset.direction_or(self.heading), self.heading].map(Point::solid);
        if let Some((_, heading)) =
            walls.way_past(from, ahead, Some(leans), range, body.radius * 1.05)
        {
            self.bearing.skirting = true;
            (leg.offset, leg.loose) = (Point::of_solid(heading) * leg.distance, true);
        }
    }

    /// Decides whether it backs away in this step, to let oncoming traffic out of a narrow place.
    #[inline]
    fn note_retreat(&mut self) {
        let (retreat, beat) = (&mut self.own.retreat[self.row], self.kind.body.beat);
        if self.felt.has(Felt::OUTRANKED) && *retreat < beat {
            *retreat = BEATS_OF_RETREAT * beat;
        }
        *retreat = (*retreat - self.job.shared.dt).at_least(0.0);
        *self.status = self.status.with(Status::RETREATING, *retreat > 0.0);
    }

    /// Starts a cruise, if for a while it has nothing to do but make for the end of `leg`.
    #[inline]
    fn plan_cruise(&mut self, leg: &Leg<D>, destination: &Destination<D>) {
        let (kind, shared, row) = (self.kind, self.job.shared, self.row);
        let is_plain = destination.margin < f32::INFINITY
            && !self.bearing.guessing
            && self.gait.circle() == 0.0
            && self.speed >= 0.0
            && leg.top_speed >= kind.max_speed
            && !kind.is_crippled()
            && !self.status.has(Status::SCALED | Status::KNOCKED | Status::RETREATING)
            && (shared.level.has_routes() || shared.level.is_empty())
            && !shared.level.changes_speed_of(self.job.kinds[row]);
        if !is_plain {
            return;
        }
        let speed = kind.max_speed.at_least(self.speed);
        let stride = speed * shared.dt;
        let stopping =
            1.01 * speed * speed / (2.0 * kind.max_brake) + 2.0 * stride + destination.margin;
        let turning = if self.gait.turns_freely() {
            stride
        } else {
            4.0 * speed / self.gait.turn_rate() + stride
        };
        let mut leash = (stopping - leg.beyond).at_least(turning);
        // It looks up now and then to see how it is getting on, and not all look at once.
        let mut steps = 24 + (self.job.id(row).number() % 32) as u32;
        if let Some(way) = &self.own.way[row] {
            let (distance, most) = way.slack(self.position.xy(), shared.step);
            (leash, steps) = (leash.at_least(leg.distance - distance), steps.min(most));
        }
        if leash < leg.distance {
            set_point(&mut self.own.aim, row, self.aim);
            self.own.beyond[row] = leg.beyond + destination.beyond;
            self.own.leash[row] = leash;
            self.own.credit[row] = steps as f32;
            *self.status = *self.status | Status::CRUISING;
        }
    }
}
