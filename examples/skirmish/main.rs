//! A whole match of a small RTS, on the public API alone. Two players on two peers exchange commands
//! over a slow network, a spectator joins late, and the recording is played back.
//!
//! `cargo run --example skirmish -- skirmish.rec` keeps the recording, for `throng replay` or the viewer.

mod battlefield;
mod game;
mod peer;
mod players;

use throng::host::Run;
use throng::{Execution, Recording};

use self::battlefield::{BLUE, RED};
use self::game::Game;
use self::peer::{Packet, Peer};
use self::players::Player;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// The step at which the spectator joins, and the one by which the match must be over.
const JOINS_AT: u64 = 4000;
const TIME_LIMIT: u64 = 9000;

/// Every packet that has been sent, with the frame in which that was.
#[derive(Default)]
struct Network(Vec<(u64, Packet)>);

impl Network {
    /// A packet takes from 1 to 6 frames, so they also come out of order. A player's own take none.
    fn arrivals(&self, peer: usize, now: u64) -> impl Iterator<Item = &Packet> {
        let lag = move |sent: u64, packet: &Packet| match usize::from(packet.team) == peer {
            true => 0,
            false => 1 + (sent * 7 / 5 + peer as u64) % 6,
        };
        let recent = self.0.iter().rev().take_while(move |(sent, _)| sent + 6 >= now);
        recent.filter(move |(sent, packet)| sent + lag(*sent, packet) == now).map(|sent| &sent.1)
    }
}

fn play() -> Outcome<Vec<Peer>> {
    let start = Game::new()?.to_bytes()?;
    let mut peers = vec![Peer::join(&start, 1)?, Peer::join(&start, 2)?];
    let mut players = [BLUE, RED].map(Player::new);
    let mut network = Network::default();
    peers[0].confirmed.world.start_recording(30);

    for now in 0..TIME_LIMIT {
        for (player, peer) in players.iter_mut().zip(&peers) {
            network.0.push((now, peer.packet(player.team, &player.play(&peer.shown)?)));
        }
        if now == JOINS_AT {
            // The first peer hands over its confirmed game, and passes on the packets since then.
            let mut spectator = Peer::join(&peers[0].confirmed.to_bytes()?, 1)?;
            let first = spectator.confirmed.world.steps();
            let missed = network.0.iter().filter(|(_, packet)| packet.step >= first);
            missed.into_iter().try_for_each(|(_, packet)| spectator.receive(packet))?;
            peers.push(spectator);
        }
        for (number, peer) in peers.iter_mut().enumerate() {
            network.arrivals(number, now).try_for_each(|packet| peer.receive(packet))?;
            peer.advance(now + 1)?;
        }
        if peers.iter().all(|peer| peer.confirmed.winner().is_some()) {
            break;
        }
    }
    Ok(peers)
}

fn main() -> Outcome {
    let mut peers = play()?;
    let recording = peers[0].confirmed.world.stop_recording();
    if let Some(path) = std::env::args_os().nth(1) {
        std::fs::write(path, &recording)?;
    }
    let game = &peers[0].confirmed;
    let (steps, hash) = (game.world.steps(), game.world.state_hash());
    let winner = game.winner().ok_or("nobody has won in time")?;
    println!("{} wins after {steps} steps", ["Blue", "Red"][usize::from(winner)]);
    for (name, peer) in ["Blue", "Red", "The spectator"].iter().zip(&peers) {
        let theirs = &peer.confirmed;
        assert_eq!((theirs.world.state_hash(), &theirs.books), (hash, &game.books));
        println!("{name} ends with the hash {hash:016x}, after {} rollbacks", peer.rollbacks);
    }

    let mut replay = Run::<2>::replay(&Recording::from_bytes(recording)?, Execution::new())?;
    while replay.steps_left() > 0 {
        replay.step()?;
    }
    assert_eq!(replay.world().state_hash(), hash);
    println!("The replay ends with the same hash");
    Ok(())
}
