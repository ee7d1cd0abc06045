//! The passes for agents that take orders, lock on or have bodies. They work on the rows that are
//! awake, so a unit at rest costs almost nothing.

mod avoidance;
mod contacts;
mod gait;
mod lock;
mod locomotion;
mod navigation;
mod order;
mod pile;
mod tile;
mod worklist;

use self::contacts::Pushes;
pub(crate) use self::contacts::walls;
pub(crate) use self::gait::Gait;
pub(crate) use self::lock::Observer;
pub(crate) use self::locomotion::mover::dodged;
use self::worklist::Worklist;
use crate::agents::JOB;
use crate::exec::{Crew, Isa, Pass, Scratch, Stopwatch};
use crate::spatial::{Candidates, SpatialIndex};
use crate::state::State;

pub(crate) struct Units<const D: usize> {
    /// One for each job.
    worklists: Vec<Worklist>,
    candidates: Scratch<Candidates<D>>,
    pushes: Pushes<D>,
}

impl<const D: usize> Units<D> {
    pub fn new(threads: usize) -> Self {
        Self { worklists: Vec::new(), candidates: Scratch::new(threads), pushes: Pushes::default() }
    }

    pub fn lock(
        &mut self,
        state: &mut State<D>,
        index: &SpatialIndex<D>,
        isa: Isa,
        crew: Crew,
        watch: &mut Stopwatch,
    ) {
        lock::run(state, index, &self.candidates, isa, crew);
        watch.lap(Pass::Lock);
    }

    /// Lists the rows that the other passes work on.
    pub fn muster(&mut self, state: &mut State<D>, isa: Isa, crew: Crew, watch: &mut Stopwatch) {
        const BATCH: usize = 32;
        let len = state.rows.len();
        self.worklists.resize_with(len.div_ceil(JOB), Worklist::default);
        let batches = self
            .worklists
            .chunks_mut(BATCH)
            .zip(state.rows.status.chunks_mut(BATCH * JOB))
            .enumerate();
        crew.for_work(len / 16).for_each(batches, |(batch, (worklists, status))| {
            for ((worklist, status), number) in
                worklists.iter_mut().zip(status.chunks_mut(JOB)).zip(batch * BATCH..)
            {
                worklist.muster(number * JOB, status, len, isa);
            }
        });
        watch.stats.awake = self.worklists.iter().map(Worklist::count).sum();
        watch.stats.asleep = self.worklists.iter().map(|worklist| worklist.asleep).sum();
        watch.lap(Pass::Orders);
    }

    pub fn avoid(
        &mut self,
        state: &mut State<D>,
        index: &SpatialIndex<D>,
        isa: Isa,
        crew: Crew,
        watch: &mut Stopwatch,
    ) {
        avoidance::run(state, index, &mut self.worklists, &self.candidates, isa, crew, watch);
    }

    pub fn follow_orders(
        &mut self,
        state: &mut State<D>,
        isa: Isa,
        crew: Crew,
        watch: &mut Stopwatch,
    ) {
        let requests = order::run(state, &self.worklists, isa, crew);
        watch.lap(Pass::Orders);
        if let Some(ground) = &state.level.ground {
            watch.stats.route_work = state.routes.serve(requests, ground, state.steps, crew);
            watch.stats.route_bytes = state.routes.bytes();
            watch.lap(Pass::Routes);
        }
    }

    pub fn part(&mut self, state: &mut State<D>, isa: Isa, crew: Crew, watch: &mut Stopwatch) {
        watch.stats.contacts =
            contacts::run(state, &mut self.worklists, &mut self.pushes, isa, crew);
        pile::scatter(state, &self.worklists);
        watch.lap(Pass::Contacts);
    }
}
