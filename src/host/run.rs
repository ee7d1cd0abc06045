//! A scenario or a recording under way.

use std::path::PathBuf;

use super::FileError;
use super::cues::{Cues, Edits};
#[cfg(feature = "save")]
use super::replay::{Agreement, Replay};
use crate::script::Script;
#[cfg(feature = "save")]
use crate::{Dim, Dimension, Recording, Save, SharedRule, world::supply};
use crate::{Execution, ObstacleId, Result, World};

/// A world, and what is still to happen to it: the orders of a scenario, or the calls of a recording.
#[derive(Debug)]
pub struct Run<const D: usize> {
    world: World<D>,
    planned_steps: u64,
    cues: Cues<D>,
    #[cfg(feature = "save")]
    replay: Option<Replay<D>>,
    pub(crate) inputs: Vec<PathBuf>,
    pub(crate) notes: Vec<String>,
}

impl<const D: usize> Run<D> {
    pub(crate) fn new(mut world: World<D>, planned_steps: u64, script: Script<D>) -> Self {
        world.forget_calls();
        Self {
            world,
            planned_steps,
            cues: script.into(),
            #[cfg(feature = "save")]
            replay: None,
            inputs: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// Gives the orders of the step that the world is at, and steps it. So a world that is
    /// [restored](World::restore) to an earlier step gets its orders again. An order that the world
    /// refuses is an error, and the next call goes on after it. A replay only goes forward, and
    /// never fails: see [`agreement`](Self::agreement).
    pub fn step(&mut self) -> Result<(), FileError> {
        self.give(Edits::Made)?;
        self.advance()
    }

    /// The first half of a step: the calls that come before it.
    pub(crate) fn give(&mut self, edits: Edits) -> Result<(), FileError> {
        #[cfg(feature = "save")]
        if let Some(replay) = &mut self.replay {
            replay.give(&mut self.world, edits);
        }
        self.cues.give(&mut self.world, edits)
    }

    /// The second half.
    pub(crate) fn advance(&mut self) -> Result<(), FileError> {
        self.world.step();
        #[cfg(feature = "save")]
        if let Some(replay) = &mut self.replay {
            replay.follow(&mut self.world);
            return Ok(());
        }
        self.cues.give_spawns(&mut self.world)
    }

    /// A copy that goes its own way from here, with all that is still to happen to this run.
    #[doc(hidden)]
    pub fn fork(&self, execution: Execution) -> Result<Self> {
        Ok(Self {
            world: self.world.fork(execution)?,
            planned_steps: self.planned_steps,
            cues: self.cues.clone(),
            #[cfg(feature = "save")]
            replay: self.replay.clone(),
            inputs: self.inputs.clone(),
            notes: self.notes.clone(),
        })
    }

    /// How many steps the scenario asks for, or the step at which the recording ends. Nothing stops
    /// it from taking more.
    pub fn planned_steps(&self) -> u64 {
        self.planned_steps
    }

    /// How many of the [`planned_steps`](Self::planned_steps) are still to be taken.
    pub fn steps_left(&self) -> u64 {
        #[cfg(feature = "save")]
        if let Some(replay) = &self.replay {
            return replay.steps_left();
        }
        self.planned_steps.saturating_sub(self.world.steps())
    }

    /// The files that it was read from.
    pub fn inputs(&self) -> &[PathBuf] {
        &self.inputs
    }

    /// What was left out of its files, such as agents that a tracker lost or the end of a recording
    /// that is cut off. Show these to the user.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The name that its scenario or its level gave an obstacle.
    pub fn obstacle_name(&self, id: ObstacleId) -> Option<&str> {
        self.cues.name_of(id)
    }

    /// The world.
    pub fn world(&self) -> &World<D> {
        &self.world
    }

    /// The world, to be changed between steps. Stepping it directly passes over that step's orders.
    pub fn world_mut(&mut self) -> &mut World<D> {
        &mut self.world
    }

    /// The world, without what was still to happen to it.
    pub fn into_world(self) -> World<D> {
        self.world
    }

    /// Saves the world, with the orders and edits that its scenario has still to give.
    /// [`World::load`] takes such a save too, and leaves those out.
    #[cfg(feature = "save")]
    pub fn save(&self) -> Save {
        Save::new(self.world.state(), self.planned_steps, &self.cues.pending(self.world.steps()))
    }

    /// In a replay, how its hashes have compared with the recorded ones.
    #[cfg(feature = "save")]
    pub fn agreement(&self) -> Option<Agreement> {
        Some(self.replay.as_ref()?.agreement)
    }
}

#[cfg(feature = "save")]
impl<const D: usize> Run<D>
where
    Dim<D>: Dimension<D>,
{
    /// Goes on from a save of a run, or of a world alone.
    pub fn resume(save: &Save, execution: Execution) -> Result<Self> {
        let mut contents = save.contents()?;
        supply(&mut contents.state, &mut |_, _| None)?;
        let world = World::of(contents.state, execution)?;
        Ok(Self::new(world, contents.planned_steps, contents.script.unwrap_or_default()))
    }

    /// Starts to play a recording. What its host rolled back is left out.
    pub fn replay(recording: &Recording, execution: Execution) -> Result<Self> {
        Self::replay_with_rules(recording, execution, |_| None)
    }

    /// As [`replay`](Self::replay), for a world with custom rules. `rules` is asked for each by its name.
    pub fn replay_with_rules(
        recording: &Recording,
        execution: Execution,
        mut rules: impl FnMut(&str) -> Option<SharedRule<D>>,
    ) -> Result<Self> {
        let mut world =
            World::load_with_rules(recording.start(), execution, |_, name| rules(name))?;
        let timeline = recording.timeline(&mut rules)?;
        let is_cut = timeline.is_cut;
        let replay = Replay::start(timeline, &mut world);
        let (steps, version) =
            (replay.steps_left(), recording.version().escape_debug().to_string());
        let notes = [
            is_cut.then(|| format!("the recording is cut off or damaged, and plays only its first {steps} steps")),
            (version != env!("CARGO_PKG_VERSION"))
                .then(|| format!("the recording was made by throng {version}, so this version's replay may differ")),
        ];
        let planned_steps = world.steps() + steps;
        let run = Self::new(world, planned_steps, Script::default());
        Ok(Self { replay: Some(replay), notes: notes.into_iter().flatten().collect(), ..run })
    }
}

/// A run in which nothing is planned.
impl<const D: usize> From<World<D>> for Run<D> {
    fn from(world: World<D>) -> Self {
        let steps = world.steps();
        Self::new(world, steps, Script::default())
    }
}
