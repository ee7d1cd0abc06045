//! Which bodies touch now that all have moved, and what each learns from that.

use super::{MOVING, touch, yielding};
use crate::agents::{Status, point_at, set_point};
use crate::math::lanes::*;
use crate::math::random::parting_point;
use crate::math::{Point, Real};
use crate::units::tile::{Nearby, Tile};
use crate::units::worklist::Contact;
use crate::units::{Crowd, Felt, Worklist};

/// Bodies nearer than this part of the smaller one's width count as touching.
pub(crate) const TOUCH: f32 = 0.15;

/// Lists the contacts of one job. Returns how many there are.
#[inline(always)]
pub(super) fn find<S: Simd, const D: usize>(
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
        let reach = tile.setting(|body| 2.0 * TOUCH * body.reach);
        let unusual = tile.having(Status::FIRM | Status::ESCORTING);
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
            let touch = tile.radius + radius + tile.radius.at_most(radius) * reach;
            let touching = lanes & bits::<S>(squared.below(touch * touch));
            // Two movers of one kind, which is most pairs, share alike and learn only that they touch.
            let alike = if status.only(Status::GOING | Status::SCALED | Status::ESCORTING)
                == Status::GOING
            {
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
                Contact { other: Nearby { lanes: touching, row }, shares: Contact::ALIKE };
            if alike != touching {
                contact.shares = shares.len() as u32;
                shares.resize(shares.len() + width::<S>(), Contact::UNSETTLED);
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
    } else if share > 0.5
        && others.has(MOVING)
        && (!status.has(Status::GOING | Status::ENGAGED)
            || crowd.lets_through(row, other)
            || crowd.leader(row) == Some(other))
    {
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
