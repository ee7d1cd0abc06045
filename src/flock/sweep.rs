//! The order of the flock passes within one job.

use super::cohesion_alignment::{self, Pulls, Sight};
use super::custom::Wishes;
use super::job::{Job, JobVectors};
use super::nearest::{self, Cutoffs};
use super::reactions::{self, Few};
use super::{drag, goal, habits, heading, limits, movement, obstacles, separation, solve, zones};
use crate::agents::{JOB, Model, Tuning};
use crate::exec::{Pass, Stopwatch};
use crate::spatial::{BLOCK, Candidates, Reach};
use crate::state::State;

/// What one pass hands to the next.
#[repr(C, align(64))]
pub(super) struct Workspace<const D: usize> {
    /// The sum of the rule offsets.
    pub offset: JobVectors<D>,
    /// The next velocity, as each pass leaves it.
    next: JobVectors<D>,
    /// 1 for a row that has chosen a heading, and 0 for the others.
    aimed: [f32; JOB],
    cutoffs: Cutoffs,
    pub candidates: Candidates<D>,
}

impl<const D: usize> Default for Workspace<D> {
    fn default() -> Self {
        Self {
            offset: [[0.0; JOB]; D],
            next: [[0.0; JOB]; D],
            aimed: [0.0; JOB],
            cutoffs: Cutoffs::default(),
            candidates: Candidates::default(),
        }
    }
}

