//! The flock rules in one sweep: each job takes its rows through every pass while they are in cache.

mod cohesion_alignment;
mod custom;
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
mod screen;
mod separation;
mod solve;
mod sweep;
mod zones;

use self::custom::Wishes;
use self::job::{Before, Job};
use self::minorities::{Minorities, Whole};
use self::neighbours::Neighbours;
use self::pulls::Puller;
use self::sweep::{Motion, Needs, Sweep, Workspace};
use crate::agents::{JOB, Rows, point_at};
use crate::exec::{Crew, Isa, Pass, Scratch, Stopwatch};
use crate::math::Point;
use crate::spatial::{Kept, Scene, SpatialIndex};
use crate::state::State;
use crate::units::Units;

pub(crate) struct Flock<const D: usize> {
    puller: Puller<D>,
    minorities: Minorities<D>,
    wishes: Wishes<D>,
    /// The candidates of each block of tiles.
    kept: Vec<Kept<D>>,
    scratch: Scratch<Workspace<D>>,
}

impl<const D: usize> Flock<D> {
    pub fn new(threads: usize) -> Self {
        Self {
            puller: Puller::default(),
            minorities: Minorities::default(),
            wishes: Wishes::default(),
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
        let needs = Needs::of(state);
        if needs.custom {
            self.wishes.gather(state, index, &self.scratch, isa, crew, watch);
        }
        goal::advance(state);
        let looks = self.minorities.choose(state, index);
        let (one_kind, few) = (state.present().count() == 1, reactions::rows_of_few(state));

        // Every position is written afresh, so the old ones need no copy.
        let len = state.agents.rows.len();
        std::mem::swap(&mut state.agents.rows.position, &mut state.agents.rows.previous);
        let Rows { position, previous, velocity, heading, kind, team, slot, .. } =
            &mut state.agents.rows;
        let Units { status, locomotion, .. } = &state.agents.units;
        let before = Before {
            scene: Scene { positions: previous.axes(), radii: None, len, space: &state.space, isa },
            index,
            kinds: kind,
            teams: team,
            slots: slot,
            status,
            effects: &locomotion.effects,
            level: &state.level,
            tunings: &state.tunings,
            looks: &looks,
            populations: &state.populations,
            registry: &state.agents.registry,
            one_kind,
            terrain_scales: (0..state.kinds.len())
                .any(|kind| state.level.changes_speed_of(kind as u32)),
            dt: state.settings.dt,
            seed: state.settings.seed,
            step: state.steps,
        };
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
            wishes: &self.wishes,
            few: &few,
            profiling: crew.is_profiling(),
        };
        let kept = Kept::jobs(&mut self.kept, before.scene);
        let jobs = position.jobs().zip(velocity.jobs()).zip(heading.jobs()).zip(kept).enumerate();
        let watches = crew.map(jobs, |(number, (((position, velocity), heading), kept))| {
            let (job, motion) = (Job::new(&before, number), Motion { position, velocity, heading });
            self.scratch.with(|workspace| sweep.run(job, motion, kept, workspace))
        });
        watch.share("flock", watches);
    }
}
