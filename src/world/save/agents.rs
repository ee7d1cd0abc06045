//! What a save holds of each agent, under its number.

use minicbor::data::Type;

use crate::agents::{AgentId, Memory, Row, Status, check_position};
use crate::codec::{Fault, Reader, Stored, Writer, cases, record, require};
use crate::limits;
use crate::math::{Point, Space};
use crate::orders::{Mode, Rare, Stowed, Task, Unit};
use crate::state::State;

struct Saved<const D: usize> {
    kind: u16,
    team: u16,
    position: Point<D>,
    velocity: Point<D>,
    heading: Point<D>,
    previous: Point<D>,
    tag: u64,
    /// The bits of each number, since a rule may keep NaN.
    memory: Vec<[u32; 4]>,
    state: Standing<D>,
}

enum Standing<const D: usize> {
    /// One of a plain flock.
    Plain,
    Unit {
        mind: Box<Unit<D>>,
        status: Status,
        site: u32,
        motion: Motion<D>,
    },
    Stowed {
        status: Status,
        rare: Option<Box<Rare<D>>>,
    },
}

/// A unit's part of the columns that a plain flock does without.
struct Motion<const D: usize> {
    remainder: Point<D>,
    wanted: Point<D>,
    swerve: Point<D>,
    pushed: Point<D>,
    aim: Point<D>,
    slowing: f32,
    remaining: f32,
    beyond: f32,
    leash: f32,
    credit: f32,
    hindered: f32,
}

record!([const D: usize] Saved<D> {
    kind, team, position, velocity, heading, previous, tag, memory, state,
} check |saved| {
    require((saved.heading.length() - 1.0).abs() < 0.01, "the heading is not a unit vector")?;
    require(saved.memory.len() <= limits::RULES, "there are too many memories")
});
cases!([const D: usize] Standing<D> {
    "plain" => Plain,
    "unit" => Unit { mind, status, site, motion },
    "stowed" => Stowed { status, rare },
});
record!([const D: usize] Motion<D> {
    remainder, wanted, swerve, pushed, aim, slowing, remaining, beyond, leash, credit, hindered,
} check |motion| {
    let amounts = [motion.remaining.abs(), motion.beyond, motion.leash, motion.credit, motion.hindered];
    require(amounts.iter().all(|amount| *amount >= 0.0) && motion.slowing.abs() <= 2.0, "an amount is impossible")
});

impl<const D: usize> Motion<D> {
    fn of(state: &State<D>, row: usize) -> Self {
        let (rows, course) = (&state.rows, &state.rows.course);
        Self {
            remainder: course.remainder.get(row),
            wanted: course.wanted.get(row),
            swerve: rows.swerve.get(row),
            pushed: rows.pushed.get(row),
            aim: course.aim.get(row),
            slowing: rows.slowing[row],
            remaining: course.remaining[row],
            beyond: course.beyond[row],
            leash: course.leash[row],
            credit: course.credit[row],
            hindered: course.hindered[row],
        }
    }

    fn put(self, state: &mut State<D>, row: usize) {
        let rows = &mut state.rows;
        rows.course.remainder.set(row, self.remainder);
        rows.course.wanted.set(row, self.wanted);
        rows.swerve.set(row, self.swerve);
        rows.pushed.set(row, self.pushed);
        rows.course.aim.set(row, self.aim);
        rows.slowing[row] = self.slowing;
        rows.course.remaining[row] = self.remaining;
        rows.course.beyond[row] = self.beyond;
        rows.course.leash[row] = self.leash;
        rows.course.credit[row] = self.credit;
        rows.course.hindered[row] = self.hindered;
    }
}

pub(super) fn write<const D: usize>(state: &State<D>, out: &mut Writer) {
    out.record(|out| {
        for slot in state.registry.slots() {
            state.registry.id(slot).write(out);
            Saved::of(state, slot).write(out);
        }
    });
}

