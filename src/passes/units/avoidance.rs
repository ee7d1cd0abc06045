//! The `avoidance` pass: each mover swerves round the bodies that it would hit, and slows for the
//! one just ahead. The same sweep lists the bodies that may touch during the step.

use super::Squad;
use super::detour::{Obstacle, way_round};
use crate::agents::Status;
use crate::exec::{Pass, StepStats, Stopwatch, vectorised};
use crate::knob;
use crate::math::exact_sum::{ExactSum, RUN, scale_for};
use crate::math::lanes::*;
use crate::math::{Point, Real, Vector};
use crate::orders::{Dodge, Unit};
use crate::passes::State;
use crate::spatial::{BLOCK, Candidates, Reach, Scene, SpatialIndex};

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
    let (width, mut standing) = (scene.isa.width(), Vec::new());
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
        let tiles = reach.iter().rposition(|tile| tile.lanes != 0).map_or(0, |last| last + 1);
        if tiles == 0 {
            continue;
        }
        index.find(scene, *first + block, &reach[..tiles], candidates);
        watch.lap(Pass::Neighbours);
        vectorised!(scene.isa, simd => for (number, reach) in reach[..tiles].iter().enumerate() {
            if reach.lanes != 0 {
                let (row, others) = (block + number * width, candidates.tile(number).far);
                let tile = Tile { state, row: *first + row, lanes: reach.lanes };
                tile.look(simd, &mut units[row..], others, nearby, &mut standing);
                watch.stats.pairs_tested += others.len() as u64 * u64::from(reach.lanes.count_ones());
            }
        });
        watch.lap(Pass::Avoidance);
    }
    watch.stats
}

struct Tile<'a, const D: usize> {
    state: &'a State<D>,
    row: usize,
    /// The bodies that are awake.
    lanes: u16,
}

/// What each lane's mover means to do. A lane that is going nowhere has no foresight.
#[derive(Clone, Copy)]
struct Intent<T, const D: usize> {
    wanted: Vector<T, D>,
    foresight: T,
    /// How far it has to go. What it would hit after that does not matter.
    remaining: T,
    /// One over its headway.
    closing: T,
    /// Turns a swerve into an integer.
    scale: T,
}

/// Another body, as each lane sees it.
#[derive(Clone, Copy)]
struct Other<S: Simd, const D: usize> {
    apart: Vectors<S, D>,
    velocity: Vectors<S, D>,
    /// The sum of the two radii.
    width: Floats<S>,
}

