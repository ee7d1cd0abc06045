//! The steps in which a unit has nothing to decide: it is far from any braking point, turning circle
//! or bend in its route. Most steps are such, so they are taken a tile at a time.

use super::{ColumnsPart, Known};
use crate::agents::Status;
use crate::exec::vectorised;
use crate::math::Real;
use crate::math::lanes::*;
use crate::units::messages::Felt;
use crate::units::shared::Job;

/// A unit that has felt one of these has something to decide.
const ALERT: Felt = Felt(Felt::AT_CROWD.0 | Felt::GOAL_TAKEN.0 | Felt::OUTRANKED.0);

/// Below this top speed, a direction could not be read back from the wanted velocity.
const SLOWEST: f32 = 1e-20;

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
        lanes.push(if cruising.any_true() { aim(simd, &job, &known, own, row, cruising) } else { 0 });
    });
}

#[inline(always)]
fn aim<S: Simd, const D: usize>(
    simd: S,
    job: &Job<'_, D>,
    known: &Known<'_, D>,
    own: &mut ColumnsPart<'_, D>,
    row: usize,
    cruising: Mask<S>,
) -> u16 {
    let here = Vectors::load(simd, &known.motion.position, row);
    let offset = job.shared.space.between(here, Vectors::load(simd, &own.aim, row))
        - Vectors::load(simd, &known.remainder, row);
    let (distance, credit) = (offset.length(), Floats::load(simd, own.credit, row));
    let top = by_kind(simd, &job.kinds[row..], job.shared.tunings, |kind| kind.max_speed);
    let one = distance.constant(1.0);
    let cruising = cruising
        & Floats::load(simd, own.leash, row).below(distance)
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
