//! What a step cost.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::calls::{CallTotals, now};
use super::{Call, Span};

macro_rules! passes {
    ($(#[doc = $doc:literal] $pass:ident = $name:literal,)+) => {
        /// A stage of the step. [`Pass::ALL`] is in the order of the pipeline.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Pass {
            $(#[doc = $doc] $pass,)+
        }

        names!(Pass as "pass" { $($pass = $name),+ });

        impl Pass {
            /// What it does, in a line.
            pub fn description(self) -> &'static str {
                match self {
                    $(Self::$pass => $doc.trim_start(),)+
                }
            }
        }
    };
}

passes! {
    /// Keeps the agents sorted by place, so that neighbours are quick to find.
    Index = "index",
    /// Keeps, loses and acquires targets.
    Lock = "lock",
    /// Decides what each unit wants, and whether its order has ended.
    Orders = "orders",
    /// Finds which way each unit should go.
    Navigation = "navigation",
    /// Searches the routes that units are waiting for, and draws the charts of crowds.
    Routes = "routes",
    /// Lists the agents that may be in range of each other.
    Neighbours = "neighbours",
    /// Foresees collisions between bodies, and steers round them.
    Avoidance = "avoidance",
    /// Runs the host's own rules, in Rust or as formulas.
    Custom = "custom",
    /// Finds how far each boid's nearest few flockmates reach.
    Nearest = "nearest",
    /// Adds up the positions and velocities of each boid's flockmates.
    CohesionAlignment = "cohesion_alignment",
    /// Steers boids away from those that are too near.
    Separation = "separation",
    /// Sums over the three zones of Couzin's model.
    Zones = "zones",
    /// Finds the wanted heading in Vicsek's model and Couzin's, with its noise.
    Heading = "heading",
    /// Finds whom each boid flees or pursues.
    Reactions = "reactions",
    /// Has boids cruise, wander and keep out of the margin.
    Habits = "habits",
    /// Draws boids toward their goal.
    Goal = "goal",
    /// Steers a flock past walls and obstacles.
    Obstacles = "obstacles",
    /// Turns the sum of the rules into an acceleration.
    Solve = "solve",
    /// Applies drag.
    Drag = "drag",
    /// Applies the turn and speed limits.
    Limits = "limits",
    /// Moves agents, and wraps or bounces them.
    Move = "move",
    /// Moves the units that are under orders, within their limits.
    Locomotion = "locomotion",
    /// Pushes overlapping bodies apart.
    Contacts = "contacts",
    /// Keeps agents out of walls and obstacles.
    Walls = "walls",
    /// Puts the step's events in order.
    Events = "events",
}

/// The timings and counts of one step.
///
/// Passes that share a sweep over memory divide its elapsed time by how long the threads spent
/// in each, so the passes add up to the step.
#[derive(Debug, Clone, Default)]
pub struct StepStats {
    pub(crate) times: [Duration; Pass::ALL.len()],
    pub(crate) agents: usize,
    pub(crate) neighbours: u64,
    pub(crate) pairs_tested: u64,
    pub(crate) rebuilt: bool,
    pub(crate) contacts: u64,
    pub(crate) awake: usize,
    pub(crate) asleep: usize,
    pub(crate) rules: Vec<(Arc<str>, Duration)>,
    pub(crate) route_work: u64,
    pub(crate) route_bytes: usize,
    pub(crate) calls: CallTotals,
}

impl StepStats {
    /// The time of the whole step, without the [calls](Self::call_time) before it.
    pub fn total(&self) -> Duration {
        self.times.iter().sum()
    }

    /// The time of one pass: zero if no agent needed it.
    pub fn time(&self, pass: Pass) -> Duration {
        self.times[pass as usize]
    }

    /// How many calls of one sort the host made between the step before and this one.
    pub fn call_count(&self, call: Call) -> u64 {
        self.calls[call as usize].0
    }

    /// The time of those calls.
    pub fn call_time(&self, call: Call) -> Duration {
        self.calls[call as usize].1
    }

    /// The time of each custom rule, by name. Together they are [`Pass::Custom`].
    pub fn rules(&self) -> impl Iterator<Item = (&str, Duration)> {
        self.rules.iter().map(|(name, time)| (&**name, *time))
    }

    pub(crate) fn charge_rule(&mut self, name: &Arc<str>, time: Duration) {
        match self.rules.iter_mut().find(|(known, _)| known == name) {
            Some((_, sum)) => *sum += time,
            None => self.rules.push((name.clone(), time)),
        }
    }