impl<const D: usize> Tile<'_, D> {
    #[inline(always)]
    fn look<S: Simd>(
        &self,
        simd: S,
        units: &mut [Unit<D>],
        others: &[u32],
        nearby: &mut Vec<(u16, u32)>,
        standing: &mut Vec<(u16, u32)>,
    ) {
        let rows = &self.state.rows;
        let (intent, margin, movers) = self.gather(simd, units);
        let positions = same_length(rows.position.axes());
        let velocities = same_length(rows.velocity.axes());
        let (here, heading) = (
            Vectors::load(simd, &positions, self.row),
            Vectors::load(simd, &rows.heading.axes(), self.row),
        );
        let (radius, team) =
            (Floats::load(simd, &rows.radius, self.row), load_ints(simd, &rows.team, self.row));
        let awake = Mask::<S>::from_bitmask(simd, self.lanes.into()).to_vector();
        let layers = load_ints(simd, bytemuck::cast_slice(&rows.status), self.row)
            & Status::LAYERS.0 as i32
            & awake;
        let (numbers, speed) = (lane_numbers(simd) + self.row as i32, intent.wanted.length());
        let local = (self.row % crate::agents::JOB) as u16;
        let knobs = [
            knob(2, 1.1),
            knob(3, 0.6),
            knob(4, 0.3),
            knob(5, 0.3),
            knob(6, 20.0),
            knob(7, 0.5),
            knob(10, 0.2),
            knob(15, 1.0),
            knob(16, 0.0),
        ];

        standing.clear();
        let (mut total, mut pace, mut press) =
            (ExactSum::new(simd), radius.constant(1.0), ExactSum::<S, 1>::new(simd));
        for run in others.chunks(RUN) {
            let (mut sum, mut threats) =
                ([Ints::<S>::splat(simd, 0); D], Ints::<S>::splat(simd, 0));
            for &row in run {
                let (index, status) = (row as usize, rows.status[row as usize]);
                let apart =
                    self.state.space.between(here, Vectors::broadcast(simd, &positions, index));
                let (squared, width) = (apart.length_squared(), radius + rows.radius[index]);
                let solid = !(layers & status.0 as i32).simd_eq(0) & !numbers.simd_eq(row as i32);
                let close = solid & squared.below((width + margin) * (width + margin));
                nearby.extend(
                    set_lanes(close.to_bitmask() as u16).map(|lane| (local + lane as u16, row)),
                );
                if movers == 0 {
                    continue;
                }

                let sight = width + intent.foresight;
                let mut seen = solid
                    & squared.below(sight * sight)
                    & radius.constant(0.0).below(intent.foresight);
                let other =
                    Other { apart, width, velocity: Vectors::broadcast(simd, &velocities, index) };
                let mut effort = radius.constant(knobs[1]);
                if status.has(Status::GOING)
                    || !crate::agents::point_at(&velocities, index).is_tiny()
                {
                    pace = Floats::select(
                        seen,
                        other.pace(intent, heading, speed, squared, &knobs).at_most(pace),
                        pace,
                    );
                    effort = if status.has(Status::GOING) { effort } else { effort.constant(1.0) };
                } else {
                    // An idle friend steps aside, and any other must be gone round.
                    let firm = status
                        .has(Status::HOLDING | Status::DRIVEN | Status::ENGAGED | Status::FIRM);
                    let friend = team.simd_eq(if firm { -1 } else { rows.team[index] as i32 });
                    let unsure = seen & !friend;
                    if unsure.any_true() {
                        standing.push((unsure.to_bitmask() as u16, row));
                    }
                    let bulk = (radius.constant(rows.radius[index]) / radius)
                        .at_most(radius.constant(1.0));
                    (seen, effort) = (seen & friend, bulk * bulk * bulk * knobs[2]);
                }
                let (swerve, threat) = other.swerve(intent, speed, &knobs);
                for axis in 0..D {
                    sum[axis] += (swerve[axis] * intent.scale * effort).masked(seen).truncate();
                }
                if status.has(Status::GOING) {
                    threats += (threat * 1024.0).masked(seen).truncate();
                }
            }
            total.add(sum);
            press.add([threats]);
        }

        // In a jam the swerves cancel, so everybody also veers right, and the jam turns and clears.
        let veer = ((press.total()[0] * (1.0 / 1024.0) + -knob(13, 1.5))
            .at_least(radius.constant(0.0))
            * knob(14, 0.5))
        .at_most(radius.constant(knob(17, 2.0)));
        let swerve = (total.total() * (radius.constant(1.0) / intent.scale))
            .shortened(speed * knob(8, 3.0))
            - intent.wanted.left() * veer;
        let (mut swerves, mut paces) = ([[0.0; MAX_LANES]; D], [0.0; MAX_LANES]);
        swerve.store(&mut swerves, 0);
        pace.store(&mut paces, 0);
        let skirting = standing.iter().fold(0, |all, &(lanes, _)| all | lanes);
        for lane in set_lanes(self.lanes) {
            let unit = &mut units[lane];
            if movers >> lane & 1 == 0 {
                unit.dodge = Dodge::default();
                continue;
            }
            let (old, mut new) = (unit.dodge.swerve, crate::agents::point_at(&swerves, lane));
            let round =
                if skirting >> lane & 1 == 1 { self.skirt(lane, unit, standing) } else { None };
            unit.progress.detour = round.map_or(0, |(_, side)| side);
            if let Some((heading, _)) = round {
                new = new * 0.5 + heading * unit.wanted.length() - unit.wanted;
            }
            // Easing into a swerve keeps the heading steady in a crowd.
            let ease = (self.state.dt * knob(9, 2.0)
                / self.state.tuning(self.row + lane).body.beat)
                .at_most(1.0);
            let swerve = old + (new - old) * ease;
            let faded =
                new == Point::ZERO && swerve.length_squared() < 1e-4 * unit.wanted.length_squared();
            unit.dodge = Dodge {
                swerve: if faded { Point::ZERO } else { swerve },
                slowing: 1.0 - paces[lane],
            };
        }
    }

    /// The heading that takes a lane's mover round those `standing` between it and its goal.
    #[inline(never)]
    fn skirt(
        &self,
        lane: usize,
        unit: &Unit<D>,
        standing: &[(u16, u32)],
    ) -> Option<(Point<D>, i8)> {
        let (state, rows, row) = (self.state, &self.state.rows, self.row + lane);
        let (here, course) = (rows.position.get(row), unit.wanted.direction_or(Point::ZERO));
        let chasing = rows.status[row].has(Status::CHASING);
        let to_end = course * unit.progress.remaining;
        let obstacles = standing.iter().filter(|(lanes, _)| lanes >> lane & 1 == 1).filter_map(
            |&(_, other)| {
                let other = other as usize;
                let firm = rows.status[other]
                    .has(Status::HOLDING | Status::DRIVEN | Status::ENGAGED | Status::FIRM);
                let stands = firm || state.teams.hostile(rows.team[row], rows.team[other]);
                let (apart, width) = (
                    state.space.between(here, rows.position.get(other)),
                    rows.radius[row] + rows.radius[other],
                );
                let before_the_end = apart.length() - width * 0.98 < unit.progress.remaining
                    && (chasing || (apart - to_end).length() > width * 1.04);
                let level = D == 2
                    || (0..D)
                        .skip(2)
                        .all(|axis| (apart - course * apart.dot(course))[axis].abs() < width);
                (stands && before_the_end && level).then_some(Obstacle { apart, width })
            },
        );
        way_round(course, unit.progress.detour, obstacles)
    }

    /// Each lane's intent and contact margin, and the lanes that avoid others.
    #[inline(always)]
    fn gather<S: Simd>(
        &self,
        simd: S,
        units: &[Unit<D>],
    ) -> (Intent<Floats<S>, D>, Floats<S>, u16) {
        let (mut wanted, mut movers) = ([[0.0; MAX_LANES]; D], 0);
        let [mut foresight, mut remaining, mut closing, mut margin] = [[0.0; MAX_LANES]; 4];
        let mut scale = [1.0; MAX_LANES];
        for lane in set_lanes(self.lanes) {
            let (unit, body) = (&units[lane], &self.state.tuning(self.row + lane).body);
            margin[lane] = body.margin;
            if self.state.rows.status[self.row + lane].has(Status::GOING) && !unit.wanted.is_tiny()
            {
                movers |= 1 << lane;
                (0..D).for_each(|axis| wanted[axis][lane] = unit.wanted[axis]);
                (foresight[lane], remaining[lane], closing[lane]) =
                    (body.foresight, unit.progress.remaining, 1.0 / body.headway);
                scale[lane] =
                    scale_for(4.0 * unit.wanted.0.iter().map(|part| part.abs()).sum::<f32>());
            }
        }
        let intent = Intent {
            wanted: Vectors::load(simd, &wanted, 0),
            foresight: Floats::load(simd, &foresight, 0),
            remaining: Floats::load(simd, &remaining, 0),
            closing: Floats::load(simd, &closing, 0),
            scale: Floats::load(simd, &scale, 0),
        };
        (intent, Floats::load(simd, &margin, 0), movers)
    }
}

