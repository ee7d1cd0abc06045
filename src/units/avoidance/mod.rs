//! The avoidance stage: each mover turns away from the bodies and walls that it would hit, and slows
//! when it is pressed against one ahead. The same sweep lists the bodies that may touch during the step.

mod course;
mod press;
mod rule;

use self::course::Threats;
use self::press::press;
use self::rule::{Intent, rotation};
use super::tile::{Nearby, Tile};
use super::{Worklist, pile};
use crate::agents::{Column, JOB, Status, VectorColumn, columns};
use crate::codec::{Fault, require};
use crate::exec::{Pass, RowWork, Stopwatch, vectorised};
use crate::math::Real;
use crate::math::lanes::*;
use crate::spatial::{BLOCK, Finder, Reach, Scene, SpatialIndex};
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
    finder: &mut Finder<D>,
    watch: Stopwatch,
) -> Stopwatch {
    vectorised!(scene.isa, simd => {
        let mut job = Job { simd, crowd, own, seen: Vec::new(), threats: Threats::default() };
        job.run(scene, index, worklist, finder, watch)
    })
}

struct Job<'a, 'b, S: Simd, const D: usize> {
    simd: S,
    crowd: &'a Crowd<'a, D>,
    own: ColumnsPart<'b, D>,
    /// Those in sight of the tile in hand.
    seen: Vec<Nearby>,
    threats: Threats<S, D>,
}

impl<S: Simd, const D: usize> Job<'_, '_, S, D> {
    #[inline(always)]
    fn run(
        &mut self,
        scene: Scene<'_, D>,
        index: &SpatialIndex<D>,
        worklist: &mut Worklist,
        finder: &mut Finder<D>,
        mut watch: Stopwatch,
    ) -> Stopwatch {
        let (Worklist { first, awake, nearby, piled, .. }, width) = (worklist, width::<S>());
        let block_of = |row: u16| usize::from(row) / (width * BLOCK) * (width * BLOCK);
        for tiles in awake.chunk_by(|a, b| block_of(a.0) == block_of(b.0)) {
            let (block, mut reach) = (block_of(tiles[0].0), [Reach::NONE; BLOCK]);
            for &(row, lanes) in tiles {
                let tile = Tile::new(self.simd, self.crowd, *first + usize::from(row));
                reach[usize::from(row) / width % BLOCK] = reach_of(tile, lanes);
            }
            let Some(last) = reach.iter().rposition(|tile| tile.lanes != 0) else { continue };
            index.find(scene, *first + block, &reach[..=last], finder);
            watch.lap(Pass::Neighbours);
            for row in tiles.iter().map(|&(row, _)| usize::from(row)) {
                let (number, start) = (row / width % BLOCK, nearby.items.len());
                let lanes = reach[number].lanes;
                if lanes != 0 {
                    let tile = Tile::new(self.simd, self.crowd, *first + row);
                    let others = finder.found.tile(number).rows;
                    self.look(tile, lanes, others, &mut nearby.items);
                    let in_pile = pile::sift(tile, &mut nearby.items, start);
                    piled.extend((in_pile != 0).then_some((tile.row, in_pile)));
                    nearby.close(row);
                    count(tile.row, lanes, others.len() as u32, &mut watch);
                }
            }
            watch.lap(Pass::Avoidance);
        }
        watch
    }

    #[inline(always)]
    fn look(&mut self, tile: Tile<'_, S, D>, lanes: u16, others: &[u32], nearby: &mut Vec<Nearby>) {
        let (simd, crowd, row) = (tile.simd, self.crowd, tile.row % JOB);
        let (wanted, one) =
            (Vectors::load(simd, &crowd.wanted.axes(), tile.row), tile.radius.constant(1.0));
        let moving = tile.mask(lanes) & tile.having(Status::GOING) & !wanted.is_tiny();
        let choosing = moving & is_choosing(tile);
        let foresight = tile.setting(|body| body.foresight).masked(choosing);
        let start = nearby.len();
        match choosing.any_true() {
            true => self.sort::<true>(tile, lanes, foresight, others, nearby),
            false => self.sort::<false>(tile, lanes, foresight, others, nearby),
        }

        let (own, per_speed) = (&mut self.own, one / wanted.length());
        let mut chosen = Floats::load(simd, own.chosen, row).masked(moving);
        if choosing.any_true() {
            let (ahead, remaining) =
                (wanted * per_speed, Floats::load(simd, crowd.remaining, tile.row));
            let intent = Intent { ahead, left: ahead.left(), per_speed, foresight, remaining };
            let new = course::choose(
                tile,
                bits::<S>(choosing),
                intent,
                &self.seen,
                chosen,
                &mut self.threats,
            );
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

    /// Sorts the candidates into those `nearby` and, if any lane is `LOOKING`, those seen, without a branch that depends on
    /// where they are.
    #[inline(always)]
    fn sort<const LOOKING: bool>(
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
        self.seen.resize(if LOOKING { others.len() } else { 0 }, Nearby::default());
        let (close_list, seen_list) = (&mut nearby[start..], &mut self.seen[..]);
        for &row in others {
            let (other, status) = (row as usize, statuses[row as usize]);
            let (apart, width) = (tile.apart(&positions, other), tile.radius + radii[other]);
            let solid = !(layers & status.0 as i32).simd_eq(0) & !numbers.simd_eq(row as i32);
            let (squared, touch, sight) =
                (apart.length_squared(), width + margin, width + foresight);
            let close = bits::<S>(solid & squared.below(touch * touch));
            close_list[counts.0] = Nearby { lanes: close, row };
            counts.0 += usize::from(close != 0);
            if LOOKING {
                let seen = bits::<S>(solid & squared.below(sight * sight)) & looking;
                seen_list[counts.1] = Nearby { lanes: seen, row };
                counts.1 += usize::from(seen != 0);
            }
        }
        nearby.truncate(start + counts.0);
        self.seen.truncate(counts.1);
    }
}

/// Notes that some `lanes` of the tile at `row` have each `tested` so many.
#[inline(always)]
fn count(row: usize, lanes: u16, tested: u32, watch: &mut Stopwatch) {
    watch.stats.pairs_tested += u64::from(tested) * u64::from(lanes.count_ones());
    if let Some(detail) = &mut watch.detail {
        let work = |lane| RowWork { row: (row + lane) as u32, tested, kept: 0 };
        detail.rows.extend(set_lanes(lanes).map(work));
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
    Reach::new(far.masked(bodies).0.reduce_max(), bits::<S>(bodies))
}
