//! The `lock` pass: keeps or loses each target, finds new ones for units that acquire on their
//! own, and tells chasers where theirs are.

mod observer;

pub(crate) use self::observer::Observer;
use crate::agents::{AgentId, JOB, Priority, Status};
use crate::exec::{Crew, Isa, Scratch, vectorised};
use crate::math::lanes::*;
use crate::math::{Point, Real};
use crate::orders::{Event, EventKind, Lock, Mode, Quarry, Sight, Task, Unit, View, choose};
use crate::spatial::{BLOCK, Candidates, Reach, Scene, SpatialIndex};
use crate::state::State;

pub(super) fn run<const D: usize>(
    state: &mut State<D>,
    index: &SpatialIndex<D>,
    scratch: &Scratch<Candidates<D>>,
    isa: Isa,
    crew: Crew,
) {
    let mut units = std::mem::take(&mut state.units);
    let scene = state.scene(isa);
    let outcomes = crew.map(units.chunks_mut(JOB).enumerate(), |(number, units)| {
        let mut job = Job {
            state,
            scene,

            first: number * JOB,
            units,
            events: Vec::new(),
            changed: Vec::new(),
            shortlist: Vec::new(),
        };
        scratch.with(|candidates| job.run(index, candidates));
        (job.events, job.changed)
    });
    state.units = units;
    for (events, changed) in outcomes {
        state.next_events.extend(events);
        changed.into_iter().for_each(|(row, status)| state.rows.status[row] = status);
    }
}

struct Job<'a, const D: usize> {
    state: &'a State<D>,
    scene: Scene<'a, D>,

    first: usize,
    units: &'a mut [Box<Unit<D>>],
    events: Vec<Event>,
    changed: Vec<(usize, Status)>,
    shortlist: Vec<u32>,
}

impl<const D: usize> Job<'_, D> {
    fn run(&mut self, index: &SpatialIndex<D>, candidates: &mut Candidates<D>) {
        let (state, width, end) =
            (self.state, self.scene.isa.width(), self.first + self.units.len());
        let concerned = |row: &usize| {
            state.rows.status[*row].has(Status::LOCKED | Status::AUTO_LOCK | Status::CHASING)
        };
        for block in (self.first..end).step_by(BLOCK * width) {
            let rows = block..end.min(block + BLOCK * width);
            let reach = Reach::of_rows(rows.clone(), width, |row| {
                let acquires = concerned(&row)
                    && !self.keep(row)
                    && state.rows.status[row].has(Status::AUTO_LOCK);
                state.tuning(row).lock.as_ref().filter(|_| acquires).map(|lock| lock.range)
            });
            if reach.iter().any(|tile| tile.lanes != 0) {
                index.find(self.scene, block, &reach[..rows.len().div_ceil(width)], candidates);
                for (tile, reach) in reach.iter().enumerate().filter(|(_, reach)| reach.lanes != 0)
                {
                    self.acquire(block + tile * width, reach.lanes, candidates.tile(tile).far);
                }
            }
            rows.filter(concerned).for_each(|row| self.brief(row));
        }
    }

    fn id(&self, row: usize) -> AgentId {
        self.state.registry.id(self.state.rows.slot[row])
    }

    /// Returns whether the unit still has a target.
    fn keep(&mut self, row: usize) -> bool {
        let (state, unit) = (self.state, &mut self.units[row - self.first]);
        let Some(target) = unit.lock.target else { return false };
        let chasing = state.rows.status[row].has(Status::CHASING);
        if let (Some(observer), Ok(other)) =
            (Observer::new(state, row, unit.camera()), state.registry.row(target))
            && observer.may_target(other)
        {
            // A chaser looks away to get round others, and has not lost its target by that.
            let edge = if chasing { -2.0 } else { state.tuning(row).keep_edge };
            unit.lock.unseen = observer
                .sight(other, edge)
                .map_or(unit.lock.unseen.map(|steps| steps.saturating_add(1)), |_| Some(0));
            if unit
                .lock
                .unseen
                .is_none_or(|steps| steps as f32 * state.dt <= observer.settings.grace)
            {
                return true;
            }
        }
        let id = state.registry.id(state.rows.slot[row]);
        unit.lock = Lock::default();
        self.events.push(Event::of_lock(id, EventKind::Lost, target));
        if chasing {
            unit.finish(id, EventKind::Cancelled, Mode::Resting, &mut self.events);
        }
        false
    }

    fn acquire(&mut self, tile: usize, lanes: u16, candidates: &[u32]) {
        let state = self.state;
        let picks = vectorised!(self.scene.isa, simd => pick(simd, state, tile, lanes, candidates, &mut self.shortlist));
        for lane in set_lanes(lanes) {
            let row = tile + lane;
            let camera = self.units[row - self.first].camera();
            let Some(observer) = Observer::new(state, row, camera) else { continue };
            let edge = state.tuning(row).lock_edge;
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
            if let Some(target) = target.map(|other| self.id(other)) {
                self.units[row - self.first].lock = Lock { target: Some(target), unseen: Some(0) };
                self.events.push(Event::of_lock(self.id(row), EventKind::Locked, target));
            }
        }
    }

    /// Tells a chaser where its target is, and brings the unit's flags up to date.
    fn brief(&mut self, row: usize) {
        let (state, id) = (self.state, self.id(row));
        let (rows, unit) = (&state.rows, &mut self.units[row - self.first]);
        let mut status = rows.status[row];
        if status.has(Status::CHASING) {
            let target = unit.lock.target.and_then(|target| state.registry.row(target).ok());
            if let Mode::Busy(_, Task::Chase { range, quarry }) = &mut unit.mode {
                let had_one = quarry.is_some();
                *quarry = target.map(|other| sighting(state, row, other, *range));
                // A unit that acquires on its own waits for its first target.
                if target.is_none() && (had_one || !status.has(Status::AUTO_LOCK)) {
                    unit.finish(id, EventKind::Cancelled, Mode::Resting, &mut self.events);
                }
            }
            status = unit.status(status) | status.only(Status::MOVED | Status::FELT);
        }
        status = status.with(Status::LOCKED, unit.lock.target.is_some());
        if status != rows.status[row] {
            self.changed.push((row, status));
        }
    }
}

