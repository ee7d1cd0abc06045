//! The contacts stage: pushes overlapping bodies apart, without turning them or giving them speed.
//!
//! In each round every body gathers its push from where the last round left the others, so no
//! order of bodies or of contacts can reach the result.

mod touch;
pub(crate) mod walls;
mod yielding;

pub(super) use self::yielding::RIGHT_OF_WAY;
use super::shared::Job;
use super::tile::{Nearby, Tile};
use super::worklist::Contact;
use super::{Felt, Worklist};
use crate::agents::{Column, Columnar, JOB, Status, VectorColumn, columns, point_at, set_point};
use crate::codec::{Fault, require};
use crate::exec::{Crew, Isa, vectorised};
use crate::math::exact_sum::{ExactSum, RUN};
use crate::math::lanes::*;
use crate::math::random::parting_point;
use crate::math::{Point, Real, Space};
use crate::units::Crowd;

/// The most rounds in a step. What overlap is left carries over to the next.
const ROUNDS: usize = 8;

/// An overlap beyond the slop starts a push only if it is this deep, so most pairs need one round.
const NEGLIGIBLE: f32 = 0.004;

/// Several contacts that each gave their full push would together overshoot, so the sum is divided
/// by this part of their shares.
const DAMPING: f32 = 0.85;

/// The overlap that is let be, as a part of the smaller body's width, by how many of the two are on
/// their way. Two movers keep a little apart, and a crowd that has stopped has slack to stay still.
const SLOP: [f32; 3] = [0.025, 0.002, -0.05];

/// To a mover, a contact counts by its depth in radii and this much more, up to 1. To a body that
/// stands all count alike, which lets it come to rest.
const LEAST_STRESS: f32 = 0.3;

/// Bodies nearer than this part of the smaller one's width count as touching.
pub(crate) const TOUCH: f32 = 0.15;

/// A push shorter than this part of a radius is dropped, so that a crowd comes to a true rest.
const LEAST_PUSH: f32 = 5e-4;

/// Pushes are summed as integers, with this many to a radius.
const GRAIN: f32 = (1 << 20) as f32;

/// In place of a share, for two movers of one kind. Theirs is worked out in each round.
const ALIKE: f32 = -1.0;

/// A body with one of these moves under its own power.
const MOVING: Status = Status(Status::GOING.0 | Status::DRIVEN.0);

/// How far each row has been pushed in this step: after the last round, and after this one. Both
/// are all zero between steps.
#[derive(Default)]
pub(super) struct Pushes<const D: usize> {
    last: Round<D>,
    next: Round<D>,
}

#[derive(Default)]
struct Round<const D: usize> {
    push: VectorColumn<D>,
    /// For each tile, the lanes that the round pushed.
    pressed: Vec<u16>,
}

impl<const D: usize> Round<D> {
    fn jobs(&mut self, width: usize) -> impl Iterator<Item = ([&mut [f32]; D], &mut [u16])> {
        self.push.jobs().zip(self.pressed.chunks_mut(JOB / width))
    }
}

columns! {
    /// What bodies and walls did to each unit at the end of the last step.
    struct Columns, ColumnsPart {
        felt: Column<Felt>,
        /// How far contacts moved it.
        pushed: VectorColumn<D>,
        /// The part of its step that a wall took away, if it felt one.
        slip: Column<f32>,
        /// The unit vector out of that wall.
        normal: VectorColumn<D>,
    }
}

