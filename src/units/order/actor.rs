//! One unit's step: which task it is at, and how the step ends.

use crate::agents::{Registry, Status, Tuning};
use crate::level::Level;
use crate::level::{Request, Routes};
use crate::math::motion::Turn;
use crate::math::{Boundary, Point, Real, Space};
use crate::orders::{EventKind, Mode, Task, Unit};
use crate::units::locomotion::mover::Mover;

/// The seconds in which a knock-back falls to 1/e of its speed.
const KNOCK_TIME: f32 = 0.25;

/// Beats of peace after which a unit that was pushed off its own goal goes back.
const BEATS_BEFORE_RETURNING: f32 = 3.0;

/// The most beats that a unit waits for the pushing to end, before it reports that it has settled.
const BEATS_TO_SETTLE: f32 = 30.0;

/// How a task ends, and what the unit does if no other waits.
pub(crate) type Ending<const D: usize> = Option<(EventKind, Mode<D>)>;

/// What all units share.
pub(crate) struct Stage<'a, const D: usize> {
    pub space: &'a Space<D>,
    pub level: &'a Level<D>,
    pub routes: &'a Routes,
    pub registry: &'a Registry,
    pub dt: f32,
    pub step: u64,
}

/// Leave to cruise toward `aim`, until within `leash` of it or for so many `steps`.
#[derive(Clone, Copy)]
pub(crate) struct Cruise<const D: usize> {
    pub aim: Point<D>,
    pub beyond: f32,
    pub leash: f32,
    pub steps: u32,
}

pub(crate) struct Actor<'a, const D: usize> {
    pub stage: &'a Stage<'a, D>,
    pub mover: Mover<D>,
    pub position: Point<D>,
    pub remainder: Point<D>,
    /// The seconds for which it was hindered in the cruise that has just ended.
    pub hindered: f32,
    pub cruise: Option<Cruise<D>>,
    /// As the last step left it.
    pub status: Status,
    pub unit: &'a mut Unit<D>,
    pub kind: &'a Tuning<D>,
    pub kind_number: u32,
    pub slot: u32,
    /// The length of the way that is left.
    pub remaining: f32,
    /// How far a knock-back has carried it in this step.
    pub knocked: Point<D>,
    pub requests: &'a mut Vec<Request>,
}

