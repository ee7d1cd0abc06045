//! The upgrade of agents and their orders. Format 1 has no groups, so each is put together again
//! from the tasks that have its order's id.

use std::sync::Arc;

use super::frozen::{self, status};
use crate::agents::{AgentId, Row, Scale, Status};
use crate::codec::{Fault, Memoised, require};
use crate::groups::{Formation, Group, Path, Shape};
use crate::level::Stream;
use crate::math::Point;
use crate::state::{State, Stowed};
use crate::units::order::{Agenda, Idle, Mode, Phase, Progress, Task, Trip, goal_key, tasks};
use crate::units::{Camera, EventKind, Lock, OrderId, View};

/// The paths that have been met so far, by their numbers.
type Paths<const D: usize> = Vec<Arc<Memoised<Path<D>>>>;

pub(super) fn add<const D: usize>(
    state: &mut State<D>,
    id: AgentId,
    old: frozen::Agent<D>,
    paths: &mut Paths<D>,
) -> Result<(), Fault> {
    let frozen::Agent { position, velocity, heading, .. } = old;
    let new = Row { position, velocity, heading, kind: old.kind.into(), team: old.team.into() };
    require(usize::from(old.kind) < state.kinds.len(), "there is no such kind")?;
    let registry = &mut state.agents.registry;
    let slot = registry.add_loaded(id, state.agents.rows.len())?;
    registry.set_tag(slot, old.tag);
    registry.set_loaded_memories(slot, old.memory)?;

    if let frozen::Standing::Stowed { status, rare } = old.state {
        let (scale, camera) =
            rare.map_or(Ok(Default::default()), |rare| scale_and_camera(&rare))?;
        let status = flags(status).only(Stowed::<D>::KEPT);
        registry.stow(slot);
        state
            .agents
            .stowed
            .insert(id, Stowed { row: new, status, scale, camera, values: Vec::new() });
        return Ok(());
    }
    let row = state.push(new, slot);
    state.agents.rows.previous.set(row, old.previous);
    match old.state {
        frozen::Standing::Unit { mind, status, motion, .. } => {
            unit(state, row, *mind, flags(status), motion, paths)
        }
        _ => Ok(()),
    }
}

fn flags(old: u32) -> Status {
    let pairs = [
        (status::LED, Status::LED),
        (status::ASLEEP, Status::ASLEEP),
        (status::MOVED, Status::MOVED),
        (status::DISTURBED, Status::DISTURBED),
        (status::UNTARGETABLE, Status::UNTARGETABLE),
        (status::AUTO_LOCK, Status::AUTO_LOCK),
    ];
    pairs.into_iter().fold(Status::NONE, |all, (bit, flag)| all.with(flag, old & bit != 0))
}

fn scale_and_camera<const D: usize>(
    old: &frozen::Rare<D>,
) -> Result<(Scale, Option<Camera<D>>), Fault> {
    let scale = Scale::new().speed(old.scale.speed).accel(old.scale.accel).turn(old.scale.turn);
    scale.check()?;
    Ok((scale, old.camera.as_ref().map(|old| Camera(View { eye: old.eye, facing: old.facing }))))
}

fn unit<const D: usize>(
    state: &mut State<D>,
    row: usize,
    old: frozen::Unit<D>,
    flags: Status,
    motion: frozen::Motion<D>,
    paths: &mut Paths<D>,
) -> Result<(), Fault> {
    let mut lock =
        Lock { target: old.lock.target.map(AgentId), unseen: old.lock.unseen, ..Lock::default() };
    let mut upgrade = Upgrade { position: state.agents.rows.position.get(row), state, paths };
    let mut agenda = Agenda::default();
    agenda.enter(upgrade.mode(old.mode)?);
    let mut knock = Point::ZERO;
    if let Some(rare) = old.rare {
        let scale;
        (scale, lock.camera) = scale_and_camera(&rare)?;
        upgrade.state.set_scale(row, scale);
        knock = rare.knock;
        require(rare.queue.is_empty() || agenda.is_busy(), "orders wait behind none")?;
        for (order, task) in rare.queue {
            agenda.take_on(OrderId(order), upgrade.task(order, task)?);
        }
    }
    let frozen::Progress { best, stalled, weary, .. } = old.progress;
    agenda.progress = Progress { best, stalled, patience_used: weary, ..Progress::default() };

    let limit = old.limit.map(|name| name.parse()).transpose()?;
    let flags = flags
        .with(Status::LED, false)
        .with(Status::LOCKED, lock.target.is_some())
        .with(Status::KNOCKED, knock != Point::ZERO)
        .with(Status::CLEARING, old.clearing);
    state.agents.rows.remainder.set(row, motion.remainder, row + 1);
    state.edit(row, |units, _| {
        *units.order.agenda[row] = agenda;
        units.lock[row] = (lock.target.is_some() || lock.camera.is_some()).then(|| Box::new(lock));
        units.navigation.wanted.set(row, motion.wanted);
        units.avoidance.swerve.set(row, motion.swerve);
        units.avoidance.slowing[row] = motion.slowing;
        units.locomotion.limit[row] = limit;
        units.locomotion.effects[row].iter_mut().for_each(|effects| effects.knock = knock);
        units.contacts.pushed.set(row, motion.pushed);
    });
    let status = &mut state.agents.units.status[row];
    *status = status.with(Status::MOVED | Status::DISTURBED, false) | flags;
    Ok(())
}

