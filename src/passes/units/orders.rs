//! The `orders` pass: each unit takes a step of what it has been told to do.

use super::steering::{Aim, Mover};
use super::{Gait, Squad, progress};
use crate::agents::{AgentId, JOB, Rows, Scale, Status, Tuning, point_at, set_point};
use crate::exec::Crew;
use crate::math::motion::Turn;
use crate::math::{Boundary, Point, Real, Space};
use crate::orders::{Event, EventKind, Mode, Quarry, Task, Trip, Unit};
use crate::passes::State;

/// The seconds in which a knock-back falls to 1/e of its speed.
const KNOCK_TIME: f32 = 0.25;

/// Beats of peace after which a unit that was pushed off its own goal goes back.
const BEATS_BEFORE_RETURNING: f32 = 3.0;

/// The most beats that a unit waits for the pushing to end, before it reports that it has settled.
const BEATS_TO_SETTLE: f32 = 30.0;

pub(super) fn run<const D: usize>(state: &mut State<D>, squads: &mut [Squad<D>], crew: Crew) {
    let State { rows, units, registry, tunings, space, dt, .. } = state;
    let Rows { position, velocity, heading, kind, slot, status, site, .. } = rows;
    let vectors = position.jobs().zip(velocity.jobs()).zip(heading.jobs());
    let marks = status.chunks_mut(JOB).zip(site.chunks_mut(JOB));
    let jobs = squads.iter_mut().zip(units.chunks_mut(JOB)).zip(vectors.zip(marks));
    let events = crew.map(jobs.filter(|((squad, _), _)| squad.is_awake()), |job| {
        let ((squad, units), (((mut position, mut velocity), mut heading), (status, site))) = job;
        let mut events = Vec::new();
        for row in squad.awake.iter().map(|&row| usize::from(row)) {
            let (unit, kind) = (&mut units[row], &tunings[kind[squad.first + row] as usize]);
            let gait = Gait::new(
                kind,
                if status[row].has(Status::SCALED) { unit.scale() } else { Scale::default() },
                *dt,
            );
            let speed = point_at(&velocity, row).length();
            let mut actor = Actor {
                mover: Mover {
                    gait,
                    heading: point_at(&heading, row),
                    speed,
                    travel: Point::ZERO,
                    wanted: Point::ZERO,
                    limit: None,
                },
                position: point_at(&position, row),
                status: status[row],
                unit,
                kind,
                space,
                dt: *dt,
            };
            let led = actor.status.has(Status::LED);
            if led && let Some((ending, idle)) = actor.act() {
                let id: AgentId = registry.id(slot[squad.first + row]);
                actor.finish(id, ending, idle, &mut events);
            }
            let (flags, mirror) = actor.end_step();
            set_point(&mut position, row, actor.position);
            if led {
                let facing = mirror
                    .map_or(actor.mover.heading, |mirror| actor.mover.heading.scaled_by(mirror));
                set_point(&mut heading, row, facing);
                set_point(
                    &mut velocity,
                    row,
                    if actor.mover.speed > 0.0 { facing * actor.mover.speed } else { Point::ZERO },
                );
            }
            (status[row], site[row]) = (flags, actor.unit.site());
        }
        events
    });
    state.events.extend(events.into_iter().flatten());
}

/// How a task ends, and what the unit does if no other waits.
type Ending<const D: usize> = Option<(EventKind, Mode<D>)>;

/// One unit, with all that its step needs.
struct Actor<'a, const D: usize> {
    mover: Mover<D>,
    position: Point<D>,
    /// As the last step left it.
    status: Status,
    unit: &'a mut Unit<D>,
    kind: &'a Tuning<D>,
    space: &'a Space<D>,
    dt: f32,
}

