//! The steps in which a unit has nothing to decide: it is far from any braking point, turning circle
//! or bend in its route. Most steps are such, so they are taken a tile at a time.

use super::charted::{is_eventful, look_ahead};
use super::{ColumnsPart, Known};
use crate::agents::{Status, point_at, set_point};
use crate::exec::vectorised;
use crate::flows::Reading;
use crate::math::Point;
use crate::math::Real;
use crate::math::lanes::*;
use crate::units::messages::Felt;
use crate::units::shared::Job;

/// A unit that has felt one of these has something to decide.
const ALERT: Felt = Felt(Felt::AT_CROWD.0 | Felt::GOAL_TAKEN.0);

/// Below this top speed, a direction could not be read back from the wanted velocity.
const SLOWEST: f32 = 1e-20;

/// A unit reads its chart again when it has gone this part of a cell.
const READ_EVERY: f32 = 0.4;

/// Points each unit that is cruising, and may go on, at its aim. `lanes` gets those of each tile.
pub(in crate::units) fn cruise<const D: usize>(
    job: Job<'_, D>,
    known: Known<'_, D>,
    status: &[Status],
    own: &mut ColumnsPart<'_, D>,
    lanes: &mut Vec<u16>,
) {
    lanes.clear();
    vectorised!(job.isa, simd => for &(row, awake) in job.awake {
        let row = usize::from(row);
        let cruising = Status::lanes(simd, status, row, Status::CRUISING)
            & !Felt::lanes(simd, known.felt, row, ALERT)
            & mask_of(simd, awake);
        lanes.push(if cruising.any_true() { aim(simd, &job, &known, own, row, cruising, status) } else { 0 });
    });
}

#[inline(always)]
fn aim<S: Simd, const D: usize>(
    simd: S,
    job: &Job<'_, D>,
    known: &Known<'_, D>,
    own: &mut ColumnsPart<'_, D>,
    row: usize,
    mut cruising: Mask<S>,
    status: &[Status],
) -> u16 {
    let charted = Status::lanes(simd, status, row, Status::CHARTED);
    let here = Vectors::load(simd, &known.motion.position, row);
    if (cruising & charted).any_true() {
        let left = (Vectors::load(simd, &own.aim, row) - here).length();
        let due = bits::<S>(cruising & charted & left.within(Floats::load(simd, own.leash, row)));
        cruising &= !mask_of(simd, steer(job, (known, status), own, row, due));
    }
    let offset = job.shared.space.between(here, Vectors::load(simd, &own.aim, row))
        - Vectors::load(simd, &known.remainder, row);
    let (distance, credit) = (offset.length(), Floats::load(simd, own.credit, row));
    let top = Floats::load(simd, own.pace, row);
    let one = distance.constant(1.0);
    let cruising = cruising
        & (Floats::load(simd, own.leash, row).below(distance) | charted)
        & one.within(credit)
        & (one * SLOWEST).below(top);

    let wanted = offset * (one / distance) * top;
    Vectors::select(cruising, wanted, Vectors::load(simd, &own.wanted, row))
        .store(&mut own.wanted, row);
    let remaining = distance + Floats::load(simd, own.beyond, row);
    Floats::select(cruising, remaining, Floats::load(simd, own.remaining, row))
        .store(own.remaining, row);
    (credit - one.masked(cruising)).store(own.credit, row);
    bits::<S>(cruising)
}

/// Moves the aims of some `lanes` along their charts. Returns those that have something to decide.
#[inline(never)]
fn steer<const D: usize>(
    job: &Job<'_, D>,
    (known, status): (&Known<'_, D>, &[Status]),
    own: &mut ColumnsPart<'_, D>,
    first: usize,
    lanes: u16,
) -> u16 {
    let (shared, mut last, mut leaving) = (job.shared, (0, None), 0);
    for lane in set_lanes(lanes) {
        let row = first + lane;
        let (here, kind) = (point_at(&known.motion.position, row), job.tuning(row));
        if last.0 != own.flow[row] {
            last = (own.flow[row], shared.flows.get(own.flow[row]));
        }
        let footing = || shared.level.footing(job.kinds[row], job.teams[row]);
        let (pace, stride) = (own.pace[row], own.pace[row] * shared.dt);
        let stopping = 0.999 * pace * pace / (2.0 * kind.max_brake);
        let is_plain = |reading: &Reading| {
            reading.is_home == status[row].has(Status::HOME)
                && !is_eventful(*reading)
                && reading.direction != glam::Vec2::ZERO
                && stride < reading.grain
                && reading.left > stopping + look_ahead(*reading, stride)
        };
        let flow = last.1.filter(|flow| stopping <= flow.room_to_stop(here.xy()));
        match flow.and_then(|flow| flow.read(here.xy(), footing)).filter(is_plain) {
            Some(reading) => {
                let ahead = look_ahead(reading, stride);
                set_point(&mut own.aim, row, here + Point::of_plane(reading.direction * ahead));
                own.beyond[row] = reading.left - ahead;
                own.leash[row] = ahead - READ_EVERY * reading.grain;
            }
            None => leaving |= 1 << lane,
        }
    }
    leaving
}