impl<S: Simd, const D: usize> Other<S, D> {
    /// The sideways velocity that takes a mover clear of this body by the time that they meet, and
    /// how pressing that is, from 0 to 1.
    #[inline(always)]
    fn swerve(
        self,
        intent: Intent<Floats<S>, D>,
        speed: Floats<S>,
        knobs: &[f32; 9],
    ) -> (Vectors<S, D>, Floats<S>) {
        let zero = speed.constant(0.0);
        let relative = intent.wanted - self.velocity;
        let closing = relative.length().at_least(speed * 1e-3);
        let slowness = zero.constant(1.0) / closing;
        let course = relative * slowness;
        let (along, miss) = (self.apart.dot(course), course.cross_z(self.apart));
        let clear = self.width * knobs[0];
        let depth = clear * clear - (self.apart.length_squared() - along * along);
        // How far the mover itself goes before they touch.
        let travel = (along - depth.at_least(zero).sqrt()).at_least(zero) * (speed * slowness);
        let threat = zero.below(along)
            & zero.below(depth)
            & travel.below(intent.foresight)
            & (travel + (clear - self.width) * 2.0).below(intent.remaining);
        // Both see the same miss, so they choose sides that agree.
        let aside = Floats::select((clear * -knobs[6]).below(miss), miss - clear, miss + clear);
        let urgency = (intent.foresight - travel) / intent.foresight;
        let rate = aside * closing * (urgency + knobs[8]) / along.at_least(self.width * knobs[5]);
        (
            course.left() * rate.at_most(speed * 2.0).at_least(speed * -2.0).masked(threat),
            (urgency * closing.at_most(speed) / speed).masked(threat),
        )
    }

    /// The part of its speed that a mover can keep without running into this body.
    #[inline(always)]
    fn pace(
        self,
        intent: Intent<Floats<S>, D>,
        heading: Vectors<S, D>,
        speed: Floats<S>,
        squared: Floats<S>,
        knobs: &[f32; 9],
    ) -> Floats<S> {
        let (zero, one) = (speed.constant(0.0), speed.constant(1.0));
        let (distance, ahead) = (squared.sqrt(), heading.dot(self.apart));
        let gap = distance - self.width;
        let in_the_way = zero.below(ahead)
            & (squared - ahead * ahead).below(self.width * self.width * knobs[7])
            & gap.below(intent.remaining - self.width * 0.02);
        let allowed = gap.at_least(zero) * intent.closing * distance
            + self.velocity.dot(self.apart).at_least(zero);
        // It keeps nudging, which frees a jam, but not once bodies are pressed together.
        let nudge = ((gap / self.width * knobs[4] + 1.0).at_most(one) * knobs[3]).at_least(zero);
        Floats::select(in_the_way, (allowed / (ahead * speed)).at_least(nudge), one)
    }
}