pub(super) fn read<const D: usize>(
    input: &mut Reader<'_>,
    state: &mut State<D>,
) -> Result<(), Fault> {
    input.open()?;
    while !input.take(Type::Break)? {
        let id = AgentId::read(input)?;
        Saved::read(input)
            .and_then(|saved| saved.put(id, state))
            .map_err(|fault| fault.within(id))?;
    }
    Ok(())
}

impl<const D: usize> Saved<D> {
    fn of(state: &State<D>, slot: u32) -> Self {
        let (rows, registry) = (&state.rows, &state.registry);
        let (Row { position, velocity, heading, kind, team }, previous, standing) =
            match registry.row_at(slot) {
                Some(row) => {
                    let standing =
                        state.units.get(row).map_or(Standing::Plain, |unit| Standing::Unit {
                            mind: unit.clone(),
                            status: rows.status[row],
                            site: rows.site[row],
                            motion: Motion::of(state, row),
                        });
                    (rows.get(row), rows.previous.get(row), standing)
                }
                None => {
                    let Stowed { row, status, rare } = state.stowed[&registry.id(slot)].clone();
                    (row, row.position, Standing::Stowed { status, rare })
                }
            };
        Self {
            kind: kind as u16,
            team: team as u16,
            position,
            velocity,
            heading,
            previous,
            tag: registry.tag(slot),
            memory: registry.memories(slot).into_iter().map(bytemuck::cast).collect(),
            state: standing,
        }
    }

    fn put(self, id: AgentId, state: &mut State<D>) -> Result<(), Fault> {
        let Self { position, velocity, heading, .. } = self;
        let new =
            Row { position, velocity, heading, kind: self.kind.into(), team: self.team.into() };
        let (row, extended) = (state.rows.len(), state.rows.is_extended());
        let body = state.tunings.get(usize::from(self.kind)).map(|kind| kind.body.clone());
        let body = body.ok_or_else(|| Fault::new("there is no such kind"))?;
        require(id >= state.registry.next_id(), "the ids are out of order")?;
        require(row + state.stowed.len() < limits::AGENTS, "there are too many agents")?;
        check_place(position, &state.space).and(check_place(self.previous, &state.space))?;

        state.registry.skip_to(id);
        let slot = state.registry.add(row, self.tag);
        for (place, bits) in self.memory.into_iter().enumerate() {
            state.registry.set_memory(place, slot, bytemuck::cast::<_, Memory>(bits));
        }
        match self.state {
            Standing::Stowed { status, rare } => {
                require(
                    rare.as_ref().is_none_or(|rare| rare.queue.is_empty()),
                    "a stowed agent has orders",
                )?;
                state.registry.stow(slot);
                state.stowed.insert(id, Stowed { row: new, status, rare });
                return Ok(());
            }
            Standing::Plain => {
                require(!extended && body.radius == 0.0, "it must be a unit")?;
                state.push(new, slot);
            }
            Standing::Unit { mind, status, site, motion } => {
                require(extended, "it must be plain")?;
                require(
                    status.only(Status::LAYERS | Status::FIRM) == body.status,
                    "its body is not its kind's",
                )?;
                goals(&mind).try_for_each(|goal| check_place(goal, &state.space))?;
                state.push(new, slot);
                (state.rows.status[row], state.rows.site[row], state.units[row]) =
                    (status, site, mind);
                motion.put(state, row);
            }
        }
        state.rows.previous.set(row, self.previous);
        Ok(())
    }
}

fn check_place<const D: usize>(point: Point<D>, space: &Space<D>) -> Result<(), Fault> {
    require(
        check_position("position", point, space)? == point,
        "a point is outside the wrapped world",
    )
}

/// The points on which a unit may come to stand.
fn goals<const D: usize>(unit: &Unit<D>) -> impl Iterator<Item = Point<D>> {
    let settled = match unit.mode {
        Mode::Settled { goal, .. } | Mode::Returning(goal) => Some(goal),
        _ => None,
    };
    let ordered = unit.tasks().filter_map(|(_, task)| match task {
        Task::Move(trip) => Some(trip.goal),
        Task::Align { goal, .. } | Task::Settle { goal, .. } => Some(*goal),
        _ => None,
    });
    ordered.chain(settled)
}
