//! The avoidance stage: each mover swerves round the bodies that it would hit, and slows when it
//! is pressed against one ahead. The same sweep lists the bodies that may touch during the step.

mod detour;
mod encounter;

use self::detour::way_round;
use self::encounter::{Encounter, Intent, RIGHT_BIAS};
use super::tile::{Nearby, Tile};
use super::{Felt, Worklist, pile};
use crate::agents::{Column, JOB, Status, VectorColumn, columns, point_at, set_point};
use crate::codec::{Fault, require};
use crate::exec::{Pass, RowWork, Stopwatch, vectorised};
use crate::math::Real;
use crate::math::exact_sum::{ExactSum, RUN, scale_for};
use crate::math::lanes::*;
use crate::spatial::{BLOCK, Candidates, Reach, Scene, SpatialIndex};
use crate::units::Crowd;

/// The part of a full swerve that a mover makes for an idle friend of its size, who steps aside.
const EFFORT_FOR_A_FRIEND: f32 = 0.3;

/// The same for a mover of its own party, who is going its way.
const EFFORT_FOR_A_COMRADE: f32 = 0.5;

/// The cosine above which two movers count as going the same way.
const SAME_WAY: f32 = 0.7;

/// The longest swerve, as a factor on the wanted speed.
const MOST_SWERVE: f32 = 1.7;

/// With many movers in its way the swerves cancel, so a mover also veers right. Then a jam turns,
/// and clears.
struct Jam {
    /// The movers in its way beyond which it veers.
    threats: f32,
    /// The veer for each further one, as a factor on the wanted speed.
    veer_each: f32,
    /// The longest veer, as such a factor.
    most_veer: f32,
}

const JAM: Jam = Jam { threats: 1.7, veer_each: 1.5, most_veer: 1.9 };

/// Threats are summed as integers, with this many to one.
const THREAT: f32 = 1024.0;

columns! {
    /// How movers are getting past others.
    struct Columns, ColumnsPart {
        /// What avoidance adds to the wanted velocity, and the part of the speed that it takes off.
        swerve: VectorColumn<D>,
        slowing: Column<f32>,
        /// The side on which it is working round bodies that stand: 1 for left, -1 for right, or 0.
        side: Column<f32>,
    }
}

impl<const D: usize> Columns<D> {
    pub(super) fn validate(&self, row: usize) -> Result<(), Fault> {
        require(self.slowing[row].abs() <= 2.0, "`slowing` is a part of the speed")?;
        require([-1.0, 0.0, 1.0].contains(&self.side[row]), "there is no such `side`")
    }
}

/// Takes one job's rows through the stage, and gives back the `watch` that timed it.
pub(super) fn run<const D: usize>(
    crowd: &Crowd<'_, D>,
    own: ColumnsPart<'_, D>,
    scene: Scene<'_, D>,
    index: &SpatialIndex<D>,
    worklist: &mut Worklist,
    candidates: &mut Candidates<D>,
    watch: Stopwatch,
) -> Stopwatch {
    let ColumnsPart { swerve, slowing, side } = own;
    let mut job = Job { crowd, swerve, slowing, side, seen: Vec::new(), standing: Vec::new() };
    job.run(scene, index, worklist, candidates, watch)
}

struct Job<'a, const D: usize> {
    crowd: &'a Crowd<'a, D>,
    swerve: [&'a mut [f32]; D],
    slowing: &'a mut [f32],
    side: &'a mut [f32],
    /// Those in sight of the tile in hand that are moving, or will give way.
    seen: Vec<Nearby>,
    /// Those in sight that must be gone round.
    standing: Vec<Nearby>,
}

