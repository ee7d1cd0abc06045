//! A unit's order in hand, and those that wait.

use std::collections::VecDeque;

use super::duty::{Duty, Notice};
use super::unit::Unit;
use super::{Idle, Progress, Task};
use crate::agents::{AgentId, Status, Tuning};
use crate::codec::{cases, record, require};
use crate::limits;
use crate::math::Point;
use crate::units::messages::Felt;
use crate::units::shared::Job;
use crate::units::{Event, EventKind, Gait, OrderId, Target};

#[derive(Debug, Default)]
pub(crate) struct Agenda<const D: usize> {
    pub mode: Mode<D>,
    pub progress: Progress,
    /// How often it has gone back to its goal, since it was last moved by anybody who was not doing the same.
    pub(super) returns: u8,
    /// The digest of the last order that it took up, if that was a move.
    party: u32,
    /// What the host was last told of its target.
    reported: Option<Box<Notice>>,
    queue: VecDeque<(OrderId, Task<D>)>,
}

reusing_clone!([const D: usize] Agenda<D> { mode, progress, returns, party, reported, queue });
record!([const D: usize] Agenda<D> { mode, progress, returns, party, reported, queue } check |agenda| {
    require(agenda.queue.is_empty() || agenda.is_busy(), "orders wait behind none")?;
    require(agenda.queue.len() <= limits::QUEUE, "the queue is too long")
});

#[derive(Debug, Clone)]
pub(crate) enum Mode<const D: usize> {
    Busy(OrderId, Task<D>),
    Idle(Idle<D>),
}

cases!([const D: usize] Mode<D> { "busy" => Busy(order, task), "idle" => Idle(how) });

impl<const D: usize> Default for Mode<D> {
    fn default() -> Self {
        Self::Idle(Idle::Free)
    }
}

impl<const D: usize> Agenda<D> {
    #[inline]
    pub(in crate::units) fn duty(&self) -> &dyn Duty<D> {
        match &self.mode {
            Mode::Busy(_, task) => task.duty(),
            Mode::Idle(idle) => idle,
        }
    }

