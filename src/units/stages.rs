//! Runs the stages over all the jobs. Stages that need no neighbours share a sweep, so that a job's
//! rows stay in cache from one to the next.

use super::columns::UnitsPart;
use super::messages::{Brief, Change, Outcome, Plan};
use super::shared::{Job, Motion};
use super::{Crowd, Event, Shared, Units, Worklist};
use super::{avoidance, contacts, lock, locomotion, navigation, order, pile};
use crate::agents::{Columnar, JOB, Rows, RowsPart};
use crate::exec::{Crew, Isa, Pass, Scratch, Stopwatch};
use crate::spatial::{Finder, Scene, SpatialIndex};

/// The stages' working memory. None of it outlasts a step.
pub(crate) struct Stages<const D: usize> {
    isa: Isa,
    /// One of each for each job.
    worklists: Vec<Worklist>,
    plans: Vec<Plans<D>>,
    mail: Scratch<StageBuffers<D>>,
    finder: Scratch<Finder<D>>,
    pushes: contacts::Pushes<D>,
}

/// What navigation leaves for locomotion.
#[derive(Default)]
struct Plans<const D: usize> {
    /// For each tile that is awake, the lanes that cruise.
    cruising: Vec<u16>,
    /// A plan for each other unit that has orders or has been knocked.
    others: Vec<Plan<D>>,
}

/// What passes between stages of one sweep.
#[derive(Default)]
struct StageBuffers<const D: usize> {
    briefs: Vec<Brief<D>>,
    outcomes: Vec<Outcome<D>>,
    changes: Vec<(usize, Change)>,
}

fn job<'a, const D: usize>(
    shared: &'a Shared<'a, D>,
    isa: Isa,
    worklist: &'a Worklist,
    [kinds, teams, slots]: [&'a [u32]; 3],
) -> Job<'a, D> {
    Job { shared, isa, first: worklist.first, awake: &worklist.awake, kinds, teams, slots }
}

fn bodies<'a, const D: usize>(crowd: &'a Crowd<'a, D>, len: usize, isa: Isa) -> Scene<'a, D> {
    Scene {
        positions: crowd.position.axes(),
        radii: Some(crowd.radius),
        len,
        space: crowd.space,
        isa,
    }
}

impl<const D: usize> Stages<D> {
    pub fn new(threads: usize, isa: Isa) -> Self {
        Self {
            isa,
            worklists: Vec::new(),
            plans: Vec::new(),
            mail: Scratch::new(threads),
            finder: Scratch::new(threads),
            pushes: contacts::Pushes::new(threads),
        }
    }

