//! The `avoidance` pass: each mover swerves round the bodies that it would hit, and slows when it
//! is pressed against one ahead. The same sweep lists the bodies that may touch during the step.

use super::Squad;
use super::detour::way_round;
use super::encounter::{Encounter, Intent};
use crate::agents::{JOB, Status, point_at};
use crate::exec::{Pass, StepStats, Stopwatch, vectorised};
use crate::math::exact_sum::{ExactSum, RUN, scale_for};
use crate::math::lanes::*;
use crate::math::{Point, Real};
use crate::orders::{Dodge, Unit};
use crate::passes::State;
use crate::spatial::{BLOCK, Candidates, Reach, Scene, SpatialIndex};

/// The part of a full swerve that a mover makes for an idle friend of its size, who steps aside.
const EFFORT_FOR_A_FRIEND: f32 = 0.3;

/// The longest swerve, as a factor on the wanted speed.
const MOST_SWERVE: f32 = 1.7;

/// With more than this many movers in its way the swerves cancel, so a mover also veers right, by
/// this much for each and up to this much. Then a jam turns, and clears.
const JAM: (f32, f32, f32) = (1.3, 1.5, 1.9);

/// Threats are summed as integers, with this many to one.
const THREAT: f32 = 1024.0;

pub(super) fn run<const D: usize>(
    state: &State<D>,
    scene: Scene<'_, D>,
    index: &SpatialIndex<D>,
    squad: &mut Squad<D>,
    units: &mut [Unit<D>],
    candidates: &mut Candidates<D>,
) -> StepStats {
    let mut watch = Stopwatch::start();
    let Squad { first, awake, nearby, .. } = squad;
    let (width, mut lists) = (scene.isa.width(), Lists::default());
    let (tile_shift, block_shift) = (width.ilog2(), (width * BLOCK).ilog2());
    for rows in awake.chunk_by(|a, b| a >> block_shift == b >> block_shift) {
        let block = usize::from(rows[0]) >> block_shift << block_shift;
        let mut reach = [Reach::NONE; BLOCK];
        for row in rows.iter().map(|&row| usize::from(row)) {
            let (status, body) =
                (state.rows.status[*first + row], &state.tuning(*first + row).body);
            if status.has(Status::LAYERS) {
                let tile = &mut reach[(row - block) >> tile_shift];
                *tile = tile.and(
                    row & (width - 1),
                    body.margin.at_least(if status.has(Status::GOING) {
                        body.foresight
                    } else {
                        0.0
                    }),
                );
            }
        }
        let Some(last) = reach.iter().rposition(|tile| tile.lanes != 0) else { continue };
        index.find(scene, *first + block, &reach[..=last], candidates);
        watch.lap(Pass::Neighbours);
        vectorised!(scene.isa, simd => for (number, reach) in reach[..=last].iter().enumerate() {
            if reach.lanes != 0 {
                let (row, others) = (block + number * width, candidates.tile(number).far);
                Tile { state, row: *first + row, lanes: reach.lanes }.look(simd, &mut units[row..], others, &mut lists);
                let start = row as u16;
                for &(lanes, other) in &lists.close {
                    nearby.extend(set_lanes(lanes).map(|lane| (start + lane as u16, other)));
                }
                watch.stats.pairs_tested += others.len() as u64 * u64::from(reach.lanes.count_ones());
            }
        });
        watch.lap(Pass::Avoidance);
    }
    debug_assert!(nearby.iter().all(|&(row, _)| usize::from(row) < JOB));
    watch.stats
}

/// Other bodies, each with the lanes that it concerns.
#[derive(Default)]
struct Lists {
    /// Those that may be touched.
    close: Vec<(u16, u32)>,
    /// Those in sight that are moving, or will give way.
    seen: Vec<(u16, u32)>,
    /// Those in sight that must be gone round.
    standing: Vec<(u16, u32)>,
}

struct Tile<'a, const D: usize> {
    state: &'a State<D>,
    row: usize,
    /// The bodies that are awake.
    lanes: u16,
}

/// What the lanes' units bring to the pass.
struct Lanes<S: Simd, const D: usize> {
    intent: Intent<Floats<S>, D>,
    margin: Floats<S>,
    /// Turns a swerve into an integer.
    scale: Floats<S>,
    /// How far each sees along -x, -y, +x and +y, if any is near a wall.
    horizon: Option<[Floats<S>; 4]>,
    movers: u16,
}

