//! Choosing a place for each member of a group to stand beside a building.

use glam::{Vec2, Vec3};

use super::taken::{SPACING, Taken};
use super::{Giving, Member};
use crate::agents::{Status, Tuning};
use crate::groups::untangle;
use crate::level::Obstacle;
use crate::math::Point;

/// The part of the range at which a berth lies, so that a nudge leaves its unit in range.
const IN_RANGE: f32 = 0.9;

/// The most rings of berths that are tried.
const RINGS_IN_RANGE: usize = 8;
const RINGS_BEYOND: usize = 200;

/// Places to stand are tried this many radii apart.
const PACE: f32 = 0.25;

/// A berth for each member. The widest kinds choose first.
pub(super) fn round<const D: usize>(
    giving: &Giving<'_, D>,
    shape: &Obstacle<D>,
    range: &dyn Fn(&Tuning<D>) -> f32,
) -> Vec<Point<D>> {
    let members = giving.members;
    let longest = members.iter().map(|member| range(member.kind)).fold(0.0, f32::max);
    let mut taken = taken(giving, shape, longest);
    let mut berths = Vec::from_iter(members.iter().map(|member| member.start));
    let sort = |&place: &usize| members[place].sort();
    let distance = shape.distance_to();
    let is_there = |member: &Member<'_, D>| {
        distance(member.start.solid()) <= member.kind.body.radius + range(member.kind)
    };
    let (staying, mut going): (Vec<_>, Vec<_>) =
        (0..members.len()).partition(|&place| is_there(&members[place]));
    staying
        .into_iter()
        .for_each(|place| taken.add(berths[place].xy(), members[place].kind.body.radius));
    going.sort_by_key(sort);
    for alike in going.chunk_by(|a, b| sort(a) == sort(b)) {
        let starts = Vec::from_iter(alike.iter().map(|&place| berths[place].xy()));
        let member = &members[alike[0]];
        let (found, height) =
            find(giving, member, &starts, (shape, range(member.kind)), &mut taken);
        for (&place, berth) in alike.iter().zip(found) {
            berths[place] =
                giving.shared.space.nearest_inside(Point::of_solid(berth.extend(height)));
        }
    }
    berths
}

/// The ground near the building that other bodies stand on, or have been sent to stand on.
fn taken<const D: usize>(giving: &Giving<'_, D>, shape: &Obstacle<D>, range: f32) -> Taken {
    let Giving { shared, members, rows, status, own_goal, .. } = *giving;
    let widest = shared.level.widest();
    let mut taken = Taken::new(widest);
    let near = shape.extent().grown(range + 64.0 * widest);
    let is_member = |row: usize| {
        let id = shared.registry.id(rows.slot[row]);
        members.binary_search_by_key(&id, |member| member.id).is_ok()
    };
    for row in (0..rows.len()).filter(|&row| status[row].has(Status::LAYERS)) {
        let going = status[row].has(Status::GOING);
        let place = if going { own_goal(row) } else { Some(rows.position.get(row)) };
        if let Some(place) = place.filter(|place| near.holds(place.solid()) && !is_member(row)) {
            taken.add(place.xy(), shared.tunings[rows.kind[row] as usize].body.radius);
        }
    }
    taken
}

/// A berth for each of some members that are like this one, and the height that they all lie at.
fn find<const D: usize>(
    giving: &Giving<'_, D>,
    member: &Member<'_, D>,
    starts: &[Vec2],
    (shape, range): (&Obstacle<D>, f32),
    taken: &mut Taken,
) -> (Vec<Vec2>, f32) {
    let (walls, bounds) = (giving.walls(member), shape.extent());
    let footing = giving.shared.level.footing(member.kind_number, member.team);
    let height = match shape {
        Obstacle::Ball { .. } => bounds.centre().z,
        _ => member.start.solid().z.clamp(bounds.min.z, bounds.max.z),
    };
    let (radius, touching) =
        (member.kind.body.radius, walls.least_gap(bounds.min.abs().max(bounds.max.abs())));
    let (middle, pitch) =
        (starts.iter().sum::<Vec2>() / starts.len() as f32, 2.0 * SPACING * radius.max(touching));
    let distance = shape.distance_to();

    // The ring at the edge of the range is the nearest. Then come those inside it, and those beyond.
    let inner = (0..RINGS_IN_RANGE)
        .map(|ring| IN_RANGE * range - ring as f32 * pitch)
        .take_while(|&gap| gap > 0.0);
    let outer = (1..=RINGS_BEYOND).map(|ring| IN_RANGE * range + ring as f32 * pitch);
    let (mut berths, mut nearest, mut is_in_reach) = (Vec::new(), None, false);
    for gap in inner.chain([0.0]).chain(outer) {
        let mut ring = shape.ring(touching + gap, PACE * radius);
        ring.retain(|place| {
            let place: Vec3 = place.extend(height);
            walls.has_room(place) && (gap == 0.0 || distance(place) >= 0.99 * (touching + gap))
        });
        nearest =
            nearest.or(ring.iter().copied().min_by_key(|place| place.distance(middle).to_bits()));
        let ranks = match footing {
            Some(footing) => footing.rank(starts, &ring),
            None => ring.iter().map(|place| Some(place.distance(middle))).collect(),
        };
        let mut ranked = Vec::from_iter(
            ranks.into_iter().zip(ring).filter_map(|(rank, place)| Some((rank?, place))),
        );
        is_in_reach |= gap <= range && !ranked.is_empty();
        if gap > range && !is_in_reach {
            break;
        }
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, place) in ranked {
            if berths.len() < starts.len() && taken.is_free(place, radius) {
                taken.add(place, radius);
                berths.push(place);
            }
        }
        if berths.len() == starts.len() {
            break;
        }
    }
    // Those that are left make for the nearest place, and find out on the way that it is no use.
    berths.resize(starts.len(), nearest.unwrap_or(bounds.centre().truncate()));
    untangle(starts, middle, &mut berths);
    (berths, height)
}
