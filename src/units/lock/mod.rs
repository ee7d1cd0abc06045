//! The `lock` pass: keeps or loses each target, and finds new ones for units that acquire on their own.

mod observer;

pub(crate) use self::observer::Observer;
use super::{Crowd, Event, EventKind, Lock, Sight, View, choose};
use crate::agents::{JOB, Priority, Registry, Status};
use crate::exec::{Crew, Scratch, vectorised};
use crate::math::Real;
use crate::math::lanes::*;
use crate::spatial::{BLOCK, Candidates, Reach, Scene, SpatialIndex};

/// Returns the targets that were lost and locked.
pub(super) fn run<const D: usize>(
    crowd: &Crowd<'_, D>,
    locks: &mut [Option<Box<Lock<D>>>],
    scene: Scene<'_, D>,
    index: &SpatialIndex<D>,
    scratch: &Scratch<Candidates<D>>,
    crew: Crew,
) -> Vec<Event> {
    let done = crew.map(locks.chunks_mut(JOB).enumerate(), |(number, locks)| {
        let mut job = Job {
            crowd,
            scene,
            first: number * JOB,
            locks,
            events: Vec::new(),
            shortlist: Vec::new(),
        };
        scratch.with(|candidates| job.run(index, candidates));
        job.events
    });
    done.concat()
}

/// Brings the flags of the units up to date with the events of the pass.
pub(super) fn flag(events: &[Event], registry: &Registry, status: &mut [Status]) {
    for event in events {
        let Ok(row) = registry.row(event.agent) else { continue };
        let locked = event.kind == EventKind::Locked;
        status[row] = status[row].with(Status::LOCKED, locked);
        if !locked && status[row].has(Status::CHASING) {
            status[row] = status[row] | Status::LOST;
        }
    }
}

struct Job<'a, const D: usize> {
    crowd: &'a Crowd<'a, D>,
    scene: Scene<'a, D>,
    first: usize,
    locks: &'a mut [Option<Box<Lock<D>>>],
    events: Vec<Event>,
    shortlist: Vec<u32>,
}

impl<const D: usize> Job<'_, D> {
    fn run(&mut self, index: &SpatialIndex<D>, candidates: &mut Candidates<D>) {
        let (crowd, width, end) =
            (self.crowd, self.scene.isa.width(), self.first + self.locks.len());
        let concerned = |row: &usize| crowd.status[*row].has(Status::LOCKED | Status::AUTO_LOCK);
        for block in (self.first..end).step_by(BLOCK * width) {
            let rows = block..end.min(block + BLOCK * width);
            let reach = Reach::of_rows(rows.clone(), width, |row| {
                let acquires =
                    concerned(&row) && !self.keep(row) && crowd.status[row].has(Status::AUTO_LOCK);
                crowd.tuning(row).lock.as_ref().filter(|_| acquires).map(|lock| lock.range)
            });
            if reach.iter().any(|tile| tile.lanes != 0) {
                index.find(self.scene, block, &reach[..rows.len().div_ceil(width)], candidates);
                for (tile, reach) in reach.iter().enumerate().filter(|(_, reach)| reach.lanes != 0)
                {
                    self.acquire(block + tile * width, reach.lanes, candidates.tile(tile).far);
                }
            }
        }
    }

    /// Returns whether the unit still has a target.
    fn keep(&mut self, row: usize) -> bool {
        let crowd = self.crowd;
        let Some(lock) = &mut self.locks[row - self.first] else { return false };
        let Some(target) = lock.target else { return false };
        if let (Some(observer), Ok(other)) =
            (Observer::new(crowd, row, lock.camera), crowd.registry.row(target))
            && observer.may_target(other)
        {
            // A chaser looks away to get round others, and has not lost its target by that.
            let edge = if crowd.status[row].has(Status::CHASING) {
                -2.0
            } else {
                crowd.tuning(row).keep_edge
            };
            lock.unseen = observer
                .sight(other, edge)
                .map_or(lock.unseen.map(|steps| steps.saturating_add(1)), |_| Some(0));
            if lock.unseen.is_none_or(|steps| steps as f32 * crowd.dt <= observer.settings.grace) {
                return true;
            }
        }
        lock.set(None, false);
        self.events.push(Event::of_lock(crowd.id(row), EventKind::Lost, target));
        false
    }

    fn acquire(&mut self, tile: usize, lanes: u16, candidates: &[u32]) {
        let crowd = self.crowd;
        let picks = vectorised!(self.scene.isa, simd => pick(simd, crowd, tile, lanes, candidates, &mut self.shortlist));
        for lane in set_lanes(lanes) {
            let row = tile + lane;
            let camera = self.locks[row - self.first].as_ref().and_then(|lock| lock.camera);
            let Some(observer) = Observer::new(crowd, row, camera) else { continue };
            let edge = crowd.tuning(row).lock_edge;
            let [straightest, best] = picks.map(|rows| usize::try_from(rows[lane]).ok());
            // The lanes know nothing of cameras, allies or walls, so their choice is checked.
            let sound = |pick: Option<usize>| {
                pick.is_none_or(|other| observer.sight(other, edge).is_some())
            };
            let target =
                if camera.is_none() && sound(straightest) && (best == straightest || sound(best)) {
                    best
                } else {
                    let sights: Vec<Sight> = candidates
                        .iter()
                        .filter_map(|&other| observer.sight(other as usize, edge))
                        .collect();
                    choose(&sights, observer.settings.priority).map(|sight| sight.row)
                };
            if let Some(target) = target.map(|other| crowd.id(other)) {
                self.locks[row - self.first].get_or_insert_default().set(Some(target), true);
                self.events.push(Event::of_lock(crowd.id(row), EventKind::Locked, target));
            }
        }
    }
}

