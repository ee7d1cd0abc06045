//! Lockstep with rollback. A peer shows a guess of the present, and corrects it when a packet proves it wrong.

use std::collections::BTreeMap;

use throng::{Command, Snapshot};

use crate::Outcome;
use crate::game::Game;

/// A player's commands are for the step this many ahead. A packet that takes longer may cause a rollback.
pub const INPUT_DELAY: u64 = 2;

/// What each player sends to every peer for each step, even with no commands.
#[derive(Debug, Clone)]
pub struct Packet {
    pub team: u16,
    pub step: u64,
    pub commands: Vec<Vec<u8>>,
    /// The sender's last confirmed step, and its hash.
    pub check: (u64, u64),
}

#[derive(Debug)]
pub struct Peer {
    /// Up to the last step for which both players have been heard.
    pub confirmed: Game,
    /// Up to the present, on the guess that a player who has not been heard did nothing.
    pub shown: Game,
    pub rollbacks: u32,
    /// The commands of each player, for the steps that are not yet confirmed.
    turns: BTreeMap<u64, [Option<Vec<Command<2>>>; 2]>,
    hashes: BTreeMap<u64, u64>,
    guessed_wrong: bool,
    spare: Snapshot<2>,
}

impl Peer {
    /// Starts from a game as bytes: a new one, or one that is under way.
    pub fn join(game: &[u8], threads: usize) -> Outcome<Self> {
        let load = || Game::from_bytes(game, throng::Execution::new().threads(threads));
        let (confirmed, shown) = (load()?, load()?);
        Ok(Self {
            spare: confirmed.world.snapshot(),
            confirmed,
            shown,
            rollbacks: 0,
            turns: (0..INPUT_DELAY).map(|step| (step, [Some(vec![]), Some(vec![])])).collect(),
            hashes: BTreeMap::new(),
            guessed_wrong: false,
        })
    }

    pub fn packet(&self, team: u16, commands: &[Command<2>]) -> Packet {
        Packet {
            team,
            step: self.shown.world.steps() + INPUT_DELAY,
            commands: commands.iter().map(Command::to_bytes).collect(),
            check: (self.confirmed.world.steps(), self.confirmed.world.state_hash()),
        }
    }

    pub fn receive(&mut self, packet: &Packet) -> Outcome {
        let (step, hash) = packet.check;
        if self.hashes.get(&step).is_some_and(|&ours| ours != hash) {
            return Err(format!("the peers are out of sync at step {step}").into());
        }
        let commands = packet.commands.iter().map(|bytes| Command::from_bytes(bytes));
        let commands = commands.collect::<throng::Result<Vec<_>>>()?;
        self.guessed_wrong |= packet.step < self.shown.world.steps() && !commands.is_empty();
        self.turns.entry(packet.step).or_default()[usize::from(packet.team)] = Some(commands);
        Ok(())
    }

    /// Brings the game that is shown up to the step `now`.
    pub fn advance(&mut self, now: u64) -> Outcome {
        while let step = self.confirmed.world.steps()
            && step < now
            && self.confirmed.winner().is_none()
            && let Some([Some(_), Some(_)]) = self.turns.get(&step)
        {
            self.confirmed.step(&self.turn(step))?;
            self.hashes.insert(step + 1, self.confirmed.world.state_hash());
        }
        if std::mem::take(&mut self.guessed_wrong) {
            self.shown.roll_back_to(&self.confirmed, &mut self.spare);
            self.rollbacks += 1;
        }
        for step in self.shown.world.steps()..now {
            self.shown.step(&self.turn(step))?;
        }
        let confirmed = self.confirmed.world.steps();
        self.turns.retain(|&step, _| step >= confirmed);
        self.hashes.retain(|&step, _| step + 100 >= confirmed);
        Ok(())
    }

    fn turn(&self, step: u64) -> [Vec<Command<2>>; 2] {
        self.turns.get(&step).cloned().unwrap_or_default().map(Option::unwrap_or_default)
    }
}
