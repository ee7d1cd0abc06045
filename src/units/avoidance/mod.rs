//! The avoidance stage: each mover turns away from the bodies and walls that it would hit, and slows
//! when it is pressed against one ahead. The same sweep lists the bodies that may touch during the step.

mod course;
mod press;
mod rule;

use self::press::press;
use self::rule::{Intent, rotation};
use super::tile::{Nearby, Tile};
use super::{Worklist, pile};
use crate::agents::{Column, JOB, Status, VectorColumn, columns};
use crate::codec::{Fault, require};
use crate::exec::{Pass, RowWork, Stopwatch, vectorised};
use crate::math::Real;
use crate::math::lanes::*;
use crate::spatial::{BLOCK, Candidates, Reach, Scene, SpatialIndex};
use crate::units::Crowd;

/// The radii across a strip of ground whose movers choose their courses in the same step.
const DISTRICT: f32 = 128.0;

columns! {
    /// How movers are getting past others.
    struct Columns, ColumnsPart {
        /// What avoidance adds to the wanted velocity, and the part of the speed that it takes off.
        swerve: VectorColumn<D>,
        slowing: Column<f32>,
        /// The turn that it has chosen, and the one that it has eased into so far. Each is the tangent
        /// of half an angle to the left.
        chosen: Column<f32>,
        turn: Column<f32>,
        /// The least `wait` of the movers that it is among.
        queue: Column<f32>,
    }
}

impl<const D: usize> Columns<D> {
    pub(super) fn validate(&self, row: usize) -> Result<(), Fault> {
        require(self.slowing[row].abs() <= 2.0, "`slowing` is a part of the speed")?;
        require(self.chosen[row].abs().max(self.turn[row].abs()) < 2.0, "there is no such turn")?;
        require(self.queue[row] >= 0.0, "a time is negative")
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
    let mut job = Job { crowd, own, seen: Vec::new() };
    job.run(scene, index, worklist, candidates, watch)
}

struct Job<'a, 'b, const D: usize> {
    crowd: &'a Crowd<'a, D>,
    own: ColumnsPart<'b, D>,
    /// Those in sight of the tile in hand.
    seen: Vec<Nearby>,
}

impl<const D: usize> Job<'_, '_, D> {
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
        let choosing = moving & is_choosing(tile);
        let foresight = tile.setting(|body| body.foresight).masked(choosing);
        let start = nearby.len();
        self.sort(tile, lanes, foresight, others, nearby);

        let (own, per_speed) = (&mut self.own, one / wanted.length());
        let mut chosen = Floats::load(simd, own.chosen, row).masked(moving);
        if choosing.any_true() {
            let (ahead, remaining) =
                (wanted * per_speed, Floats::load(simd, crowd.remaining, tile.row));
            let intent = Intent { ahead, left: ahead.left(), per_speed, foresight, remaining };
            let new = course::choose(tile, bits::<S>(choosing), intent, &self.seen, chosen);
            chosen = Floats::select(choosing, new, chosen);
        }
        // Easing into a turn keeps the heading steady in a crowd.
        let old = Floats::load(simd, own.turn, row);
        let turn = old + (chosen - old) * tile.setting(|body| body.ease);
        let turning = moving & (one * 0.004).below(turn.abs());
        let ((cos, sin), none) = (rotation(turn), Vectors::splat(simd, Default::default()));
        Vectors::select(turning, wanted * (cos - one) + wanted.left() * sin, none)
            .store(&mut own.swerve, row);
        chosen.store(own.chosen, row);
        turn.masked(turning).store(own.turn, row);

        let close = if moving.any_true() { &nearby[start..] } else { &[] };
        let (pace, queue) = press(tile, per_speed, close);
        (one - pace).masked(moving).store(own.slowing, row);
        queue.masked(moving).store(own.queue, row);
    }

    /// Sorts the candidates into those `nearby` and those seen, without a branch that depends on
    /// where they are.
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
        let numbers = lane_numbers(simd) + tile.row as i32;
        let (margin, looking) =
            (tile.setting(|body| body.margin), bits::<S>(foresight.constant(0.0).below(foresight)));
        let positions = same_length(crowd.position.axes());
        let (statuses, radii) =
            (&crowd.status[..positions[0].len()], &crowd.radius[..positions[0].len()]);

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
            let seen = bits::<S>(solid & squared.below(sight * sight)) & looking;
            (close_list[counts.0], seen_list[counts.1]) =
                (Nearby { lanes: close, row }, Nearby { lanes: seen, row });
            counts = (counts.0 + usize::from(close != 0), counts.1 + usize::from(seen != 0));
        }
        nearby.truncate(start + counts.0);
        self.seen.truncate(counts.1);
    }
}

/// The lanes that choose a course in this step. Each does so about once a beat, and those that are
/// near each other do so together.
#[inline(always)]
fn is_choosing<S: Simd, const D: usize>(tile: Tile<'_, S, D>) -> Mask<S> {
    let district = ((tile.position[0] + tile.position[1] * 0.5) / (tile.radius * DISTRICT)).floor();
    let period = tile.setting(|body| body.period);
    // Every period divides 840.
    let count = district + (tile.crowd.step % 840) as f32;
    (count - (count / period).floor() * period).below(period.constant(0.5))
}

#[inline(always)]
fn reach_of<S: Simd, const D: usize>(tile: Tile<'_, S, D>, awake: u16) -> Reach {
    let bodies = tile.mask(awake) & tile.having(Status::LAYERS);
    let far = tile
        .setting(|body| body.foresight)
        .masked(tile.having(Status::GOING) & is_choosing(tile))
        .max(tile.setting(|body| body.margin));
    match bits::<S>(bodies) {
        0 => Reach::NONE,
        lanes => Reach { far: far.masked(bodies).0.reduce_max(), near: -1.0, lanes },
    }
}