impl<const D: usize> Tile<'_, D> {
    #[inline(always)]
    fn look<S: Simd>(&self, simd: S, units: &mut [Unit<D>], others: &[u32], lists: &mut Lists) {
        let lanes = self.gather(simd, units);
        self.sort(simd, &lanes, others, lists);
        let (mut swerves, mut paces) = ([[0.0; MAX_LANES]; D], [1.0; MAX_LANES]);
        if lanes.movers != 0 {
            self.swerve(simd, &lanes, &lists.seen).store(&mut swerves, 0);
            self.pace(simd, &lanes, &lists.close).store(&mut paces, 0);
        }

        let skirting = lists.standing.iter().fold(0, |all, &(lanes, _)| all | lanes);
        set_lanes(self.lanes & !lanes.movers).for_each(|lane| units[lane].dodge = Dodge::default());
        for lane in set_lanes(lanes.movers) {
            let unit = &mut units[lane];
            let (old, mut new) = (unit.dodge.swerve, point_at(&swerves, lane));
            let standing = lists
                .standing
                .iter()
                .filter(|(lanes, _)| lanes >> lane & 1 == 1)
                .map(|&(_, row)| row as usize);
            let round = if skirting >> lane & 1 == 1 {
                way_round(self.state, self.row + lane, unit, standing)
            } else {
                None
            };
            unit.progress.detour = round.map_or(0, |(_, side)| side);
            if let Some((heading, _)) = round {
                new = new * 0.5 + heading * unit.wanted.length() - unit.wanted;
            }
            // Easing into a swerve keeps the heading steady in a crowd.
            let swerve = old + (new - old) * self.state.tuning(self.row + lane).body.ease;
            let faded = (new == Point::ZERO)
                & (swerve.length_squared() < 1e-4 * unit.wanted.length_squared());
            unit.dodge = Dodge {
                swerve: if faded { Point::ZERO } else { swerve },
                slowing: 1.0 - paces[lane],
            };
        }
    }

    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, units: &[Unit<D>]) -> Lanes<S, D> {
        let (state, rows) = (self.state, &self.state.rows);
        let (mut wanted, mut movers, mut walled) = ([[0.0; MAX_LANES]; D], 0, false);
        let [mut foresight, mut remaining, mut margin] = [[0.0; MAX_LANES]; 3];
        let mut horizon = [[f32::INFINITY; MAX_LANES]; 4];
        for lane in set_lanes(self.lanes) {
            let (row, unit) = (self.row + lane, &units[lane]);
            let body = &state.tuning(row).body;
            margin[lane] = body.margin;
            if rows.status[row].has(Status::GOING) && !unit.wanted.is_tiny() {
                movers |= 1 << lane;
                (0..D).for_each(|axis| wanted[axis][lane] = unit.wanted[axis]);
                (foresight[lane], remaining[lane]) = (body.foresight, unit.progress.remaining);
                if let Some(ground) = &state.scenery.ground
                    && let Some(sides) = ground
                        .footing(rows.kind[row])
                        .horizon(rows.position.get(row), body.foresight + body.radius)
                {
                    (0..4).for_each(|side| horizon[side][lane] = sides[side]);
                    walled = true;
                }
            }
        }
        let (wanted, foresight, one) = (
            Vectors::load(simd, &wanted, 0),
            Floats::load(simd, &foresight, 0),
            Floats::splat(simd, 1.0),
        );
        let (speed, remaining) = (wanted.length(), Floats::load(simd, &remaining, 0));
        let mut sides = [one; 4];
        for (side, distances) in sides.iter_mut().zip(&horizon) {
            *side = Floats::load(simd, distances, 0);
        }
        Lanes {
            intent: Intent {
                wanted,
                speed,
                foresight,
                per_speed: one / speed,
                per_foresight: one / foresight,
                remaining,
            },
            margin: Floats::load(simd, &margin, 0),
            scale: one / speed * scale_for(2.5),
            horizon: walled.then_some(sides),
            movers,
        }
    }

    #[inline(always)]
    fn meet<S: Simd>(
        &self,
        simd: S,
        here: Vectors<S, D>,
        radius: Floats<S>,
        other: usize,
    ) -> Encounter<Floats<S>, D> {
        let rows = &self.state.rows;
        let apart =
            self.state.space.between(here, Vectors::broadcast(simd, &rows.position.axes(), other));
        let velocity = Vectors::broadcast(simd, &rows.velocity.axes(), other);
        Encounter {
            apart,
            squared: apart.length_squared(),
            velocity,
            width: radius + rows.radius[other],
        }
    }

    /// The lanes' positions and radii.
    #[inline(always)]
    fn bodies<S: Simd>(&self, simd: S) -> (Vectors<S, D>, Floats<S>) {
        let rows = &self.state.rows;
        (
            Vectors::load(simd, &rows.position.axes(), self.row),
            Floats::load(simd, &rows.radius, self.row),
        )
    }

    /// Sorts the candidates into `lists`, without a branch that depends on where they are.
    #[inline(always)]
    fn sort<S: Simd>(&self, simd: S, lanes: &Lanes<S, D>, others: &[u32], lists: &mut Lists) {
        let (rows, (here, radius)) = (&self.state.rows, self.bodies(simd));
        let awake = Mask::<S>::from_bitmask(simd, self.lanes.into()).to_vector();
        let layers = load_ints(simd, bytemuck::cast_slice(&rows.status), self.row)
            & Status::LAYERS.0 as i32
            & awake;
        let (numbers, team) =
            (lane_numbers(simd) + self.row as i32, load_ints(simd, &rows.team, self.row));
        let looking = radius.constant(0.0).below(lanes.intent.foresight).to_bitmask() as u16;
        let (positions, statuses) = (same_length(rows.position.axes()), &*rows.status);
        let (statuses, radii) =
            (&statuses[..positions[0].len()], &rows.radius[..positions[0].len()]);

        lists.standing.clear();
        lists.close.resize(others.len(), (0, 0));
        lists.seen.resize(others.len(), (0, 0));
        let (close_list, seen_list, mut counts) =
            (&mut lists.close[..], &mut lists.seen[..], (0, 0));
        for &row in others {
            let (other, status) = (row as usize, statuses[row as usize]);
            let apart = self.state.space.between(here, Vectors::broadcast(simd, &positions, other));
            let (squared, width) = (apart.length_squared(), radius + radii[other]);
            let solid = !(layers & status.0 as i32).simd_eq(0) & !numbers.simd_eq(row as i32);
            let (touch, sight) = (width + lanes.margin, width + lanes.intent.foresight);
            let close = (solid & squared.below(touch * touch)).to_bitmask() as u16;
            let mut seen = solid & squared.below(sight * sight);
            if let Some([west, south, east, north]) = lanes.horizon {
                seen &= (-west).below(apart[0])
                    & (-south).below(apart[1])
                    & apart[0].below(east)
                    & apart[1].below(north);
            }
            let mut seen = seen.to_bitmask() as u16 & looking;
            if !status.has(Status::GOING) && seen != 0 && rows.velocity.get(other).is_tiny() {
                // An idle friend steps aside, and any other must be gone round.
                let friends = team.simd_eq(if status.has(Status::UNYIELDING) {
                    -1
                } else {
                    rows.team[other] as i32
                });
                let strangers = seen & !(friends.to_bitmask() as u16);
                lists.standing.extend((strangers != 0).then_some((strangers, row)));
                seen &= !strangers;
            }
            (close_list[counts.0], seen_list[counts.1]) = ((close, row), (seen, row));
            counts = (counts.0 + usize::from(close != 0), counts.1 + usize::from(seen != 0));
        }
        lists.close.truncate(counts.0);
        lists.seen.truncate(counts.1);
    }

    #[inline(always)]
    fn swerve<S: Simd>(&self, simd: S, lanes: &Lanes<S, D>, seen: &[(u16, u32)]) -> Vectors<S, D> {
        let (rows, intent, (here, radius)) = (&self.state.rows, lanes.intent, self.bodies(simd));
        let (zero, one) = (Ints::<S>::splat(simd, 0), radius.constant(1.0));
        let (mut swerves, mut threats) = (ExactSum::new(simd), ExactSum::<S, 1>::new(simd));
        for run in seen.chunks(RUN) {
            let (mut swerve_sum, mut threat_sum) = ([zero; D], zero);
            for &(concerned, other) in run {
                let (concerned, other) =
                    (Mask::<S>::from_bitmask(simd, concerned.into()), other as usize);
                let ((swerve, threat), mut scale) =
                    (self.meet(simd, here, radius, other).swerve(intent), lanes.scale);
                if rows.status[other].has(Status::GOING) {
                    threat_sum += (threat * THREAT).masked(concerned).truncate();
                } else if rows.velocity.get(other).is_tiny() {
                    let size = (one * rows.radius[other] / radius).at_most(one);
                    scale = scale * (size * size * size * EFFORT_FOR_A_FRIEND);
                }
                for axis in 0..D {
                    swerve_sum[axis] += (swerve[axis] * scale).masked(concerned).truncate();
                }
            }
            swerves.add(swerve_sum);
            threats.add([threat_sum]);
        }
        let jam = (threats.total()[0] * (1.0 / THREAT) + -JAM.0).at_least(one * 0.0);
        (swerves.total() * (one / lanes.scale)).shortened(intent.speed * MOST_SWERVE)
            - intent.wanted.left() * (jam * JAM.1).at_most(one * JAM.2)
    }

    #[inline(always)]
    fn pace<S: Simd>(&self, simd: S, lanes: &Lanes<S, D>, close: &[(u16, u32)]) -> Floats<S> {
        let (rows, (here, radius)) = (&self.state.rows, self.bodies(simd));
        let (heading, mut pace) =
            (Vectors::load(simd, &rows.heading.axes(), self.row), radius.constant(1.0));
        for &(concerned, other) in close {
            let kept = self
                .meet(simd, here, radius, other as usize)
                .pace(lanes.intent, heading)
                .at_most(pace);
            pace = Floats::select(Mask::<S>::from_bitmask(simd, concerned.into()), kept, pace);
        }
        pace
    }
}
