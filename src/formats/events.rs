//! Events as CSV.

use std::io::{self, Write};

use crate::World;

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

    /// Writes the events of the step that `world` has just taken.
    pub fn write<const D: usize>(&mut self, world: &World<D>) -> io::Result<()> {
        for event in world.events() {
            let other = event.other.map(|id| id.to_string()).unwrap_or_default();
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
