//! The `custom` pass: the host's own rules. It runs before the sweep, while every column is settled.

use super::screen::Surrounds;
use super::sweep::Workspace;
use crate::agents::{
    JOB, Memory, SharedRule, Status, Surroundings, VectorColumn, point_at, set_point,
};
use crate::exec::{Crew, Isa, Pass, RowWork, Scratch, Stopwatch, vectorised};
use crate::limits;
use crate::math::Point;
use crate::math::lanes::*;
use crate::math::random::{Purpose, Random, mix};
use crate::spatial::{BLOCK, Finder, Reach, Scene, SpatialIndex};
use crate::state::State;

/// The sums of what each row's rules ask for.
#[derive(Default)]
pub(super) struct Wishes<const D: usize> {
    pub offset: VectorColumn<D>,
    pub heading: VectorColumn<D>,
}

impl<const D: usize> Wishes<D> {
    pub fn gather(
        &mut self,
        state: &mut State<D>,
        index: &SpatialIndex<D>,
        scratch: &Scratch<Workspace<D>>,
        isa: Isa,
        crew: Crew,
        watch: &mut Stopwatch,
    ) {
        for column in [&mut self.offset, &mut self.heading] {
            column.fit(state.agents.rows.len());
            column.0.iter_mut().for_each(|axis| axis.fill(0.0));
        }
        let (scene, mut changes) = (state.scene(isa), Vec::new());
        let kinds =
            state.tunings.iter().enumerate().filter(|&(kind, _)| state.populations[kind] > 0);
        for (kind, (place, rule)) in kinds.flat_map(|(kind, tuning)| {
            tuning.rules.iter().enumerate().map(move |rule| (kind, rule))
        }) {
            let (task, before) =
                (Task { state, scene, index, kind, place, rule }, watch.stats.time(Pass::Custom));
            let outcomes = crew.map(
                self.offset.jobs().zip(self.heading.jobs()).enumerate(),
                |(number, (offset, heading))| {
                    let mut watch = Stopwatch::start(crew.is_profiling());
                    let changed = scratch.with(|workspace| {
                        task.run(
                            number * JOB,
                            [offset, heading],
                            &mut workspace.lists.finder,
                            &mut watch,
                        )
                    });
                    watch.lap(Pass::Custom);
                    (watch, (place, changed))
                },
            );
            let (watches, changed): (Vec<_>, Vec<_>) = outcomes.into_iter().unzip();
            changes.extend(changed);
            watch.share("custom", watches);
            let time = watch.stats.time(Pass::Custom) - before;
            match watch.stats.rules.iter_mut().find(|(name, _)| *name == rule.name) {
                Some((_, sum)) => *sum += time,
                None => watch.stats.rules.push((rule.name.clone(), time)),
            }
        }
        for (place, changed) in changes {
            changed
                .into_iter()
                .for_each(|(slot, memory)| state.agents.registry.set_memory(place, slot, memory));
        }
    }
}

/// One rule of one kind.
struct Task<'a, const D: usize> {
    state: &'a State<D>,
    scene: Scene<'a, D>,
    index: &'a SpatialIndex<D>,
    kind: usize,
    place: usize,
    rule: &'a SharedRule<D>,
}