/// The columns that a job writes.
pub(super) struct Motion<'a, const D: usize> {
    pub position: [&'a mut [f32]; D],
    pub velocity: [&'a mut [f32]; D],
    pub heading: [&'a mut [f32]; D],
}

/// Which passes some agent needs.
#[derive(Clone, Copy)]
pub(super) struct Needs {
    pub flocks: bool,
    pub custom: bool,
    nearest: bool,
    view: bool,
    zones: bool,
    heading: bool,
    separation: bool,
    reactions: bool,
    habits: bool,
    goal: bool,
    drag: bool,
    /// Whether anything could set an agent that is at rest in motion.
    lively: bool,
    /// The longest range at which one agent looks for another.
    furthest: f32,
}

impl Needs {
    pub fn of<const D: usize>(state: &State<D>) -> Self {
        let any = |needs: fn(&Tuning<D>) -> bool| state.present().any(needs);
        Self {
            flocks: any(Tuning::flocks),
            custom: any(|kind| !kind.rules.is_empty()),
            nearest: any(|kind| kind.nearest > 0),
            view: any(|kind| kind.view >= -1.0),
            zones: any(|kind| matches!(kind.model, Model::Zones(_))),
            heading: any(|kind| kind.aims() || !kind.rules.is_empty()),
            separation: any(|kind| kind.separation_range > 0.0),
            reactions: any(|kind| !kind.reactions.is_empty()),
            habits: any(|kind| kind.cruise_time + kind.wander + kind.margin_weight > 0.0),
            goal: any(|kind| kind.goal_weight > 0.0),
            drag: any(|kind| kind.drag_factor < 1.0),
            lively: any(|kind| kind.is_steered() || kind.min_speed > 0.0),
            furthest: state.present().flat_map(ranges).fold(0.0, f32::max),
        }
    }
}

fn ranges<const D: usize>(kind: &Tuning<D>) -> impl Iterator<Item = f32> {
    kind.reactions.iter().map(|reaction| reaction.range).chain([kind.range, kind.separation_range])
}

/// What the jobs share.
pub(super) struct Sweep<'a, const D: usize> {
    pub needs: Needs,
    pub pulls: &'a Pulls<D>,
    pub wishes: &'a Wishes<D>,
    pub few: &'a Few,
    pub profiling: bool,
}

impl<const D: usize> Sweep<'_, D> {
    pub fn run(
        &self,
        job: Job<'_, D>,
        mut motion: Motion<'_, D>,
        workspace: &mut Workspace<D>,
    ) -> Stopwatch {
        let (mut watch, needs) = (Stopwatch::start(self.profiling), self.needs);
        if !job.any_free || !(needs.lively || job.any_coasts(&motion.velocity)) {
            movement::stay(job, &mut motion.position);
            watch.lap(Pass::Move);
            return watch;
        }
        let job = job.seeing(needs.furthest);
        if needs.flocks {
            self.neighbour_rules(job, &motion.heading, workspace, &mut watch);
        } else {
            workspace.offset.as_flattened_mut().fill(0.0);
        }
        let Workspace { offset, next, aimed, candidates, .. } = workspace;
        let mut pass = |needed: bool, pass: Pass, work: &mut dyn FnMut()| {
            if needed {
                work();
                watch.lap(pass);
            }
        };
        let wishes = needs.custom.then_some(self.wishes);
        pass(needs.heading, Pass::Heading, &mut || {
            heading::run(job, &motion, wishes, offset, next, aimed)
        });
        pass(needs.reactions, Pass::Reactions, &mut || {
            reactions::run(job, self.few, candidates, offset)
        });
        pass(needs.habits, Pass::Habits, &mut || habits::run(job, &motion, offset));
        pass(needs.goal, Pass::Goal, &mut || goal::run(job, offset));
        pass(needs.lively && !job.before.level.is_empty(), Pass::Obstacles, &mut || {
            obstacles::run(job, &motion.velocity, offset)
        });
        pass(true, Pass::Solve, &mut || {
            solve::run(job, offset, (!needs.heading).then_some(&motion.velocity), next)
        });
        pass(needs.drag, Pass::Drag, &mut || drag::run(job, next));
        pass(true, Pass::Limits, &mut || {
            limits::run(job, &motion.velocity, &mut motion.heading, next)
        });
        pass(true, Pass::Move, &mut || {
            movement::run(job, next, needs.heading.then_some(aimed), &mut motion)
        });
        watch
    }

    /// Sets `offset` to the rules that depend on flockmates, a block of tiles at a time.
    fn neighbour_rules(
        &self,
        job: Job<'_, D>,
        heading: &[&mut [f32]; D],
        workspace: &mut Workspace<D>,
        watch: &mut Stopwatch,
    ) {
        let (Workspace { offset, cutoffs, candidates, .. }, needs) = (workspace, self.needs);
        let (scene, width) = (job.before.scene, job.before.scene.isa.width());
        let only_zones =
            job.kind.is_some_and(|kind| matches!(job.before.tunings[kind].model, Model::Zones(_)));
        for block in (0..job.len).step_by(BLOCK * width) {
            let tiles = (job.len - block).div_ceil(width).min(BLOCK);
            let mut reach = [reach_of(job, block, width); BLOCK];
            for tile in (1..tiles).filter(|_| job.kind.is_none()) {
                reach[tile] = reach_of(job, block + tile * width, width);
            }
            if needs.nearest {
                nearest::run(job, block, &mut reach[..tiles], candidates, cutoffs);
                watch.lap(Pass::Nearest);
            }
            job.before.index.find(scene, job.first + block, &reach[..tiles], candidates);
            watch.lap(Pass::Neighbours);
            if !only_zones {
                let sight = Sight {
                    cutoffs: needs.nearest.then_some(cutoffs),
                    heading: needs.view.then_some(heading),
                };
                cohesion_alignment::run(job, block, candidates, self.pulls, sight, offset, watch);
                watch.lap(Pass::CohesionAlignment);
            }
            if needs.zones {
                zones::run(
                    job,
                    block,
                    candidates,
                    self.pulls,
                    heading,
                    offset,
                    only_zones.then_some(watch),
                );
                watch.lap(Pass::Zones);
            }
            if needs.separation && !only_zones {
                separation::run(job, block, candidates, offset);
                watch.lap(Pass::Separation);
            }
        }
    }
}

/// How far the tile at `row` looks: far for flockmates, and near for separation or repulsion.
fn reach_of<const D: usize>(job: Job<'_, D>, row: usize, width: usize) -> Reach {
    let of_kind = |kind: usize| {
        let kind = &job.before.tunings[kind];
        let near = if let Model::Zones(zones) = &kind.model {
            zones.repulsion
        } else {
            kind.separation_range
        };
        Reach {
            far: if kind.nearest > 0 { 0.0 } else { kind.range },
            near: if near > 0.0 { near } else { -1.0 },
            lanes: u16::MAX,
        }
    };
    let kinds = (row..job.len).take(width).map(|row| job.kind_of(row));
    job.kind.map_or_else(|| kinds.map(of_kind).fold(Reach::NONE, Reach::union), of_kind)
}
