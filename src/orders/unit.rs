//! What an agent remembers once it takes orders, locks on or has a body.

use std::collections::VecDeque;

use super::{Camera, Event, EventKind, Limit, Lock, Order, OrderId, Task, site_of};
use crate::agents::{AgentId, Row, Scale, Status};
use crate::level::Way;
use crate::math::Point;

#[derive(Debug, Default)]
pub(crate) struct Unit<const D: usize> {
    pub mode: Mode<D>,
    /// Whether it is driving straight on to get its goal out of its turning circle.
    pub clearing: bool,
    pub progress: Progress,
    pub lock: Lock,
    /// What held it back in the last step.
    pub limit: Option<Limit>,
    /// The part of its last step that a wall took away.
    pub slip: f32,
    /// Its route on a map.
    pub way: Option<Box<Way>>,
    pub rare: Option<Box<Rare<D>>>,
}

reusing_clone!([const D: usize] Unit<D> { mode, clearing, progress, lock, limit, slip, way, rare });

/// What is kept of an agent while it is out of the world.
#[derive(Clone)]
pub(crate) struct Stowed<const D: usize> {
    pub row: Row<D>,
    pub status: Status,
    pub rare: Option<Box<Rare<D>>>,
}

/// What few units have.
#[derive(Debug, Clone, Default)]
pub(crate) struct Rare<const D: usize> {
    pub queue: VecDeque<(OrderId, Task<D>)>,
    pub camera: Option<Camera<D>>,
    pub scale: Scale,
    /// The velocity of a knock-back.
    pub knock: Point<D>,
}

#[derive(Debug, Clone, Default)]
pub(crate) enum Mode<const D: usize> {
    /// Following its kind's flock rules, or coasting.
    #[default]
    Free,
    /// Carrying out an order.
    Busy(OrderId, Task<D>),
    /// Following the velocity that the host wants.
    Driven(Point<D>),
    /// Done with its orders.
    Resting,
    /// Done with a move to `goal`. If the goal is its `own`, it goes back when it is pushed off.
    Settled { goal: Point<D>, own: bool },
    /// On its way back.
    Returning(Point<D>),
}

/// How a unit is getting on.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Progress {
    /// The least length of the way that has been left.
    pub best: f32,
    /// The length that was left when it last took note.
    pub last: f32,
    /// Seconds of being obstructed since then. At rest, seconds since it was last disturbed.
    pub stalled: f32,
    /// The part of its patience that this has used up.
    pub weary: f32,
    /// Whether something that may yet clear has held it up since then.
    pub patient: bool,
    /// Seconds for which it will still back away from oncoming traffic.
    pub retreat: f32,
    /// The side on which it is working round an obstacle: 1 for left, -1 for right, or 0.
    pub detour: i8,
}

impl Default for Progress {
    fn default() -> Self {
        Self {
            best: f32::INFINITY,
            last: 0.0,
            stalled: 0.0,
            weary: 0.0,
            patient: false,
            retreat: 0.0,
            detour: 0,
        }
    }
}

impl<const D: usize> Unit<D> {
    /// The order in hand, then those that wait.
    pub fn tasks(&self) -> impl DoubleEndedIterator<Item = (OrderId, &Task<D>)> {
        let current = if let Mode::Busy(id, task) = &self.mode { Some((*id, task)) } else { None };
        let waiting = self.rare.iter().flat_map(|rare| &rare.queue);
        current.into_iter().chain(waiting.map(|(id, task)| (*id, task)))
    }

    pub fn orders(&self) -> impl Iterator<Item = (OrderId, Order<D>)> {
        self.tasks().map(|(id, task)| (id, task.to_order()))
    }

    pub fn waiting(&self) -> usize {
        self.rare.as_ref().map_or(0, |rare| rare.queue.len())
    }

    pub fn camera(&self) -> Option<Camera<D>> {
        self.rare.as_ref()?.camera
    }

    #[inline]
    pub fn scale(&self) -> Scale {
        self.rare.as_ref().map_or_else(Scale::default, |rare| rare.scale)
    }

    /// The point that it is making for in the end, and the radius of the group that shares it.
    pub fn goal(&self) -> Option<(Point<D>, f32)> {
        match &self.mode {
            Mode::Busy(_, Task::Move(trip)) if trip.waypoint().is_none() => {
                Some((trip.goal, trip.crowd))
            }
            Mode::Returning(goal) => Some((*goal, 0.0)),
            _ => None,
        }
    }

    /// The digest of the goal that it is making for or has settled at, or zero.
    #[inline]
    pub fn site(&self) -> u32 {
        match self.mode {
            Mode::Busy(_, Task::Move(ref trip)) => trip.party,
            Mode::Settled { goal, .. }
            | Mode::Busy(_, Task::Settle { goal, .. } | Task::Align { goal, .. }) => site_of(goal),
            _ => 0,
        }
    }

    pub fn enter(&mut self, mode: Mode<D>) {
        self.mode = mode;
        self.clearing = false;
        self.way = None;
        self.progress = Progress::default();
    }

    /// Starts `task`, or queues it behind the order in hand.
    pub fn take_on(&mut self, id: OrderId, task: Task<D>) {
        match (&self.mode, task) {
            (Mode::Busy(..), task) => self.rare.get_or_insert_default().queue.push_back((id, task)),
            (_, Task::Resume) => self.enter(Mode::Free),
            (_, task) => self.enter(Mode::Busy(id, task)),
        }
    }

    /// Ends the order in hand with `kind`, and starts the next. With none, it enters `idle`.
    pub fn finish(
        &mut self,
        agent: AgentId,
        kind: EventKind,
        idle: Mode<D>,
        events: &mut Vec<Event>,
    ) {
        if let Mode::Busy(id, _) = self.mode {
            events.push(Event::ending(agent, kind, id));
        }
        self.enter(idle);
        while !matches!(self.mode, Mode::Busy(..))
            && let Some((id, task)) = self.rare.as_mut().and_then(|rare| rare.queue.pop_front())
        {
            self.take_on(id, task);
        }
    }

    pub fn cancel_all(&mut self, agent: AgentId, events: &mut Vec<Event>) {
        while matches!(self.mode, Mode::Busy(..)) {
            self.finish(agent, EventKind::Cancelled, Mode::Resting, events);
        }
    }

    /// `status` with the flags of the last step cleared, and those of its mode set.
    #[inline]
    pub fn status(&self, status: Status) -> Status {
        let mode = match &self.mode {
            Mode::Busy(_, Task::Move(_)) | Mode::Returning(_) => {
                (Status::LED | Status::GOING).with(Status::RETREATING, self.progress.retreat > 0.0)
            }
            Mode::Free => Status::NONE,
            Mode::Busy(_, Task::Hold) => Status::LED | Status::HOLDING,
            Mode::Busy(_, Task::Chase { quarry, .. }) => match quarry {
                Some(quarry) if !quarry.in_range() => Status::LED | Status::CHASING | Status::GOING,
                _ => Status::LED | Status::CHASING | Status::ENGAGED,
            },
            Mode::Driven(_) => Status::LED | Status::DRIVEN,
            _ => Status::LED,
        };
        status.with(Status::OF_STEP, false).with(Status::SKIRTING, self.progress.detour != 0) | mode
    }
}
