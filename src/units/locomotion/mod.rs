//! The locomotion stage: each body does what it can of its plan, within its limits. That gives it a
//! heading and a speed, which is negative if it is going backward.

mod cruise;
mod effects;
mod mover;

pub(crate) use self::effects::{Effects, scale_of};
use self::mover::Mover;
pub(crate) use self::mover::dodged;
use super::Limit;
use super::messages::{Felt, Finish, Gear, Leg, Manoeuvre, Outcome, Plan};
use super::shared::Job;
use crate::agents::{Status, columns, point_at, set_point};
use crate::exec::vectorised;
use crate::math::{Point, pace};

columns! {
    /// What bodies keep from one step to the next.
    struct Columns, ColumnsPart {
        /// What held it back in its last step that was no cruise.
        limit: Vec<Option<Limit>>,
        effects: Vec<Option<Box<Effects<D>>>>,
    }
}

/// What locomotion reads of each unit.
pub(super) struct Steering<'a, const D: usize> {
    /// For each tile that is awake, the lanes that cruise at their `wanted` velocity.
    pub cruising: &'a [u16],
    pub plans: &'a [Plan<D>],
    pub wanted: [&'a [f32]; D],
    pub pace: &'a [f32],
    pub swerve: [&'a [f32]; D],
    pub slowing: &'a [f32],
    pub felt: &'a [Felt],
    pub slip: &'a [f32],
}

/// What it changes, beside its own columns.
pub(super) struct Moving<'a, const D: usize> {
    pub position: [&'a mut [f32]; D],
    pub velocity: [&'a mut [f32]; D],
    pub heading: [&'a mut [f32]; D],
    pub remainder: [&'a mut [f32]; D],
}

/// Moves the units, and gives an outcome for each plan.
pub(super) fn run<const D: usize>(
    job: Job<'_, D>,
    steering: Steering<'_, D>,
    mut moving: Moving<'_, D>,
    status: &mut [Status],
    own: &mut ColumnsPart<'_, D>,
    outcomes: &mut Vec<Outcome<D>>,
) {
    vectorised!(job.isa, simd => for (&(row, awake), &cruising) in job.awake.iter().zip(steering.cruising) {
        if cruising != 0 {
            cruise::step(simd, &job, &steering, &mut moving, status, (row.into(), cruising));
        }
        if cruising != awake {
            cruise::drift(simd, &job, &moving, status, row.into(), awake);
        }
    });
    outcomes.clear();
    for plan in steering.plans {
        outcomes.push(step(&job, plan, &steering, &mut moving, &mut status[plan.row], own));
    }
}

fn step<const D: usize>(
    job: &Job<'_, D>,
    plan: &Plan<D>,
    steering: &Steering<'_, D>,
    moving: &mut Moving<'_, D>,
    status: &mut Status,
    own: &mut ColumnsPart<'_, D>,
) -> Outcome<D> {
    let (row, gait) = (plan.row, plan.gait);
    let heading = point_at(&moving.heading, row);
    let mut mover = Mover {
        gait,
        heading,
        speed: gait.starting_speed(pace::signed_speed(point_at(&moving.velocity, row), heading)),
        travel: Point::ZERO,
        limit: None,
        swerve: point_at(&steering.swerve, row),
        slowing: steering.slowing[row],
        grip: if steering.felt[row].has(Felt::WALLED) { 1.0 - steering.slip[row] } else { 1.0 },
        clearing: status.has(Status::CLEARING),
    };
    let mut outcome = Outcome {
        done: false,
        passed: 0,
        left: 0.0,
        moved: false,
        position: point_at(&moving.position, row),
        speed: 0.0,
    };
    let landed = perform(job, plan, &mut mover, &mut outcome);
    let mut remainder = if landed { Point::ZERO } else { point_at(&moving.remainder, row) };

    let mut travel = mover.travel;
    if status.has(Status::KNOCKED)
        && let Some(effects) = &mut own.effects[row]
    {
        travel += effects.knock_back(job.shared.dt, &job.tuning(row).body);
    }
    outcome.moved = mover.speed != 0.0 || travel != Point::ZERO;
    if outcome.moved {
        let travel = travel + remainder;
        let free = outcome.position + travel;
        remainder = travel - (free - outcome.position);
        let (confined, mirror) = job.shared.space.confine(free);
        outcome.position = confined;
        if gait.turns_freely() {
            mover.heading = mover.heading.scaled_by(mirror);
        }
    }

    set_point(&mut moving.position, row, outcome.position);
    set_point(&mut moving.remainder, row, remainder);
    own.limit[row] = mover.limit;
    if status.has(Status::LED) {
        let velocity = if mover.speed != 0.0 { mover.heading * mover.speed } else { Point::ZERO };
        set_point(&mut moving.heading, row, mover.heading);
        set_point(&mut moving.velocity, row, velocity);
    }
    let is_knocked =
        |effects: &Effects<D>| effects.knock != Point::ZERO || effects.carried != Point::ZERO;
    *status = status
        .with(
            Status::KNOCKED,
            status.has(Status::KNOCKED) && own.effects[row].as_deref().is_some_and(is_knocked),
        )
        .with(Status::CLEARING, mover.clearing)
        .with(Status::MOVED, outcome.moved || landed || status.has(Status::DISTURBED))
        .with(Status::DISTURBED, false);
    Outcome { speed: mover.speed, ..outcome }
}

/// Returns whether the unit has been set down exactly on its goal.
#[inline]
fn perform<const D: usize>(
    job: &Job<'_, D>,
    plan: &Plan<D>,
    mover: &mut Mover<D>,
    outcome: &mut Outcome<D>,
) -> bool {
    match plan.manoeuvre {
        Manoeuvre::Drift => {}
        Manoeuvre::Rest => outcome.done = mover.rest(),
        Manoeuvre::Brake(distance) => {
            outcome.left = distance;
            outcome.done = mover.brake(&mut outcome.left);
        }
        Manoeuvre::Face { heading, turn, mut left } => {
            outcome.done = mover.face(heading, turn, &mut left);
            outcome.left = left.unwrap_or(0.0);
        }
        Manoeuvre::Watch(direction) => mover.watch(direction),
        Manoeuvre::Follow(velocity) => mover.follow(velocity),
        Manoeuvre::Seek(ref leg) => return seek(job, plan, leg, mover, outcome),
    }
    false
}

#[inline]
fn seek<const D: usize>(
    job: &Job<'_, D>,
    plan: &Plan<D>,
    leg: &Leg<D>,
    mover: &mut Mover<D>,
    outcome: &mut Outcome<D>,
) -> bool {
    let is_sure = !leg.loose && !plan.bearing.guessing;
    outcome.done =
        if leg.gear == Gear::Forward { mover.seek(leg) } else { mover.shunt(leg) } && is_sure;
    let past = mover.travel.length() - leg.distance;
    outcome.passed = u32::from(outcome.done || (past >= 0.0 && is_sure));
    match leg.finish {
        Finish::Land(goal) if outcome.done && mover.gait.min_speed == 0.0 => {
            (outcome.position, mover.travel) = (goal, Point::ZERO);
            return true;
        }
        Finish::Follow(ref path, after) if outcome.passed > 0 => {
            let points = (0..=after).rev().map(|after| path.leg(after).0);
            outcome.passed = mover.follow_line(job.shared.space, leg.offset, points, past);
        }
        Finish::Pass | Finish::Land(_) | Finish::Follow(..) => {}
    }
    false
}