/// For each lane, the row of the target most nearly ahead and that of the best, or -1. Every
/// other team counts as hostile.
#[inline(always)]
fn pick<S: Simd, const D: usize>(
    simd: S,
    crowd: &Crowd<'_, D>,
    tile: usize,
    lanes: u16,
    candidates: &[u32],
    shortlist: &mut Vec<u32>,
) -> [[i32; MAX_LANES]; 2] {
    let [mut limit, mut edge, mut by_angle] = [[-1.0; MAX_LANES]; 3];
    for lane in set_lanes(lanes) {
        if let Some(lock) = &crowd.tuning(tile + lane).lock {
            limit[lane] = lock.range * lock.range;
            edge[lane] = crowd.tuning(tile + lane).lock_edge;
            by_angle[lane] = if lock.priority == Priority::Ahead { 1.0 } else { -1.0 };
        }
    }
    let (limit, mut edge) = (Floats::load(simd, &limit, 0), Floats::load(simd, &edge, 0));
    let (positions, team) = (same_length(crowd.position.axes()), load_ints(simd, crowd.team, tile));
    let view = View {
        eye: Vectors::load(simd, &positions, tile),
        facing: Vectors::load(simd, &crowd.heading.axes(), tile),
    }
    .levelled();

    let by_angle = limit.constant(0.0).below(Floats::load(simd, &by_angle, 0));
    let (mut picks, mut count) = ([[-1; MAX_LANES]; 2], candidates.len());
    shortlist.clear();
    shortlist.extend_from_slice(candidates);
    for (round, picks) in picks.iter_mut().enumerate() {
        // First the greatest cosine, then the least distance among those in line with it.
        let (mut least, mut chosen, mut slot) = (
            Floats::splat(simd, f32::INFINITY),
            Ints::<S>::splat(simd, -1),
            Ints::<S>::splat(simd, 0),
        );
        for place in 0..std::mem::take(&mut count) {
            let other = shortlist[place] as usize;
            let offset = crowd.space.between(view.eye, Vectors::broadcast(simd, &positions, other));
            let (ahead, distance) = (view.ahead(offset), offset.length_squared());
            let open = if crowd.status[other].has(Status::UNTARGETABLE) {
                limit.constant(-1.0)
            } else {
                limit
            };
            let seen = distance.within(open)
                & edge.within(ahead)
                & !team.simd_eq(crowd.team[other] as i32);
            let (score, other_slot) = (
                if round == 0 { -ahead } else { distance },
                Ints::<S>::splat(simd, crowd.slot[other] as i32),
            );
            let better =
                seen & (score.below(least) | (score.within(least) & other_slot.simd_lt(slot)));
            // Only those nearly in line with the best so far need a second look.
            shortlist[count] = other as u32;
            count += usize::from((seen & (score.below(least + 0.01) | !by_angle)).any_true());
            least = Floats::select(better, score, least);
            chosen = better.select(Ints::<S>::splat(simd, other as i32), chosen);
            slot = better.select(other_slot, slot);
        }
        chosen.store_slice(&mut picks[..width::<S>()]);
        let found = chosen.simd_ge(0);
        if !found.any_true() {
            break;
        }
        let narrowed = found & by_angle;
        edge = Floats::select(narrowed, Sight::in_line(-least).at_least(edge), edge);
    }
    picks
}