impl<const D: usize> Actor<'_, D> {
    #[inline(always)]
    pub fn act(&mut self) -> Ending<D> {
        self.mover.speed = self.mover.speed.at_least(self.mover.gait.min_speed);
        match self.unit.mode {
            Mode::Busy(_, Task::Move(_)) => self.travel(),
            _ => self.act_otherwise(),
        }
    }

    #[inline(never)]
    fn act_otherwise(&mut self) -> Ending<D> {
        let mover = &mut self.mover;
        let done = |done: bool, kind| done.then_some((kind, Mode::Resting));
        // A unit whose kind cannot rest, or cannot brake, must still report.
        let cannot_rest =
            self.kind.min_speed > 0.0 || (self.kind.max_brake == 0.0 && mover.speed > 0.0);
        match &mut self.unit.mode {
            Mode::Busy(
                _,
                task @ (Task::Stop(_) | Task::Brake { .. } | Task::Hold | Task::Settle { .. }),
            ) if cannot_rest => {
                mover.rest();
                return match *task {
                    Task::Stop(ending) | Task::Settle { ending, .. }
                        if ending != EventKind::Arrived =>
                    {
                        done(true, ending)
                    }
                    _ => done(true, EventKind::Cancelled),
                };
            }
            Mode::Busy(_, Task::Brake { distance }) => {
                return done(mover.brake(distance), EventKind::Arrived);
            }
            Mode::Busy(_, Task::Stop(ending)) => return done(mover.rest(), *ending),
            Mode::Busy(_, Task::Face { heading, turn, left }) => {
                if mover.face(*heading, *turn, left) {
                    return done(true, EventKind::Arrived);
                }
                let hindered = self.is_crippled() || self.status.has(Status::WALLED);
                return done(self.note_progress(0.0, hindered), EventKind::Stuck);
            }
            &mut Mode::Busy(_, Task::Align { goal, heading, ending }) => {
                // One that cannot turn on the spot would leave its slot to face about.
                let faced = mover.gait.circle() > 0.0
                    || self.kind.max_turn == 0.0
                    || mover.face(heading, Turn::Shortest, &mut None);
                return faced.then_some((
                    ending,
                    Mode::Settled { goal, own: ending == EventKind::Arrived },
                ));
            }
            &mut Mode::Busy(_, Task::Settle { goal, facing, ending }) => {
                self.unit.progress.stalled += self.stage.dt;
                let at_peace = !self.status.has(Status::MOVED)
                    || self.unit.progress.stalled
                        > (BEATS_TO_SETTLE * self.kind.body.beat).at_most(60.0);
                return if mover.rest() && at_peace {
                    self.arrive(goal, facing, ending, false)
                } else {
                    None
                };
            }
            &mut Mode::Busy(_, Task::Chase { quarry: Some(quarry), .. }) => self.chase(quarry),
            &mut Mode::Driven(velocity) => mover.follow(velocity),
            &mut Mode::Returning(goal) => self.go_back(goal),
            &mut Mode::Settled { goal, own: true } => self.watch_goal(goal),
            _ => drop(mover.rest()),
        }
        None
    }

    /// Replaces the task in hand, under the same order.
    pub fn go_on_to(&mut self, task: Task<D>) {
        if let Mode::Busy(id, _) = self.unit.mode {
            self.unit.enter(Mode::Busy(id, task));
        }
    }

    pub fn arrive(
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

    /// Whether its kind lacks the means to get anywhere. A scale of zero is a pause, and does not count.
    #[inline]
    pub fn is_crippled(&self) -> bool {
        let kind = self.kind;
        kind.max_speed.at_most(kind.max_accel).at_most(kind.max_brake).at_most(kind.max_turn) == 0.0
    }

    /// Returns whether it is stuck.
    #[inline]
    pub fn note_progress(&mut self, remaining: f32, hindered: bool) -> bool {
        self.remaining = remaining;
        let seconds = self.hindered + if hindered { self.stage.dt } else { 0.0 };
        super::progress::note(self.unit, remaining, seconds, self.status, &self.kind.body)
    }

    fn watch_goal(&mut self, goal: Point<D>) {
        self.mover.rest();
        let progress = &mut self.unit.progress;
        progress.stalled = if self.status.has(Status::MOVED | Status::IN_TRAFFIC) {
            0.0
        } else {
            progress.stalled + self.stage.dt
        };
        if self.position != goal
            && progress.stalled > (BEATS_BEFORE_RETURNING * self.kind.body.beat).at_most(2.0)
        {
            self.unit.enter(Mode::Returning(goal));
        }
    }

    /// Applies the step's travel and any knock-back. Returns the new flags, and the axes along
    /// which it has bounced.
    #[inline(always)]
    pub fn end_step(&mut self) -> (Status, Option<Point<D>>) {
        let knock = if self.status.has(Status::KNOCKED) { self.knock_back() } else { Point::ZERO };
        let (unit, mover, space) = (&mut *self.unit, &self.mover, self.stage.space);
        (unit.limit, self.knocked) = (mover.limit, knock);
        let (travel, mut mirror) = (mover.travel + knock, None);
        let moved = mover.speed > 0.0 || travel != Point::ZERO;
        if moved {
            let travel = travel + self.remainder;
            let free = self.position + travel;
            self.remainder = travel - (free - self.position);
            let (confined, bounced) = space.confine(free);
            self.position = confined;
            mirror = (space.boundary == Boundary::Bounce).then_some(bounced);
        }
        let idle = !moved
            && !self.status.has(Status::KNOCKED | Status::GOING)
            && match unit.mode {
                Mode::Free => !self.kind.is_steered() && self.kind.min_speed == 0.0,
                Mode::Resting | Mode::Busy(_, Task::Hold) => true,
                Mode::Driven(velocity) => velocity == Point::ZERO,
                Mode::Settled { goal, own } => !own || goal == self.position,
                _ => false,
            };
        let status = unit
            .status(self.status)
            .with(Status::MOVED, moved || self.status.has(Status::DISTURBED));
        let status =
            status.with(Status::DEADLOCKED, super::progress::is_deadlocked(unit, &self.kind.body));
        (status.with(Status::DISTURBED, false).with(Status::ASLEEP, idle), mirror)
    }

    /// How far a knock-back carries it in this step.
    fn knock_back(&mut self) -> Point<D> {
        let Some(rare) = &mut self.unit.rare else { return Point::ZERO };
        let before = rare.knock;
        rare.knock = before * libm::expf(-self.stage.dt / KNOCK_TIME);
        if rare.knock.length() * KNOCK_TIME < (0.01 * self.kind.body.radius).at_least(1e-4) {
            rare.knock = Point::ZERO;
            self.status = self.status.with(Status::KNOCKED, false);
        }
        (before - rare.knock) * KNOCK_TIME
    }
}