impl<const D: usize> Job<'_, D> {
    fn run(
        &mut self,
        scene: Scene<'_, D>,
        index: &SpatialIndex<D>,
        worklist: &mut Worklist,
        candidates: &mut Candidates<D>,
        mut watch: Stopwatch,
    ) -> Stopwatch {
        let (Worklist { first, awake, nearby, piled, .. }, width) = (worklist, scene.isa.width());
        let shift = (width * BLOCK).ilog2();
        for tiles in awake.chunk_by(|a, b| a.0 >> shift == b.0 >> shift) {
            let (block, mut reach) =
                (usize::from(tiles[0].0) >> shift << shift, [Reach::NONE; BLOCK]);
            vectorised!(scene.isa, simd => for &(row, lanes) in tiles {
                let row = usize::from(row);
                reach[(row - block) / width_of(simd)] = reach_of(Tile::new(simd, self.crowd, *first + row), lanes);
            });
            let Some(last) = reach.iter().rposition(|tile| tile.lanes != 0) else { continue };
            index.find(scene, *first + block, &reach[..=last], candidates);
            watch.lap(Pass::Neighbours);
            vectorised!(scene.isa, simd => for (number, reach) in reach[..=last].iter().enumerate() {
                if reach.lanes != 0 {
                    let (row, others) = (block + number * width, candidates.tile(number).far);
                    let (tile, start) = (Tile::new(simd, self.crowd, *first + row), nearby.items.len());
                    self.look(tile, reach.lanes, others, &mut nearby.items);
                    let lanes = pile::sift(tile, &mut nearby.items, start);
                    piled.extend((lanes != 0).then_some((tile.row, lanes)));
                    nearby.close(row);
                    watch.stats.pairs_tested += others.len() as u64 * u64::from(reach.lanes.count_ones());
                    if let Some(detail) = &mut watch.detail {
                        let work = |lane| RowWork { row: (*first + row + lane) as u32, tested: others.len() as u32, kept: 0 };
                        detail.rows.extend(set_lanes(reach.lanes).map(work));
                    }
                }
            });
            watch.lap(Pass::Avoidance);
        }
        watch
    }

    #[inline(always)]
    fn look<S: Simd>(
        &mut self,
        tile: Tile<'_, S, D>,
        lanes: u16,
        others: &[u32],
        nearby: &mut Vec<Nearby>,
    ) {
        let (simd, crowd, row) = (tile.simd, self.crowd, tile.row % JOB);
        let (wanted, one) =
            (Vectors::load(simd, &crowd.wanted.axes(), tile.row), tile.radius.constant(1.0));
        let moving = tile.mask(lanes) & tile.having(Status::GOING) & !wanted.is_tiny();
        let (speed, foresight) =
            (wanted.length(), tile.setting(|body| body.foresight).masked(moving));
        let remaining = Floats::load(simd, crowd.remaining, tile.row) / speed;
        let intent = Intent {
            wanted,
            speed,
            per_speed: one / speed,
            per_foresight: speed / foresight,
            remaining,
            // Chasers are not trying to get past, and keeping right would set a battle wheeling.
            bias: (one * RIGHT_BIAS).masked(!tile.having(Status::CHASING)),
        };
        let start = nearby.len();
        self.sort(tile, lanes, foresight, others, nearby);

        let none = Vectors::splat(simd, Default::default());
        if !moving.any_true() {
            none.store(&mut self.swerve, row);
            return none[0].store(self.slowing, row);
        }

        let (old, mut new) =
            (Vectors::load(simd, &self.swerve, row), swerve(tile, intent, &self.seen));
        // Swerving harder into a wall only slows it.
        let walled = Felt::lanes(simd, crowd.felt, tile.row, Felt::WALLED)
            & (one * 0.0).below(wanted.cross_z(new) * wanted.cross_z(old));
        new = Vectors::select(walled, new * (one * 0.3), new);
        let skirting = self.standing.iter().fold(
            bits::<S>(moving & (one * 0.5).below(Floats::load(simd, self.side, row).abs())),
            |all, other| all | other.lanes,
        );
        if skirting != 0 {
            new.store(&mut self.swerve, row);
            self.skirt(tile.row, skirting);
            new = Vectors::load(simd, &self.swerve, row);
        }
        // Easing into a swerve keeps the heading steady in a crowd.
        let eased = old + (new - old) * tile.setting(|body| body.ease);
        let faded = new.is_tiny() & eased.length_squared().below(speed * speed * 1e-4);
        Vectors::select(moving & !faded, eased, none).store(&mut self.swerve, row);
        (one - pace(tile, intent, &nearby[start..])).masked(moving).store(self.slowing, row);
    }

    /// Sorts the candidates into those `nearby`, those seen and those standing, without a branch
    /// that depends on where they are.
    #[inline(always)]
    fn sort<S: Simd>(
        &mut self,
        tile: Tile<'_, S, D>,
        lanes: u16,
        foresight: Floats<S>,
        others: &[u32],
        nearby: &mut Vec<Nearby>,
    ) {
        let (simd, crowd) = (tile.simd, self.crowd);
        let layers = tile.status() & Status::LAYERS.0 as i32 & tile.mask(lanes).to_vector();
        let (numbers, team) =
            (lane_numbers(simd) + tile.row as i32, load_ints(simd, crowd.team, tile.row));
        let (margin, looking) =
            (tile.setting(|body| body.margin), bits::<S>(foresight.constant(0.0).below(foresight)));
        let horizon = horizon(tile, looking);
        let positions = same_length(crowd.position.axes());
        let (statuses, radii) =
            (&crowd.status[..positions[0].len()], &crowd.radius[..positions[0].len()]);

        self.standing.clear();
        let (start, mut counts) = (nearby.len(), (0, 0));
        nearby.resize(start + others.len(), Nearby::default());
        self.seen.resize(others.len(), Nearby::default());
        let (close_list, seen_list) = (&mut nearby[start..], &mut self.seen[..]);
        for &row in others {
            let (other, status) = (row as usize, statuses[row as usize]);
            let (apart, width) = (tile.apart(&positions, other), tile.radius + radii[other]);
            let solid = !(layers & status.0 as i32).simd_eq(0) & !numbers.simd_eq(row as i32);
            let (squared, touch, sight) =
                (apart.length_squared(), width + margin, width + foresight);
            let close = bits::<S>(solid & squared.below(touch * touch));
            let mut seen = solid & squared.below(sight * sight);
            if let Some([west, south, east, north]) = horizon {
                seen &= (-west).below(apart[0])
                    & (-south).below(apart[1])
                    & apart[0].below(east)
                    & apart[1].below(north);
            }
            let mut seen = bits::<S>(seen) & looking;
            if !status.has(Status::GOING) && seen != 0 && crowd.velocity.get(other).is_tiny() {
                // An idle friend steps aside, and any other must be gone round.
                let friends = team.simd_eq(if status.has(Status::UNYIELDING) {
                    -1
                } else {
                    crowd.team[other] as i32
                });
                let strangers = seen & !bits::<S>(friends);
                if strangers != 0 {
                    self.standing.push(Nearby { lanes: strangers, row });
                }
                seen &= !strangers;
            }
            (close_list[counts.0], seen_list[counts.1]) =
                (Nearby { lanes: close, row }, Nearby { lanes: seen, row });
            counts = (counts.0 + usize::from(close != 0), counts.1 + usize::from(seen != 0));
        }
        nearby.truncate(start + counts.0);
        self.seen.truncate(counts.1);
    }

    /// Turns the swerves of some `lanes` of the tile at `first` onto their ways round those standing.
    #[inline(never)]
    fn skirt(&mut self, first: usize, lanes: u16) {
        for lane in set_lanes(lanes) {
            let (row, local) = (first + lane, first % JOB + lane);
            let standing = self
                .standing
                .iter()
                .filter(|other| other.lanes >> lane & 1 == 1)
                .map(|other| other.row as usize);
            let (kept, status) = (self.side[local] as i8, self.crowd.status[row]);
            // Chasers that chose opposite sides can meet in a knot, which choosing afresh undoes.
            let knotted = status.has(Status::CHASING)
                && status.has(Status::DEADLOCKED)
                && self.slowing[local] > 0.5;
            let side = match (knotted, status.has(Status::DEAD_END)) {
                (_, true) => -kept,
                (true, false) => 0,
                (false, false) => kept,
            };
            let round = way_round(self.crowd, row, side, standing);
            self.side[local] = round.map_or(0, |(_, side)| side).into();
            if let Some((heading, _)) = round {
                let (wanted, swerve) = (self.crowd.wanted.get(row), point_at(&self.swerve, local));
                set_point(
                    &mut self.swerve,
                    local,
                    swerve * 0.5 + heading * wanted.length() - wanted,
                );
            }
        }
    }
}

