//! Where in the step, on which thread and for which agents the time went.

use std::time::Duration;

use crate::agents::{AgentId, Status};
use crate::exec::{Pass, RowWork, Span, StepStats, Timeline};
use crate::state::State;

/// The passes whose time grows with the pairs that are tested.
const SEARCHING: [Pass; 8] = [
    Pass::Custom,
    Pass::Nearest,
    Pass::Zones,
    Pass::Neighbours,
    Pass::CohesionAlignment,
    Pass::Separation,
    Pass::Avoidance,
    Pass::Contacts,
];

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
    /// and not measured: the passes over neighbours by pairs tested, and the rest evenly among the
    /// agents that are awake.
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
        let is_awake = |row: usize| counts[row].0 > 0 || !state.status(row).has(Status::ASLEEP);
        let awake = (0..counts.len()).filter(|&row| is_awake(row)).count();
        let searching = SEARCHING
            .iter()
            .filter(|_| stats.pairs_tested > 0)
            .map(|&pass| stats.time(pass))
            .sum::<Duration>();
        let per_pair = searching.as_secs_f32() / stats.pairs_tested.max(1) as f32;
        let per_agent = (stats.total() - searching).as_secs_f32()
            / if awake > 0 { awake } else { counts.len() } as f32;
        let cost = |row: usize| {
            let ((pairs_tested, neighbours), even) =
                (counts[row], if awake == 0 || is_awake(row) { per_agent } else { 0.0 });
            AgentCost {
                id: state.agents.registry.id(state.agents.rows.slot[row]),
                pairs_tested,
                neighbours,
                seconds: pairs_tested as f32 * per_pair + even,
            }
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
