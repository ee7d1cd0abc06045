//! A scenario under way.

use std::path::PathBuf;

use super::orders::Cue;
use super::spawns::Groups;
use crate::World;
use crate::formats::FileError;

/// A scenario that has started: its world, and what is still to happen to it.
#[derive(Debug)]
pub struct Run<const D: usize> {
    pub(super) world: World<D>,
    pub(super) steps: u64,
    pub(super) inputs: Vec<PathBuf>,
    pub(super) notes: Vec<String>,
    pub(super) groups: Groups,
    /// In the order of their steps. Past ones are kept, for a world that is rolled back.
    pub(super) cues: Vec<Cue<D>>,
    /// After an order has been refused: its step, and the place of the next.
    pub(super) interrupted: Option<(u64, usize)>,
}

impl<const D: usize> Run<D> {
    /// Gives the orders of the step that the world is at, and steps it. So a world that is
    /// [restored](World::restore) to an earlier step gets its orders again. An order that the world
    /// refuses is an error, and the next call goes on after it.
    pub fn step(&mut self) -> Result<(), FileError> {
        let (step, first) = (self.world.steps(), self.first_pending());
        for (cue, dealt) in
            self.cues[first..].iter().take_while(|cue| cue.step == step).zip(first + 1..)
        {
            self.interrupted = Some((step, dealt));
            cue.give(&self.groups, &mut self.world)?;
        }
        self.interrupted = None;
        self.world.step();
        Ok(())
    }

    /// The place of the next cue to be given.
    pub(super) fn first_pending(&self) -> usize {
        match self.interrupted {
            Some((step, next)) if step == self.world.steps() => next,
            _ => self.cues.partition_point(|cue| cue.step < self.world.steps()),
        }
    }

    /// How many steps the scenario asks for. Nothing stops it from taking more.
    pub fn planned_steps(&self) -> u64 {
        self.steps
    }

    /// The files that it was read from.
    pub fn inputs(&self) -> &[PathBuf] {
        &self.inputs
    }

    /// What was left out of its tables, such as agents that a tracker lost. Show these to the user.
    pub fn notes(&self) -> &[String] {
        &self.notes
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
}

/// A run in which nothing is planned.
impl<const D: usize> From<World<D>> for Run<D> {
    fn from(world: World<D>) -> Self {
        Self {
            steps: world.steps(),
            world,
            inputs: Vec::new(),
            notes: Vec::new(),
            groups: Groups::new(),
            cues: Vec::new(),
            interrupted: None,
        }
    }
}
