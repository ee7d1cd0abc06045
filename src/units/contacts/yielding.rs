//! Who gives way when two bodies overlap.

use super::touch::got_there_first;
use crate::agents::{Status, Yields};
use crate::units::Crowd;

/// A body that is on its way counts this many times its mass against an idle one, and one that is
/// busy with a target as many times more, so that the ranks behind do not shove it through the enemy.
const RIGHT_OF_WAY: f32 = 6.0;

/// How firmly a body stands against another. The less firm of two gives way entirely.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Stance {
    /// It gives way by mass.
    Yielding,
    /// It will not be pushed, but what it runs into stops it.
    Advancing,
    /// The same, under the host's control.
    Driven,
    /// It has only just stopped, or is pressing on its target.
    Restless,
    /// It stands, and will not be pushed.
    Standing,
    /// Not even another that stands can move it.
    Rooted,
}

fn stance<const D: usize>(crowd: &Crowd<'_, D>, row: usize, hostile: bool) -> Stance {
    let (status, kind) = (crowd.status[row], crowd.tuning(row));
    let firm = status.has(Status::FIRM) || (hostile && kind.body.yields == Yields::ToFriends);
    if !firm && !status.has(Status::HOLDING | Status::DRIVEN) {
        return Stance::Yielding;
    }
    let still = !status.has(Status::GOING) && crowd.velocity.get(row).is_tiny();
    match (status.has(Status::DRIVEN), still) {
        _ if status.has(Status::HOLDING) || kind.max_speed == 0.0 => Stance::Rooted,
        (true, true) => Stance::Rooted,
        (true, false) => Stance::Driven,
        (false, true) if status.has(Status::MOVED | Status::ENGAGED) => Stance::Restless,
        (false, true) => Stance::Standing,
        (false, false) => Stance::Advancing,
    }
}

/// The parts of their overlap that `row` and `other` give up.
#[inline]
pub(super) fn shares<const D: usize>(crowd: &Crowd<'_, D>, row: usize, other: usize) -> [f32; 2] {
    let hostile = crowd.teams.hostile(crowd.team[row], crowd.team[other]);
    match [row, other].map(|row| stance(crowd, row, hostile)) {
        [Stance::Rooted, Stance::Rooted] => [0.0, 0.0],
        [Stance::Yielding, Stance::Yielding] => {
            let weight = |row: usize, other: usize| {
                let status = crowd.status[row];
                let busy =
                    status.has(Status::GOING | Status::ENGAGED) && !status.has(Status::RETREATING);
                let first = if busy {
                    !got_there_first(crowd, other, row)
                } else {
                    got_there_first(crowd, row, other)
                };
                let rank = match (first, status.has(Status::ENGAGED)) {
                    (true, true) => RIGHT_OF_WAY * RIGHT_OF_WAY,
                    (true, false) => RIGHT_OF_WAY,
                    (false, _) => 1.0,
                };
                crowd.tuning(row).body.mass * rank
            };
            let (own, others) = (weight(row, other), weight(other, row));
            let inverse = 1.0 / (own + others);
            [others * inverse, own * inverse]
        }
        [own, others] if own == others => [0.5, 0.5],
        [own, others] if own < others => [1.0, 0.0],
        _ => [0.0, 1.0],
    }
}
