//! Choosing the courses of one tile's movers.

use super::rule::{self, ACROSS_LANES, COURSES, Encounter, Flank, Intent, RULE, Threat};
use crate::agents::Status;
use crate::math::lanes::*;
use crate::math::{List, Point, Real};
use crate::units::contacts::RIGHT_OF_WAY;
use crate::units::tile::{Nearby, Tile};
use crate::units::{Crowd, Felt};

/// Working memory for a choice.
pub(super) struct Threats<S: Simd, const D: usize> {
    /// Each body in sight, and the way to it.
    met: Vec<(Threat<S>, Vectors<S, D>)>,
    /// Those of them that threaten each lane, as `body * width + lane`.
    pairs: List,
}

impl<S: Simd, const D: usize> Default for Threats<S, D> {
    fn default() -> Self {
        Self { met: Vec::new(), pairs: List::default() }
    }
}

/// The turn that each of some `lanes` chooses, among the bodies that it has `seen`.
#[inline(always)]
pub(super) fn choose<S: Simd, const D: usize>(
    tile: Tile<'_, S, D>,
    lanes: u16,
    intent: Intent<S, D>,
    seen: &[Nearby],
    last: Floats<S>,
    Threats { met, pairs }: &mut Threats<S, D>,
) -> Floats<S> {
    let (simd, width) = (tile.simd, width::<S>());
    let (zero, outlook) = (last.constant(0.0), Outlook::new(tile, intent));
    let mut straight = zero;
    met.clear();
    for &other in seen {
        let (encounter, share) = outlook.meet(other);
        let threat = encounter.threat(intent, share);
        straight = straight.max(threat.blow(zero.constant(1.0), zero));
        met.push((threat, encounter.apart));
    }
    // Most have nothing in their way that is worth a turn.
    let threatened = tile.mask(lanes) & last.constant(RULE.trifle).below(straight);
    let lanes = bits::<S>(threatened);
    if lanes == 0 {
        return zero;
    }

    let flanks = flanks(tile, lanes);
    pairs.len = 0;
    for (first, (threat, apart)) in (0..).step_by(width).zip(&*met) {
        let mut matters = threatened & threat.is_real();
        for flank in flanks.iter().flatten() {
            matters &= !flank.hides(*apart);
        }
        pairs.extend_lanes(simd, std::iter::once((first, bits::<S>(matters))));
    }
    // A body threatens few of the lanes, so here the lanes are the courses of one mover.
    let mut worst = [[0.0; MAX_LANES]; MAX_LANES];
    for &pair in pairs.as_slice() {
        let (body, lane) = (pair as usize / width, pair as usize % width);
        let (threat, worst) = (met[body].0.of_lane(lane), &mut worst[lane]);
        for course in (0..MAX_LANES).step_by(width) {
            let [cos, sin] = Vectors::load(simd, &ACROSS_LANES, course).0;
            Floats::load(simd, worst, course).max(threat.blow(cos, sin)).store(worst, course);
        }
    }

    let mut by_course = [[0.0; MAX_LANES]; COURSES.len()];
    for (lane, worst) in worst[..width].iter().enumerate() {
        by_course.iter_mut().zip(worst).for_each(|(blows, &blow)| blows[lane] = blow);
    }
    let mut blows = [zero; COURSES.len()];
    for ((blow, from_bodies), &course) in blows.iter_mut().zip(&by_course).zip(&COURSES) {
        *blow = Floats::load(simd, from_bodies, 0);
        for flank in flanks.iter().flatten() {
            *blow = blow.max(flank.blow(intent, tile.radius, course));
        }
    }
    rule::choose(&blows, last, favoured(tile, lanes)).masked(threatened)
}

/// What a tile's lanes judge other bodies by.
#[derive(Clone, Copy)]
struct Outlook<'a, S: Simd, const D: usize> {
    tile: Tile<'a, S, D>,
    team: Ints<S>,
    site: Ints<S>,
    mass: Floats<S>,
    /// Its range, or the largest number if it does not fight.
    reach: Floats<S>,
    /// Those of its queue who have further to go than this look out for themselves.
    last: Floats<S>,
    /// The offset to where its way ends, unless any side of that will do, as for a chaser.
    goal: Vectors<S, D>,
    has_goal: Mask<S>,
}

impl<'a, S: Simd, const D: usize> Outlook<'a, S, D> {
    #[inline(always)]
    fn new(tile: Tile<'a, S, D>, intent: Intent<S, D>) -> Self {
        let reach = Floats::load(tile.simd, tile.crowd.reach, tile.row);
        Self {
            tile,
            reach: Floats::select(
                reach.below(reach.constant(0.0)),
                reach.constant(f32::MAX),
                reach,
            ),
            team: load_ints(tile.simd, tile.crowd.team, tile.row),
            site: load_ints(tile.simd, tile.crowd.site, tile.row),
            last: intent.remaining + tile.radius * 0.25,
            mass: tile.setting(|body| body.mass),
            goal: intent.ahead * intent.remaining,
            has_goal: !tile.having(Status::CHASING),
        }
    }

