//! The `contacts` pass: pushes overlapping bodies apart, without turning them or giving them speed.
//!
//! In each round every body gathers its push from where the last round left the others, so no
//! order of bodies or of contacts can reach the result.

use super::squad::{Contact, Pressed};
use super::{Squad, yielding};
use crate::agents::{JOB, Rows, Status, point_at, set_point};
use crate::exec::{Crew, Scratch};
use crate::math::random::parting_point;
use crate::math::{Point, Real, Vector};
use crate::orders::{Mode, site_of};
use crate::passes::State;

/// The most rounds in a step. What overlap is left carries over to the next.
const ROUNDS: usize = 6;

/// Several contacts that each gave their full push would together overshoot, so the sum is divided
/// by this part of their shares.
const DAMPING: f32 = 0.85;

/// The overlap that is let be, as a part of the smaller body's width, by how many of the two are on
/// their way. Two movers keep a little apart, and a crowd that has stopped has slack to stay still.
const SLOP: [f32; 3] = [0.03, 0.005, -0.02];

/// Bodies nearer than this part of the smaller one's width count as touching.
const TOUCH: f32 = 0.15;

/// A push shorter than this part of a radius is dropped, so that a crowd comes to a true rest.
const LEAST_PUSH: f32 = 1e-3;

/// Pushes are summed as integers, with this many to a radius.
const GRAIN: f32 = (1 << 20) as f32;

/// How far each row has been pushed in this step: after the last round, and after this one. Both
/// are all zero between steps.
pub(super) struct Pushes<const D: usize> {
    last: Vec<Point<D>>,
    next: Vec<Point<D>>,
    sums: Scratch<Vec<Sum<D>>>,
}

#[derive(Clone, Copy)]
struct Sum<const D: usize> {
    push: [i64; D],
    shares: i64,
}

impl<const D: usize> Pushes<D> {
    pub fn new(threads: usize) -> Self {
        Self { last: Vec::new(), next: Vec::new(), sums: Scratch::new(threads) }
    }
}

/// Returns the number of contacts.
pub(super) fn run<const D: usize>(
    state: &mut State<D>,
    squads: &mut [Squad<D>],
    pushes: &mut Pushes<D>,
    crew: Crew,
) -> u64 {
    let Pushes { last, next, sums } = pushes;
    last.resize(state.rows.len(), Point::ZERO);
    next.resize(state.rows.len(), Point::ZERO);
    squads.iter_mut().for_each(Squad::forget_contacts);
    let jobs =
        squads.iter_mut().zip(last.chunks_mut(JOB)).filter(|(squad, _)| !squad.nearby.is_empty());
    crew.for_each(jobs, |(squad, pushes)| find(state, squad, pushes));

    let count: usize = squads.iter().map(|squad| squad.contacts.len()).sum();
    let sharers = crew.for_work(count);
    for _ in 0..ROUNDS {
        let jobs =
            squads.iter().zip(next.chunks_mut(JOB)).filter(|(squad, _)| !squad.pressed.is_empty());
        let overlaps =
            sharers.map(jobs, |(squad, next)| sums.with(|sums| relax(squad, last, next, sums)));
        std::mem::swap(last, next);
        if !overlaps.contains(&true) {
            break;
        }
    }
    apply(state, squads, last, next, sharers);
    count as u64
}