#[inline(always)]
fn reach_of<S: Simd, const D: usize>(tile: Tile<'_, S, D>, awake: u16) -> Reach {
    let bodies = tile.mask(awake) & tile.having(Status::LAYERS);
    let far = tile
        .setting(|body| body.foresight)
        .masked(tile.having(Status::GOING))
        .max(tile.setting(|body| body.margin));
    match bits::<S>(bodies) {
        0 => Reach::NONE,
        lanes => Reach { far: far.masked(bodies).0.reduce_max(), near: -1.0, lanes },
    }
}

/// How far each of some `lanes` sees along -x, -y, +x and +y, if any is near a wall.
#[inline(always)]
fn horizon<S: Simd, const D: usize>(tile: Tile<'_, S, D>, lanes: u16) -> Option<[Floats<S>; 4]> {
    let crowd = Some(tile.crowd).filter(|crowd| crowd.level.ground.is_some())?;
    let mut horizon = None;
    for lane in set_lanes(lanes) {
        let (row, body) = (tile.row + lane, &crowd.tuning(tile.row + lane).body);
        let tiles = crowd.level.tiles(crowd.kind[row])?;
        if let Some(sides) =
            tiles.horizon(crowd.position.get(row).xy(), body.foresight + body.radius)
        {
            let horizon = horizon.get_or_insert([[f32::INFINITY; MAX_LANES]; 4]);
            (0..4).for_each(|side| horizon[side][lane] = sides[side]);
        }
    }
    Some(Vectors::load(tile.simd, &horizon?, 0).0)
}

