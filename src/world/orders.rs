//! Giving orders, and hearing how they ended.

use super::population::distinct;
use super::{Command, World};
use crate::agents::{AgentId, Status};
use crate::error::{Error, Result, check_vector};
use crate::exec::{Call, StandardFloats};
use crate::groups::Group;
use crate::limits;
use crate::math::Vector;
use crate::units::order::{Giving, Idle, Member, Mode};
use crate::units::{Event, Order, OrderId};

impl<const D: usize> World<D> {
    /// Gives one order to these agents, in place of those that they have in hand. Each agent
    /// reports its end with one [`Event`] that carries the returned id.
    ///
    /// ```
    /// use throng::{EventKind, Kind, Order, Settings, Spawn, World2, glam::vec2};
    ///
    /// let mut world = World2::new(Settings::new())?;
    /// let tank = world.add_kind(Kind::new().max_speed(3.0).max_accel(6.0))?;
    /// let id = world.spawn(Spawn::new(tank, [0.0, 0.0]))?;
    /// world.order(&[id], Order::move_to([4.0, 3.0]))?;
    /// while world.events().is_empty() {
    ///     world.step();
    /// }
    /// assert_eq!(world.events()[0].kind, EventKind::Arrived);
    /// assert_eq!(world.agent(id)?.position(), vec2(4.0, 3.0));
    /// # Ok::<(), throng::Error>(())
    /// ```
    pub fn order(&mut self, agents: &[AgentId], order: Order<D>) -> Result<OrderId> {
        let id = self.give(agents, &order, false)?;
        self.note(|_| Command::Order { agents: agents.into(), order });
        Ok(id)
    }

    /// As [`order`](Self::order), but each agent first finishes the orders that it has in hand.
    pub fn queue(&mut self, agents: &[AgentId], order: Order<D>) -> Result<OrderId> {
        let id = self.give(agents, &order, true)?;
        self.note(|_| Command::Queue { agents: agents.into(), order });
        Ok(id)
    }

    /// Has an agent follow a wanted velocity within its limits, as from a stick, until it is given
    /// another or an order. This cancels its orders. Others avoid it and do not push it.
    pub fn drive(&mut self, agent: AgentId, velocity: impl Into<[f32; D]>) -> Result<()> {
        let _floats = StandardFloats::set();
        let (row, velocity) = (self.row(agent)?, velocity.into());
        check_vector("velocity", &velocity)?;
        self.drive_row(row, velocity);
        self.note(|_| Command::Drive { agent, velocity });
        Ok(())
    }

    pub(super) fn drive_row(&mut self, row: usize, velocity: [f32; D]) {
        let mode = Mode::Idle(Idle::Driven(Vector(velocity)));
        // A stick gives a new velocity in every step, and nothing else about the unit changes then.
        if self.state.status(row).only(Status::DRIVEN | Status::ASLEEP) == Status::DRIVEN {
            return self.state.agents.units.order.agenda[row].enter(mode);
        }
        let agent = self.state.agents.id(row);
        self.state.edit(row, |units, events| {
            units.order.agenda[row].cancel_all(agent, events);
            units.order.agenda[row].enter(mode);
            units.redirect(row);
        });
    }

    /// What happened in the last step and in the calls just before it: by agent id, and for one
    /// agent in the order that it happened. The next step replaces them.
    pub fn events(&self) -> &[Event] {
        &self.state.events
    }

    fn give(&mut self, agents: &[AgentId], order: &Order<D>, queued: bool) -> Result<OrderId> {
        let _call = self.begin(Call::Orders);
        order.check()?;
        let ids = distinct(agents);
        let rows = ids.iter().map(|&agent| self.row(agent)).collect::<Result<Vec<_>>>()?;
        let (shared, agents, converging) = self.state.for_giving();
        let agendas = &agents.units.order.agenda;
        let is_full = |row: usize| agendas.get(row).is_some_and(|it| it.waiting() >= limits::QUEUE);
        if let Some((id, _)) = ids.iter().zip(&rows).find(|&(_, &row)| queued && is_full(row)) {
            let remedy =
                format!("agent {id} already has the limit of {} orders waiting", limits::QUEUE);
            return Err(Error::invalid("queue", "full", remedy));
        }
        let members = Vec::from_iter(ids.iter().zip(&rows).map(|(&id, &row)| {
            let busy = agendas.get(row).filter(|agenda| agenda.is_busy());
            let earlier = busy.filter(|_| queued);
            let position = agents.rows.position.get(row);
            Member {
                id,
                kind: &shared.tunings[agents.rows.kind[row] as usize],
                kind_number: agents.rows.kind[row],
                team: agents.rows.team[row],
                position,
                velocity: agents.rows.velocity.get(row),
                scale: agents.units.scale(row),
                heading: agents.rows.heading.get(row),
                start: earlier.and_then(|agenda| agenda.places().next_back()).unwrap_or(position),
                is_busy: busy.is_some(),
                is_queued: earlier.is_some(),
                station: agendas.get(row).and_then(|agenda| agenda.station()),
            }
        }));
        let own_goal = |row: usize| {
            agendas[row].goal().filter(|&(_, crowd)| crowd == 0.0).map(|(goal, _)| goal)
        };
        let mut giving = Giving {
            shared,
            members: &members,
            rows: &agents.rows,
            status: &agents.units.status,
            own_goal: &own_goal,
            converging,
        };
        let (tasks, group) = order.assign(&mut giving)?;

        let id = OrderId(self.state.next_order);
        self.state.next_order += 1;
        if let Some(group) = group.filter(|_| !ids.is_empty()) {
            self.state.groups.0.insert(id.0, Group { members: ids.len() as u32, ..group });
        }
        for ((agent, row), task) in ids.into_iter().zip(rows).zip(tasks) {
            self.state.edit(row, |units, events| {
                let agenda = &mut units.order.agenda[row];
                if !queued {
                    agenda.cancel_all(agent, events);
                }
                let starts_now = !agenda.is_busy();
                agenda.take_on(id, task);
                if starts_now {
                    units.redirect(row);
                }
            });
        }
        Ok(id)
    }
}
