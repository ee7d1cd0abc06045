//! Routes that see the crowd.
//!
//! The bodies of one size and speed that make for one goal are a *flow*. Every so often it gets a
//! new *chart*: a field of directions over the ground from its members to a patch some way along
//! their shared route. Slow traffic, standing bodies and the forecasts of other flows are costs in
//! that field.
//!
//! When a chart is drawn decides where units go, so all here is state, and work is counted.

mod census;
mod chart;
mod deferred;
mod drawing;
mod fast_marching;
mod flow;
mod forecast;
mod party;
mod patch;
mod renewal;
mod scene;
mod survey;
mod surveyor;
mod tolls;
mod turns;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

pub(crate) use self::census::{Presence, Stance};
pub use self::chart::CrowdCost;
pub(crate) use self::chart::Reading;
pub(crate) use self::flow::{Errand, Flow};
pub(crate) use self::party::Member;
pub(crate) use self::renewal::Draft;
use self::renewal::LONGEST_DRAFT;
pub(crate) use self::scene::Scene;
use crate::codec::{Fault, check_count, record, require};
use crate::exec::{Crew, Pass, Stopwatch};
use crate::level::Request;

/// The cells that may be charted in each step, or one for so many agents if that is more.
const BUDGET: u64 = 2000;
const AGENTS_FOR_A_CELL: u64 = 8;

/// A renewal looks through every agent, and this many cost as much as a cell.
const AGENTS_AS_A_CELL: u64 = 16;

/// The cells that a first chart is expected to take.
const FIRST_CHART: u32 = 4000;

/// A unit's wish to follow a flow that does not yet exist.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct FlowRequest {
    pub id: u32,
    pub errand: Errand,
    /// The flow that it has been following, if that went to nearly the same place, or else zero.
    pub last: u32,
}

#[derive(Clone, Default)]
pub(crate) struct Flows {
    all: BTreeMap<u32, Flow>,
    /// The renewals that have begun and have yet to take effect.
    drafts: BTreeMap<u32, Draft>,
    /// The work that has been done ahead of the budget, in cells. A draft's counts once it is ready.
    debt: i64,
}

record!([] Flows { all, drafts, debt } check |flows| check_count(flows.debt.unsigned_abs()));

impl Flows {
    #[inline]
    pub fn get(&self, id: u32) -> Option<&Flow> {
        self.all.get(&id)
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// What they hold, by a count that is the same on every target.
    pub fn bytes(&self) -> usize {
        self.all.values().filter_map(Flow::chart).map(chart::Chart::bytes).sum()
    }

    /// The cells of each chart to which the crowd adds a cost.
    pub fn costs(&self) -> impl Iterator<Item = CrowdCost> {
        self.all.values().flat_map(|flow| {
            flow.chart().into_iter().flat_map(|chart| chart.costs(flow.errand.goal))
        })
    }

    /// Checks flows that have been loaded, into a world of so many `kinds`.
    pub fn validate(&self, kinds: usize, step: u64) -> Result<(), Fault> {
        let is_timely = |(id, draft): (&u32, &Draft)| {
            self.all.contains_key(id) && draft.ready <= step + LONGEST_DRAFT
        };
        require(self.drafts.iter().all(is_timely), "a draft is impossible")?;
        let drafts = self.drafts.values().map(|draft| draft.flow.finish());
        self.all.values().chain(drafts).try_for_each(|flow| {
            let [kind, team] = flow.errand.of;
            require((kind as usize) < kinds && team <= u16::MAX.into(), "there is no such kind")?;
            require(flow.drawn <= step, "it was drawn in the future")
        })
    }

    /// Starts the flows that are called for, and ends those that no unit `follows` any more. One whose
    /// callers have only been sent a little way on takes over what their last flow knew.
    pub fn answer(&mut self, mut calls: Vec<FlowRequest>, follows: &[u32], step: u64) {
        if calls.is_empty() {
            return;
        }
        calls.sort_unstable_by_key(|call| {
            (
                call.id,
                Reverse(call.last),
                call.errand.of,
                call.errand.goal.to_array().map(f32::to_bits),
            )
        });
        calls.dedup_by_key(|call| call.id);
        for FlowRequest { id, errand, last } in calls {
            let heir = self.get(last).map(|last| Flow { errand, ..last.clone() });
            self.all.entry(id).or_insert(heir.unwrap_or_else(|| Flow::new(errand, step)));
        }
        let runs = follows.chunk_by(u32::eq).map(|run| run[0]);
        let followed = BTreeSet::from_iter(runs.filter(|&id| id != 0));
        self.all.retain(|id, _| followed.contains(id));
        self.drafts.retain(|id, _| followed.contains(id));
    }

    /// The flows to renew in this step, in a world of so many `agents`.
    pub fn choose(&mut self, step: u64, agents: u64) -> Vec<u32> {
        let mut budget = BUDGET.max(agents / AGENTS_FOR_A_CELL);
        self.debt -= budget as i64;
        if self.debt > 0 || !self.drafts.is_empty() {
            return Vec::new();
        }
        self.debt = 0;
        let due = self.all.iter().filter(|(_, flow)| flow.due <= step);
        let mut due = Vec::from_iter(due.map(|(&id, flow)| (flow.due, id, flow.work)));
        due.sort_unstable();
        let is_afforded = |&(_, _, work): &(u64, u32, u32)| {
            let work = u64::from(if work == 0 { FIRST_CHART } else { work });
            let left = budget.saturating_sub(work + agents / AGENTS_AS_A_CELL);
            std::mem::replace(&mut budget, left) > 0
        };
        due.into_iter().take_while(is_afforded).map(|(_, id, _)| id).collect()
    }

    /// Begins a flow's next chart, unless it has no members left. What it asks of the shared routes
    /// goes in `requests`.
    pub fn draft(&self, id: u32, scene: &Scene<'_>, requests: &mut Vec<Request>) -> Option<Draft> {
        let others = self.all.iter().filter(|(other, _)| **other != id);
        let others = Vec::from_iter(others.map(|(&other, flow)| (other > id, flow)));
        let flow = self.get(id).filter(|_| !scene.members.is_empty())?;
        Some(renewal::begin(flow, &others, scene, requests))
    }

    /// Takes up a [`draft`](Self::draft). Without one, the flow ends.
    pub fn take_up(&mut self, id: u32, draft: Option<Draft>, agents: u64) {
        self.debt += (agents / AGENTS_AS_A_CELL) as i64;
        match draft {
            Some(draft) => drop(self.drafts.insert(id, draft)),
            None => drop(self.all.remove(&id)),
        }
    }

    /// Draws a piece of each draft, and the rest of those that are ready. It reads nothing else, so
    /// it may run beside any stage.
    pub fn draw(&self, step: u64, crew: Crew) -> Vec<Stopwatch> {
        crew.map(self.drafts.values(), |draft| {
            let mut watch = Stopwatch::start(false);
            draft.flow.advance();
            if draft.ready <= step {
                draft.flow.finish();
            }
            watch.lap(Pass::Routes);
            watch
        })
    }

    /// Puts the drafts that are ready into effect.
    pub fn publish(&mut self, step: u64) {
        for (id, draft) in self.drafts.extract_if(.., |_, draft| draft.ready <= step) {
            let flow = draft.flow.finish().clone();
            self.debt += i64::from(flow.work);
            self.all.insert(id, flow);
        }
    }
}