    /// The duty in hand and its unit, whose position and speed are still to be set.
    #[inline]
    pub(super) fn at_work<'a>(
        &'a mut self,
        job: &Job<'a, D>,
        row: usize,
        gait: Gait,
        status: Status,
        felt: Felt,
    ) -> (&'a mut dyn Duty<D>, Unit<'a, D>) {
        let has_more = self.waiting() > 0;
        let (duty, group): (&mut dyn Duty<D>, _) = match &mut self.mode {
            Mode::Busy(id, task) => (task.duty_mut(), job.shared.groups.get(id.0)),
            Mode::Idle(idle) => (idle, None),
        };
        let unit = Unit {
            shared: job.shared,
            kind: job.tuning(row),
            kind_number: job.kinds[row],
            team: job.teams[row],
            gait,
            position: Point::ZERO,
            speed: 0.0,
            status,
            felt,
            group,
            progress: &mut self.progress,
            returns: &mut self.returns,
            has_more,
            is_fresh: false,
        };
        (duty, unit)
    }

    pub fn is_busy(&self) -> bool {
        matches!(self.mode, Mode::Busy(..))
    }

    pub fn waiting(&self) -> usize {
        self.queue.len()
    }

    /// The order in hand, then those that wait.
    pub fn tasks(&self) -> impl DoubleEndedIterator<Item = (OrderId, &Task<D>)> {
        let current = if let Mode::Busy(id, task) = &self.mode { Some((*id, task)) } else { None };
        current.into_iter().chain(self.queue.iter().map(|(id, task)| (*id, task)))
    }

    /// The points on which it will come to stand, in order.
    pub fn places(&self) -> impl DoubleEndedIterator<Item = Point<D>> {
        self.duty()
            .place()
            .into_iter()
            .chain(self.queue.iter().filter_map(|(_, task)| task.duty().place()))
    }

    /// Its flags among [`Status::OF_DUTY`].
    #[inline]
    pub fn status(&self) -> Status {
        self.duty().status()
    }

    #[inline]
    pub fn site(&self) -> u32 {
        self.duty().site()
    }

    /// The range at which a unit of this `kind` fights, or -1.
    #[inline]
    pub fn reach(&self, kind: &Tuning<D>) -> f32 {
        self.duty().reach(kind).unwrap_or(-1.0)
    }

    /// What it can strike from where it is.
    pub fn in_range(&self) -> Option<Target> {
        self.duty().in_range()
    }

    /// Reports a change in how it stands to its target.
    #[inline]
    pub(super) fn tell(&mut self, agent: AgentId, notice: Option<Notice>, events: &mut Vec<Event>) {
        if self.reported.as_deref() == notice.as_ref() {
            return;
        }
        if let Some((EventKind::InRange, target)) = self.reported.as_deref() {
            events.push(Event::about(agent, EventKind::OutOfRange, *target));
        }
        events.extend(notice.map(|(kind, target)| Event::about(agent, kind, target)));
        self.reported = notice.map(Box::new);
    }

    /// The point that it makes straight for in the end, and the radius of the crowd that shares it.
    pub fn goal(&self) -> Option<(Point<D>, f32)> {
        let duty = self.duty();
        duty.crowd().and_then(|crowd| Some((duty.place()?, crowd)))
    }

    /// Whether it has settled at `position`, which is a goal of its own.
    pub fn owns(&self, position: Point<D>) -> bool {
        matches!(self.mode, Mode::Idle(Idle::Settled { own: true, goal }) if goal == position)
    }

    /// The digest of its last move and the place that it gave, if it still makes for that or stands there.
    pub fn station(&self) -> Option<(u32, Point<D>)> {
        let place = self.duty().place().filter(|_| !self.status().has(Status::MARCHING))?;
        Some((self.party, place))
    }

    pub fn enter(&mut self, mode: Mode<D>) {
        if let Mode::Busy(_, task) = &mode {
            self.party = if let Task::Move(task) = task { task.trip.party } else { 0 };
        }
        self.mode = mode;
        (self.progress, self.returns) = (Progress::default(), 0);
    }

    /// Starts `task`, or queues it behind the order in hand.
    pub fn take_on(&mut self, id: OrderId, task: Task<D>) {
        match task {
            task if self.is_busy() => self.queue.push_back((id, task)),
            Task::Resume(_) => self.enter(Mode::Idle(Idle::Free)),
            task => self.enter(Mode::Busy(id, task)),
        }
    }

    /// Ends the order in hand with `kind`, and starts the next. With none, it is `idle`.
    pub fn finish(
        &mut self,
        agent: AgentId,
        kind: EventKind,
        idle: Idle<D>,
        events: &mut Vec<Event>,
    ) {
        self.tell(agent, None, events);
        if let Mode::Busy(id, task) = &self.mode {
            let building = if let Task::Approach(task) = task { Some(task.building) } else { None };
            events.push(Event { building, ..Event::ending(agent, kind, *id) });
        }
        self.enter(Mode::Idle(idle));
        while !self.is_busy()
            && let Some((id, task)) = self.queue.pop_front()
        {
            self.take_on(id, task);
        }
    }

    pub fn cancel_all(&mut self, agent: AgentId, events: &mut Vec<Event>) {
        while self.is_busy() {
            self.finish(agent, EventKind::Cancelled, Idle::Resting, events);
        }
    }

    /// Starts afresh after the unit has been put somewhere else. It does not walk back.
    pub fn relocate(&mut self) {
        let mode = match std::mem::take(&mut self.mode) {
            Mode::Idle(Idle::Settled { .. } | Idle::Returning(_)) => Mode::Idle(Idle::Resting),
            mode => mode,
        };
        self.enter(mode);
    }
}