impl<const D: usize> Actor<'_, D> {
    #[inline]
    fn act(&mut self) -> Ending<D> {
        let mover = &mut self.mover;
        mover.speed = mover.speed.at_least(mover.gait.min_speed);
        let done = |done: bool, kind| done.then_some((kind, Mode::Resting));
        // A unit whose kind was changed to one that cannot rest, or cannot brake, must still report.
        let cannot_rest =
            self.kind.min_speed > 0.0 || (self.kind.max_brake == 0.0 && mover.speed > 0.0);
        match &mut self.unit.mode {
            Mode::Busy(_, Task::Move(_)) => self.travel(),
            Mode::Busy(_, Task::Chase { quarry, .. }) => {
                let quarry = *quarry;
                self.chase(quarry)
            }
            Mode::Busy(
                _,
                Task::Stop(_) | Task::Brake { .. } | Task::Hold | Task::Settle { .. },
            ) if cannot_rest => {
                mover.rest();
                match self.unit.mode {
                    Mode::Busy(_, Task::Stop(ending)) if ending != EventKind::Arrived => {
                        done(true, ending)
                    }
                    Mode::Busy(_, Task::Settle { .. }) => done(true, EventKind::ArrivedNear),
                    _ => done(true, EventKind::Cancelled),
                }
            }
            Mode::Busy(_, Task::Brake { distance }) => {
                done(mover.brake(distance), EventKind::Arrived)
            }
            Mode::Busy(_, Task::Stop(ending)) => done(mover.rest(), *ending),
            Mode::Busy(_, Task::Face { heading, turn, left }) => {
                let before = (mover.heading, mover.speed);
                if mover.face(*heading, *turn, left) {
                    return done(true, EventKind::Arrived);
                }
                let frozen = before.1 == mover.speed && (before.0 - mover.heading).length() < 1e-6;
                done(self.note_progress(0.0, frozen && self.is_crippled()), EventKind::Stuck)
            }
            &mut Mode::Busy(_, Task::Align { goal, heading, ending }) => {
                let faced = mover.gait.circle() > 0.0
                    || self.kind.max_turn == 0.0
                    || mover.face(heading, Turn::Shortest, &mut None);
                faced.then_some((ending, Mode::Settled { goal, own: ending == EventKind::Arrived }))
            }
            &mut Mode::Busy(_, Task::Settle { goal, facing }) => {
                self.unit.progress.stalled += self.dt;
                let at_peace = !self.status.has(Status::STIRRED)
                    || self.unit.progress.stalled > BEATS_TO_SETTLE * self.kind.body.beat;
                if mover.rest() && at_peace {
                    self.arrive(goal, facing, EventKind::ArrivedNear, false)
                } else {
                    None
                }
            }
            &mut Mode::Driven(velocity) => {
                mover.follow(velocity);
                None
            }
            &mut Mode::Returning(goal) => {
                self.go_back(goal);
                None
            }
            &mut Mode::Settled { goal, own: true } => {
                mover.rest();
                self.watch_goal(goal);
                None
            }
            _ => {
                mover.rest();
                None
            }
        }
    }

    fn finish(&mut self, id: AgentId, ending: EventKind, idle: Mode<D>, events: &mut Vec<Event>) {
        self.unit.finish(
            id,
            ending,
            if self.kind.min_speed > 0.0 { Mode::Resting } else { idle },
            events,
        );
    }

    /// Replaces the task in hand, under the same order.
    fn go_on_to(&mut self, task: Task<D>) {
        if let Mode::Busy(id, _) = self.unit.mode {
            self.unit.enter(Mode::Busy(id, task));
        }
    }

    #[inline]
    fn offset_to(&self, point: Point<D>) -> Point<D> {
        self.space.between(self.position, point) - self.unit.remainder
    }

    /// Whether its kind lacks the means to get anywhere. A scale of zero is a pause, and does not count.
    #[inline]
    fn is_crippled(&self) -> bool {
        let kind = self.kind;
        kind.max_speed.at_most(kind.max_accel).at_most(kind.max_brake).at_most(kind.max_turn) == 0.0
    }

    #[inline]
    fn note_progress(&mut self, remaining: f32, hindered: bool) -> bool {
        progress::note(self.unit, remaining, hindered, self.status, &self.kind.body, self.dt)
    }

    /// Takes a step toward `aim`. Returns whether it got there, and whether it is stuck.
    #[inline]
    fn seek(&mut self, aim: Aim<D>, distance: f32) -> (bool, bool) {
        let there = self.mover.seek(aim, distance, self.unit.dodge, &mut self.unit.clearing);
        let held = self.status.has(Status::BLOCKED)
            || self.unit.dodge.slowing > 0.5
            || self.unit.progress.detour != 0;
        let hindered = self.is_crippled() || (held && self.mover.gait.top_speed > 0.0);
        (there, self.note_progress(distance + aim.beyond, hindered))
    }

    #[inline]
    fn travel(&mut self) -> Ending<D> {
        let Mode::Busy(_, Task::Move(trip)) = &self.unit.mode else { return None };
        if trip.waypoint().is_some() && self.follow_waypoints() {
            return None;
        }
        let Mode::Busy(_, Task::Move(trip)) = &self.unit.mode else { return None };
        let Trip { goal, crowd, top_speed, facing, .. } = *trip;
        let offset = self.offset_to(goal);
        let distance = offset.length();
        if progress::is_near_enough(self.unit, distance, crowd, self.status, &self.kind.body) {
            self.go_on_to(Task::Settle { goal, facing });
            self.mover.rest();
            return None;
        }
        match self.seek(Aim { offset, beyond: 0.0, top_speed }, distance) {
            (true, _) => {
                self.land(goal);
                self.arrive(goal, facing, EventKind::Arrived, crowd == 0.0)
            }
            // A group with more to do flows on, and does not file through the one point.
            _ if distance < crowd && self.unit.waiting() > 0 => {
                Some((EventKind::ArrivedNear, Mode::Resting))
            }
            (_, stuck) => self.give_up_if(stuck),
        }
    }

    fn land(&mut self, goal: Point<D>) {
        if self.mover.gait.min_speed == 0.0 {
            self.status = self.status | Status::STIRRED | Status::JOLTED;
            (self.position, self.unit.remainder, self.mover.travel) =
                (goal, Point::ZERO, Point::ZERO);
        }
    }

    fn arrive(
        &mut self,
        goal: Point<D>,
        facing: Option<f32>,
        ending: EventKind,
        own: bool,
    ) -> Ending<D> {
        let Some(heading) = facing else { return Some((ending, Mode::Settled { goal, own })) };
        self.go_on_to(Task::Align { goal, heading, ending });
        None
    }

    fn give_up_if(&mut self, stuck: bool) -> Ending<D> {
        if stuck {
            self.go_on_to(Task::Stop(EventKind::Stuck));
        }
        None
    }

    /// Takes a step along the waypoints, unless only the goal is left.
    fn follow_waypoints(&mut self) -> bool {
        let (radius, stride) = (self.kind.body.radius, self.mover.speed * self.dt);
        // A point that turns freely follows the line exactly. Others round its corners.
        let exact = self.mover.gait.turns_freely() && radius == 0.0;
        let taken = self.status.has(Status::BLOCKED)
            && self.unit.progress.stalled > 3.0 * self.kind.body.beat;
        let here = self.position;
        let Mode::Busy(_, Task::Move(trip)) = &mut self.unit.mode else { return false };
        let mut near = if exact { 0.0 } else { stride.max(radius).max(trip.crowd) };
        near = near.max(if taken { 4.0 * radius } else { 0.0 });
        while trip
            .waypoint()
            .is_some_and(|(point, _)| self.space.between(here, point).length() <= near)
        {
            trip.passed += 1;
        }
        let (Some((point, beyond)), top_speed) = (trip.waypoint(), trip.top_speed) else {
            return false;
        };
        let offset = self.offset_to(point);
        let distance = offset.length();
        let (there, stuck) = self.seek(Aim { offset, beyond, top_speed }, distance);
        let mut left = self.mover.travel.length() - distance;
        if let Mode::Busy(_, Task::Move(trip)) = &mut self.unit.mode
            && (there || left >= 0.0)
        {
            trip.passed += 1;
            let (mut corner, mut travel) = (point, offset);
            while exact {
                let next = trip.waypoint().map_or(trip.goal, |(point, _)| point);
                let leg = self.space.between(corner, next);
                self.mover.heading = leg.direction_or(self.mover.heading);
                if left < leg.length() || trip.waypoint().is_none() {
                    self.mover.travel = travel + self.mover.heading * left.at_most(leg.length());
                    break;
                }
                (corner, travel, left) = (next, travel + leg, left - leg.length());
                trip.passed += 1;
            }
        }
        self.give_up_if(stuck);
        true
    }

    fn chase(&mut self, quarry: Option<Quarry<D>>) -> Ending<D> {
        let Some(quarry) = quarry else {
            self.mover.rest();
            return None;
        };
        let (distance, pace) = (quarry.offset.length(), self.mover.gait.pace);
        let toward = quarry.offset.direction_or(self.mover.heading);
        // The room to brake from the target's own speed lets it keep pace at the right distance.
        let gap = distance - (quarry.reach - quarry.slack * 0.25)
            + quarry.fleeing * quarry.fleeing / (2.0 * pace.brake as f32);
        let gap = gap + quarry.fleeing * self.dt;
        if self.mover.gait.min_speed > 0.0 {
            self.seek(
                Aim { offset: quarry.offset, beyond: 0.0, top_speed: f32::INFINITY },
                distance,
            );
        } else if gap > 0.0
            && !progress::waits_its_turn(self.unit, self.dt)
            && !(self.mover.speed == 0.0 && distance <= quarry.reach)
        {
            self.seek(Aim { offset: toward * gap, beyond: 0.0, top_speed: f32::INFINITY }, gap);
        } else {
            self.mover.watch(toward);
        }
        if quarry.in_range() || quarry.fleeing > 0.0 {
            (self.unit.progress.best, self.unit.progress.weary) = (f32::INFINITY, 0.0);
        }
        None
    }

    fn watch_goal(&mut self, goal: Point<D>) {
        let progress = &mut self.unit.progress;
        progress.stalled = if self.status.has(Status::STIRRED | Status::JOSTLED) {
            0.0
        } else {
            progress.stalled + self.dt
        };
        if self.position != goal
            && progress.stalled > (BEATS_BEFORE_RETURNING * self.kind.body.beat).at_most(2.0)
        {
            self.unit.enter(Mode::Returning(goal));
        }
    }

    fn go_back(&mut self, goal: Point<D>) {
        let offset = self.offset_to(goal);
        let distance = offset.length();
        // A turning circle would take it further off than it is.
        let futile = distance < self.mover.gait.circle();
        if futile
            || progress::is_near_enough(self.unit, distance, 0.0, self.status, &self.kind.body)
        {
            self.mover.rest();
            return self.unit.enter(Mode::Settled { goal, own: false });
        }
        let (there, stuck) =
            self.seek(Aim { offset, beyond: 0.0, top_speed: f32::INFINITY }, distance);
        if there {
            self.land(goal);
        }
        if there || stuck {
            self.unit.enter(Mode::Settled { goal, own: there });
        }
    }

    /// Applies the step's travel and any knock-back. Returns the new flags, and the axes along
    /// which it has bounced.
    #[inline]
    fn end_step(&mut self) -> (Status, Option<Point<D>>) {
        let knock = if self.status.has(Status::KNOCKED) { self.knock_back() } else { Point::ZERO };
        let (unit, mover) = (&mut *self.unit, &self.mover);
        (unit.wanted, unit.limit, unit.pushed) = (mover.wanted, mover.limit, knock);
        let (travel, mut mirror) = (mover.travel + knock, None);
        let moved = travel != Point::ZERO || mover.speed > 0.0;
        if moved {
            let travel = travel + unit.remainder;
            let free = self.position + travel;
            unit.remainder = travel - (free - self.position);
            let (confined, bounced) = self.space.confine(free);
            self.position = confined;
            mirror = (self.space.boundary == Boundary::Bounce).then_some(bounced);
        }
        let idle = !moved
            && !self.status.has(Status::STIRRED | Status::KNOCKED)
            && match unit.mode {
                Mode::Free => !self.kind.flocks() && self.kind.min_speed == 0.0,
                Mode::Resting | Mode::Busy(_, Task::Hold) => true,
                Mode::Driven(velocity) => velocity == Point::ZERO,
                Mode::Settled { goal, own } => !own || goal == self.position,
                _ => false,
            };
        let status = unit
            .status(self.status)
            .with(Status::STIRRED, moved || self.status.has(Status::JOLTED));
        (status.with(Status::JOLTED, false).with(Status::ASLEEP, idle), mirror)
    }

    /// How far a knock-back carries it in this step.
    fn knock_back(&mut self) -> Point<D> {
        let Some(rare) = &mut self.unit.rare else { return Point::ZERO };
        let before = rare.knock;
        rare.knock = before * libm::expf(-self.dt / KNOCK_TIME);
        if rare.knock.length() * KNOCK_TIME < (0.01 * self.kind.body.radius).at_least(1e-4) {
            rare.knock = Point::ZERO;
            self.status = self.status.with(Status::KNOCKED, false);
        }
        (before - rare.knock) * KNOCK_TIME
    }
}
