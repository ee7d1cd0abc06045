//! The step: its passes, in order.

mod index;
mod profile;
mod routes;

use std::any::Any;

pub use self::profile::{AgentCost, StepProfile};
use crate::agents::{Column, Status};
use crate::exec::{Crew, Isa, Pass, StepStats, Stopwatch, Timeline, Workers};
use crate::flock::{self, Flock, NeighbourLists, NotFinite};
use crate::math::Point;
use crate::spatial::{Index, SpatialIndex};
use crate::state::State;
use crate::units::contacts::walls;
use crate::units::{Stages, Units};

/// Marks the rest of a block for Tracy, puffin or tracing, with the `profiling` feature.
macro_rules! scope {
    ($name:literal) => {
        #[cfg(feature = "profiling")]
        profiling::scope!($name);
    };
}

/// The means of stepping: threads, index and working memory. None of it can reach a result.
pub(crate) struct Pipeline<const D: usize> {
    pub workers: Workers,
    pub isa: Isa,
    pub stats: StepStats,
    /// The last step's detail, if the host has asked for that.
    pub profile: Option<StepProfile>,
    passes: Passes<D>,
}

struct Passes<const D: usize> {
    index: SpatialIndex<D>,
    /// What a reordering is gathered into.
    spare: Column<u32>,
    flock: Flock<D>,
    units: Stages<D>,
}

impl<const D: usize> Pipeline<D> {
    pub fn new(workers: Workers, isa: Isa, index: Index) -> Self {
        let passes = Passes {
            index: SpatialIndex::new(index),
            spare: Column::default(),
            flock: Flock::new(workers.threads()),
            units: Stages::new(workers.threads(), isa),
        };
        Self { workers, isa, stats: StepStats::default(), profile: None, passes }
    }

    pub fn step(&mut self, state: &mut State<D>) {
        dispatch(self, state, Entry::Step);
    }

    /// `None` if there is not the memory for so many. It may reorder the rows.
    pub fn neighbour_lists(
        &mut self,
        state: &mut State<D>,
        range: f32,
        nearest: usize,
    ) -> Option<NeighbourLists> {
        let mut lists = None;
        dispatch(self, state, Entry::List { range, nearest, lists: &mut lists });
        lists
    }

    pub fn index(&self) -> &SpatialIndex<D> {
        &self.passes.index
    }

    pub fn index_mut(&mut self) -> &mut SpatialIndex<D> {
        &mut self.passes.index
    }

    pub fn not_finite(&self) -> &[NotFinite] {
        &self.passes.flock.log.reports
    }

    /// Gives some `rows` the values of their kinds, but for the columns that they `had` before.
    pub fn give_first_values(
        &mut self,
        state: &mut State<D>,
        rows: impl Iterator<Item = usize>,
        had: &[usize],
    ) {
        flock::give_first_values(state, self.isa, rows, had, &mut self.passes.flock.log);
    }

    /// The sum of the rule offsets for the agent in the last row. It moves the agents.
    pub fn last_offset(&mut self, state: &mut State<D>) -> Point<D> {
        self.step(state);
        self.passes.flock.last_offset(state.agents.rows.len())
    }

    fn list(&mut self, state: &mut State<D>, range: f32, nearest: usize) -> Option<NeighbourLists> {
        let (Passes { index, spare, .. }, isa, threads) =
            (&mut self.passes, self.isa, self.workers.threads());
        // The index goes on judging its order by the reach of the steps, if they have one.
        let reach =
            index::typical_reach(state, false).unwrap_or(if nearest > 0 { 0.0 } else { range });
        self.workers.run(state.agents.rows.len(), None, |crew| {
            if state.agents.rows.len() > 0 {
                index::update(index, state, spare, reach, isa, crew);
            }
            flock::neighbour_lists(state, (index, isa, crew), threads, (range, nearest))
        })
    }

