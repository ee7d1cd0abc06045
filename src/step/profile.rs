//! Where in the step, on which thread and for which agents the time went.

use std::time::Duration;

use crate::agents::{AgentId, Status};
use crate::exec::{Pass, RowWork, Span, StepStats, Timeline};
use crate::state::State;

/// Among whom the time of a pass is divided.
#[derive(Clone, Copy)]
enum Bearers {
    /// Agents under flock rules, by the pairs that each tested.
    FlockPairs,
    /// Bodies, by the pairs that each tested.
    BodyPairs,
    /// Agents under flock rules, evenly.
    Flock,
    /// Units that are awake, evenly.
    Units,
    /// Units that look for targets or keep one, evenly.
    Lookers,
    /// Everybody, evenly.
    All,
}

impl Bearers {
    const ALL: [Self; 6] =
        [Self::FlockPairs, Self::BodyPairs, Self::Flock, Self::Units, Self::Lookers, Self::All];

    fn of(pass: Pass) -> Self {
        use Pass::*;
        match pass {
            Neighbours | Custom | Nearest | CohesionAlignment | Separation | Zones | Reactions => {
                Self::FlockPairs
            }
            Avoidance | Contacts => Self::BodyPairs,
            Heading | Habits | Goal | Obstacles | Solve | Drag | Limits | Move => Self::Flock,
            Orders | Navigation | Routes | Locomotion | Events => Self::Units,
            Lock => Self::Lookers,
            Index | Walls => Self::All,
        }
    }

    /// An agent's part, beside that of the others.
    fn weight(self, status: Status, flocks: bool, tested: u32) -> f64 {
        let is_awake = !status.has(Status::ASLEEP);
        let is_free = is_awake && !status.has(Status::LED);
        let (bears, weight) = match self {
            Self::FlockPairs => (is_free && flocks, 1 + tested),
            Self::BodyPairs => (is_awake && status.has(Status::LAYERS), 1 + tested),
            Self::Flock => (is_free, 1),
            Self::Units => (is_awake && status.has(Status::STEPPED), 1),
            Self::Lookers => (status.has(Status::ACQUIRES | Status::LOCKED | Status::ARMED), 1),
            Self::All => (true, 1),
        };
        if bears { weight.into() } else { 0.0 }
    }
}

/// The detail of one step, from [`World::profile`](crate::World::profile).
#[derive(Debug, Clone, Default)]
pub struct StepProfile {
    spans: Vec<Span>,
    threads: usize,
    serial: Option<Duration>,
    agents: Vec<AgentCost>,
}

/// One agent's part in a step.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct AgentCost {
    /// Who it is.
    pub id: AgentId,
    /// The candidates that it was tested against.
    pub pairs_tested: u32,
    /// Those that were flockmates.
    pub neighbours: u32,
    /// Its share of the step, in seconds. Agents are stepped many at once, so this is attributed
    /// and not measured: each pass is divided among the agents that need it, by the pairs that they
    /// tested where it searches, and otherwise evenly.
    pub seconds: f32,
}

impl StepProfile {
    pub(super) fn new<const D: usize>(
        state: &State<D>,
        stats: &StepStats,
        (timeline, stages): (Timeline, Vec<Span>),
        threads: usize,
        work: &[RowWork],
    ) -> Self {
        let mut counts = vec![(0_u32, 0); state.agents.rows.len()];
        for &RowWork { row, tested, kept } in work {
            let count = &mut counts[row as usize];
            *count = (count.0 + tested, count.1 + kept);
        }
        let flocks = Vec::from_iter(state.tunings.iter().map(|kind| {
            kind.flocks() || !kind.rules.is_empty() || !kind.formulas.rules.is_empty()
        }));
        let weights = |row: usize| {
            let flocks = flocks[state.agents.rows.kind[row] as usize];
            Bearers::ALL.map(|bearers| bearers.weight(state.status(row), flocks, counts[row].0))
        };
        let mut totals = [0.0; Bearers::ALL.len()];
        for weights in (0..counts.len()).map(weights) {
            totals.iter_mut().zip(weights).for_each(|(total, weight)| *total += weight);
        }
        let mut rates = [0.0; Bearers::ALL.len()];
        for &pass in Pass::ALL {
            let bearers = Bearers::of(pass) as usize;
            let bearers = if totals[bearers] > 0.0 { bearers } else { Bearers::All as usize };
            rates[bearers] += stats.time(pass).as_secs_f64() / totals[bearers];
        }
        let cost = |row: usize| AgentCost {
            id: state.agents.registry.id(state.agents.rows.slot[row]),
            pairs_tested: counts[row].0,
            neighbours: counts[row].1,
            seconds: weights(row).iter().zip(rates).map(|(weight, rate)| weight * rate).sum::<f64>()
                as f32,
        };
        let serial = (threads == 1).then(|| stats.total().saturating_sub(timeline.spared()));
        let spans = timeline.into_spans(stages);
        Self { spans, threads, serial, agents: state.agents.registry.rows().map(cost).collect() }
    }

    /// The stages in order, and then each thread's jobs.
    pub fn spans(&self) -> &[Span] {
        &self.spans
    }

    /// For each thread, the time that it spent in jobs. The rest of the step it waited, or one
    /// thread worked alone between jobs.
    pub fn busy(&self) -> Vec<Duration> {
        let of_thread = |thread| {
            self.spans
                .iter()
                .filter(|span| span.thread == Some(thread))
                .map(|span| span.duration)
                .sum()
        };
        (0..self.threads).map(of_thread).collect()
    }

    /// The part of the step that no further thread could have helped with: the time outside jobs, and
    /// the longest job of each batch. Only a world on one thread can measure it.
    pub fn serial(&self) -> Option<Duration> {
        self.serial
    }

    /// Every agent, in id order.
    pub fn agents(&self) -> &[AgentCost] {
        &self.agents
    }
}
