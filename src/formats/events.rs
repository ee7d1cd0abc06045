//! Events as CSV.

use std::io::{self, Write};

use super::cell::csv_cell;
use crate::host::Run;
use crate::{ObstacleId, World};

/// Streams each step's events as rows of `step,id,event,other,order`.
#[derive(Debug)]
pub struct EventWriter<W> {
    out: W,
}

impl<W: Write> EventWriter<W> {
    /// Writes the header. Give it a buffered writer.
    pub fn new(mut out: W) -> io::Result<Self> {
        writeln!(out, "step,id,event,other,order")?;
        Ok(Self { out })
    }

    /// Writes the events of the step that `world` has just taken. An obstacle is written as `obstacle N`.
    pub fn write<const D: usize>(&mut self, world: &World<D>) -> io::Result<()> {
        self.write_with(world, |_| None)
    }

    /// As [`write`](Self::write), with the names that a run's obstacles have.
    pub fn write_run<const D: usize>(&mut self, run: &Run<D>) -> io::Result<()> {
        self.write_with(run.world(), |id| run.obstacle_name(id))
    }

    fn write_with<'a, const D: usize>(
        &mut self,
        world: &World<D>,
        name: impl Fn(ObstacleId) -> Option<&'a str>,
    ) -> io::Result<()> {
        for event in world.events() {
            let building = event.building.map(|id| {
                name(id).map_or_else(
                    || format!("obstacle {}", id.number()),
                    |name| csv_cell(name).into(),
                )
            });
            let other = event.other.map(|id| id.to_string()).or(building).unwrap_or_default();
            let order = event.order.map(|id| id.to_string()).unwrap_or_default();
            writeln!(self.out, "{},{},{},{other},{order}", world.steps(), event.agent, event.kind)?;
        }
        Ok(())
    }

    /// Gives the writer back, unflushed.
    pub fn finish(self) -> io::Result<W> {
        Ok(self.out)
    }
}
