//! What the host learns after a step.

use std::mem::MaybeUninit;

use throng::{Event, EventKind, ObstacleId, OrderId};

use crate::handle::ThrongWorld;
use crate::raw::Room;
use crate::status::ThrongStatus;
use crate::values::{THRONG_NONE, ThrongAgentId, ThrongObstacleId, ThrongOrderId, number};

/// What an event reports. An order ends with exactly one of the first five.
/// Later versions may add more.
#[derive(Debug, Clone, Copy)]
#[repr(u32)]
pub enum ThrongEventKind {
    /// The order is done.
    Arrived = 0,
    /// The spot is taken, and the unit has come as near as the others let it.
    ArrivedNear = 1,
    /// There is no way to the goal, and the unit has come as near as it can.
    Unreachable = 2,
    /// The unit gave up after making no progress.
    Stuck = 3,
    /// The order was replaced, its target was lost, or the unit left the world.
    Cancelled = 4,
    /// The unit has a new target.
    Locked = 5,
    /// Its target died, left or went out of view.
    Lost = 6,
    /// Its target is in range with no wall between, so it can fire.
    InRange = 7,
    /// That is no longer so. One follows each of those, before the order ends.
    OutOfRange = 8,
    /// It cannot get in range of its target, and waits as near as it can.
    OutOfReach = 9,
    /// It has come in range of a building that it means to breach.
    Blocked = 10,
}

/// Something that happened to an agent.
#[derive(Debug, Clone, Copy)]
#[repr(C)]
pub struct ThrongEvent {
    /// Who it happened to.
    pub agent: ThrongAgentId,
    /// What happened.
    pub kind: ThrongEventKind,
    /// The order that ended, or `THRONG_NONE`.
    pub order: ThrongOrderId,
    /// The target if that is an agent, or `THRONG_NONE`.
    pub other: ThrongAgentId,
    /// The target if that is an obstacle, the obstacle of an approach that has ended, or `THRONG_NONE`.
    pub building: ThrongObstacleId,
}

impl ThrongEvent {
    fn new(event: &Event) -> Option<Self> {
        let kind = match event.kind {
            EventKind::Arrived => ThrongEventKind::Arrived,
            EventKind::ArrivedNear => ThrongEventKind::ArrivedNear,
            EventKind::Unreachable => ThrongEventKind::Unreachable,
            EventKind::Stuck => ThrongEventKind::Stuck,
            EventKind::Cancelled => ThrongEventKind::Cancelled,
            EventKind::Locked => ThrongEventKind::Locked,
            EventKind::Lost => ThrongEventKind::Lost,
            EventKind::InRange => ThrongEventKind::InRange,
            EventKind::OutOfRange => ThrongEventKind::OutOfRange,
            EventKind::OutOfReach => ThrongEventKind::OutOfReach,
            EventKind::Blocked => ThrongEventKind::Blocked,
            _ => return None,
        };
        let order = event.order.map_or(THRONG_NONE, OrderId::number);
        let building = event.building.map_or(THRONG_NONE, ObstacleId::number);
        Some(Self {
            agent: event.agent.number(),
            kind,
            order,
            other: number(event.other),
            building,
        })
    }
}

const _: () = assert!(EventKind::ALL.len() == 11, "give the new kind of event a number in C");

/// What happened in the last step and in the calls just before it, by agent id. The next step
/// replaces them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_world_events(
    world: Option<&ThrongWorld>,
    events: *mut ThrongEvent,
    item_size: usize,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> ThrongStatus {
    reading!(world => {
        // SAFETY: the header asks for room for `capacity` items.
        let room = unsafe { Room::new("events", events, item_size, capacity) }?;
        room.fill(world.events().iter().filter_map(ThrongEvent::new), count)
    })
}