    /// Keeps, loses and acquires targets.
    pub fn lock(
        &self,
        (shared, rows, units): (Shared<'_, D>, &Rows<D>, &mut Units<D>),
        crew: Crew,
    ) -> Vec<Event> {
        let Units { status, radius, reach, lock, order, navigation, contacts, .. } = units;
        let crowd = Crowd::new(shared, rows, status, [radius, reach], order, navigation, contacts);
        let events = lock::run(&crowd, &mut lock[..rows.len()], self.isa, crew);
        lock::flag(&events, shared.registry, status);
        order::wake_waiting(shared.step, rows, radius, status);
        events
    }

    /// Lists the rows that the stages work on.
    pub fn list_awake(
        &mut self,
        len: usize,
        units: &mut Units<D>,
        crew: Crew,
        watch: &mut Stopwatch,
    ) {
        const BATCH: usize = 32;
        self.worklists.resize_with(len.div_ceil(JOB), Worklist::default);
        self.plans.resize_with(len.div_ceil(JOB), Plans::default);
        let batches = self.worklists.chunks_mut(BATCH).zip(units.status.chunks_mut(BATCH * JOB));
        crew.for_work(len / 16).for_each(batches.enumerate(), |(batch, (worklists, status))| {
            let jobs = worklists.iter_mut().zip(status.chunks_mut(JOB));
            for ((worklist, status), number) in jobs.zip(batch * BATCH..) {
                worklist.list_awake(number * JOB, status, len, self.isa);
            }
        });
        watch.stats.awake = self.worklists.iter().map(Worklist::count).sum();
        watch.stats.asleep = self.worklists.iter().map(|worklist| worklist.asleep).sum();
        watch.lap(Pass::Orders);
    }

    /// The order and navigation stages. Returns what the units ask of the flow fields.
    pub fn plan(
        &mut self,
        (shared, rows, units): (Shared<'_, D>, &Rows<D>, &mut Units<D>),
        crew: Crew,
        watch: &mut Stopwatch,
    ) -> navigation::Requests {
        let jobs = self.worklists.iter().zip(&mut self.plans).zip(units.parts());
        let jobs = jobs.filter(|((worklist, _), _)| worklist.is_awake());
        let done = crew.map(jobs, |((worklist, plans), units)| {
            let UnitsPart { status, lock, mut order, mut navigation, locomotion, contacts, .. } =
                units;
            let first = worklist.first;
            let job = job(
                &shared,
                self.isa,
                worklist,
                [&rows.kind[first..], &rows.team[first..], &rows.slot[first..]],
            );
            let (mut watch, mut requests) =
                (Stopwatch::start(false), navigation::Requests::default());
            let known = navigation::Known {
                motion: Motion::of(rows, first),
                remainder: rows.remainder.column.axes().map(|axis| &axis[first..]),
                felt: contacts.felt,
            };
            navigation::cruise(job, known, status, &mut navigation, &mut plans.cruising);
            watch.lap(Pass::Navigation);
            self.mail.with(|StageBuffers { briefs, .. }| {
                let facts = order::Facts {
                    rows,
                    lock,
                    effects: locomotion.effects,
                    felt: contacts.felt,
                    cruising: &plans.cruising,
                };
                order::decide(job, facts, status, &mut order, briefs, &mut requests.routes);
                watch.lap(Pass::Orders);
                let others = &mut plans.others;
                navigation::run(job, known, briefs, status, &mut navigation, others, &mut requests);
                watch.lap(Pass::Navigation);
            });
            (watch, requests)
        });
        let (watches, requests): (Vec<_>, Vec<_>) = done.into_iter().unzip();
        watch.share("plan", watches);
        let mut all = navigation::Requests::default();
        for navigation::Requests { routes, flows } in requests {
            all.routes.extend(routes);
            all.flows.extend(flows);
        }
        all
    }

    /// The avoidance stage, which also lists the bodies that may touch during the step. The
    /// charts of the flows, which are few and long jobs, are drawn beside it.
    pub fn avoid(
        &mut self,
        (shared, rows, units): (Shared<'_, D>, &Rows<D>, &mut Units<D>),
        index: &SpatialIndex<D>,
        crew: Crew,
        watch: &mut Stopwatch,
    ) {
        let Units { status, radius, reach, order, navigation, avoidance, contacts, .. } = units;
        let crowd = Crowd::new(shared, rows, status, [radius, reach], order, navigation, contacts);
        let scene = bodies(&crowd, rows.len(), self.isa);
        let jobs = self.worklists.iter_mut().zip(avoidance.parts());
        let jobs = jobs.filter(|(worklist, _)| worklist.is_awake()).map(Some);
        let watches = crew.map([None].into_iter().chain(jobs), |job| {
            let Some((worklist, own)) = job else { return shared.flows.draw(shared.step, crew) };
            let watch = Stopwatch::start(crew.is_profiling());
            vec![
                self.finder.with(|finder| {
                    avoidance::run(&crowd, own, scene, index, worklist, finder, watch)
                }),
            ]
        });
        watch.share("bodies", watches.into_iter().flatten());
    }

    /// The locomotion stage, and the order stage's review of it. Returns the orders that ended.
    pub fn advance(
        &mut self,
        (shared, rows, units): (Shared<'_, D>, &mut Rows<D>, &mut Units<D>),
        crew: Crew,
        watch: &mut Stopwatch,
    ) -> Vec<Event> {
        let jobs = self.worklists.iter().zip(&self.plans).zip(rows.parts().zip(units.parts()));
        let jobs = jobs.filter(|((worklist, _), _)| worklist.is_awake());
        let done = crew.map(jobs, |((worklist, plans), (rows, mut units))| {
            let RowsPart { kind, team, slot, position, velocity, heading, remainder, .. } = rows;
            let job = job(&shared, self.isa, worklist, [kind, team, slot]);
            let (mut watch, mut events) = (Stopwatch::start(false), Vec::new());
            self.mail.with(|StageBuffers { outcomes, changes, .. }| {
                let UnitsPart {
                    status, order, navigation, avoidance, locomotion, contacts, ..
                } = &mut units;
                let steering = locomotion::Steering {
                    cruising: &plans.cruising,
                    plans: &plans.others,
                    wanted: navigation.wanted.each_ref().map(|axis| &**axis),
                    pace: navigation.pace,
                    swerve: avoidance.swerve.each_ref().map(|axis| &**axis),
                    slowing: avoidance.slowing,
                    felt: contacts.felt,
                    slip: contacts.slip,
                };
                let motion = locomotion::Moving { position, velocity, heading, remainder };
                locomotion::run(job, steering, motion, status, locomotion, outcomes);
                watch.lap(Pass::Locomotion);

                let results = order::Results {
                    cruising: &plans.cruising,
                    plans: &plans.others,
                    outcomes,
                    slowing: avoidance.slowing,
                    turn: avoidance.turn,
                    queue: avoidance.queue,
                    felt: contacts.felt,
                };
                order::review(job, results, status, order, changes, &mut events);
                contacts::forget(job, contacts);
                for (row, change) in changes.drain(..) {
                    units.follow(row, change);
                    units.reach[row] = units.order.agenda[row].reach(job.tuning(row));
                }
                watch.lap(Pass::Orders);
            });
            (watch, events)
        });
        let (watches, events): (Vec<_>, Vec<_>) = done.into_iter().unzip();
        watch.share("advance", watches);
        events.concat()
    }

    /// The contacts stage, but for the walls. Returns the number of contacts.
    pub fn resolve_contacts(
        &mut self,
        (shared, rows, units): (Shared<'_, D>, &mut Rows<D>, &mut Units<D>),
        crew: Crew,
    ) -> u64 {
        let Self { isa, worklists, pushes, .. } = self;
        let crowd = units.crowd(shared, rows);
        let count = contacts::resolve(&crowd, rows.len(), worklists, pushes, *isa, crew);
        let Units { status, radius, contacts, .. } = units;
        let pushed = contacts::Pushed { position: &mut rows.position, status, own: contacts };
        let crew = crew.for_work(2 * count as usize);
        contacts::apply(shared.space, radius, worklists, pushes, pushed, *isa, crew);
        pile::scatter(shared, worklists, rows, status, &mut contacts.pushed);
        count
    }
}
