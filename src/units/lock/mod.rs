//! The `lock` pass: keeps or loses each target, and finds new ones for units that acquire on their own.

mod balance;
mod choice;
mod keeping;
mod observer;
mod roster;
mod search;

use self::choice::Need;
pub(crate) use self::observer::Observer;
use self::roster::TargetTree;
use super::{Crowd, Event, EventKind, Lock};
use crate::agents::{JOB, Registry, Status};
use crate::exec::{Crew, Isa};

/// When more than this many units want a target they take turns, over at most so many steps.
const LOOKS_A_STEP: usize = 256;
const MOST_TURNS: usize = 16;

/// One job's part of the pass.
#[derive(Default)]
struct Job {
    events: Vec<Event>,
    /// How many of its rows want a target, and those that would rather have another.
    seekers: usize,
    retargeting: Vec<(usize, Need)>,
}

/// Returns the targets that were lost and locked.
pub(super) fn run<const D: usize>(
    crowd: &Crowd<'_, D>,
    locks: &mut [Option<Box<Lock<D>>>],
    isa: Isa,
    crew: Crew,
) -> Vec<Event> {
    let len = locks.len();
    let mut jobs = crew.map(locks.chunks_mut(JOB).enumerate(), |(number, locks)| {
        Job::keep(crowd, number * JOB, locks)
    });
    let is_looking = |job: &Job| job.seekers > 0 || !job.retargeting.is_empty();
    if jobs.iter().any(is_looking) {
        let seekers = jobs.iter().map(|job| job.seekers).sum::<usize>();
        // A power of two, so that nobody misses its turn as the number falls.
        let turns = seekers.div_ceil(LOOKS_A_STEP).next_power_of_two().min(MOST_TURNS) as u64;
        let ranges = crowd.tunings.iter().flat_map(|kind| &kind.lock).map(|lock| lock.range);
        let (roster, range) = (TargetTree::new(crowd, len, isa, crew), ranges.fold(0.0, f32::max));
        let looking =
            jobs.iter_mut().zip(locks.chunks_mut(JOB)).enumerate().filter(|(number, (job, _))| {
                is_looking(job) && roster.may_have_enemies(crowd, *number, range)
            });
        crew.for_each(looking, |(number, (job, locks))| {
            job.acquire(crowd, &roster, (number * JOB, locks), turns);
        });
    }
    jobs.into_iter().flat_map(|job| job.events).collect()
}

/// Brings the flags of the units up to date with the events of the pass, and has their orders take note.
pub(super) fn flag(events: &[Event], registry: &Registry, status: &mut [Status]) {
    for event in events {
        let Ok(row) = registry.row(event.agent) else { continue };
        let (status, locked) = (&mut status[row], event.kind == EventKind::Locked);
        *status = status.with(Status::LOCKED, locked);
        if !locked && status.has(Status::CHASING) {
            *status = *status | Status::LOST;
        }
        if status.has(Status::ARMED) {
            *status = status.with(Status::CRUISING | Status::ASLEEP, false);
        }
    }
}

impl Job {
    fn keep<const D: usize>(
        crowd: &Crowd<'_, D>,
        first: usize,
        locks: &mut [Option<Box<Lock<D>>>],
    ) -> Self {
        let mut job = Self::default();
        for (row, lock) in (first..).zip(locks) {
            let mut has_target = false;
            if crowd.status[row].has(Status::LOCKED | Status::ASSIGNED) {
                let need = keeping::keep(crowd, row, lock, &mut job.events);
                job.retargeting.extend(need.map(|need| (row, need)));
                has_target = lock.as_ref().is_some_and(|lock| lock.target.is_some());
            }
            job.seekers += usize::from(crowd.acquires(row) && !has_target);
        }
        job
    }

    fn acquire<const D: usize>(
        &mut self,
        crowd: &Crowd<'_, D>,
        roster: &TargetTree<D>,
        (first, locks): (usize, &mut [Option<Box<Lock<D>>>]),
        turns: u64,
    ) {
        let mut looks = std::mem::take(&mut self.retargeting);
        for (row, lock) in (first..).zip(&*locks).filter(|(row, _)| crowd.acquires(*row)) {
            let is_due = (crowd.id(row).number() + crowd.step) & (turns - 1) == 0;
            if lock
                .as_ref()
                .map_or(is_due, |lock| lock.target.is_none() && (is_due || lock.camera.is_some()))
            {
                looks.push((row, Need::Any));
            }
        }
        for (row, need) in looks {
            let lock = &mut locks[row - first];
            let old = lock.as_deref().copied().unwrap_or_default();
            let Some((sight, is_fallback)) = choice::choose(crowd, roster, (row, old), need) else {
                continue;
            };
            let (lock, target) = (lock.get_or_insert_default(), crowd.id(sight.row));
            if lock.target != Some(target) {
                lock.set(Some(target), true);
                self.events.push(Event::about(crowd.id(row), EventKind::Locked, target));
            }
            lock.is_fallback = is_fallback;
        }
    }
}
