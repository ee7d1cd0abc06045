//! The public world: agents and settings in, a step, views out.

mod arrays;
mod clock;
mod command;
#[cfg(feature = "save")]
mod command_bytes;
mod edits;
mod execution;
mod explain;
mod free_spot;
mod inspect;
mod kinds;
mod level_queries;
mod lock_on;
mod metrics;
mod offsets;
mod orders;
mod population;
mod query;
#[cfg(feature = "save")]
mod recording;
mod rollback;
#[cfg(feature = "save")]
mod saving;
mod scenery;
mod snapshot;
mod structure;
mod view;

pub use self::clock::Clock;
pub use self::command::{Applied, Command};
pub use self::execution::Execution;
pub use self::inspect::Neighbourhood;
pub use self::level_queries::{RayHit, Route, Walker};
pub use self::lock_on::Candidate;
pub use self::metrics::Metrics;
pub use self::offsets::RuleOffset;
use self::query::QueryCache;
pub use self::query::{Neighbour, Query};
#[cfg(feature = "save")]
pub use self::recording::Recording;
#[cfg(feature = "save")]
pub(crate) use self::recording::{Entry, Timeline};
#[cfg(feature = "save")]
pub(crate) use self::saving::supply;
pub use self::snapshot::Snapshot;
pub use self::structure::{Correlation, DensityProfile};
pub use self::view::{Agent, Columns, Instance};
use crate::codec::{Digest, Walk};
use crate::error::Result;
use crate::exec::{Call, CallClock, SimdLevel, StandardFloats, StepStats, Timing};
use crate::flock::NotFinite;
use crate::math::{Dim, Dimension};
use crate::spatial::Index;
use crate::state::{Settings, State};
use crate::step::{Pipeline, StepProfile};

/// A crowd of agents in `D` dimensions, stepped at a fixed rate.
///
/// The state after a step depends only on the calls made, and not on the [`Execution`].
pub struct World<const D: usize> {
    state: State<D>,
    pipeline: Pipeline<D>,
    queries: QueryCache<D>,
    calls: CallClock,
    #[cfg(feature = "save")]
    journal: Option<recording::Journal>,
}

/// A world on a plane.
pub type World2 = World<2>;

/// A world in space, with z up.
pub type World3 = World<3>;

impl<const D: usize> World<D>
where
    Dim<D>: Dimension<D>,
{
    /// An empty world that uses every core and the best instruction set.
    pub fn new(settings: Settings<D>) -> Result<Self> {
        Self::with_execution(settings, Execution::new())
    }

    /// An empty world that runs as `execution` says.
    pub fn with_execution(settings: Settings<D>, execution: Execution) -> Result<Self> {
        let _floats = StandardFloats::set();
        Self::of(State::new(settings)?, execution)
    }
}

impl<const D: usize> World<D> {
    /// Advances every agent by one step of [`Settings::dt`](field@Settings::dt).
    pub fn step(&mut self) {
        let _floats = StandardFloats::set();
        self.pipeline.step(&mut self.state);
        self.pipeline.stats.calls = self.calls.take();
        self.queries.clear();
        self.note(|_| Command::Step);
    }

    /// A hash of all that a save of the world holds, to the bit. Worlds that were given the same
    /// calls have the same hash, whatever their [`Execution`], within one version of this crate.
    pub fn state_hash(&self) -> u64 {
        let mut digest = Digest::default();
        self.pipeline.workers.run(self.len(), None, |crew| self.state.digest(&mut digest, crew));
        digest.finish()
    }

    /// Checks the engine's invariants, and names the first that is broken. It is for tests.
    #[doc(hidden)]
    pub fn validate(&self) -> Result<(), String> {
        self.state.validate().map_err(|fault| fault.to_string())
    }

    pub(crate) fn of(state: State<D>, execution: Execution) -> Result<Self> {
        Ok(Self {
            state,
            pipeline: execution.start()?,
            queries: QueryCache::default(),
            calls: CallClock::default(),
            #[cfg(feature = "save")]
            journal: None,
        })
    }

    pub(crate) fn state(&self) -> &State<D> {
        &self.state
    }

    /// A copy to try things out on.
    pub(crate) fn fork(&self, execution: Execution) -> Result<Self> {
        let mut fork = Self::of(self.state.clone(), execution)?;
        fork.pipeline.index_mut().adopt(self.pipeline.index().wear());
        Ok(fork)
    }

    /// Its own way of running, on its own threads. A world that is given this must be dropped first.
    #[cfg(feature = "profiler")]
    pub(crate) fn execution(&self) -> Execution {
        let execution = Execution::new().threads(1).index(self.index()).simd(self.simd());
        self.pipeline.workers.pool().into_iter().fold(execution, Execution::pool)
    }

    /// Takes the calls so far for setting up, which is no part of a step.
    pub(crate) fn forget_calls(&mut self) {
        self.calls.take();
    }

    /// Opens one of the host's calls, which lasts until the result is dropped.
    fn begin(&self, call: Call) -> (StandardFloats, Option<Timing>) {
        let is_timed = call != Call::Queries || self.pipeline.profile.is_some();
        (StandardFloats::set(), is_timed.then(|| self.calls.time(call)).flatten())
    }

    /// Has columns for values that its kinds will gain later.
    pub(crate) fn expect_values(&mut self, names: Vec<String>) {
        self.state.set_value_names(names);
    }

    /// Without saves there are no recordings.
    #[cfg(not(feature = "save"))]
    fn note(&mut self, _: impl FnOnce(&Self) -> Command<D>) {}

    /// How many steps have been taken.
    pub fn steps(&self) -> u64 {
        self.state.steps
    }

    /// What the last step cost, and the calls just before it.
    pub fn stats(&self) -> &StepStats {
        &self.pipeline.stats
    }

    /// Each formula that has given a result that is not finite, since this world was made or loaded.
    /// The list only grows, so a host can tell its user of those that are new.
    pub fn not_finite(&self) -> &[NotFinite] {
        self.pipeline.not_finite()
    }

    /// Sets whether steps keep a [`StepProfile`]. That slows them a little, and never changes their result.
    pub fn set_profiling(&mut self, on: bool) {
        self.pipeline.profile = on.then(|| self.pipeline.profile.take().unwrap_or_default());
    }

    /// The detail of the last step, while profiling is on.
    pub fn profile(&self) -> Option<&StepProfile> {
        self.pipeline.profile.as_ref()
    }

    /// The settings that the world was made with.
    pub fn settings(&self) -> &Settings<D> {
        &self.state.settings
    }

    /// How many threads a step may use.
    pub fn threads(&self) -> usize {
        self.pipeline.workers.threads()
    }

    /// How it finds neighbours.
    pub fn index(&self) -> Index {
        self.pipeline.index().sort()
    }

    /// The instruction set in use, which is never [`SimdLevel::Auto`].
    pub fn simd(&self) -> SimdLevel {
        self.pipeline.isa.level
    }
}

impl<const D: usize> std::fmt::Debug for World<D> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("World")
            .field("settings", self.settings())
            .field("agents", &self.len())
            .field("steps", &self.steps())
            .finish_non_exhaustive()
    }
}
