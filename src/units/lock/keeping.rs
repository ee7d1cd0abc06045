//! Whether a unit keeps its target.

use super::Observer;
use super::choice::{Need, is_within_leash};
use crate::agents::{AgentId, Status};
use crate::units::{Crowd, Event, EventKind, Felt, Lock, Weapon};

/// The steps between two looks of a unit that has not got to its target.
const SECOND_LOOKS: u64 = 32;

/// Keeps or loses the target of the unit in `row`. Returns what it would rather have.
pub(super) fn keep<const D: usize>(
    crowd: &Crowd<'_, D>,
    row: usize,
    lock: &mut Option<Box<Lock<D>>>,
    events: &mut Vec<Event>,
) -> Option<Need> {
    let status = crowd.status[row];
    if status.has(Status::ASSIGNED) {
        assign(crowd, row, lock.get_or_insert_default(), events);
        return None;
    }
    let lock = lock.as_deref_mut()?;
    let target = lock.target?;
    let Some(other) =
        targetable(crowd, row, target).filter(|&other| holds(crowd, row, other, lock))
    else {
        lose(crowd, row, lock, events);
        return None;
    };
    if lock.is_given || lock.camera.is_some() || !crowd.acquires(row) {
        return None;
    }
    let is_out_of_range = Weapon::of(crowd, row).is_some_and(|weapon| {
        !weapon.covers(crowd.gap(row, other), true) || lock.unseen != Some(0)
    });
    let is_due = || (crowd.id(row).number() + crowd.step).is_multiple_of(SECOND_LOOKS);
    if (lock.is_fallback || (is_out_of_range && status.has(Status::GOING))) && is_due() {
        let is_held_up = lock.is_fallback || crowd.felt[row].has(Felt::BLOCKED);
        return Some(Need::Better { current: other, is_held_up });
    }
    is_out_of_range.then_some(Need::InRange)
}

fn targetable<const D: usize>(crowd: &Crowd<'_, D>, row: usize, target: AgentId) -> Option<usize> {
    crowd.registry.row(target).ok().filter(|&other| crowd.may_target(row, other))
}

/// Notes whether it sees `other`, and says whether its lock on that holds.
fn holds<const D: usize>(
    crowd: &Crowd<'_, D>,
    row: usize,
    other: usize,
    lock: &mut Lock<D>,
) -> bool {
    let (Some(observer), status) = (Observer::new(crowd, row, lock.camera), crowd.status[row])
    else {
        return false;
    };
    // A chaser looks away to get round others, and has not lost its target by that.
    let edge = if status.has(Status::CHASING) { -2.0 } else { crowd.tuning(row).keep_edge };
    lock.unseen = observer
        .sight(other, edge)
        .map_or(lock.unseen.map(|steps| steps.saturating_add(1)), |_| Some(0));
    let is_in_range =
        || Weapon::of(crowd, row).is_some_and(|weapon| weapon.covers(crowd.gap(row, other), true));
    lock.unseen.is_none_or(|steps| steps as f32 * crowd.dt <= observer.settings.grace)
        && (!status.has(Status::HUNTING)
            || is_in_range()
            || is_within_leash(crowd, row, other, 1.0))
}

/// Locks the agent that its order names, for as long as that can be targeted.
fn assign<const D: usize>(
    crowd: &Crowd<'_, D>,
    row: usize,
    lock: &mut Lock<D>,
    events: &mut Vec<Event>,
) {
    if lock.target.is_some_and(|target| targetable(crowd, row, target).is_none()) {
        lose(crowd, row, lock, events);
    }
    let named = crowd.agenda[row].duty().named_agent();
    match named.filter(|&target| targetable(crowd, row, target).is_some()) {
        Some(target) if lock.target != named => {
            lock.set(named, true);
            events.push(Event::about(crowd.id(row), EventKind::Locked, target));
        }
        Some(_) => {}
        None => lose(crowd, row, lock, events),
    }
}

fn lose<const D: usize>(
    crowd: &Crowd<'_, D>,
    row: usize,
    lock: &mut Lock<D>,
    events: &mut Vec<Event>,
) {
    events.extend(lock.target.map(|target| Event::about(crowd.id(row), EventKind::Lost, target)));
    lock.set(None, false);
}