impl<const D: usize> Task<'_, D> {
    /// Returns the memories that changed, by slot.
    fn run(
        &self,
        first: usize,
        mut sums: [[&mut [f32]; D]; 2],
        finder: &mut Finder<D>,
        watch: &mut Stopwatch,
    ) -> Vec<(u32, Memory)> {
        let Self { state, scene, place, .. } = *self;
        let (width, end, key) = (
            scene.isa.width(),
            scene.len.min(first + JOB),
            mix(Random::key(state.settings.seed, Purpose::Rule, state.steps), place as u64),
        );
        let (mut changed, mut others, mut lists) =
            (Vec::new(), Vec::new(), vec![Vec::new(); width]);
        for block in (first..end).step_by(BLOCK * width) {
            let rows = block..end.min(block + BLOCK * width);
            let follows = |row: usize| {
                state.agents.rows.kind[row] as usize == self.kind
                    && !state.status(row).has(Status::LED)
            };
            let reach =
                &Reach::of_rows(rows.clone(), width, |row| follows(row).then_some(self.rule.range))
                    [..rows.len().div_ceil(width)];
            self.index.find(scene, block, reach, finder);
            for (tile, reach) in reach.iter().enumerate().filter(|(_, reach)| reach.lanes != 0) {
                // Sorted once for the tile, they reach every lane in id order.
                others.clear();
                others.extend(finder.found.tile(tile).rows.iter().map(|&row| {
                    u64::from(state.agents.rows.slot[row as usize]) << 32 | u64::from(row)
                }));
                others.sort_unstable();
                vectorised!(scene.isa, simd => self.list(simd, block + tile * width, reach.lanes, &others, &mut lists));
                for lane in set_lanes(reach.lanes) {
                    let (row, neighbours) = (block + tile * width + lane, &lists[lane][..]);
                    let (slot, tested, kept) =
                        (state.agents.rows.slot[row], others.len() as u32, neighbours.len() as u32);
                    let (memory, random) = (
                        state.agents.registry.memory(place, slot),
                        Random::keyed(key, state.agents.registry.id(slot).number()),
                    );
                    let mut around = Surroundings {
                        rows: &state.agents.rows,
                        registry: &state.agents.registry,
                        place,
                        row,
                        neighbours,
                        random,
                        memory,
                        step: state.steps,
                        dt: state.settings.dt,
                    };
                    let steer = self.rule.rule.steer(&mut around);
                    for (sum, wish) in sums
                        .iter_mut()
                        .zip([steer.offset, steer.heading])
                        .filter(|(_, wish)| wish.0.iter().all(|part| part.is_finite()))
                    {
                        let wish = crate::math::Vector(
                            wish.0.map(|part| part.clamp(-limits::MAGNITUDE, limits::MAGNITUDE)),
                        );
                        set_point(sum, row - first, point_at(sum, row - first) + wish);
                    }
                    changed.extend((around.memory != memory).then_some((slot, around.memory)));
                    watch.stats.neighbours += u64::from(kept);
                    watch.stats.pairs_tested += u64::from(tested);
                    watch.detail.iter_mut().for_each(|detail| {
                        detail.rows.push(RowWork { row: row as u32, tested, kept })
                    });
                }
            }
        }
        changed
    }

    /// Lists the row and the offset of each neighbour of some `lanes` of the tile at `row`.
    #[inline(always)]
    fn list<S: Simd>(
        &self,
        simd: S,
        row: usize,
        lanes: u16,
        others: &[u64],
        lists: &mut [Vec<(u32, Point<D>)>],
    ) {
        lists.iter_mut().for_each(Vec::clear);
        let (here, limit) = (
            Vectors::load(simd, &self.scene.positions, row),
            Floats::splat(simd, self.rule.range * self.rule.range),
        );
        let (rows, mut offsets) = (lane_numbers(simd) + row as i32, [[0.0; MAX_LANES]; D]);
        let State { level, agents, .. } = self.state;
        let surrounds = Surrounds {
            scene: self.scene,
            level,
            kinds: &agents.rows.kind,
            teams: &agents.rows.team,
        };
        let screen = surrounds.screen(row, self.rule.range * 1.001);
        for &other in others {
            let other = other as u32;
            let apart = self
                .scene
                .space
                .between(here, Vectors::broadcast(simd, &self.scene.positions, other as usize));
            apart.store(&mut offsets, 0);
            let mut near = apart.length_squared().within(limit) & !rows.simd_eq(other as i32);
            if let Some(screen) = &screen {
                near = screen.unhidden(simd, near, apart, other as usize);
            }
            for lane in set_lanes(lanes & bits::<S>(near)) {
                lists[lane].push((other, point_at(&offsets, lane)));
            }
        }
    }
}