/// Finds which of the nearby bodies touch now that all have moved, and what each row learns from that.
fn find<const D: usize>(state: &State<D>, squad: &mut Squad<D>, pushes: &mut [Point<D>]) {
    let rows = &state.rows;
    let positions = rows.position.axes();
    let mut places = [u16::MAX; JOB];
    let mut asides: Vec<(u16, u32, Point<D>)> = Vec::new();
    for &(local, other) in &squad.nearby {
        let (row, other_row) = (squad.first + usize::from(local), other as usize);
        let (status, others) = (rows.status[row], rows.status[other_row]);
        if others.has(Status::ASLEEP) && status.has(Status::STIRRED) {
            squad.disturbed.push(other);
        }
        let mut apart =
            state.space.between(point_at(&positions, row), point_at(&positions, other_row));
        let (width, smaller) = (
            rows.radius[row] + rows.radius[other_row],
            2.0 * rows.radius[row].at_most(rows.radius[other_row]),
        );
        let (squared, touch) = (apart.length_squared(), width + TOUCH * smaller);
        if squared >= touch * touch {
            continue;
        }
        if squared < 1e-8 * width * width {
            let [own, theirs] = [row, other_row].map(|row| {
                parting_point::<D>(state.seed, state.registry.id(rows.slot[row]).number())
            });
            apart = (theirs - own) * (1e-3 * width);
        }

        let [mut share, their_share] = yielding::shares(state, row, other_row);
        let mut felt = Status::NONE.with(Status::JOSTLED, others.has(Status::GOING));
        if status.has(Status::GOING) {
            felt = felt | feel(state, row, other_row, apart, their_share);
        }
        if shares_a_point(state, row, other_row) {
            share = their_share;
        }
        if felt != Status::NONE {
            squad.felt.push((local, felt));
        }
        let reach = width
            - smaller
                * SLOP[[status, others]
                    .iter()
                    .filter(|status| status.has(Status::GOING | Status::DRIVEN))
                    .count()];

        if share > 0.0 {
            let place = &mut places[usize::from(local)];
            if *place == u16::MAX {
                *place = squad.pressed.len() as u16;
                squad.pressed.push(Pressed {
                    row: local,
                    radius: rows.radius[row],
                    most_push: state.tuning(row).body.most_push,
                });
            }
            squad.contacts.push(Contact { row: local, place: *place, other, apart, reach, share });
            if !status.has(Status::GOING | Status::ENGAGED)
                && others.has(Status::GOING | Status::DRIVEN)
                && share > 0.5
            {
                asides.push((
                    local,
                    rows.slot[other_row],
                    step_aside(state, other_row, apart, width) * share,
                ));
            }
        }
    }
    asides.sort_unstable_by_key(|&(local, slot, _)| (local, slot));
    asides.into_iter().for_each(|(local, _, aside)| pushes[usize::from(local)] += aside);
}

/// Whether one of two bodies has settled on a point that the other, on its own, is making for.
/// The first to come then keeps the point.
#[inline]
fn shares_a_point<const D: usize>(state: &State<D>, row: usize, other: usize) -> bool {
    let site = &state.rows.site;
    let claims = |mover: usize, settled: usize| {
        site[settled] != 0
            && state.rows.status[mover].has(Status::GOING)
            && state.units[mover]
                .goal()
                .is_some_and(|(goal, crowd)| crowd == 0.0 && site_of(goal) == site[settled])
            && yielding::shares(state, mover, settled)
                .iter()
                .all(|&share| share > 0.0 && share != 0.5)
    };
    claims(row, other) || claims(other, row)
}

/// What a mover learns from touching `other`, which gives up `their_share` of an overlap.
#[inline]
fn feel<const D: usize>(
    state: &State<D>,
    row: usize,
    other: usize,
    apart: Point<D>,
    their_share: f32,
) -> Status {
    let (rows, unit) = (&state.rows, &state.units[row]);
    if apart.dot(unit.wanted) <= 0.0 {
        return Status::NONE;
    }
    let Some((goal, crowd)) = unit.goal().filter(|_| !rows.status[other].has(Status::GOING)) else {
        return Status::BLOCKED;
    };
    let from_goal = state.space.between(goal, rows.position.get(other)).length();
    let (settled, same_goal) = (rows.site[other] != 0, rows.site[other] == site_of(goal));
    let covers = from_goal < 0.98 * (rows.radius[row] + rows.radius[other]);
    let owns_its_place = settled
        && matches!(state.units[other].mode, Mode::Settled { own: true, goal } if goal == rows.position.get(other));
    Status::BLOCKED.with(Status::AT_CROWD, same_goal).with(
        Status::GOAL_TAKEN,
        covers && (their_share < 0.5 || (same_goal && crowd == 0.0) || owns_its_place),
    )
}