    /// The mean number of flockmates an agent.
    pub fn neighbours(&self) -> f64 {
        self.neighbours as f64 / self.agents.max(1) as f64
    }

    /// The mean number of candidates that each agent was tested against to find its neighbours.
    pub fn pairs_tested(&self) -> f64 {
        self.pairs_tested as f64 / self.agents.max(1) as f64
    }

    /// How many times a body was found touching another. A pair that is awake counts twice.
    pub fn contacts(&self) -> u64 {
        self.contacts
    }

    /// How many bodies and units under orders were awake.
    pub fn awake(&self) -> usize {
        self.awake
    }

    /// How many agents were asleep.
    pub fn asleep(&self) -> usize {
        self.asleep
    }

    /// How many tiles route finding visited.
    pub fn route_work(&self) -> u64 {
        self.route_work
    }

    /// The memory that flow fields held after the step.
    pub fn route_bytes(&self) -> usize {
        self.route_bytes
    }

    /// Whether the index was built afresh, and not only refitted.
    pub fn rebuilt(&self) -> bool {
        self.rebuilt
    }
}

/// Charges elapsed time and counts to a [`StepStats`]. The step has one, and so has each job.
pub(crate) struct Stopwatch {
    last: Option<Instant>,
    pub stats: StepStats,
    /// Kept only while profiling.
    pub detail: Option<Detail>,
}

#[derive(Default)]
pub(crate) struct Detail {
    pub stages: Vec<Span>,
    pub rows: Vec<RowWork>,
    /// The `rows` of each job that has been shared out.
    pub jobs: Vec<Vec<RowWork>>,
}

/// What one search did for one row.
#[derive(Clone, Copy)]
pub(crate) struct RowWork {
    pub row: u32,
    pub tested: u32,
    pub kept: u32,
}

impl Stopwatch {
    pub fn start(profiling: bool) -> Self {
        Self { last: now(), stats: StepStats::default(), detail: profiling.then(Detail::default) }
    }

    /// When the last lap ended.
    pub fn last(&self) -> Option<Instant> {
        self.last
    }

    /// Charges the time since the last lap to `pass`.
    pub fn lap(&mut self, pass: Pass) {
        let elapsed = self.elapsed();
        self.stats.times[pass as usize] += elapsed;
        self.note_stage(pass.name(), elapsed);
    }

    /// Charges some `time` to two `passes`, in proportion to what they have been charged so far.
    pub fn divide(&mut self, time: Duration, passes: [Pass; 2]) {
        let [one, other] = passes.map(|pass| self.stats.time(pass).as_nanos());
        let part = Duration::from_nanos((time.as_nanos() * other / (one + other).max(1)) as u64);
        self.stats.times[passes[0] as usize] += time - part;
        self.stats.times[passes[1] as usize] += part;
    }

    /// Adds up the jobs of a sweep, and divides the time since the last lap as they spent theirs.
    pub fn share(&mut self, name: &'static str, jobs: impl IntoIterator<Item = Self>) {
        let mut spent = [Duration::ZERO; Pass::ALL.len()];
        for Self { stats: job, detail, .. } in jobs {
            self.stats.neighbours += job.neighbours;
            self.stats.pairs_tested += job.pairs_tested;
            spent.iter_mut().zip(job.times).for_each(|(sum, time)| *sum += time);
            self.detail.iter_mut().zip(detail).for_each(|(all, job)| all.jobs.push(job.rows));
        }
        let total: Duration = spent.iter().sum();
        if !total.is_zero() {
            let elapsed = self.elapsed();
            let ratio = elapsed.div_duration_f64(total);
            self.stats
                .times
                .iter_mut()
                .zip(spent)
                .for_each(|(sum, time)| *sum += time.mul_f64(ratio));
            self.note_stage(name, elapsed);
        }
    }

    fn note_stage(&mut self, name: &'static str, duration: Duration) {
        if let Some(Detail { stages, .. }) = &mut self.detail {
            let start = stages.last().map_or(Duration::ZERO, |last| last.start + last.duration);
            stages.push(Span { name, thread: None, start, duration });
        }
    }

    /// Ends a lap without charging it.
    pub fn elapsed(&mut self) -> Duration {
        let Some(last) = &mut self.last else { return Duration::ZERO };
        let now = Instant::now();
        now - std::mem::replace(last, now)
    }
}
