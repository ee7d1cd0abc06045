//! The order of the flock passes within one job.

use super::job::{Job, JobVectors, Motion};
use super::movement::Remainders;
use super::neighbours::{Lists, Neighbours};
use super::reactions::{self, Few};
use super::rules::Wishes;
use super::{drag, goal, habits, heading, limits, movement, obstacles, solve};
use crate::agents::{JOB, Model, Tuning};
use crate::exec::{Pass, Stopwatch};
use crate::spatial::Kept;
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
    pub lists: Lists<D>,
}

impl<const D: usize> Default for Workspace<D> {
    fn default() -> Self {
        Self {
            offset: [[0.0; JOB]; D],
            next: [[0.0; JOB]; D],
            aimed: [0.0; JOB],
            lists: Lists::default(),
        }
    }
}

/// Which passes some agent needs.
#[derive(Clone, Copy)]
pub(super) struct Needs {
    pub flocks: bool,
    pub view: bool,
    pub zones: bool,
    pub separation: bool,
    heading: bool,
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
    pub fn of<const D: usize>(state: &State<D>, wishes: &Wishes<D>) -> Self {
        let any = |needs: fn(&Tuning<D>) -> bool| state.present().any(needs);
        Self {
            flocks: any(Tuning::flocks),
            view: any(|kind| kind.view >= -1.0),
            zones: any(|kind| matches!(kind.model, Model::Zones(_))),
            heading: any(Tuning::aims) || wishes.heading().is_some(),
            separation: any(|kind| kind.separation_range > 0.0),
            reactions: any(|kind| !kind.reactions.is_empty()),
            habits: any(|kind| kind.cruise_time + kind.wander + kind.margin_weight > 0.0),
            goal: any(|kind| kind.goal_weight > 0.0),
            drag: any(|kind| kind.drag_factor < 1.0),
            lively: any(Tuning::never_rests) || wishes.offset().or(wishes.heading()).is_some(),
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
    pub neighbours: Neighbours<'a, D>,
    pub wishes: &'a Wishes<D>,
    pub few: &'a Few,
    pub profiling: bool,
}

impl<const D: usize> Sweep<'_, D> {
    pub fn run(
        &self,
        job: Job<'_, D>,
        mut motion: Motion<'_, D>,
        kept: &mut [Kept<D>],
        workspace: &mut Workspace<D>,
    ) -> (Stopwatch, Remainders<D>) {
        let (mut watch, needs) = (Stopwatch::start(self.profiling), self.needs);
        if !job.any_free || !(needs.lively || job.any_coasts(&motion.velocity)) {
            movement::stay(job, &mut motion.position);
            watch.lap(Pass::Move);
            return (watch, Vec::new());
        }
        let job = job.seeing(needs.furthest);
        let Workspace { offset, next, aimed, lists } = workspace;
        if needs.flocks {
            let heading = motion.heading.each_ref().map(|axis| &**axis);
            self.neighbours.run(job, &heading, kept, (lists, offset), &mut watch);
        } else {
            offset.as_flattened_mut().fill(0.0);
        }
        let mut pass = |needed: bool, pass: Pass, work: &mut dyn FnMut()| {
            if needed {
                work();
                watch.lap(pass);
            }
        };
        let (wishes, mut remainders) = (self.wishes, Vec::new());
        pass(needs.heading, Pass::Heading, &mut || {
            heading::run(job, &motion, wishes.heading(), offset, next, aimed)
        });
        pass(wishes.offset().is_some(), Pass::Solve, &mut || wishes.add_offsets(job, offset));
        pass(needs.reactions, Pass::Reactions, &mut || {
            reactions::run(job, self.few, &mut lists.finder, offset)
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
            remainders = movement::run(
                job,
                next,
                (needs.heading.then_some(aimed), wishes.drift()),
                &mut motion,
            )
        });
        (watch, remainders)
    }
}
