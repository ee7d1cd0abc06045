//! One unit's next leg: straight to its destination, along a route, or past an obstacle.

use glam::Vec2;

use super::{ColumnsPart, Known, Requests};
use crate::agents::{Status, Tuning, point_at, set_point};
use crate::level::{Approach, Footing, Request, RouteQuery, Way};
use crate::math::{Point, Real, pace};
use crate::units::Gait;
use crate::units::airspace::Airspace;
use crate::units::messages::{Destination, Felt, Finish, Gear, Leg, Manoeuvre, RouteStatus};
use crate::units::shared::Job;

/// Whether a unit `here` is so near a `slot` of its own that it leaves the way to its group's `hub`.
#[inline]
pub(super) fn is_by_its_slot(here: Vec2, slot: Vec2, hub: Vec2, radius: f32) -> bool {
    here.distance(slot) < 2.0 * hub.distance(slot) + 4.0 * radius
}

pub(super) struct Wayfinder<'a, 'b, const D: usize> {
    pub job: &'a Job<'a, D>,
    pub row: usize,
    pub kind: &'a Tuning<D>,
    pub gait: Gait,
    pub position: Point<D>,
    remainder: Point<D>,
    pub heading: Point<D>,
    pub speed: f32,
    pub felt: Felt,
    status: &'a mut Status,
    pub own: &'a mut ColumnsPart<'b, D>,
    /// The point that the leg ends at.
    aim: Point<D>,
    pub bearing: RouteStatus,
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
            bearing: RouteStatus::default(),
        }
    }

    #[inline]
    pub fn find(
        mut self,
        mut destination: Destination<D>,
        requests: &mut Requests,
    ) -> (Manoeuvre<D>, RouteStatus) {
        let level = self.job.shared.level;
        let mut leg = Leg {
            offset: Point::ZERO,
            distance: 0.0,
            beyond: 0.0,
            top_speed: destination.top_speed,
            loose: false,
            finish: std::mem::replace(&mut destination.finish, Finish::Pass),
            gear: Gear::Forward,
        };
        if self.gait.min_speed > 0.0 {
            destination.point =
                Airspace::new(self.job.shared, self.kind, &self.gait).passable(destination.point);
        }
        self.aim_at(destination.point, &mut leg);
        let reading = self.read_chart(&destination, &leg, &mut requests.flows);
        *self.status = self
            .status
            .with(Status::CHARTED, reading.is_some())
            .with(Status::HOME, reading.is_some_and(|(_, reading)| reading.is_home));
        if let Some(reading) = reading {
            self.follow_chart(reading, &mut destination, &mut leg);
        } else if level.has_routes() {
            self.follow_route(&destination, &mut leg, &mut requests.routes);
        } else if !level.is_empty() {
            self.skirt_obstacles(&mut leg);
        }
        let is_straight =
            |short: &Point<D>| level.is_empty() || (!leg.loose && short.length() < leg.distance);
        if let Some(short) = destination.short.filter(is_straight) {
            (leg.offset, leg.distance) = (short, short.length());
        }

        if !self.gait.turns_freely() && self.gait.min_speed == 0.0 {
            self.drive(&destination, &mut leg);
        }

        let to_point = leg.distance + leg.beyond;
        let near_enough = to_point < destination.enough && !self.bearing.guessing;
        let bearing = RouteStatus {
            to_point,
            remaining: to_point + destination.beyond,
            near_enough,
            is_last_leg: !leg.loose && !self.bearing.guessing,
            ..self.bearing
        };
        if reading.is_some_and(|(_, reading)| reading.yields && reading.direction == Vec2::ZERO) {
            return (Manoeuvre::Follow(Point::ZERO), bearing);
        }
        if near_enough {
            return (Manoeuvre::Rest, bearing);
        }
        self.plan_cruise(&leg, &destination);
        leg.beyond += destination.beyond;
        (Manoeuvre::Seek(leg), bearing)
    }

    #[inline]
    pub fn aim_at(&mut self, point: Point<D>, leg: &mut Leg<D>) {
        self.aim = point;
        leg.offset = self.job.shared.space.between(self.position, point) - self.remainder;
        leg.distance = leg.offset.length();
    }

    /// The length of a step at full speed.
    pub fn stride(&self, leg: &Leg<D>) -> f32 {
        self.gait.top_speed.at_most(leg.top_speed) * self.job.shared.dt
    }

    #[inline]
    pub fn footing(&self) -> Option<Footing<'a>> {
        self.job.shared.level.footing(self.job.kinds[self.row], self.job.teams[self.row])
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
        let (kind, team) = (self.job.kinds[self.row], self.job.teams[self.row]);
        let footing = || shared.level.footing(kind, team);
        let (here, target) = (self.position.xy(), destination.point.xy());
        way.take_if(|way| destination.is_new || way.is_astray(here, target, footing));
        let way = way.get_or_insert_with(|| {
            let phase = self.job.id(self.row).number() as u8;
            let radii = destination.stream.map(|stream| stream.breadth / self.kind.body.radius);
            Box::new(Way::new(phase, radii.map(|radii| radii * radii), shared.step))
        });
        if self.felt.has(Felt::WALLED) || self.status.has(Status::CHASING) {
            way.hurry(shared.step);
        }
        if way.is_due(shared.level.version(), self.position.xy(), shared.step)
            && let Some(footing) = footing()
        {
            let hub = destination.stream.map(|stream| stream.hub.xy());
            let is_on_its_own = |hub: Vec2| {
                hub != target
                    && destination.choices.is_none()
                    && is_by_its_slot(here, target, hub, self.kind.body.radius)
            };
            // The way to its slot may lead further off, and must not bring it back to the others.
            way.alone |= hub.is_some_and(is_on_its_own);
            let traveller = RouteQuery {
                position: here,
                target,
                choices: destination.choices.as_deref().map_or(&[], Vec::as_slice),
                hub: hub.filter(|&hub| !is_on_its_own(hub)),
                stride,
                step: shared.step,
            };
            self.bearing.rerouted = way.update(&footing, shared.routes, &traveller, requests);
        }
        let (approach, aim, beyond, end) =
            (way.approach, Point::of_plane(way.aim), way.beyond, way.end.map(Point::of_plane));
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

    /// Starts a cruise, if for a while it has nothing to do but make for the end of `leg`.
    #[inline]
    fn plan_cruise(&mut self, leg: &Leg<D>, destination: &Destination<D>) {
        let (kind, shared, row) = (self.kind, self.job.shared, self.row);
        let is_plain = destination.margin < f32::INFINITY
            && (!self.bearing.guessing || destination.stream.is_some())
            && self.gait.circle() == 0.0
            && self.speed >= 0.0
            && destination.steps > 0
            && self.status.has(Status::GOING)
            && (leg.top_speed >= kind.max_speed.at_most(destination.top_speed)
                || self.status.has(Status::HOME))
            && !kind.is_immobile()
            && !self.status.has(Status::SCALED | Status::KNOCKED)
            && (shared.level.has_routes() || shared.level.is_empty())
            && !shared.level.changes_speed_of(self.job.kinds[row]);
        if !is_plain {
            return;
        }
        let pace = leg.speed(&self.gait);
        let speed = pace.at_least(self.speed);
        let stride = speed * shared.dt;
        let braking = 1.01 * speed * speed / (2.0 * kind.max_brake);
        let stopping =
            (braking - destination.beyond).at_least(0.0) + 2.0 * stride + destination.margin;
        let turning = if self.gait.turns_freely() {
            stride
        } else {
            4.0 * speed / self.gait.turn_rate() + stride
        };
        let mut leash = (stopping - leg.beyond).at_least(turning);
        // It looks up now and then to see how it is getting on, and not all look at once.
        let mut steps = destination.steps.min(24 + (self.job.id(row).number() % 32) as u32);
        if let Some(way) = &self.own.way[row] {
            let (distance, most) = way.slack(self.position.xy(), shared.step);
            (leash, steps) = (leash.at_least(leg.distance - distance), steps.min(most));
        }
        if self.status.has(Status::CHARTED) {
            // At the end of its leash it reads the chart again, and cruises on.
            leash = if leg.distance + leg.beyond > stopping {
                0.95 * leg.distance
            } else {
                f32::INFINITY
            };
        }
        if leash < leg.distance {
            set_point(&mut self.own.aim, row, self.aim);
            self.own.beyond[row] = leg.beyond + destination.beyond;
            (self.own.leash[row], self.own.pace[row]) = (leash, pace);
            self.own.credit[row] = steps as f32;
            *self.status = *self.status | Status::CRUISING;
        }
    }
}
