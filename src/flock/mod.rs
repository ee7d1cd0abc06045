//! The flock rules in one sweep: each job takes its rows through every pass while they are in cache.

mod cohesion_alignment;
mod drag;
mod found;
mod goal;
mod habits;
mod heading;
mod job;
mod limits;
mod minorities;
mod movement;
mod nearest;
mod neighbours;
mod obstacles;
mod pulls;
mod reactions;
mod rules;
mod screen;
mod separation;
mod solve;
mod sweep;
mod zones;

use self::job::{Before, Job, Motion, before};
use self::minorities::{Minorities, Whole};
use self::neighbours::Neighbours;
use self::pulls::Puller;
use self::rules::Rules;
pub(crate) use self::rules::{Log, give_first_values, neighbour_lists};
pub use self::rules::{NeighbourLists, NotFinite};
use self::sweep::{Needs, Sweep, Workspace};
use crate::agents::{Columnar, JOB, Rows, point_at};
use crate::exec::{Crew, Isa, Pass, Scratch, Stopwatch};
use crate::math::Point;
use crate::spatial::{Kept, SpatialIndex};
use crate::state::State;

pub(crate) struct Flock<const D: usize> {
    puller: Puller<D>,
    minorities: Minorities<D>,
    rules: Rules<D>,
    pub log: Log,
    /// The candidates of each block of tiles.
    kept: Vec<Kept<D>>,
    scratch: Scratch<Workspace<D>>,
}

impl<const D: usize> Flock<D> {
    pub fn new(threads: usize) -> Self {
        Self {
            puller: Puller::default(),
            minorities: Minorities::default(),
            rules: Rules::new(threads),
            log: Log::default(),
            kept: Vec::new(),
            scratch: Scratch::new(threads),
        }
    }

    /// What the rules asked for the last of `len` rows, after a run on one thread.
    pub fn last_offset(&self, len: usize) -> Point<D> {
        self.scratch.with(|workspace| point_at(&workspace.offset, (len - 1) % JOB))
    }

    pub fn run(
        &mut self,
        state: &mut State<D>,
        index: &SpatialIndex<D>,
        isa: Isa,
        crew: Crew,
        watch: &mut Stopwatch,
    ) {
        self.rules.run(state, (index, isa, crew), &mut self.log, watch);
        let needs = Needs::of(state, &self.rules.wishes);
        goal::advance(state);
        let looks = self.minorities.choose(state, index);
        let (one_kind, few) = (state.present().count() == 1, reactions::rows_of_few(state));

        // Every position is written afresh, so the old ones need no copy.
        let len = state.agents.rows.len();
        std::mem::swap(&mut state.agents.rows.position, &mut state.agents.rows.previous);
        let before = before!(state, state.agents.rows.previous, len, index, isa, &looks, one_kind);
        let Rows { ref mut position, ref mut velocity, ref mut heading, ref mut remainder, .. } =
            state.agents.rows;
        if needs.flocks {
            let (velocity, heading) = (velocity.axes(), heading.axes());
            self.puller.prepare(&before, [velocity, heading], crew);
            watch.lap(Pass::CohesionAlignment);
            let whole = Whole { before: &before, velocity, heading, pulls: self.puller.pulls() };
            self.minorities.run(whole, &self.scratch, crew, watch);
        }

        let mut present = looks.iter().zip(&state.populations).filter(|(_, count)| **count > 0);
        let neighbours = Neighbours {
            nearest: present.any(|(look, _)| look.nearest > 0.0),
            view: needs.view,
            zones: needs.zones,
            separation: needs.separation,
            pulls: self.puller.pulls(),
            elsewhere: self.minorities.offsets(),
        };
        let sweep = Sweep {
            needs,
            neighbours,
            wishes: &self.rules.wishes,
            few: &few,
            profiling: crew.is_profiling(),
        };
        let kept = Kept::jobs(&mut self.kept, before.scene);
        let motions =
            position.jobs().zip(velocity.jobs()).zip(heading.jobs()).zip(remainder.parts());
        let motions = motions.map(|(((position, velocity), heading), remainder)| Motion {
            position,
            velocity,
            heading,
            remainder,
        });
        let done = crew.map(motions.zip(kept).enumerate(), |(number, (motion, kept))| {
            self.scratch
                .with(|workspace| sweep.run(Job::new(&before, number), motion, kept, workspace))
        });
        let (watches, remainders): (Vec<_>, Vec<_>) = done.into_iter().unzip();
        for (row, lost) in remainders.into_iter().flatten() {
            remainder.set(row, lost, len);
        }
        watch.share("flock", watches);
    }
}
