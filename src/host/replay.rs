//! Playing a recording, and checking its hashes.

use std::fmt;
use std::sync::Arc;

use super::cues::Edits;
use crate::world::{Entry, Timeline};
use crate::{Command, World};

/// How a replay compares with what was recorded, so far. It prints as a sentence.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub struct Agreement {
    /// The last step whose hash agreed, before any that differed.
    pub agreed: Option<u64>,
    /// The first step whose hash differed, or at which a recorded call was refused.
    pub differed: Option<u64>,
}

impl fmt::Display for Agreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.agreed, self.differed) {
            (None, None) => write!(f, "no hash of the recording has been reached"),
            (Some(step), None) => {
                write!(f, "every hash agrees with the recording, up to step {step}")
            }
            (None, Some(step)) => {
                write!(f, "the replay first differs from the recording at step {step}")
            }
            (Some(last), Some(step)) => {
                write!(
                    f,
                    "the replay first differs from the recording at step {step}, and agreed at step {last}"
                )
            }
        }
    }
}

#[derive(Debug, Clone)]
pub(super) struct Replay<const D: usize> {
    entries: Arc<Vec<Entry<D>>>,
    played: usize,
    steps_left: u64,
    pub agreement: Agreement,
}

impl<const D: usize> Replay<D> {
    pub fn start(timeline: Timeline<D>, world: &mut World<D>) -> Self {
        let steps_left = timeline.entries.iter().filter(|entry| is_step(entry)).count() as u64;
        let mut replay = Self {
            entries: timeline.entries.into(),
            played: 0,
            steps_left,
            agreement: Agreement::default(),
        };
        // A game that starts to record before it has built its world is shown with that world.
        if world.is_empty() || steps_left == 0 {
            replay.give(world, Edits::Made);
        }
        replay
    }

    pub fn steps_left(&self) -> u64 {
        self.steps_left
    }

    /// Makes the calls up to the next step.
    pub fn give(&mut self, world: &mut World<D>, edits: Edits) {
        self.play_while(world, edits, |entry| !is_step(entry));
    }

    /// Takes note that the world has taken that step. After the last, the world just goes on.
    pub fn follow(&mut self, world: &mut World<D>) {
        self.played += 1;
        self.steps_left = self.steps_left.saturating_sub(1);
        let is_over = self.steps_left == 0;
        self.play_while(world, Edits::Made, |entry| is_over || matches!(entry, Entry::Hash(_)));
    }

    fn play_while(&mut self, world: &mut World<D>, edits: Edits, test: impl Fn(&Entry<D>) -> bool) {
        while let Some(entry) = self.entries.get(self.played).filter(|entry| test(entry)) {
            self.played += 1;
            let is_checked = self.agreement.differed.is_none();
            let agrees = match entry {
                Entry::Command(command) => {
                    (edits != Edits::Made && edits_level(command)) || play(command, world)
                }
                Entry::Hash(hash) if is_checked => {
                    let agrees = *hash == world.state_hash();
                    self.agreement.agreed =
                        if agrees { Some(world.steps()) } else { self.agreement.agreed };
                    agrees
                }
                _ => true,
            };
            if is_checked && !agrees {
                self.agreement.differed = Some(world.steps());
            }
        }
    }
}

/// Returns whether the world took the call as it was recorded. One that has lost some of the call's
/// agents still gets it for the rest.
fn play<const D: usize>(command: &Command<D>, world: &mut World<D>) -> bool {
    let is_taken = world.make(command).is_ok();
    if !is_taken {
        let _ = world.apply(command);
    }
    is_taken
}

fn edits_level<const D: usize>(command: &Command<D>) -> bool {
    use Command::{AddObstacles, RemoveObstacles, SetGate, SetTiles};
    matches!(
        command,
        SetTiles { .. } | AddObstacles { .. } | RemoveObstacles { .. } | SetGate { .. }
    )
}

fn is_step<const D: usize>(entry: &Entry<D>) -> bool {
    matches!(entry, Entry::Command(Command::Step))
}
