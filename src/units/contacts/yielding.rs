//! Who gives way when two bodies overlap.

use super::touch::got_there_first;
use crate::agents::{Status, Yields};
use crate::math::{Point, Real, Vector};
use crate::units::{Crowd, Felt};

/// A body that is on its way counts this many times its mass against an idle one, and one that is
/// busy with a target as many times more, so that the ranks behind do not shove it through the enemy.
pub(in crate::units) const RIGHT_OF_WAY: f32 = 6.0;

/// Of two movers who go the same way, the one behind gives up this much more than half of an overlap.
/// So the push of a queue dies out before it reaches the front.
const BEHIND: f32 = 0.055;

/// What is added to the half that one of two movers gives up, given the sum of their `headings` and the unit
/// vector `toward` the other.
#[inline(always)]
pub(super) fn behind<T: Real, const D: usize>(headings: Vector<T, D>, toward: Vector<T, D>) -> T {
    headings.dot(toward) * (0.5 * BEHIND)
}

/// How firmly a body stands against another. The less firm of two gives way entirely.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Stance {
    /// It gives way by mass.
    Yielding,
    /// It will not be pushed, but what it runs into stops it.
    Advancing,
    /// The same, under the host's control.
    Driven,
    /// It stands, but its friends are pushing it, which must not move an enemy.
    LeanedOn,
    /// It has only just stopped, or is pressing on its target.
    Restless,
    /// It stands, and will not be pushed.
    Standing,
    /// Only another that holds, or one that is rooted, can move it.
    Holding,
    /// Its kind cannot move at all.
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
        _ if kind.max_speed == 0.0 => Stance::Rooted,
        _ if status.has(Status::HOLDING) => Stance::Holding,
        (true, true) => Stance::Holding,
        (true, false) => Stance::Driven,
        (false, true)
            if crowd.felt[row].has(Felt::WAS_LEANED_ON) && !status.has(Status::ENGAGED) =>
        {
            Stance::LeanedOn
        }
        (false, true) if status.has(Status::MOVED | Status::ENGAGED) => Stance::Restless,
        (false, true) => Stance::Standing,
        (false, false) => Stance::Advancing,
    }
}

/// The parts of their overlap that `row` and `other` give up.
#[inline]
pub(super) fn shares<const D: usize>(crowd: &Crowd<'_, D>, row: usize, other: usize) -> [f32; 2] {
    let follows = |row: usize, other: usize| {
        crowd.leader(row) == Some(other) && crowd.tuning(row).max_speed > 0.0
    };
    match [follows(row, other), follows(other, row)] {
        [true, false] => return [1.0, 0.0],
        [false, true] => return [0.0, 1.0],
        _ => {}
    }
    let hostile = crowd.teams.hostile(crowd.team[row], crowd.team[other]);
    match [row, other].map(|row| stance(crowd, row, hostile)) {
        [Stance::Rooted, Stance::Rooted] => [0.0, 0.0],
        [Stance::Yielding, Stance::Yielding] => {
            let weight = |row: usize, other: usize| {
                let status = crowd.status[row];
                let busy =
                    status.has(Status::GOING | Status::ENGAGED) && !crowd.lets_through(row, other);
                let first = if busy {
                    !got_there_first(crowd, other, row)
                } else {
                    got_there_first(crowd, row, other)
                };
                let first =
                    first && !crowd.tuning(row).body.is_dwarfed_by(&crowd.tuning(other).body);
                // On its crowd's ground a mover would only shove those who have come before.
                let is_settled = |row: usize| !crowd.status[row].has(Status::GOING);
                let first = match [row, other].map(|row| crowd.status[row].has(Status::HOME)) {
                    [true, _] if is_settled(other) => false,
                    [_, true] if is_settled(row) => true,
                    _ => first,
                };
                let rank = match (first, status.has(Status::ENGAGED)) {
                    (true, true) => RIGHT_OF_WAY * RIGHT_OF_WAY,
                    (true, false) => RIGHT_OF_WAY,
                    (false, _) => 1.0,
                };
                crowd.tuning(row).body.mass * rank
            };
            let (own, others) = (weight(row, other), weight(other, row));
            let behind = if [row, other].iter().all(|&row| crowd.status[row].has(Status::GOING)) {
                let apart = crowd.space.between(crowd.position.get(row), crowd.position.get(other));
                behind(
                    crowd.heading.get(row) + crowd.heading.get(other),
                    apart.direction_or(Point::ZERO),
                )
            } else {
                0.0
            };
            let (own, others) = (own * (0.5 - behind), others * (0.5 + behind));
            let inverse = 1.0 / (own + others);
            [others * inverse, own * inverse]
        }
        [own, others] if own == others => [0.5, 0.5],
        [own, others] if own < others => [1.0, 0.0],
        _ => [0.0, 1.0],
    }
}