fn sighting<const D: usize>(state: &State<D>, row: usize, other: usize, range: f32) -> Quarry<D> {
    let rows = &state.rows;
    let offset = state.space.between(rows.position.get(row), rows.position.get(other));
    let (bodies, fleeing) = (
        rows.radius[row] + rows.radius[other],
        rows.velocity.get(other).dot(offset.direction_or(Point::ZERO)),
    );
    let slack = (0.04 * rows.radius[row]).at_least(1e-3 * (bodies + range));
    Quarry { offset, reach: bodies + range, slack, fleeing: fleeing.at_least(0.0) }
}

/// For each lane, the row of the target most nearly ahead and that of the best, or -1. Every
/// other team counts as hostile.
#[inline(always)]
fn pick<S: Simd, const D: usize>(
    simd: S,
    state: &State<D>,

    tile: usize,
    lanes: u16,
    candidates: &[u32],
    shortlist: &mut Vec<u32>,
) -> [[i32; MAX_LANES]; 2] {
    let rows = &state.rows;
    let [mut limit, mut edge, mut by_angle] = [[-1.0; MAX_LANES]; 3];
    for lane in set_lanes(lanes) {
        if let Some(lock) = &state.tuning(tile + lane).lock {
            limit[lane] = lock.range * lock.range;
            edge[lane] = state.tuning(tile + lane).lock_edge;
            by_angle[lane] = if lock.priority == Priority::Ahead { 1.0 } else { -1.0 };
        }
    }
    let (limit, mut edge) = (Floats::load(simd, &limit, 0), Floats::load(simd, &edge, 0));
    let (positions, team) = (same_length(rows.position.axes()), load_ints(simd, &rows.team, tile));
    let view = View {
        eye: Vectors::load(simd, &positions, tile),
        facing: Vectors::load(simd, &rows.heading.axes(), tile),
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
            let offset = state.space.between(view.eye, Vectors::broadcast(simd, &positions, other));
            let (ahead, distance) = (view.ahead(offset), offset.length_squared());
            let open = if rows.status[other].has(Status::UNTARGETABLE) {
                limit.constant(-1.0)
            } else {
                limit
            };
            let seen =
                distance.within(open) & edge.within(ahead) & !team.simd_eq(rows.team[other] as i32);
            let (score, other_slot) = (
                if round == 0 { -ahead } else { distance },
                Ints::<S>::splat(simd, rows.slot[other] as i32),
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
