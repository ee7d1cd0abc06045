//! The `orders` pass: each unit takes a step of what it has been told to do.

pub(super) mod actor;
pub(super) mod progress;

use self::actor::{Actor, Stage};
use super::locomotion::cruise;
use super::locomotion::mover::Mover;
use super::{Gait, Worklist};
use crate::agents::{CourseRows, JOB, Rows, Scale, Status, Tuning, point_at, set_point};
use crate::exec::{Crew, Isa, vectorised};
use crate::level::Request;
use crate::math::Point;
use crate::math::lanes::set_lanes;
use crate::orders::{Event, Mode, Unit};
use crate::state::State;

/// One job's rows.
pub(crate) struct Job<'a, const D: usize> {
    pub stage: &'a Stage<'a, D>,
    pub tunings: &'a [Tuning<D>],
    pub kinds: &'a [u32],
    slots: &'a [u32],
    pub swerve: [&'a [f32]; D],
    pub slowing: &'a [f32],
    pub position: [&'a mut [f32]; D],
    pub velocity: [&'a mut [f32]; D],
    pub heading: [&'a mut [f32]; D],
    pub pushed: [&'a mut [f32]; D],
    pub status: &'a mut [Status],
    site: &'a mut [u32],
    pub course: CourseRows<'a, D>,
    units: &'a mut [Box<Unit<D>>],
    events: Vec<Event>,
    requests: Vec<Request>,
}

/// Returns what the units ask of the flow fields.
pub(super) fn run<const D: usize>(
    state: &mut State<D>,
    worklists: &[Worklist],
    isa: Isa,
    crew: Crew,
) -> Vec<Request> {
    let State { rows, units, registry, tunings, space, level, routes, dt, steps, .. } = state;
    let Rows {
        position,
        velocity,
        heading,
        kind,
        slot,
        status,
        site,
        course,
        swerve,
        slowing,
        pushed,
        ..
    } = rows;
    let stage = Stage { space, level, routes, registry, dt: *dt, step: *steps };
    let vectors = position.jobs().zip(velocity.jobs()).zip(heading.jobs().zip(pushed.jobs()));
    let others = status
        .chunks_mut(JOB)
        .zip(site.chunks_mut(JOB))
        .zip(course.jobs().zip(units.chunks_mut(JOB)));
    let jobs =
        worklists.iter().zip(vectors.zip(others)).filter(|(worklist, _)| worklist.is_awake());
    let outcomes = crew.map(
        jobs,
        |(
            worklist,
            (((position, velocity), (heading, pushed)), ((status, site), (course, units))),
        )| {
            let first = worklist.first;
            let mut job = Job {
                stage: &stage,
                tunings,
                kinds: &kind[first..],
                slots: &slot[first..],
                swerve: swerve.axes().map(|axis| &axis[first..]),
                slowing: &slowing[first..],
                position,
                velocity,
                heading,
                pushed,
                status,
                site,
                course,
                units,
                events: Vec::new(),
                requests: Vec::new(),
            };
            vectorised!(isa, simd => for &(tile, awake) in &worklist.awake {
                let cruised = cruise::step(simd, &mut job, tile.into(), awake) | cruise::doze(simd, &mut job, tile.into(), awake);
                set_lanes(awake & !cruised).for_each(|lane| job.step(usize::from(tile) + lane));
            });
            (job.events, job.requests)
        },
    );
    let mut all = Vec::new();
    for (events, requests) in outcomes {
        state.next_events.extend(events);
        all.extend(requests);
    }
    all
}

impl<const D: usize> Job<'_, D> {
    #[inline(never)]
    fn step(&mut self, row: usize) {
        let (stage, course, before) = (self.stage, &mut self.course, self.status[row]);
        let (unit, kind) = (&mut self.units[row], &self.tunings[self.kinds[row] as usize]);
        let mover = Mover {
            gait: Gait::new(
                kind,
                if before.has(Status::SCALED) { unit.scale() } else { Scale::default() },
                stage.dt,
            ),
            heading: point_at(&self.heading, row),
            speed: point_at(&self.velocity, row).length(),
            travel: Point::ZERO,
            wanted: Point::ZERO,
            limit: None,
            swerve: point_at(&self.swerve, row),
            slowing: self.slowing[row],
            grip: if before.has(Status::WALLED) { 1.0 - unit.slip } else { 1.0 },
        };
        let mut actor = Actor {
            stage,
            mover,
            unit,
            kind,
            position: point_at(&self.position, row),
            remainder: point_at(&course.remainder, row),
            status: before,
            kind_number: self.kinds[row],
            slot: self.slots[row],
            hindered: std::mem::take(&mut course.hindered[row]),
            remaining: 0.0,
            knocked: Point::ZERO,
            cruise: None,
            requests: &mut self.requests,
        };
        let led = before.has(Status::LED);
        if led && let Some((ending, idle)) = actor.act() {
            let idle = if kind.min_speed > 0.0 { Mode::Resting } else { idle };
            actor.unit.finish(stage.registry.id(actor.slot), ending, idle, &mut self.events);
        }
        let (flags, mirror) = actor.end_step();

        set_point(&mut self.position, row, actor.position);
        set_point(&mut self.pushed, row, actor.knocked);
        set_point(&mut course.remainder, row, actor.remainder);
        set_point(&mut course.wanted, row, actor.mover.wanted);
        course.remaining[row] = actor.remaining;
        if let Some(cruise) = actor.cruise {
            set_point(&mut course.aim, row, cruise.aim);
            (course.beyond[row], course.leash[row], course.credit[row]) =
                (cruise.beyond, cruise.leash, cruise.steps as f32);
        }
        if led {
            let Mover { heading, speed, .. } = actor.mover;
            let heading = mirror.map_or(heading, |mirror| heading.scaled_by(mirror));
            set_point(&mut self.heading, row, heading);
            set_point(
                &mut self.velocity,
                row,
                if speed > 0.0 { heading * speed } else { Point::ZERO },
            );
        }
        (self.status[row], self.site[row]) =
            (flags.with(Status::CRUISING, actor.cruise.is_some()), actor.unit.site());
    }
}
