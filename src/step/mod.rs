//! The step.

mod index;
mod profile;

use std::any::Any;

pub use self::profile::{AgentCost, StepProfile};
use crate::agents::{Column, Status};
use crate::exec::{Crew, Isa, Pass, StepStats, Stopwatch, Timeline, Workers};
use crate::flock::Flock;
use crate::math::Point;
use crate::spatial::{Index, SpatialIndex};
use crate::state::State;
use crate::units::{Units, walls};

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
    stages: Stages<D>,
}

struct Stages<const D: usize> {
    index: SpatialIndex<D>,
    /// What a reordering is gathered into.
    spare: Column<u32>,
    flock: Flock<D>,
    units: Units<D>,
}

impl<const D: usize> Pipeline<D> {
    pub fn new(workers: Workers, isa: Isa, index: Index) -> Self {
        let stages = Stages {
            index: SpatialIndex::new(index),
            spare: Column::default(),
            flock: Flock::new(workers.threads()),
            units: Units::new(workers.threads()),
        };
        Self { workers, isa, stats: StepStats::default(), profile: None, stages }
    }

    pub fn step(&mut self, state: &mut State<D>) {
        step_either(self, state);
    }

    pub fn index(&self) -> &SpatialIndex<D> {
        &self.stages.index
    }

    pub fn index_mut(&mut self) -> &mut SpatialIndex<D> {
        &mut self.stages.index
    }

    /// The sum of the rule offsets for the agent in the last row. It moves the agents.
    pub fn last_offset(&mut self, state: &mut State<D>) -> Point<D> {
        self.step(state);
        self.stages.flock.last_offset(state.rows.len())
    }

    fn run(&mut self, state: &mut State<D>) {
        scope!("throng step");
        let mut watch = Stopwatch::start(self.profile.is_some());
        let timeline = self.profile.is_some().then(|| Timeline::start(watch.last()));
        watch.stats.agents = state.rows.len();
        if state.rows.len() > 0 {
            // Sleepers cost little, and few of them wake from one step to the next.
            let load =
                state.rows.len().saturating_sub(self.stats.asleep * 15 / 16) + 3 * self.stats.awake;
            self.workers.run(load, timeline.as_ref(), |crew| {
                self.stages.run(state, self.isa, crew, &mut watch)
            });
        }
        state.converging.clear();
        state.events.clear();
        if !state.next_events.is_empty() {
            // A stable sort leaves each agent's events in the order in which they happened.
            std::mem::swap(&mut state.events, &mut state.next_events);
            state.events.sort_by_key(|event| event.agent);
            watch.lap(Pass::Events);
        }
        state.steps += 1;
        self.profile = timeline.zip(watch.detail).map(|(timeline, detail)| {
            StepProfile::new(
                state,
                &watch.stats,
                timeline.into_spans(detail.stages),
                self.workers.threads(),
                &detail.jobs.concat(),
            )
        });
        self.stats = watch.stats;
    }
}

impl<const D: usize> Stages<D> {
    fn run(&mut self, state: &mut State<D>, isa: Isa, crew: Crew, watch: &mut Stopwatch) {
        let flags = state
            .rows
            .status
            .iter()
            .take(state.rows.len())
            .fold(Status::NONE, |all, &status| all | status);
        if let Some(reach) = index::typical_reach(state, flags.has(Status::AUTO_LOCK)) {
            scope!("index");
            watch.stats.rebuilt =
                index::update(&mut self.index, state, &mut self.spare, reach, isa, crew);
            watch.lap(Pass::Index);
        }
        let (index, units) = (&self.index, &mut self.units);
        let (bodies, led) = (flags.has(Status::LAYERS), flags.has(Status::LED | Status::KNOCKED));
        if flags.has(Status::LOCKED | Status::AUTO_LOCK | Status::CHASING) {
            scope!("lock");
            units.lock(state, index, isa, crew, watch);
        }
        if bodies || led {
            units.muster(state, isa, crew, watch);
        }
        // A unit that is awake costs about as much as four boids.
        let (flock_crew, crew) = (crew, crew.for_work(4 * watch.stats.awake));
        if bodies {
            scope!("bodies");
            units.avoid(state, index, isa, crew, watch);
        }
        {
            scope!("flock");
            self.flock.run(state, index, isa, flock_crew, watch);
        }
        if bodies || led {
            scope!("orders");
            units.follow_orders(state, isa, crew, watch);
        }
        if bodies {
            scope!("contacts");
            units.part(state, isa, crew, watch);
        }
        if !state.level.is_empty() {
            scope!("walls");
            walls::run(state, flock_crew);
            watch.lap(Pass::Walls);
        }
    }
}

/// Not generic, so that the kernels are compiled once, with this crate and at its optimisation
/// level, and not again in every crate that steps a world.
#[inline(never)]
fn step_either(pipeline: &mut dyn Any, state: &mut dyn Any) {
    fn step_if<const D: usize>(pipeline: &mut dyn Any, state: &mut dyn Any) {
        if let (Some(pipeline), Some(state)) = (pipeline.downcast_mut(), state.downcast_mut()) {
            Pipeline::<D>::run(pipeline, state);
        }
    }
    step_if::<2>(pipeline, state);
    step_if::<3>(pipeline, state);
}
