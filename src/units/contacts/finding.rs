//! Which bodies touch now that all have moved, and what each learns from that.

use super::listed::{Contact, Listed};
use super::pairs::{ALIKE, Side};
use super::{MOVING, touch, yielding};
use crate::agents::{Status, point_at, set_point};
use crate::math::lanes::*;
use crate::math::random::parting_point;
use crate::math::{Point, Real};
use crate::units::tile::{Nearby, Tile};
use crate::units::{Crowd, Felt, Worklist};

/// Bodies nearer than this part of the smaller one's width count as touching.
pub(crate) const TOUCH: f32 = 0.15;

/// Lists the contacts of one job. Returns how many there are.
#[inline(always)]
pub(super) fn find<S: Simd, const D: usize>(
    simd: S,
    crowd: &Crowd<'_, D>,
    Worklist { first, nearby, .. }: &Worklist,
    listed: &mut Listed<D>,
    pushes: &mut [&mut [f32]; D],
) -> u64 {
    listed.clear();
    let Listed { contacts, shares, pairs, felt, disturbed, .. } = listed;
    let (mut count, mut nudges) = (0, Vec::new());
    let positions = same_length(crowd.position.axes());
    for (local, others) in nearby.iter() {
        let tile = Tile::new(simd, crowd, *first + local);
        let (moved, kinds) =
            (bits::<S>(tile.having(Status::MOVED)), load_ints(simd, crowd.kind, tile.row));
        let reach = tile.setting(|body| 2.0 * TOUCH * body.reach);
        let side = Side::new(tile);
        let unusual = tile.having(Status::FIRM | Status::ESCORTING);
        let (ordinary, mut in_traffic) = (bits::<S>(tile.having(Status::GOING) & !unusual), 0);
        for &Nearby { lanes, row } in others {
            let (other, status) = (row as usize, crowd.status[row as usize]);
            if status.has(Status::ASLEEP) && lanes & moved != 0 {
                disturbed.push(row);
            }
            let (apart, radius) =
                (tile.apart(&positions, other), tile.radius.constant(crowd.radius[other]));
            let squared = apart.length_squared();
            let touch = tile.radius + radius + tile.radius.at_most(radius) * reach;
            let touching = lanes & bits::<S>(squared.below(touch * touch));
            // Two movers of one kind, which is most pairs, share alike and learn only that they touch.
            let is_ordinary =
                status.only(Status::GOING | Status::SCALED | Status::ESCORTING) == Status::GOING;
            let is_like =
                kinds.simd_eq(crowd.kind[other] as i32) & (touch * touch * 1e-8).below(squared);
            let alike = touching & bits::<S>(is_like) & if is_ordinary { ordinary } else { 0 };
            let mut contact = Contact { other: Nearby { lanes: touching, row }, shares: None };
            if alike != touching {
                let start = shares.len();
                contact.shares = Some(start as u32);
                shares.resize(start + width::<S>(), ALIKE);
                for lane in set_lanes(touching & !alike) {
                    let (share, flags) = meet(crowd, tile.row + lane, other, &mut nudges);
                    shares[start + lane] = share;
                    contact.other.lanes &= !(u16::from(share == 0.0) << lane);
                    felt.extend((flags != Felt::NONE).then_some((local as u16, 1 << lane, flags)));
                }
            }
            if !pairs.is_full() {
                pairs.extend(&side, contact.other, apart, contact.share(simd, shares));
            }
            contacts.items.push(contact);
            contacts.items.truncate(contacts.items.len() - usize::from(contact.other.lanes == 0));
            (in_traffic, count) = (in_traffic | alike, count + u64::from(touching.count_ones()));
        }
        contacts.close(local);
        felt.push((local as u16, in_traffic, Felt::BLOCKED | Felt::IN_TRAFFIC));
    }
    listed.is_heap = pairs.is_full();
    nudges.sort_unstable_by_key(|&(row, slot, _)| (row, slot));
    nudges.dedup_by_key(|&mut (row, slot, _)| (row, slot));
    for (row, nudge) in nudges.into_iter().map(|(row, _, nudge)| (row - *first, nudge)) {
        set_point(pushes, row, point_at(pushes, row) + nudge);
        listed.pressed.insert(row / width::<S>());
    }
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
                    .with(Felt::TOUCHED_BY_MOVER, is_sent)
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