impl<const D: usize> Columns<D> {
    pub(super) fn validate(&self, row: usize) -> Result<(), Fault> {
        require((0.0..=1.0).contains(&self.slip[row]), "`slip` is a part of a step")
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
    worklists: &mut [Worklist],
    pushes: &mut Pushes<D>,
    isa: Isa,
    crew: Crew,
) -> u64 {
    let Pushes { last, next } = pushes;
    for round in [&mut *last, &mut *next] {
        round.push.fit(len);
        round.pressed.clear();
        round.pressed.resize(len.div_ceil(isa.width()), 0);
    }
    let jobs = worklists
        .iter_mut()
        .zip(last.push.jobs())
        .filter(|(worklist, _)| !worklist.nearby.is_empty());
    let count: u64 = crew
        .map(
            jobs,
            |(worklist, mut pushes)| vectorised!(isa, simd => find(simd, crowd, worklist, &mut pushes)),
        )
        .into_iter()
        .sum();

    let crew = crew.for_work(2 * count as usize);
    for round in 0..ROUNDS {
        let jobs = worklists
            .iter()
            .zip(next.jobs(isa.width()))
            .filter(|(worklist, _)| !worklist.contacts.is_empty());
        let overlaps = crew.map(jobs, |(worklist, next)| vectorised!(isa, simd => relax(simd, crowd, worklist, round == 0, last, next)));
        std::mem::swap(last, next);
        if !overlaps.contains(&true) {
            break;
        }
    }
    count
}

/// Finds which of the nearby bodies touch now that all have moved, and what each row learns from
/// that. Returns how many do.
#[inline(always)]
fn find<S: Simd, const D: usize>(
    simd: S,
    crowd: &Crowd<'_, D>,
    worklist: &mut Worklist,
    pushes: &mut [&mut [f32]; D],
) -> u64 {
    let Worklist { first, nearby, contacts, shares, felt, disturbed, .. } = worklist;
    let (mut count, mut nudges) = (0, Vec::new());
    let positions = same_length(crowd.position.axes());
    for (local, others) in nearby.iter() {
        let tile = Tile::new(simd, crowd, *first + local);
        let (moved, kinds) =
            (bits::<S>(tile.having(Status::MOVED)), load_ints(simd, crowd.kind, tile.row));
        let unusual = tile.having(Status::FIRM);
        let (ordinary, mut in_traffic) = (bits::<S>(tile.having(Status::GOING) & !unusual), 0);
        for &Nearby { lanes, row } in others {
            let (other, status) = (row as usize, crowd.status[row as usize]);
            if status.has(Status::ASLEEP) && lanes & moved != 0 {
                disturbed.push(row);
            }
            let (squared, radius) = (
                tile.apart(&positions, other).length_squared(),
                tile.radius.constant(crowd.radius[other]),
            );
            let touch = tile.radius + radius + tile.radius.at_most(radius) * (2.0 * TOUCH);
            let touching = lanes & bits::<S>(squared.below(touch * touch));
            // Two movers of one kind, which is most pairs, share alike and learn only that they touch.
            let alike = if status.only(Status::GOING | Status::SCALED) == Status::GOING {
                ordinary
            } else {
                0
            };
            let alike = touching
                & alike
                & bits::<S>(
                    kinds.simd_eq(crowd.kind[other] as i32) & (touch * touch * 1e-8).below(squared),
                );
            let mut contact =
                Contact { other: Nearby { lanes: touching, row }, shares: Contact::HALVES };
            if alike != touching {
                contact.shares = shares.len() as u32;
                shares.resize(shares.len() + width::<S>(), ALIKE);
                for lane in set_lanes(touching & !alike) {
                    let (share, flags) = meet(crowd, tile.row + lane, other, &mut nudges);
                    shares[contact.shares as usize + lane] = share;
                    contact.other.lanes &= !(u16::from(share == 0.0) << lane);
                    felt.extend((flags != Felt::NONE).then_some((local as u16, 1 << lane, flags)));
                }
            }
            contacts.items.push(contact);
            contacts.items.truncate(contacts.items.len() - usize::from(contact.other.lanes == 0));
            (in_traffic, count) = (in_traffic | alike, count + u64::from(touching.count_ones()));
        }
        contacts.close(local);
        felt.push((local as u16, in_traffic, Felt::BLOCKED | Felt::IN_TRAFFIC));
    }
    nudges.sort_unstable_by_key(|&(row, slot, _)| (row, slot));
    nudges.dedup_by_key(|&mut (row, slot, _)| (row, slot));
    nudges.into_iter().for_each(|(row, _, nudge)| {
        set_point(pushes, row - *first, point_at(pushes, row - *first) + nudge)
    });
    count
}

/// The part of an overlap with `other` that `row` gives up, and what it learns. Adds to `nudges`
/// how it moves before the first round, keyed by the slot of the body that it does so for.
#[inline(never)]
fn meet<const D: usize>(
    crowd: &Crowd<'_, D>,
    row: usize,
    other: usize,
    nudges: &mut Vec<(usize, u32, Point<D>)>,
) -> (f32, Felt) {
    let (status, others, [share, their_share]) =
        (crowd.status[row], crowd.status[other], yielding::shares(crowd, row, other));
    let (apart, width) = (
        crowd.space.between(crowd.position.get(row), crowd.position.get(other)),
        crowd.radius[row] + crowd.radius[other],
    );
    if share > 0.0 && apart.length_squared() < 1e-8 * width * width {
        let pretended = parting_point::<D>(crowd.seed, crowd.id(row).number());
        nudges.push((row, crowd.slot[row], pretended * (1e-3 * crowd.radius[row])));
    } else if share > 0.5 && !status.has(Status::GOING | Status::ENGAGED) && others.has(MOVING) {
        nudges.push((row, crowd.slot[other], step_aside(crowd, other, apart, width) * share));
    }
    match status.has(Status::GOING) {
        true => (share, touch::feel(crowd, row, other, apart, their_share)),
        false => {
            let leans = (others.has(MOVING)
                || (others.has(Status::MOVED) && crowd.felt[other].has(Felt::WAS_LEANED_ON)))
                && apart.length() < width
                && crowd.team[row] == crowd.team[other];
            let is_sent = others.has(Status::DRIVEN)
                || (others.has(Status::GOING) && crowd.agenda[other].is_busy());
            (
                share,
                Felt::NONE
                    .with(Felt::IN_TRAFFIC, crowd.is_going(other))
                    .with(Felt::JOSTLED, is_sent)
                    .with(Felt::LEANED_ON, leans),
            )
        }
    }
}

/// The step that an idle body takes out of the path of a `mover` that lies at `apart` from it.
fn step_aside<const D: usize>(
    crowd: &Crowd<'_, D>,
    mover: usize,
    apart: Point<D>,
    width: f32,
) -> Point<D> {
    let velocity = crowd.velocity.get(mover);
    let course = velocity.direction_or(Point::ZERO);
    let (ahead, left) = (-apart.dot(course), apart.cross_z(course));
    if ahead <= 0.0 || left.abs() >= width {
        return Point::ZERO;
    }
    // Dead ahead it goes to the mover's left, since movers keep to the right.
    let side = if left >= -1e-3 * width { 1.0 } else { -1.0 };
    course.left()
        * (side * (velocity.length() * crowd.dt * 0.5 * ahead / width).at_most(width - left.abs()))
}

/// One round. Returns whether any bodies overlapped.
#[inline(always)]
fn relax<S: Simd, const D: usize>(
    simd: S,
    crowd: &Crowd<'_, D>,
    worklist: &Worklist,
    first_round: bool,
    last: &Round<D>,
    (mut next, pressed): ([&mut [f32]; D], &mut [u16]),
) -> bool {
    let (zero, width) = (Ints::<S>::splat(simd, 0), width::<S>());
    let positions = same_length(crowd.position.axes());
    let pushes = same_length(last.push.axes().map(|axis| &axis[..positions[0].len()]));
    let (radii, statuses) =
        (&crowd.radius[..positions[0].len()], &crowd.status[..positions[0].len()]);
    let (mut any, mut live) = (false, [Contact::default(); RUN]);
    for (local, contacts) in worklist.contacts.iter() {
        let row = worklist.first + local;
        let stale = if first_round { u16::MAX } else { last.pressed[row / width] };
        // Two bodies that the last round left alone still do not overlap.
        let is_live = |Contact { other: Nearby { lanes, row }, .. }: Contact| {
            (lanes & stale) | (last.pressed[row as usize / width] >> (row as usize % width) & 1)
                != 0
        };
        if stale == 0 && !contacts.iter().copied().any(is_live) {
            Vectors::load(simd, &pushes, row).store(&mut next, local);
            pressed[local / width] = 0;
            continue;
        }
        let tile = Tile::new(simd, crowd, worklist.first + local);
        let (own, one, moving) = (
            Vectors::load(simd, &pushes, tile.row),
            tile.radius.constant(1.0),
            tile.having(MOVING),
        );
        let slops = [
            Floats::select(moving, one * SLOP[1], one * SLOP[0]) * 2.0,
            Floats::select(moving, one * SLOP[2], one * SLOP[1]) * 2.0,
        ];
        let headings = same_length(crowd.heading.axes().map(|axis| &axis[..radii.len()]));
        let heading = Vectors::load(simd, &headings, tile.row);
        let (per_radius, mut worst) = (one / tile.radius, one * 0.0);
        let least_stress = Floats::select(moving, one * LEAST_STRESS, one);
        let grain = per_radius * GRAIN;
        let (mut total, mut weights, mut overlaps) =
            (ExactSum::new(simd), ExactSum::<S, 1>::new(simd), zero.simd_lt(0));
        for run in contacts.chunks(RUN) {
            let mut count = 0;
            for &contact in run {
                live[count] = contact;
                count += usize::from(is_live(contact));
            }
            let (mut sum, mut weight) = ([zero; D], zero);
            for contact in &live[..count] {
                let other = contact.other.row as usize;
                let apart = tile.apart(&positions, other)
                    + (Vectors::broadcast(simd, &pushes, other) - own);
                let (radius, distance) = (one.constant(radii[other]), apart.length());
                let (smaller, per_distance) = (tile.radius.min(radius), one / distance);
                let depth = tile.radius + radius
                    - smaller * slops[usize::from(statuses[other].has(MOVING))]
                    - distance;
                let pressing = tile.mask(contact.other.lanes)
                    & (smaller * (2.0 * NEGLIGIBLE)).below(depth)
                    & !apart.is_tiny();
                let behind =
                    yielding::behind([heading, Vectors::broadcast(simd, &headings, other)], apart);
                let mut share = behind * per_distance + 0.5;
                if contact.shares != Contact::HALVES {
                    let own = Floats::load(simd, &worklist.shares, contact.shares as usize);
                    share = Floats::select(own.below(one * 0.0), share, own);
                }
                // The deepest overlaps count most, so that a crush is spread evenly.
                let stress = (depth * per_radius + least_stress).min(one).masked(pressing);
                let share = share * stress;
                worst = worst.max(stress);
                let amount =
                    (depth * (share * grain)).min(one.constant(4.0 * GRAIN)) * per_distance;
                for axis in 0..D {
                    sum[axis] -= (apart[axis] * amount).masked(pressing).truncate();
                }
                weight += (share * GRAIN).masked(pressing).truncate();
                overlaps |= pressing;
            }
            total.add(sum);
            weights.add([weight]);
        }
        pressed[local / width] = bits::<S>(overlaps);
        if overlaps.any_true() {
            let push = total.total()
                * (tile.radius / (weights.total()[0] * DAMPING).max(worst * GRAIN).max(one));
            let push =
                off_the_wall(tile, (own + push).shortened(tile.setting(|body| body.most_push)));
            Vectors::select(overlaps, push, own).store(&mut next, local);
            any = true;
        } else {
            own.store(&mut next, local);
        }
    }
    any
}

/// A mover that is against a wall cannot make room by going into it, so the others must. This is
/// its `push` with that taken out, but for a trace by which it goes on feeling the wall.
#[inline(always)]
fn off_the_wall<S: Simd, const D: usize>(
    tile: Tile<'_, S, D>,
    push: Vectors<S, D>,
) -> Vectors<S, D> {
    let Tile { simd, crowd, row, .. } = tile;
    let walled = Felt::lanes(simd, crowd.felt, row, Felt::WALLED) & tile.having(MOVING);
    if !walled.any_true() {
        return push;
    }
    let normal = Vectors::load(simd, &crowd.normal.axes(), row);
    let step =
        crowd.space.between(Vectors::load(simd, &crowd.previous.axes(), row), tile.position) + push;
    let depth = -step.dot(normal) - tile.radius * 0.01;
    Vectors::select(walled & depth.constant(0.0).below(depth), push + normal * depth, push)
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
    let jobs =
        worklists.iter().zip(columns).zip(pushes.last.push.parts().zip(pushes.next.push.parts()));
    let jobs = jobs.filter(|((worklist, _), _)| !worklist.nearby.is_empty());
    crew.for_each(jobs, |((worklist, ((mut position, status), mut own)), (mut last, mut next))| {
        vectorised!(isa, simd => {
            let none = Vectors::splat(simd, Point::ZERO);
            for &(row, lanes, felt) in &worklist.felt {
                Felt::mark(simd, &mut own.felt[row.into()..], mask_of(simd, lanes), felt, Felt::NONE);
            }
            for (row, _) in worklist.contacts.iter() {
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
    for &row in worklists.iter().flat_map(|worklist| &worklist.disturbed) {
        status[row as usize] = status[row as usize].with(Status::ASLEEP, false);
    }
}
