//! A scenario under way.

use std::path::PathBuf;

use crate::World;
use crate::formats::FileError;

/// A scenario that has started: its world, and what is still to happen to it.
#[derive(Debug)]
pub struct Run<const D: usize> {
    pub(super) world: World<D>,
    pub(super) steps: u64,
    pub(super) inputs: Vec<PathBuf>,
}

impl<const D: usize> Run<D> {
    /// Steps the world.
    pub fn step(&mut self) -> Result<(), FileError> {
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
}
