//! Measures where the time of a run goes, and what would save it. It needs the `profiler` feature.
//!
//! Kinds and rules share their loops, so no clock can time one alone. The profiler steps copies of the
//! run in turn, with and without each, and reports the difference.
//!
//! ```
//! use throng::profiler::Profiler;
//! use throng::{Boids, Kind, Scatter, Settings, World2, host::Run};
//!
//! let mut world = World2::new(Settings::new().size([50.0, 50.0]))?;
//! let bird = world.add_kind(Kind::new().name("bird").boids(Boids::new(4.0).cohesion(0.5)))?;
//! world.scatter(Scatter::new(bird, 500))?;
//!
//! let profile = Profiler::new().steps(20).profile(&Run::from(world))?;
//! assert_eq!(profile.kinds[0].name, "bird");
//! println!("{profile}");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod advice;
mod behaviour;
mod census;
mod change;
mod cost_map;
mod costs;
mod lab;
mod machine;
mod profile;
mod rules;
mod slowest;
mod source;
mod spread;
mod summary;
mod tables;
mod trial;
mod verdict;
mod waiting;

use std::ops::ControlFlow;
use std::time::Duration;

pub use self::advice::Advice;
pub use self::behaviour::Shift;
use self::census::Census;
pub use self::census::Histogram;
pub use self::cost_map::{CostMap, Place};
pub use self::costs::Cost;
#[doc(hidden)]
pub use self::lab::Progress;
use self::lab::{Halt, Lab};
pub use self::machine::Machine;
pub use self::profile::Profile;
pub use self::slowest::SlowStep;
pub use self::source::Source;
pub use self::spread::Spread;
#[doc(hidden)]
pub use self::spread::brief;
#[doc(hidden)]
pub use self::summary::Tally;
pub use self::summary::{Counters, Summary};
#[doc(hidden)]
pub use self::tables::Table;
pub use self::trial::Saving;
pub use self::verdict::Verdict;
#[doc(hidden)]
pub use self::waiting::Waiting;
use crate::host::{FileError, Run};
use crate::{Pass, StepStats};

/// How many steps are profiled of a run that has none planned.
const USUAL_STEPS: u64 = 120;

/// What to profile, and how thoroughly.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Profiler {
    /// The steps that are taken before those that are profiled. Default: 0.
    pub warmup: u64,
    /// How many steps are profiled. Default: those that the run has left after the warm-up, or
    /// 120 if there are none.
    pub steps: Option<u64>,
    /// Whether it also tries changes that may save time. Default: no.
    pub advise: bool,
    /// About the longest that it spends on the kinds, and again on the rules and on the advice. If that
    /// is too short for all the steps, it compares stretches of them. Default: 20 seconds.
    pub patience: Duration,
    /// Where the run came from, which the profile repeats. Default: nothing.
    pub source: Source,
}

impl Default for Profiler {
    fn default() -> Self {
        Self {
            warmup: 0,
            steps: None,
            advise: false,
            patience: Duration::from_secs(20),
            source: Source::default(),
        }
    }
}

impl Profiler {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    setters! { warmup: u64, steps: u64, advise: bool, patience: Duration, source: Source }

    /// Profiles the steps that a run has ahead of it, on its own threads. The run does not change.
    pub fn profile<const D: usize>(&self, run: &Run<D>) -> Result<Profile, FileError> {
        let profile = self.profile_with(run, |_| ControlFlow::Continue(()))?;
        Ok(profile.expect("nothing has stopped it"))
    }

    /// The same, telling `watch` how far it is after every step. If that breaks, there is no profile.
    #[doc(hidden)]
    pub fn profile_with<const D: usize>(
        &self,
        run: &Run<D>,
        mut watch: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Option<Profile>, FileError> {
        match self.measure(run, &mut watch) {
            Ok(profile) => Ok(Some(profile)),
            Err(Halt::Stopped) => Ok(None),
            Err(Halt::Failed(error)) => Err(error),
        }
    }

    fn measure<const D: usize>(
        &self,
        run: &Run<D>,
        watch: &mut dyn FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Profile, Halt> {
        let left = run.steps_left().checked_sub(self.warmup).filter(|&left| left > 0);
        let steps = self.steps.or(left).unwrap_or(USUAL_STEPS);
        let mut lab = Lab::new(run, self.warmup, steps, self.patience, watch)?;
        let mut census = Census::default();
        lab.survey(&mut census)?;
        let (history, mut summary) = lab.time(&self.source)?;
        let costs = costs::measure(&mut lab, &census, &summary)?;
        let advice = if self.advise {
            advice::measure(&mut lab, &census, &costs, &summary)?
        } else {
            Vec::new()
        };
        let serial_share = lab.serial_share()?;
        summary.note_waiting(lab.waiting());

        let shares =
            Vec::from_iter(costs.kinds.iter().map(|cost| (&cost.ids[..], cost.saving.share)));
        let cost_map = census.places.map(&shares, summary.step_ms.mean);
        let slowest = slowest::find(&history, summary.first_step);
        let place = |cost: Option<&Cost>| census.places.hot_spot(cost.map(|cost| &cost.ids[..]));
        let verdict = Verdict::reach(&summary, &costs, &slowest, place);
        let spread =
            |pass| Spread::of(history.iter().map(|stats: &StepStats| spread::ms(stats.time(pass))));
        let pass_ms = Pass::ALL.iter().map(|&pass| (pass.name(), spread(pass)));
        Ok(Profile {
            verdict,
            pass_ms: pass_ms.filter(|(_, spread)| spread.max > 0.0).collect(),
            kinds: costs.kinds,
            rules: costs.rules,
            orders: costs.orders,
            edits: costs.edits,
            advice,
            slowest,
            serial_share,
            thread_load: census.thread_load(),
            neighbour_histogram: census.histogram(),
            cost_map,
            summary,
            history,
        })
    }
}
