//! Reading and changing many agents in one call, for a host that works in whole arrays. A call that
//! is refused for one agent changes none. If an agent comes twice, its last entry holds.

use super::{Command, World};
use crate::agents::{AgentId, Steer};
use crate::error::{Error, Result, check_between, check_limit, check_vector};
use crate::exec::Call;
use crate::flock::NeighbourLists;
use crate::limits;
use crate::math::Vector;
use crate::wording::suggest;

impl<const D: usize> World<D> {
    /// The names of the values that the kinds have, or have had, in the order in which they first came.
    pub fn value_names(&self) -> &[String] {
        &self.state.values
    }

    /// The place of one of those names.
    #[doc(hidden)]
    pub fn value_index(&self, name: &str) -> Result<usize> {
        self.state.values.iter().position(|known| known == name).ok_or_else(|| {
            let hint = suggest(name, self.state.values.iter().map(String::as_str));
            Error::invalid("name", format!("{name:?}"), format!("no kind has such a value: {hint}"))
        })
    }

    /// Sets one of their kinds' [`values`](field@crate::Kind::values) for these agents. An agent whose
    /// kind lacks it must be given NaN.
    pub fn set_values(&mut self, name: &str, agents: &[AgentId], numbers: &[f32]) -> Result<()> {
        let _call = self.begin(Call::Edits);
        let (rows, column) = (self.rows_for(agents, "numbers", numbers)?, self.value_index(name)?);
        let state = &mut self.state;
        let has = Vec::from_iter(
            state.tunings.iter().map(|kind| kind.formulas.columns().any(|own| own == column)),
        );
        let has_it = |row: usize| has[state.agents.rows.kind[row] as usize];
        for ((&row, number), agent) in rows.iter().zip(numbers).zip(agents) {
            let remedy = match has_it(row) {
                true if !number.is_finite() => format!("give agent {agent} a finite number"),
                false if !number.is_nan() => format!(
                    "the kind of agent {agent} has no `{name}`: leave it out, or give it NaN"
                ),
                _ => continue,
            };
            return Err(Error::invalid("value", number, remedy));
        }
        let given = rows.into_iter().zip(numbers).filter(|(_, number)| !number.is_nan());
        given.for_each(|(row, &number)| state.agents.rows.values.set(column, row, number));
        self.note(|_| Command::SetValues {
            name: name.into(),
            agents: agents.into(),
            numbers: numbers.into(),
        });
        Ok(())
    }

    /// [Teleports](Self::teleport) each of these agents.
    pub fn set_positions(&mut self, agents: &[AgentId], positions: &[[f32; D]]) -> Result<()> {
        let _call = self.begin(Call::Edits);
        let (rows, all) = (self.rows_for(agents, "positions", positions)?, &self.state.agents.rows);
        let mut places = Vec::with_capacity(rows.len());
        for (&row, &position) in rows.iter().zip(positions) {
            places.push(self.place([all.kind[row], all.team[row]], position)?);
        }
        rows.into_iter().zip(places).for_each(|(row, place)| self.relocate(row, place));
        self.note(|_| Command::SetPositions { agents: agents.into(), positions: positions.into() });
        Ok(())
    }

    /// Gives each of these agents a velocity, and turns it to face along that unless it is zero.
    /// Its limits apply from the next step on.
    pub fn set_velocities(&mut self, agents: &[AgentId], velocities: &[[f32; D]]) -> Result<()> {
        let _call = self.begin(Call::Edits);
        let (rows, state) = (self.rows_for(agents, "velocities", velocities)?, &mut self.state);
        velocities.iter().try_for_each(|velocity| check_vector("velocity", velocity))?;
        for (row, &velocity) in rows.into_iter().zip(velocities) {
            let all = &mut state.agents.rows;
            all.velocity.set(row, Vector(velocity));
            all.heading.set(row, Vector(velocity).direction_or(all.heading.get(row)));
            if state.agents.has_units() {
                state.wake(row);
            }
        }
        self.note(|_| Command::SetVelocities {
            agents: agents.into(),
            velocities: velocities.into(),
        });
        Ok(())
    }

    /// [Drives](Self::drive) each of these agents.
    pub fn drive_many(&mut self, agents: &[AgentId], velocities: &[[f32; D]]) -> Result<()> {
        let _call = self.begin(Call::Orders);
        let rows = self.rows_for(agents, "velocities", velocities)?;
        velocities.iter().try_for_each(|velocity| check_vector("velocity", velocity))?;
        // A unit has much state, which is far quicker to go through in the order of its rows.
        let (mut by_row, earlier) = (vec![None; self.len()], self.state.next_events.len());
        rows.into_iter().zip(velocities).for_each(|(row, velocity)| by_row[row] = Some(velocity));
        for (row, velocity) in by_row.into_iter().enumerate() {
            velocity.into_iter().for_each(|&velocity| self.drive_row(row, velocity));
        }
        self.state.next_events[earlier..].sort_by_key(|event| event.agent);
        self.note(|_| Command::DriveMany { agents: agents.into(), velocities: velocities.into() });
        Ok(())
    }

    /// Asks something of each of these agents for the next step alone, as one more of its rules
    /// would. It replaces what has been asked since the last step. An agent under orders ignores it.
    pub fn steer(&mut self, agents: &[AgentId], wishes: &[Steer<D>]) -> Result<()> {
        let _call = self.begin(Call::Orders);
        let (rows, state) = (self.rows_for(agents, "wishes", wishes)?, &mut self.state);
        for wish in wishes {
            check_vector("offset", &wish.offset.0)?;
            check_vector("heading", &wish.heading.0)?;
        }
        for (row, wish) in rows.into_iter().zip(wishes) {
            let (len, all) = (state.agents.rows.len(), &mut state.agents.rows);
            all.steered_offset.set(row, wish.offset, len);
            all.steered_heading.set(row, wish.heading, len);
            if state.status(row).has(crate::agents::Status::ASLEEP) {
                state.wake(row);
            }
        }
        self.note(|_| Command::Steer { agents: agents.into(), wishes: wishes.into() });
        Ok(())
    }

    /// Every agent's neighbours, as a rule with this `range` and `nearest` would see them now. With
    /// `nearest` the range may be infinite. It uses the world's index, and changes nothing in the world.
    pub fn neighbour_lists(
        &mut self,
        range: f32,
        nearest: Option<usize>,
    ) -> Result<NeighbourLists> {
        let _call = self.begin(Call::Queries);
        match nearest {
            Some(count) => check_limit("range", range).and(check_between(
                "nearest",
                count as f32,
                1.0,
                limits::NEAREST as f32,
            ))?,
            None => crate::agents::check_range("range", range, &self.state.space)?,
        }
        let lists = self.pipeline.neighbour_lists(
            &mut self.state,
            range.min(limits::ANY_RANGE),
            nearest.unwrap_or(0),
        );
        lists.ok_or_else(|| {
            Error::invalid(
                "range",
                range,
                "the system will not give the memory for so many neighbours",
            )
        })
    }

    /// The rows of some `agents`, for each of whom there must be one of the `entries`.
    fn rows_for<T>(
        &self,
        agents: &[AgentId],
        name: &'static str,
        entries: &[T],
    ) -> Result<Vec<usize>> {
        if agents.len() != entries.len() {
            let remedy = format!("give one for each of the {} agents", agents.len());
            return Err(Error::invalid(name, format!("{} long", entries.len()), remedy));
        }
        let mut rows = Vec::with_capacity(agents.len());
        for &agent in agents {
            rows.push(self.row(agent)?);
        }
        Ok(rows)
    }
}