struct Upgrade<'a, const D: usize> {
    state: &'a mut State<D>,
    paths: &'a mut Paths<D>,
    position: Point<D>,
}

impl<const D: usize> Upgrade<'_, D> {
    fn mode(&mut self, old: frozen::Mode<D>) -> Result<Mode<D>, Fault> {
        Ok(Mode::Idle(match old {
            frozen::Mode::Busy { order, task } => {
                return Ok(Mode::Busy(OrderId(order), self.task(order, task)?));
            }
            frozen::Mode::Free => Idle::Free,
            frozen::Mode::Driven { velocity } => Idle::Driven(velocity),
            frozen::Mode::Resting => Idle::Resting,
            frozen::Mode::Settled { goal, own } => Idle::Settled { goal, own },
            frozen::Mode::Returning { goal } => Idle::Returning(goal),
        }))
    }

    fn task(&mut self, order: u64, old: frozen::Task<D>) -> Result<Task<D>, Fault> {
        Ok(match old {
            frozen::Task::Move { trip } => self.trip(order, trip)?,
            frozen::Task::Settle { goal, facing, ending } => {
                self.end_of_move(order, goal, facing, Phase::Settling(ending.parse()?))
            }
            frozen::Task::Align { goal, heading, ending } => {
                self.end_of_move(order, goal, Some(heading), Phase::Aligning(ending.parse()?))
            }
            frozen::Task::Stop { ending } => match ending.parse()? {
                EventKind::Arrived => Task::Stop(tasks::Stop),
                // It was a move, whose goal has been forgotten.
                ending => self.end_of_move(order, self.position, None, Phase::Stopping(ending)),
            },
            frozen::Task::Brake { distance } => Task::Brake(tasks::Brake { distance, speed: 0.0 }),
            frozen::Task::Face { heading, turn, left } => {
                Task::Face(tasks::Face { heading, turn: turn.parse()?, left })
            }
            frozen::Task::Chase { range, quarry } => {
                Task::Chase(tasks::Chase::new(range, quarry.is_some()))
            }
            frozen::Task::Hold => Task::Hold(tasks::Hold::default()),
            frozen::Task::Resume => Task::Resume(tasks::Resume),
        })
    }

    /// Counts a member of the group of an order.
    fn join(&mut self, order: u64, goal: Point<D>, facing: Option<f32>) -> &mut Group<D> {
        let group =
            self.state.groups.0.entry(order).or_insert(Group::new(goal, Formation::default()));
        group.members += 1;
        group.formation.facing = group.formation.facing.or(facing);
        group
    }

    fn end_of_move(
        &mut self,
        order: u64,
        goal: Point<D>,
        facing: Option<f32>,
        phase: Phase,
    ) -> Task<D> {
        self.join(order, goal, facing);
        let trip = Trip { goal, hub: goal, crowd: 0.0, party: goal_key(goal), phase };
        Task::Move(tasks::Move { trip, place: None })
    }

    fn trip(&mut self, order: u64, old: frozen::Trip<D>) -> Result<Task<D>, Fault> {
        let path = match old.path {
            Some(frozen::Path::First(legs)) => {
                self.paths.push(Arc::new(Path(legs).into()));
                self.paths.last().cloned()
            }
            Some(frozen::Path::Again(number)) => Some(
                self.paths
                    .get(number)
                    .ok_or_else(|| Fault::new("a path refers to nothing"))?
                    .clone(),
            ),
            None => None,
        };
        let hub = old.group.as_ref().map_or(old.goal, |group| group.hub);
        let group = self.join(order, hub, old.facing);
        (group.goal, group.top_speed) = (hub, old.top_speed);
        group.formation.match_speed = old.top_speed.is_finite();
        // The shape was not kept, but the slots were.
        group.formation.shape = if old.goal == hub { group.formation.shape } else { Shape::Keep };
        group.stream = old.group.map(|frozen::Group { hub, breadth, .. }| Stream { hub, breadth });

        let trip = Trip {
            goal: old.goal,
            hub,
            crowd: old.crowd,
            party: old.party,
            phase: Phase::Travelling,
        };
        let Some(path) = path else { return Ok(Task::Move(tasks::Move { trip, place: None })) };
        let after = u32::try_from(path.0.len())
            .ok()
            .and_then(|len| len.checked_sub(1)?.checked_sub(old.passed));
        let after = after.ok_or_else(|| Fault::new("it is past its last waypoint"))?;
        group.path = Some(path);
        Ok(Task::Waypoints(tasks::Waypoints { after, trip }))
    }
}
