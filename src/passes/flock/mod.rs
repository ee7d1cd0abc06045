//! The boids model in one sweep: each job takes its rows through every pass while they are in cache.

mod cohesion_alignment;
mod drag;
mod goal;
mod job;
mod limits;
mod movement;
mod obstacles;
mod separation;
mod solve;

use self::cohesion_alignment::Pulls;
use self::job::{Before, Job, JobVectors};
use super::State;
use crate::agents::{JOB, Rows, Tuning};
use crate::exec::{Crew, Isa, Pass, Scratch, Stopwatch};
use crate::spatial::{BLOCK, Candidates, Reach, Scene, SpatialIndex};

pub(super) struct Flock<const D: usize> {
    pulls: Pulls<D>,
    scratch: Scratch<Workspace<D>>,
}

/// What one pass hands to the next.
#[repr(C, align(64))]
struct Workspace<const D: usize> {
    /// The sum of the rule offsets.
    offset: JobVectors<D>,
    /// The next velocity, as each pass leaves it.
    next: JobVectors<D>,
    candidates: Candidates<D>,
}

impl<const D: usize> Default for Workspace<D> {
    fn default() -> Self {
        Self { offset: [[0.0; JOB]; D], next: [[0.0; JOB]; D], candidates: Candidates::default() }
    }
}

/// The columns that a job writes.
struct Motion<'a, const D: usize> {
    position: [&'a mut [f32]; D],
    velocity: [&'a mut [f32]; D],
    heading: [&'a mut [f32]; D],
}

/// What the jobs share, and which passes some agent needs.
struct Sweep<'a, const D: usize> {
    index: &'a SpatialIndex<D>,
    pulls: &'a Pulls<D>,
    flocks: bool,
    separates: bool,
    seeks: bool,
    drags: bool,
    /// Whether nothing would set an agent that is at rest in motion.
    inert: bool,
    profiling: bool,
}

impl<const D: usize> Flock<D> {
    pub fn new(threads: usize) -> Self {
        Self { pulls: Pulls::default(), scratch: Scratch::new(threads) }
    }

    pub fn run(
        &mut self,
        state: &mut State<D>,
        index: &SpatialIndex<D>,
        isa: Isa,
        crew: Crew,
        watch: &mut Stopwatch,
    ) {
        let any = |needs: fn(&Tuning<D>) -> bool| state.present().any(needs);
        let (flocks, separates) = (any(Tuning::flocks), any(|kind| kind.separation_range > 0.0));
        let (seeks, drags) =
            (any(|kind| kind.goal_weight > 0.0), any(|kind| kind.drag_factor < 1.0));
        let inert = !flocks && !any(|kind| kind.min_speed > 0.0);
        let one_kind = state.present().count() == 1;

        // Every position is written afresh, so the old ones need no copy.
        let (len, bodies) = (state.rows.len(), state.has_bodies());
        std::mem::swap(&mut state.rows.position, &mut state.rows.previous);
        let Rows { position, previous, velocity, heading, kind, slot, status, radius, .. } =
            &mut state.rows;
        let before = Before {
            scene: Scene {
                positions: previous.axes(),
                radii: bodies.then_some(radius),
                len,
                space: &state.space,
                isa,
            },
            kinds: kind,
            slots: slot,
            status,
            units: &state.units,
            scenery: &state.scenery,
            tunings: &state.tunings,
            registry: &state.registry,
            one_kind,
            dt: state.dt,
            seed: state.seed,
        };
        if flocks {
            self.pulls.prepare(&before, velocity.axes(), crew);
            watch.lap(Pass::CohesionAlignment);
        }

        let sweep = Sweep {
            index,
            pulls: &self.pulls,
            flocks,
            separates,
            seeks,
            drags,
            inert,
            profiling: crew.is_profiling(),
        };
        let jobs = position.jobs().zip(velocity.jobs()).zip(heading.jobs()).enumerate();
        watch.share(
            "flock",
            crew.map(jobs, |(number, ((position, velocity), heading))| {
                let (job, motion) =
                    (Job::new(&before, number), Motion { position, velocity, heading });
                self.scratch.with(|workspace| sweep.run(job, motion, workspace))
            }),
        );
    }
}

impl<const D: usize> Sweep<'_, D> {
    fn run(
        &self,
        job: Job<'_, D>,
        mut motion: Motion<'_, D>,
        workspace: &mut Workspace<D>,
    ) -> Stopwatch {
        let mut watch = Stopwatch::start(self.profiling);
        let Workspace { offset, next, candidates } = workspace;
        if !job.any_free || (self.inert && !job.any_coasts(&motion.velocity)) {
            movement::stay(job, &mut motion.position);
            watch.lap(Pass::Move);
            return watch;
        }
        if self.flocks {
            self.neighbour_rules(job, candidates, offset, &mut watch);
        } else {
            offset.as_flattened_mut().fill(0.0);
        }
        if self.seeks {
            goal::run(job, offset);
            watch.lap(Pass::Goal);
        }
        if self.flocks && !job.before.scenery.is_empty() {
            obstacles::run(job, &motion.velocity, offset);
            watch.lap(Pass::Obstacles);
        }
        solve::run(job, offset, &motion.velocity, next);
        watch.lap(Pass::Solve);
        if self.drags {
            drag::run(job, next);
            watch.lap(Pass::Drag);
        }
        limits::run(job, &motion.velocity, &mut motion.heading, next);
        watch.lap(Pass::Limits);
        movement::run(job, next, &mut motion.position, &mut motion.velocity, &mut motion.heading);
        watch.lap(Pass::Move);
        watch
    }

    /// Sets `offset` to the rules that depend on neighbours, a block of tiles at a time.
    fn neighbour_rules(
        &self,
        job: Job<'_, D>,
        candidates: &mut Candidates<D>,
        offset: &mut JobVectors<D>,
        watch: &mut Stopwatch,
    ) {
        let scene = job.before.scene;
        let width = scene.isa.width();
        for block in (0..job.len).step_by(BLOCK * width) {
            let tiles = (job.len - block).div_ceil(width).min(BLOCK);
            let mut reach = [reach_of(job, block, width); BLOCK];
            for tile in (1..tiles).filter(|_| job.kind.is_none()) {
                reach[tile] = reach_of(job, block + tile * width, width);
            }
            self.index.find(scene, job.first + block, &reach[..tiles], candidates);
            watch.lap(Pass::Neighbours);
            cohesion_alignment::run(job, block, candidates, self.pulls, offset, watch);
            watch.lap(Pass::CohesionAlignment);
            if self.separates {
                separation::run(job, block, candidates, offset);
                watch.lap(Pass::Separation);
            }
        }
    }
}

/// How far the tile at `row` looks: far for flockmates, and near for separation.
fn reach_of<const D: usize>(job: Job<'_, D>, row: usize, width: usize) -> Reach {
    let of_kind = |kind: usize| {
        let Tuning { range, separation_range, .. } = job.before.tunings[kind];
        Reach {
            far: range,
            near: if separation_range > 0.0 { separation_range } else { -1.0 },
            lanes: u16::MAX,
        }
    };
    let kinds = (row..job.len).take(width).map(|row| job.kind_of(row));
    job.kind.map_or_else(|| kinds.map(of_kind).fold(Reach::NONE, Reach::union), of_kind)
}
