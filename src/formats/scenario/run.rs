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
    pub(super) groups: Groups,
    /// The orders still to be given, the latest first.
    pub(super) cues: Vec<Cue<D>>,
}

impl<const D: usize> Run<D> {
    /// Gives the orders that are due, and steps the world. An order that the world refuses is an
    /// error, and is dropped.
    pub fn step(&mut self) -> Result<(), FileError> {
        while let Some(cue) = self.cues.pop_if(|cue| cue.step <= self.world.steps()) {
            cue.give(&self.groups, &mut self.world)?;
        }
        self.world.step();
        Ok(())
    }

    /// How many steps the scenario asks for. Nothing stops it from taking more.
    pub fn planned_steps(&self) -> u64 {
        self.steps
    }

    /// The files that it was read from.
    pub fn inputs(&self) -> &[PathBuf] {
        &self.inputs
    }

    /// The world.
    pub fn world(&self) -> &World<D> {
        &self.world
    }

    /// The world, to be changed between steps.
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
            groups: Groups::new(),
            cues: Vec::new(),
        }
    }
}