    /// Another body, and the part of the getting out of its way that falls to each lane.
    #[inline(always)]
    fn meet(self, nearby: Nearby) -> (Encounter<S, D>, Floats<S>) {
        let (Tile { simd, crowd, radius, .. }, other) = (self.tile, nearby.row as usize);
        let (status, one) = (crowd.status[other], radius.constant(1.0));
        let (apart, width) =
            (self.tile.apart(&crowd.position.axes(), other), radius + crowd.radius[other]);
        let speed = if status.has(Status::GOING) { crowd.wanted.get(other).length() } else { 0.0 };
        let (velocity, share) = if speed > 0.0 {
            // One that is held up in a flow or a chase is taken to go where it faces, so a queue is no obstacle.
            let is_jammed = crowd.felt[other].has(Felt::BLOCKED)
                && !status.has(Status::CHARTED | Status::CHASING);
            let velocity =
                if is_jammed { crowd.motion(other) } else { crowd.heading.get(other) * speed };
            (
                velocity,
                Floats::select(
                    self.site.simd_eq(crowd.queue_of(other)),
                    (one * RULE.queuing)
                        .masked(one.constant(crowd.remaining[other]).below(self.last)),
                    one * RULE.mutual,
                ),
            )
        } else {
            let below =
                if status.steps_aside() { f32::INFINITY } else { crowd.lets_through_below(other) };
            let is_friend =
                self.team.simd_eq(crowd.team[other] as i32) & self.reach.below(one * below);
            let mass = crowd.tuning(other).body.mass;
            let share =
                Floats::select(is_friend, one * mass / (self.mass * RIGHT_OF_WAY + mass), one);
            // One that stands on its goal is walked up to.
            let covers = (apart - self.goal).length_squared().below(width * width);
            (crowd.velocity.get(other), share.masked(!(covers & self.has_goal)))
        };
        let encounter = Encounter { apart, velocity: Vectors::splat(simd, velocity), width };
        (encounter, share.masked(self.tile.minding(nearby)))
    }
}

/// The nearest wall on the left of each of some `lanes`, and that on its right, if any has one.
#[inline(always)]
fn flanks<S: Simd, const D: usize>(tile: Tile<'_, S, D>, lanes: u16) -> Option<[Flank<S, D>; 2]> {
    let (towards, distances) = find_flanks(tile.crowd, tile.row, lanes)?;
    Some([
        Flank {
            toward: Vectors::load(tile.simd, &towards[0], 0),
            distance: Floats::load(tile.simd, &distances[0], 0),
        },
        Flank {
            toward: Vectors::load(tile.simd, &towards[1], 0),
            distance: Floats::load(tile.simd, &distances[1], 0),
        },
    ])
}

type Lanes = [f32; MAX_LANES];

#[inline(never)]
fn find_flanks<const D: usize>(
    crowd: &Crowd<'_, D>,
    first: usize,
    lanes: u16,
) -> Option<([[Lanes; D]; 2], [Lanes; 2])> {
    let mut flanks = None;
    for lane in set_lanes(lanes).filter(|_| !crowd.level.is_empty()) {
        let (row, body) = (first + lane, &crowd.tuning(first + lane).body);
        let walls = crowd.level.walls(crowd.kind[row], crowd.team[row]);
        let [here, left] =
            [crowd.position.get(row), crowd.wanted.get(row).left()].map(Point::solid);
        for (side, hit) in
            walls.flanks(here, left, body.radius + 0.6 * body.foresight).into_iter().enumerate()
        {
            if let Some(hit) = hit {
                let (towards, distances) =
                    flanks.get_or_insert(([[[0.0; MAX_LANES]; D]; 2], [[1.0; MAX_LANES]; 2]));
                (0..D).for_each(|axis| towards[side][axis][lane] = -hit.normal[axis]);
                distances[side][lane] = hit.distance;
            }
        }
    }
    flanks
}

/// Movers keep to the right. Half of all chasers favour the left, and all less strongly, or a battle would wheel. The
/// parity of an id's bits splits any block of them evenly, in ranks and in files.
#[inline(always)]
fn favoured<S: Simd, const D: usize>(tile: Tile<'_, S, D>, lanes: u16) -> Floats<S> {
    let mut sides = [-1.0; MAX_LANES];
    for lane in set_lanes(lanes & bits::<S>(tile.having(Status::CHASING))) {
        sides[lane] = if tile.crowd.id(tile.row + lane).number().count_ones() % 2 == 1 {
            0.75
        } else {
            -0.75
        };
    }
    Floats::load(tile.simd, &sides, 0)
}
