//! Commands, saves, rollback and recordings.

use godot::prelude::*;
use throng::host::{AnyRun, AnySnapshot};
use throng::{Command, Save, either};

use super::{ThrongCrowd2D, ThrongCrowd3D};
use crate::failure::whole;

/// A copy of a crowd's world in memory, for rollback.
#[derive(GodotClass)]
#[class(no_init)]
pub struct ThrongSnapshot {
    world: AnySnapshot,
}

functions! {
    /// Has the next call that changes agents, kinds or the level kept as a command, and not made.
    #[func]
    fn start_command(&mut self) {
        self.attempt(|crowd| {
            crowd.capture.start();
            Ok(())
        });
    }

    /// The call that was kept, as bytes for each peer's `apply`. Calls are made again.
    #[func]
    fn take_command(&mut self) -> PackedByteArray {
        let bytes = self.attempt(|crowd| {
            let bytes = crowd.capture.command().map(PackedByteArray::from);
            crowd.capture.stop();
            Ok(bytes?)
        });
        bytes.unwrap_or_default()
    }

    /// Makes the call that a command stands for. Returns the id that the call gives, 0 if it gives none, and
    /// -1 if it is refused.
    #[func]
    fn apply(&mut self, command: PackedByteArray) -> i64 {
        let applied = self.attempt(|crowd| {
            Ok(either!(crowd.changing()?, run => run.world_mut().apply(&Command::from_bytes(command.as_slice())?)?))
        });
        applied.map_or(-1, |applied| applied.number().unwrap_or(0) as i64)
    }

    /// The whole world, as bytes for a file or a late joiner.
    #[func]
    fn save(&mut self) -> PackedByteArray {
        self.attempt(|crowd| Ok(crowd.run.save().as_bytes().into())).unwrap_or_default()
    }

    /// Replaces the world with one that was saved, with its kinds and its level.
    #[func]
    fn load(&mut self, save: PackedByteArray) -> bool {
        let resume = |execution| Ok(AnyRun::resume(&Save::from_bytes(save.to_vec())?, execution)?.into());
        let crowd = self.plan(None).execution().and_then(resume);
        self.replace(crowd)
    }

    /// A copy of the world in memory, for `restore`.
    #[func]
    fn snapshot(&mut self) -> Option<Gd<ThrongSnapshot>> {
        self.attempt(|crowd| Ok(Gd::from_object(ThrongSnapshot { world: crowd.run.snapshot() })))
    }

    /// Puts the world back as it was.
    #[func]
    fn restore(&mut self, snapshot: Option<Gd<ThrongSnapshot>>) -> bool {
        let snapshot = snapshot.ok_or("give a snapshot, and not null");
        self.attempt(|crowd| Ok(crowd.changing()?.restore(&snapshot?.bind().world)?)).is_some()
    }

    /// Starts to record the match, for `throng replay` and `throng profile`.
    #[func]
    fn start_recording(&mut self, #[opt(default = 10)] hash_every: i64) -> bool {
        let started = self.attempt(|crowd| {
            either!(crowd.changing()?, run => run.world_mut().start_recording(whole("hash_every", hash_every)?));
            Ok(())
        });
        started.is_some()
    }

    /// Ends the recording, and returns its bytes.
    #[func]
    fn stop_recording(&mut self) -> PackedByteArray {
        let bytes = self.attempt(|crowd| Ok(either!(crowd.changing()?, run => run.world_mut().stop_recording())));
        bytes.unwrap_or_default().into()
    }
}