/// The step that an idle body takes out of the path of a `mover` that lies at `apart` from it.
fn step_aside<const D: usize>(
    state: &State<D>,
    mover: usize,
    apart: Point<D>,
    width: f32,
) -> Point<D> {
    let velocity = state.rows.velocity.get(mover);
    let course = velocity.direction_or(Point::ZERO);
    let (ahead, left) = (-apart.dot(course), apart.cross_z(course));
    if ahead <= 0.0 || left.abs() >= width {
        return Point::ZERO;
    }
    // Dead ahead it goes to the mover's left, since movers keep to the right.
    let side = if left >= -1e-3 * width { 1.0 } else { -1.0 };
    course.left()
        * (side * (velocity.length() * state.dt * 0.5 * ahead / width).at_most(width - left.abs()))
}

/// One round. Returns whether any bodies overlapped.
fn relax<const D: usize>(
    squad: &Squad<D>,
    last: &[Point<D>],
    next: &mut [Point<D>],
    sums: &mut Vec<Sum<D>>,
) -> bool {
    sums.clear();
    sums.resize(squad.pressed.len(), Sum { push: [0; D], shares: 0 });
    let mut overlaps = false;
    for contact in &squad.contacts {
        let apart = contact.apart
            + (last[contact.other as usize] - last[squad.first + usize::from(contact.row)]);
        let squared = apart.length_squared();
        if squared < contact.reach * contact.reach && squared > 0.0 {
            let (place, weight) = (usize::from(contact.place), contact.share * GRAIN);
            let push = apart
                * ((contact.reach / squared.sqrt() - 1.0) * weight / squad.pressed[place].radius);
            let sum = &mut sums[place];
            (0..D).for_each(|axis| sum.push[axis] = sum.push[axis].wrapping_sub(push[axis] as i64));
            sum.shares += weight as i64;
            overlaps = true;
        }
    }
    for (pressed, sum) in squad.pressed.iter().zip(sums) {
        let scale = pressed.radius / (sum.shares as f32 * DAMPING).at_least(GRAIN);
        let push = Vector(sum.push.map(|part| part as f32)) * scale;
        let row = usize::from(pressed.row);
        next[row] = (last[squad.first + row] + push).shortened(pressed.most_push);
    }
    overlaps
}

/// Moves the bodies, tells them what they felt, and wakes those who were disturbed.
fn apply<const D: usize>(
    state: &mut State<D>,
    squads: &[Squad<D>],
    last: &mut [Point<D>],
    next: &mut [Point<D>],
    crew: Crew,
) {
    let State { rows: Rows { position, status, .. }, units, space, .. } = state;
    let columns = position.jobs().zip(status.chunks_mut(JOB)).zip(units.chunks_mut(JOB));
    let jobs = squads.iter().zip(columns).zip(last.chunks_mut(JOB).zip(next.chunks_mut(JOB)));
    crew.for_each(
        jobs.filter(|((squad, _), _)| !squad.nearby.is_empty()),
        |((squad, ((mut position, status), units)), (last, next))| {
            for &(row, felt) in &squad.felt {
                status[usize::from(row)] = status[usize::from(row)] | felt;
            }
            for pressed in &squad.pressed {
                let row = usize::from(pressed.row);
                let push = std::mem::take(&mut last[row]);
                next[row] = Point::ZERO;
                if push.length() > (LEAST_PUSH * pressed.radius).at_most(0.1 * pressed.most_push) {
                    let moved = space.confine(point_at(&position, row) + push).0;
                    set_point(&mut position, row, moved);
                    units[row].pushed += push;
                    status[row] =
                        status[row].with(Status::ASLEEP, false) | Status::STIRRED | Status::JOLTED;
                }
            }
        },
    );
    for &row in squads.iter().flat_map(|squad| &squad.disturbed) {
        status[row as usize] = status[row as usize].with(Status::ASLEEP, false);
    }
}
