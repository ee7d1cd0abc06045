//! Turning a binding's calls into commands, so that it needs no second set of functions for them.

use crate::{Applied, Command, Error, Result, World};

/// Stands between a binding and its world. It makes each call that it is given or, once it has been
/// [started](Self::start), keeps one as a command for the network.
#[derive(Debug, Default)]
pub struct Capture(Stage);

#[derive(Debug, Default)]
enum Stage {
    #[default]
    Off,
    Waiting,
    Holding(Vec<u8>),
}

impl Capture {
    /// The next call will be kept, and not made.
    pub fn start(&mut self) {
        self.0 = Stage::Waiting;
    }

    /// Makes or keeps a call. One that is kept returns nothing.
    pub fn give<const D: usize>(
        &mut self,
        world: &mut World<D>,
        call: &Command<D>,
    ) -> Result<Applied> {
        if let Stage::Waiting = self.0 {
            self.0 = Stage::Holding(call.to_bytes());
            return Ok(Applied::Nothing);
        }
        self.check_off()?;
        world.make(call)
    }

    /// The bytes of the call that was kept.
    pub fn command(&self) -> Result<&[u8]> {
        match &self.0 {
            Stage::Holding(bytes) => Ok(bytes),
            _ => Err(Error::invalid("command", "empty", "start it, and then make one call")),
        }
    }

    /// Drops what was kept. Calls are made again.
    pub fn stop(&mut self) {
        self.0 = Stage::Off;
    }

    /// Refuses a change that would come between the start of a command and its taking.
    pub fn check_off(&self) -> Result<()> {
        match self.0 {
            Stage::Off => Ok(()),
            _ => {
                let remedy =
                    "it holds one call that changes agents, kinds or the level, so take it first";
                Err(Error::invalid("command", "started", remedy))
            }
        }
    }
}