    fn run(&mut self, state: &mut State<D>) {
        scope!("throng step");
        let mut watch = Stopwatch::start(self.profile.is_some());
        let timeline = self.profile.is_some().then(|| Timeline::start(watch.last()));
        watch.stats.agents = state.agents.rows.len();
        if state.agents.rows.len() > 0 {
            // Sleepers cost little, and few of them wake from one step to the next.
            let load = state.agents.rows.len().saturating_sub(self.stats.asleep * 15 / 16)
                + 3 * self.stats.awake;
            self.workers.run(load, timeline.as_ref(), |crew| {
                self.passes.run(state, self.isa, crew, &mut watch)
            });
        }
        state.publish_events();
        if !state.events.is_empty() {
            watch.lap(Pass::Events);
        }
        state.steps += 1;
        self.profile = timeline.zip(watch.detail).map(|(timeline, detail)| {
            StepProfile::new(
                state,
                &watch.stats,
                (timeline, detail.stages),
                self.workers.threads(),
                &detail.jobs.concat(),
            )
        });
        self.stats = watch.stats;
    }
}

impl<const D: usize> Passes<D> {
    fn run(&mut self, state: &mut State<D>, isa: Isa, crew: Crew, watch: &mut Stopwatch) {
        let len = state.agents.rows.len();
        let statuses = state.agents.units.status.iter().take(len);
        let flags = statuses.fold(Status::NONE, |all, &status| all | status);
        let acquiring = flags.has(Status::ACQUIRES)
            || (flags.has(Status::HOLDING)
                && state.present().any(|kind| kind.attack_range().is_some()));
        if let Some(reach) = index::typical_reach(state, acquiring) {
            scope!("index");
            watch.stats.rebuilt =
                index::update(&mut self.index, state, &mut self.spare, reach, isa, crew);
            watch.lap(Pass::Index);
        }
        let (index, units) = (&self.index, &mut self.units);
        if acquiring || flags.has(Status::LOCKED | Status::ASSIGNED) {
            scope!("lock");
            let events = units.lock(state.for_thinking(), crew);
            state.next_events.extend(events);
            watch.lap(Pass::Lock);
        }
        if flags.has(Status::STEPPED) {
            units.list_awake(len, &mut state.agents.units, crew, watch);
        }
        // A unit that is awake costs about as much as four boids.
        let unit_crew = crew.for_work(4 * watch.stats.awake);
        if flags.has(Status::STEPPED) {
            scope!("plan");
            if flags.has(Status::MARCHING) {
                state.pace_marches();
            }
            let requests = units.plan(state.for_thinking(), unit_crew, watch);
            routes::serve(state, requests, unit_crew, watch);
        }
        if flags.has(Status::LAYERS) {
            scope!("bodies");
            units.avoid(state.for_thinking(), index, unit_crew, watch);
        }
        if flags.has(Status::STEPPED) {
            routes::publish(state, watch);
        }
        {
            scope!("flock");
            self.flock.run(state, index, isa, crew, watch);
        }
        if flags.has(Status::STEPPED) {
            scope!("advance");
            let events = units.advance(state.for_moving(), unit_crew, watch);
            state.next_events.extend(events);
        }
        if flags.has(Status::LAYERS) {
            scope!("contacts");
            watch.stats.contacts = units.resolve_contacts(state.for_moving(), unit_crew);
            watch.lap(Pass::Contacts);
        }
        if !state.level.is_empty() {
            scope!("walls");
            let (shared, rows, Units { status, contacts, .. }) = state.for_moving();
            walls::run(shared, rows, status, contacts, crew);
            watch.lap(Pass::Walls);
        }
    }
}

enum Entry<'a> {
    Step,
    List { range: f32, nearest: usize, lists: &'a mut Option<NeighbourLists> },
}

/// Not generic, so that the kernels are compiled once, with this crate and at its optimisation
/// level, and not again in every crate that steps a world.
#[inline(never)]
fn dispatch(pipeline: &mut dyn Any, state: &mut dyn Any, mut task: Entry<'_>) {
    fn do_if<const D: usize>(pipeline: &mut dyn Any, state: &mut dyn Any, task: &mut Entry<'_>) {
        if let (Some(pipeline), Some(state)) = (pipeline.downcast_mut(), state.downcast_mut()) {
            match task {
                Entry::Step => Pipeline::<D>::run(pipeline, state),
                Entry::List { range, nearest, lists } => {
                    **lists = Pipeline::<D>::list(pipeline, state, *range, *nearest)
                }
            }
        }
    }
    do_if::<2>(pipeline, state, &mut task);
    do_if::<3>(pipeline, state, &mut task);
}
