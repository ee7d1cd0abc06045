//! The passes for agents that take orders, lock on or have bodies. They work on the rows that are
//! awake, so a unit at rest costs almost nothing.

mod actor;
mod avoidance;
mod contacts;
mod cruise;
mod detour;
mod encounter;
mod gait;
mod lock;
mod orders;
mod pile;
mod progress;
mod squad;
mod steering;
mod tile;
mod touch;
mod travel;
mod viewer;
mod yielding;

use self::contacts::Pushes;
pub(crate) use self::gait::Gait;
use self::squad::Squad;
pub(crate) use self::steering::dodged;
pub(crate) use self::viewer::Viewer;
use super::State;
use crate::agents::JOB;
use crate::exec::{Crew, Isa, Pass, Scratch, Stopwatch};
use crate::spatial::{Candidates, SpatialIndex};

pub(super) struct Units<const D: usize> {
    /// One for each job.
    squads: Vec<Squad>,
    candidates: Scratch<Candidates<D>>,
    pushes: Pushes<D>,
}

impl<const D: usize> Units<D> {
    pub fn new(threads: usize) -> Self {
        Self { squads: Vec::new(), candidates: Scratch::new(threads), pushes: Pushes::default() }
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
        self.squads.resize_with(len.div_ceil(JOB), Squad::default);
        let batches = self
            .squads
            .chunks_mut(BATCH)
            .zip(state.rows.status.chunks_mut(BATCH * JOB))
            .enumerate();
        crew.for_work(len / 16).for_each(batches, |(batch, (squads, status))| {
            for ((squad, status), number) in
                squads.iter_mut().zip(status.chunks_mut(JOB)).zip(batch * BATCH..)
            {
                squad.muster(number * JOB, status, len, isa);
            }
        });
        watch.stats.awake = self.squads.iter().map(Squad::count).sum();
        watch.stats.asleep = self.squads.iter().map(|squad| squad.asleep).sum();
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
        avoidance::run(state, index, &mut self.squads, &self.candidates, isa, crew, watch);
    }

    pub fn follow_orders(
        &mut self,
        state: &mut State<D>,
        isa: Isa,
        crew: Crew,
        watch: &mut Stopwatch,
    ) {
        let requests = orders::run(state, &self.squads, isa, crew);
        watch.lap(Pass::Orders);
        if let Some(ground) = &state.scenery.ground {
            watch.stats.route_work = state.routes.serve(requests, ground, state.steps, crew);
            watch.stats.route_bytes = state.routes.bytes();
            watch.lap(Pass::Routes);
        }
    }

    pub fn part(&mut self, state: &mut State<D>, isa: Isa, crew: Crew, watch: &mut Stopwatch) {
        watch.stats.contacts = contacts::run(state, &mut self.squads, &mut self.pushes, isa, crew);
        pile::scatter(state, &self.squads);
        watch.lap(Pass::Contacts);
    }
}
