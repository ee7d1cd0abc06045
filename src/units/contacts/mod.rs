//! The contacts stage: pushes overlapping bodies apart, without turning them or giving them speed.

mod columns;
mod finding;
mod listed;
mod pairs;
mod round;
mod touch;
pub(crate) mod walls;
mod yielding;

pub(crate) use self::columns::{Columns, ColumnsPart};
pub(crate) use self::finding::TOUCH;
use self::finding::find;
use self::listed::Listed;
use self::round::{Round, Tally};
pub(super) use self::yielding::RIGHT_OF_WAY;
use super::shared::Job;
use super::{Felt, Worklist};
use crate::agents::{Column, Columnar, Status, VectorColumn};
use crate::exec::{Crew, Isa, Scratch, vectorised};
use crate::math::lanes::*;
use crate::math::{Point, Real, Space};
use crate::units::Crowd;

/// A push shorter than this part of a radius is dropped, so that a crowd comes to a true rest.
const LEAST_PUSH: f32 = 5e-4;

/// A body with one of these moves under its own power.
const MOVING: Status = Status(Status::GOING.0 | Status::DRIVEN.0);

/// The stage's working memory.
pub(super) struct Pushes<const D: usize> {
    /// How far each row has been pushed in this step: after the last round, and after this one. Both
    /// are all zero between steps.
    last: VectorColumn<D>,
    next: VectorColumn<D>,
    /// One for each job. It is stale if the job has nobody nearby.
    listed: Vec<Listed<D>>,
    tally: Scratch<Tally<D>>,
}

impl<const D: usize> Pushes<D> {
    pub fn new(threads: usize) -> Self {
        let (last, next, listed) = Default::default();
        Self { last, next, listed, tally: Scratch::new(threads) }
    }
}

/// Clears the last step's contacts from the units that are awake, once the other stages have read
/// them. The walls pass clears its own flag.
pub(super) fn forget<const D: usize>(job: Job<'_, D>, own: &mut ColumnsPart<'_, D>) {
    vectorised!(job.isa, simd => for &(row, awake) in job.awake {
        let (row, awake) = (usize::from(row), mask_of(simd, awake));
        let leaned_on = awake & Felt::lanes(simd, own.felt, row, Felt::LEANED_ON);
        Felt::mark(simd, &mut own.felt[row..], awake, Felt::NONE, Felt::ALL.with(Felt::WALLED, job.shared.level.is_empty()));
        Felt::mark(simd, &mut own.felt[row..], leaned_on, Felt::WAS_LEANED_ON, Felt::NONE);
        let pushed = Vectors::load(simd, &own.pushed, row);
        Vectors::select(awake, Vectors::splat(simd, Point::ZERO), pushed).store(&mut own.pushed, row);
    });
}

/// Works out the push on each of `len` rows. Returns the number of contacts.
pub(super) fn resolve<const D: usize>(
    crowd: &Crowd<'_, D>,
    len: usize,
    worklists: &[Worklist],
    Pushes { last, next, listed, tally }: &mut Pushes<D>,
    isa: Isa,
    crew: Crew,
) -> u64 {
    last.fit(len);
    next.fit(len);
    listed.resize_with(worklists.len(), Listed::default);
    let jobs = worklists.iter().zip(&mut *listed).zip(last.jobs());
    let jobs = jobs.filter(|((worklist, _), _)| !worklist.nearby.is_empty());
    let counts = crew.map(jobs, |((worklist, listed), mut nudges)| {
        vectorised!(isa, simd => find(simd, crowd, worklist, listed, &mut nudges))
    });
    let count: u64 = counts.into_iter().sum();

    let crew = crew.for_work(2 * count as usize);
    for number in 0.. {
        let round = Round { crowd, number, last };
        let jobs = worklists.iter().zip(&mut *listed).zip(next.jobs()).filter(
            |((worklist, listed), _)| !worklist.nearby.is_empty() && !listed.contacts.is_empty(),
        );
        let overlaps = crew.map(jobs, |((worklist, listed), next)| {
            tally.with(|tally| {
                vectorised!(isa, simd => round.run(simd, worklist.first, listed, tally, next))
            })
        });
        std::mem::swap(last, next);
        if !overlaps.contains(&true) {
            break;
        }
    }
    count
}

/// What the pushes change.
pub(super) struct Pushed<'a, const D: usize> {
    pub position: &'a mut VectorColumn<D>,
    pub status: &'a mut Column<Status>,
    pub own: &'a mut Columns<D>,
}

/// Moves the bodies, tells them what they felt, and wakes those who were disturbed.
pub(super) fn apply<const D: usize>(
    space: &Space<D>,
    radius: &[f32],
    worklists: &[Worklist],
    pushes: &mut Pushes<D>,
    Pushed { position, status, own }: Pushed<'_, D>,
    isa: Isa,
    crew: Crew,
) {
    let columns = position.parts().zip(status.parts()).zip(own.parts());
    let Pushes { last, next, listed, .. } = pushes;
    let all = || worklists.iter().zip(&*listed);
    let jobs = all().zip(columns).zip(last.parts().zip(next.parts()));
    let jobs = jobs.filter(|(((worklist, _), _), _)| !worklist.nearby.is_empty());
    crew.for_each(jobs, |(((worklist, listed), ((mut position, status), mut own)), (mut last, mut next))| {
        vectorised!(isa, simd => {
            let none = Vectors::splat(simd, Point::ZERO);
            for &(row, lanes, felt) in &listed.felt {
                Felt::mark(simd, &mut own.felt[row.into()..], mask_of(simd, lanes), felt, Felt::NONE);
            }
            for (row, _) in listed.contacts.iter() {
                let (push, here) = (Vectors::load(simd, &last, row), Vectors::load(simd, &position, row));
                let moves = (Floats::load(simd, radius, worklist.first + row) * LEAST_PUSH).below(push.length());
                Vectors::select(moves, space.confine(here + push).0, here).store(&mut position, row);
                Vectors::select(moves, push, Vectors::load(simd, &own.pushed, row)).store(&mut own.pushed, row);
                Status::mark(simd, &mut status[row..], moves, Status::MOVED | Status::DISTURBED, Status::ASLEEP);
                none.store(&mut last, row);
                none.store(&mut next, row);
            }
        });
    });
    let busy = all().filter(|(worklist, _)| !worklist.nearby.is_empty());
    for &row in busy.flat_map(|(_, listed)| &listed.disturbed) {
        status[row as usize] = status[row as usize].with(Status::ASLEEP, false);
    }
}