#[inline(always)]
fn swerve<S: Simd, const D: usize>(
    tile: Tile<'_, S, D>,
    intent: Intent<S, D>,
    seen: &[Nearby],
) -> Vectors<S, D> {
    let (simd, crowd) = (tile.simd, tile.crowd);
    let (positions, velocities) =
        (same_length(crowd.position.axes()), same_length(crowd.velocity.axes()));
    let (radii, statuses, sites) = (crowd.radius, crowd.status, crowd.site);
    let (zero, one, party) =
        (Ints::<S>::splat(simd, 0), tile.radius.constant(1.0), load_ints(simd, sites, tile.row));
    let (scale, on_map) = (intent.per_speed * scale_for(2.5), tile.crowd.level.has_routes());
    let (mut swerves, mut threats) = (ExactSum::new(simd), ExactSum::<S, 1>::new(simd));
    for run in seen.chunks(RUN) {
        let (mut swerve_sum, mut threat_sum) = ([zero; D], zero);
        for &Nearby { lanes, row } in run {
            let (concerned, other) = (tile.mask(lanes), row as usize);
            let (apart, velocity) =
                (tile.apart(&positions, other), Vectors::broadcast(simd, &velocities, other));
            let going = statuses[other].has(Status::GOING);
            // Both of a pair need the same bias, to choose sides that agree.
            let bias = if statuses[other].has(Status::CHASING) { one * 0.0 } else { intent.bias };
            let (swerve, threat) =
                Encounter { apart, velocity, width: tile.radius + radii[other], going }
                    .swerve(Intent { bias, ..intent });
            let mut effort = scale;
            if going {
                // Those bound for the same place only queue.
                let mut comrades =
                    party.simd_eq(if sites[other] == 0 { 2 } else { sites[other] as i32 });
                if on_map {
                    // So do those whose routes run together: veering would only press them into a wall.
                    let theirs = crowd.wanted.get(other);
                    comrades |= (intent.speed * (SAME_WAY * theirs.length()))
                        .below(intent.wanted.dot(Vectors::splat(simd, theirs)));
                }
                threat_sum += (threat * THREAT).masked(concerned & !comrades).truncate();
                effort = Floats::select(comrades, scale * EFFORT_FOR_A_COMRADE, scale);
            } else if point_at(&velocities, other).is_tiny() {
                let size = (one * radii[other] / tile.radius).at_most(one);
                effort = scale * (size * size * size * EFFORT_FOR_A_FRIEND);
            }
            for axis in 0..D {
                swerve_sum[axis] += (swerve[axis] * effort).masked(concerned).truncate();
            }
        }
        swerves.add(swerve_sum);
        threats.add([threat_sum]);
    }
    let jam = (threats.total()[0] * (1.0 / THREAT) + -JAM.threats).at_least(one * 0.0);
    let jam = jam.masked((one * 0.0).below(intent.bias));
    (swerves.total() * (one / scale)).shortened(intent.speed * MOST_SWERVE)
        - intent.wanted.left() * (jam * JAM.veer_each).at_most(one * JAM.most_veer)
}

#[inline(always)]
fn pace<S: Simd, const D: usize>(
    tile: Tile<'_, S, D>,
    intent: Intent<S, D>,
    close: &[Nearby],
) -> Floats<S> {
    let (simd, crowd) = (tile.simd, tile.crowd);
    let (positions, velocities) =
        (same_length(crowd.position.axes()), same_length(crowd.velocity.axes()));
    let (heading, mut pace) =
        (Vectors::load(simd, &crowd.heading.axes(), tile.row), tile.radius.constant(1.0));
    for &Nearby { lanes, row } in close {
        let other = row as usize;
        let encounter = Encounter {
            apart: tile.apart(&positions, other),
            velocity: Vectors::broadcast(simd, &velocities, other),
            width: tile.radius + crowd.radius[other],
            going: crowd.status[other].has(Status::GOING),
        };
        let pressed = tile.mask(lanes) & encounter.is_pressed();
        if pressed.any_true() {
            pace = Floats::select(pressed, encounter.pace(intent, heading).at_most(pace), pace);
        }
    }
    pace
}
