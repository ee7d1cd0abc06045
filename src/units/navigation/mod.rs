//! The tasks that take a unit somewhere: moves, waypoints, chases, and going back to its place.

use super::locomotion::mover::Aim;
use super::order::actor::{Actor, Cruise, Ending};
use super::order::progress;
use crate::agents::Status;
use crate::level::way_past;
use crate::level::{Approach, Group, Traveller, Way};
use crate::math::{Point, Real};
use crate::orders::{EventKind, Mode, Quarry, Task, Trip};

/// The next straight stretch toward a target.
struct Leg<const D: usize> {
    aim: Aim<D>,
    distance: f32,
    /// The point that `aim` is the offset of.
    point: Point<D>,
    /// The nearest that walls let it get, if that is not the target.
    end: Option<Point<D>>,
    /// Whether it is only guessing, until its route is found.
    guessing: bool,
    /// Whether it is feeling its way round an obstacle.
    skirting: bool,
}

impl<const D: usize> Leg<D> {
    fn remaining(&self) -> f32 {
        self.distance + self.aim.beyond
    }
}

impl<const D: usize> Actor<'_, D> {
    #[inline]
    fn offset_to(&self, point: Point<D>) -> Point<D> {
        self.stage.space.between(self.position, point) - self.remainder
    }

    #[inline(always)]
    fn leg(&mut self, target: Point<D>, group: Option<Group<D>>, top_speed: f32) -> Leg<D> {
        let offset = self.offset_to(target);
        let leg = Leg {
            aim: Aim { offset, beyond: 0.0, top_speed, loose: false },
            distance: offset.length(),
            point: target,
            end: None,
            guessing: false,
            skirting: false,
        };
        if self.stage.level.is_empty() { leg } else { self.round_scenery(leg, target, group) }
    }

    fn round_scenery(
        &mut self,
        mut leg: Leg<D>,
        target: Point<D>,
        group: Option<Group<D>>,
    ) -> Leg<D> {
        let (stage, radius) = (self.stage, self.kind.body.radius);
        let stride = self.mover.gait.top_speed.at_most(leg.aim.top_speed) * stage.dt;
        if let Some(ground) = &stage.level.ground {
            let footing = ground.footing(self.kind_number);
            let way = self.unit.way.get_or_insert_with(|| {
                Box::new(Way::new(
                    stage.registry.id(self.slot).number() as u8,
                    group.is_some(),
                    stage.step,
                ))
            });
            if self.status.has(Status::WALLED | Status::CHASING) {
                way.hurry(stage.step);
            }
            if way.update(
                footing,
                stage.routes,
                Traveller { position: self.position, target, group, stride, step: stage.step },
                self.requests,
            ) {
                self.unit.progress.best = f32::INFINITY;
            }
            let (approach, (aim, beyond)) = (way.approach, way.aim(footing));
            (leg.end, leg.guessing) = (way.end(footing), approach == Approach::Unknown);
            if approach == Approach::Via || (approach == Approach::Straight && leg.end.is_some()) {
                let offset = self.offset_to(aim);
                leg.point = aim;
                (leg.aim, leg.distance) = (
                    Aim { offset, beyond, loose: approach == Approach::Via, ..leg.aim },
                    offset.length(),
                );
            }
        }
        if leg.aim.loose && stride > leg.distance {
            // A long stride would carry it far past the bend.
            let tile = stage.level.ground.as_ref().map_or(0.0, |ground| ground.map.tile_size);
            leg.aim.top_speed = leg.aim.top_speed.at_most(leg.distance.at_least(tile) / stage.dt);
        }
        if progress::retreats(self.unit, self.status, &self.kind.body, stage.dt) {
            // Backward and to its own right, so that it leaves the middle of the way.
            let wanted =
                leg.aim.offset.direction_or(self.mover.heading) * self.mover.gait.top_speed;
            self.mover.swerve = wanted * -1.9 - wanted.left() * 0.4;
        }
        if !stage.level.obstacles.is_empty() {
            let range = (self.kind.body.foresight + 2.0 * self.mover.gait.circle() + 8.0 * stride)
                .at_most(leg.distance - 0.1 * radius);
            let cast = |direction| {
                stage.level.obstacles.cast(
                    self.position,
                    direction,
                    range,
                    radius * 1.05,
                    stage.space,
                )
            };
            if let Some((_, heading)) = way_past(
                leg.aim.offset.direction_or(self.mover.heading),
                Some(self.mover.heading),
                cast,
            ) {
                self.unit.progress.patient = true;
                leg.skirting = true;
                leg.aim = Aim { offset: heading * leg.distance, loose: true, ..leg.aim };
            }
        }
        leg
    }

    /// Takes a step along `leg`. Returns whether it got to its end, and whether it is stuck.
    #[inline(always)]
    fn seek(&mut self, leg: &Leg<D>) -> (bool, bool) {
        let there = self.mover.seek(leg.aim, leg.distance, &mut self.unit.clearing);
        let held = self.status.has(Status::BLOCKED | Status::WALLED)
            || (self.status.has(Status::DEADLOCKED) && !self.unit.clearing)
            || self.mover.slowing > 0.5
            || self.unit.progress.detour != 0
            || leg.skirting;
        let hindered =
            self.is_crippled() || (held && self.mover.gait.top_speed > 0.0 && !leg.guessing);
        (there && !leg.aim.loose && !leg.guessing, self.note_progress(leg.remaining(), hindered))
    }

    #[inline(always)]
    pub fn travel(&mut self) -> Ending<D> {
        let Mode::Busy(_, Task::Move(trip)) = &self.unit.mode else { return None };
        let Trip { goal, crowd, top_speed, facing, .. } = *trip;
        let group = trip.group.as_deref().copied();
        if trip.path.is_some() && self.follow_waypoints() {
            return None;
        }
        let leg = self.leg(goal, group, top_speed);
        let ending =
            |reached: EventKind| if leg.end.is_some() { EventKind::Unreachable } else { reached };
        if !leg.guessing
            && progress::is_near_enough(
                self.unit,
                leg.remaining(),
                crowd,
                self.status,
                &self.kind.body,
            )
        {
            self.go_on_to(Task::Settle { goal, facing, ending: ending(EventKind::ArrivedNear) });
            self.mover.rest();
            return None;
        }
        match self.seek(&leg) {
            (true, _) => {
                self.land(leg.end.unwrap_or(goal));
                self.arrive(
                    goal,
                    facing.filter(|_| leg.end.is_none()),
                    ending(EventKind::Arrived),
                    crowd == 0.0 && leg.end.is_none(),
                )
            }
            // A group with more to do flows on, and does not file through the one point.
            _ if leg.remaining() < crowd && !leg.guessing && self.unit.waiting() > 0 => {
                Some((ending(EventKind::ArrivedNear), Mode::Resting))
            }
            (_, true) => {
                self.go_on_to(Task::Stop(ending(EventKind::Stuck)));
                None
            }
            _ => {
                self.cruise = self.plan_cruise(&leg, crowd);
                None
            }
        }
    }

    /// For how long a unit has nothing to do but make for the end of `leg`.
    #[inline]
    fn plan_cruise(&self, leg: &Leg<D>, crowd: f32) -> Option<Cruise<D>> {
        let (kind, stage, progress) = (self.kind, self.stage, &self.unit.progress);
        let plain = self.mover.gait.circle() == 0.0
            && leg.aim.top_speed >= kind.max_speed
            && stage.level.obstacles.is_empty();
        if !plain
            || self.is_crippled()
            || self.status.has(Status::SCALED | Status::KNOCKED)
            || progress.retreat > 0.0
        {
            return None;
        }
        let speed = kind.max_speed.at_least(self.mover.speed);
        let stride = speed * stage.dt;
        let stopping = 1.01 * speed * speed / (2.0 * kind.max_brake)
            + 2.0 * stride
            + crowd
            + 3.0 * kind.body.radius;
        let turning = if self.mover.gait.turns_freely() {
            stride
        } else {
            4.0 * speed / self.mover.gait.turn_rate() + stride
        };
        let mut cruise = Cruise {
            aim: leg.point,
            beyond: leg.aim.beyond,
            leash: (stopping - leg.aim.beyond).at_least(turning),
            // It looks up now and then to see how it is getting on, and not all look at once.
            steps: if progress.stalled > 0.0 {
                4
            } else {
                24 + (stage.registry.id(self.slot).number() % 32) as u32
            },
        };
        if let (Some(way), Some(ground)) = (&self.unit.way, &stage.level.ground) {
            let (distance, steps) =
                way.slack(ground.footing(self.kind_number), self.position, stage.step);
            (cruise.leash, cruise.steps) =
                (cruise.leash.at_least(leg.distance - distance), cruise.steps.min(steps));
        }
        (cruise.leash < leg.distance).then_some(cruise)
    }

    fn land(&mut self, goal: Point<D>) {
        if self.mover.gait.min_speed == 0.0 {
            self.status = self.status | Status::MOVED | Status::DISTURBED;
            (self.position, self.remainder, self.mover.travel) = (goal, Point::ZERO, Point::ZERO);
        }
    }

    /// Takes a step along the waypoints, unless only the goal is left.
    #[inline(never)]
    fn follow_waypoints(&mut self) -> bool {
        let (stage, here, radius) = (self.stage, self.position, self.kind.body.radius);
        // A point that turns freely follows the line exactly. Others round its corners.
        let exact = self.mover.gait.turns_freely() && radius == 0.0 && stage.level.is_empty();
        let taken = self.status.has(Status::BLOCKED)
            && self.unit.progress.stalled > 3.0 * self.kind.body.beat;
        let Mode::Busy(_, Task::Move(trip)) = &mut self.unit.mode else { return false };
        let near = if exact {
            0.0
        } else {
            (self.mover.speed * stage.dt).max(trip.crowd).max(if taken {
                4.0 * radius
            } else {
                radius
            })
        };
        let in_hand = |trip: &Trip<D>| {
            trip.waypoint().map(|(point, beyond)| {
                (stage.level.goal_near(self.kind_number, radius, point, stage.space), beyond)
            })
        };
        while in_hand(trip).is_some_and(|(point, _)| {
            stage.space.between(here, point).length() <= near
                && stage.level.look(here, point, stage.space).is_none()
        }) {
            trip.passed += 1;
            self.unit.way = None;
        }
        let (Some((point, beyond)), top_speed, group) =
            (in_hand(trip), trip.top_speed, trip.group.as_deref().copied())
        else {
            return false;
        };

        let mut leg = self.leg(point, group.map(|group| Group { hub: point, ..group }), top_speed);
        let crowded_end = leg.end.is_some() && leg.remaining() <= near;
        leg.aim.beyond += beyond;
        let (there, stuck) = self.seek(&leg);
        let past = self.mover.travel.length() - leg.distance;
        if there || crowded_end || (past >= 0.0 && !leg.aim.loose && !leg.guessing) {
            if leg.end.is_some() {
                self.go_on_to(Task::Stop(EventKind::Unreachable));
            }
            self.pass_waypoints(point, leg.aim.offset, exact.then_some(past));
        } else if stuck {
            self.go_on_to(Task::Stop(EventKind::Stuck));
        }
        true
    }

    /// Passes the waypoint `corner`, which lay at `travel`, and follows the line on for `left` more.
    fn pass_waypoints(
        &mut self,
        mut corner: Point<D>,
        mut travel: Point<D>,
        mut left: Option<f32>,
    ) {
        let Mode::Busy(_, Task::Move(trip)) = &mut self.unit.mode else { return };
        trip.passed += 1;
        self.unit.way = None;
        while let Some(length) = left {
            let next = trip.waypoint().map_or(trip.goal, |(point, _)| point);
            let stretch = self.stage.space.between(corner, next);
            self.mover.heading = stretch.direction_or(self.mover.heading);
            if length < stretch.length() || trip.waypoint().is_none() {
                self.mover.travel = travel + self.mover.heading * length.at_most(stretch.length());
                return;
            }
            (corner, travel, left) = (next, travel + stretch, Some(length - stretch.length()));
            trip.passed += 1;
        }
    }

    pub fn chase(&mut self, quarry: Quarry<D>) {
        let (stage, distance, gait) = (self.stage, quarry.offset.length(), self.mover.gait);
        let toward = quarry.offset.direction_or(self.mover.heading);
        // The room to brake from the target's own speed lets it keep pace at the right distance.
        let lead = quarry.fleeing * (quarry.fleeing / (2.0 * gait.pace.brake as f32) + stage.dt);
        let gap = if gait.min_speed > 0.0 {
            distance
        } else {
            distance - (quarry.reach - quarry.slack * 0.25) + lead
        };
        let target = stage.space.wrapped(self.position + quarry.offset);
        let hidden = stage.level.look(self.position, target, stage.space).is_some();
        let in_place =
            !hidden && (gap <= 0.0 || (self.mover.speed == 0.0 && distance <= quarry.reach));
        if gait.min_speed == 0.0 && (in_place || progress::waits_its_turn(self.unit, stage.dt)) {
            self.mover.watch(toward);
        } else {
            let mut leg = self.leg(
                stage.level.goal_near(self.kind_number, self.kind.body.radius, target, stage.space),
                None,
                f32::INFINITY,
            );
            if !hidden && !leg.aim.loose && gap < leg.distance || stage.level.is_empty() {
                (leg.aim.offset, leg.distance) = (toward * gap, gap);
            }
            self.seek(&leg);
        }
        if quarry.in_range() || quarry.fleeing > 0.5 * gait.top_speed {
            (self.unit.progress.best, self.unit.progress.weary) = (f32::INFINITY, 0.0);
        }
    }

    pub fn go_back(&mut self, goal: Point<D>) {
        let leg = self.leg(goal, None, f32::INFINITY);
        // A turning circle would take it further off than it is.
        let futile = leg.remaining() < self.mover.gait.circle() || leg.end.is_some();
        if futile
            || progress::is_near_enough(
                self.unit,
                leg.remaining(),
                0.0,
                self.status,
                &self.kind.body,
            )
        {
            self.mover.rest();
            return self.unit.enter(Mode::Settled { goal, own: false });
        }
        let (there, stuck) = self.seek(&leg);
        if there {
            self.land(goal);
        }
        if there || stuck {
            self.unit.enter(Mode::Settled { goal, own: there });
        }
    }
}
