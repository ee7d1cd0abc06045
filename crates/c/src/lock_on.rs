//! Choosing targets.

use std::f32::consts::PI;
use std::mem::MaybeUninit;

use throng::{Camera, Command, Cycle, LockOn, Priority, World};

use crate::handle::{ThrongWorld, ids, kind_id};
use crate::raw::{self, Room};
use crate::status::{Result, ThrongStatus, need};
use crate::values::{
    self, THRONG_UNSET, ThrongAgentId, ThrongBool, ThrongKindId, ThrongVec3, given, unknown,
};

/// Which target is the best.
#[derive(Debug, Clone, Copy, PartialEq)]
#[repr(transparent)]
pub struct ThrongPriority(u32);

impl ThrongPriority {
    /// The one most nearly ahead.
    pub const AHEAD: Self = Self(0);
    /// The nearest.
    pub const NEAREST: Self = Self(1);
}

/// A way to move a lock to the next target.
#[derive(Debug, Clone, Copy, PartialEq)]
#[repr(transparent)]
pub struct ThrongCycle(u32);

impl ThrongCycle {
    /// To the next greater bearing.
    pub const LEFT: Self = Self(0);
    /// To the next smaller bearing.
    pub const RIGHT: Self = Self(1);
}

/// What a kind can lock on to.
#[derive(Debug, Clone, Copy)]
#[repr(C)]
pub struct ThrongLockOn {
    /// Set by `throng_default_lock_on`.
    pub struct_size: usize,
    /// The furthest that a target's centre can be from the unit's. Default: 1.
    pub range: f32,
    /// How far to either side it sees. Default: half a turn, which is all round.
    pub half_angle: f32,
    /// How much further to the side a locked target may go. Default: a 24th of a turn.
    pub keep_angle: f32,
    /// The seconds for which a lock outlasts a target that is out of view. Default: 0.5.
    pub grace: f32,
    /// Default: ahead.
    pub priority: ThrongPriority,
    /// The kinds that it can target. Default: null, which is all.
    pub targets: *const ThrongKindId,
    /// Default: 0.
    pub target_count: usize,
    /// The reach of its weapon, edge to edge, under an order that gives none. Default: unset, so it
    /// closes until it touches, and does not fight while it holds.
    pub attack_range: f32,
    /// A target nearer than this is out of range, and it backs off. Default: 0.
    pub min_range: f32,
    /// How far it leaves the way of an attack-move or a patrol. Default: unset, which is 1.5 `range`.
    pub leash: f32,
}

impl Default for ThrongLockOn {
    fn default() -> Self {
        let LockOn { range, half_angle, keep_angle, grace, min_range, .. } = LockOn::new(1.0, PI);
        let (struct_size, priority) = (size_of::<Self>(), ThrongPriority::AHEAD);
        Self {
            struct_size,
            range,
            half_angle,
            keep_angle,
            grace,
            priority,
            targets: std::ptr::null(),
            target_count: 0,
            attack_range: THRONG_UNSET,
            min_range,
            leash: THRONG_UNSET,
        }
    }
}

impl ThrongLockOn {
    /// # Safety
    /// Its `targets` are null, or as many as it counts.
    pub(crate) unsafe fn to_lock<const D: usize>(self, world: &World<D>) -> Result<LockOn> {
        let priority = match self.priority {
            ThrongPriority::AHEAD => Priority::Ahead,
            ThrongPriority::NEAREST => Priority::Nearest,
            ThrongPriority(other) => return Err(unknown("priority", other, "THRONG_PRIORITY")),
        };
        let mut lock = LockOn::new(self.range, self.half_angle).min_range(self.min_range);
        (lock.attack_range, lock.leash) = (given(self.attack_range), given(self.leash));
        // SAFETY: the caller's promise.
        let targets = unsafe { raw::items("targets", self.targets, self.target_count) }?;
        let targets = targets.iter().map(|&id| kind_id(world, id)).collect::<Result<_>>()?;
        lock.targets = (!self.targets.is_null()).then_some(targets);
        Ok(lock.keep_angle(self.keep_angle).grace(self.grace).priority(priority))
    }
}

/// An agent that a unit could lock on to.
#[derive(Debug, Clone, Copy)]
#[repr(C)]
pub struct ThrongCandidate {
    /// Who it is.
    pub id: ThrongAgentId,
    /// Its angle from the middle of the view, positive to the left.
    pub bearing: f32,
    /// How far its centre is from the unit's.
    pub distance: f32,
}

/// The hostile, targetable agents in a unit's range and view, from left to right.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_world_candidates(
    world: Option<&ThrongWorld>,
    agent: ThrongAgentId,
    candidates: *mut ThrongCandidate,
    item_size: usize,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> ThrongStatus {
    reading!(world => {
        // SAFETY: the header asks for room for `capacity` items.
        let room = unsafe { Room::new("candidates", candidates, item_size, capacity) }?;
        let found = world.candidates(world.id(agent)?)?.into_iter().map(|found| ThrongCandidate {
            id: found.id.number(),
            bearing: found.bearing,
            distance: found.distance,
        });
        room.fill(found, count)
    })
}

/// Locks the best candidate, if there is one. `target` may be null, and gets the unit's target or
/// `THRONG_NONE`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_world_lock(
    world: Option<&mut ThrongWorld>,
    agent: ThrongAgentId,
    target: Option<&mut MaybeUninit<ThrongAgentId>>,
) -> ThrongStatus {
    commanding!(world, target => Command::Lock { agent: world.id(agent)? })
}

/// Locks the next candidate on one side. `target` may be null, and gets the unit's target or
/// `THRONG_NONE`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_world_cycle_lock(
    world: Option<&mut ThrongWorld>,
    agent: ThrongAgentId,
    way: ThrongCycle,
    target: Option<&mut MaybeUninit<ThrongAgentId>>,
) -> ThrongStatus {
    commanding!(world, target => {
        let way = match way {
            ThrongCycle::LEFT => Cycle::Left,
            ThrongCycle::RIGHT => Cycle::Right,
            ThrongCycle(other) => return Err(unknown("way", other, "THRONG_CYCLE")),
        };
        Command::CycleLock { agent: world.id(agent)?, way }
    })
}

/// Locks a given hostile, targetable agent. One that is out of view is held until it has been seen.
#[unsafe(no_mangle)]
pub extern "C" fn throng_world_lock_on(
    world: Option<&mut ThrongWorld>,
    agent: ThrongAgentId,
    target: ThrongAgentId,
) -> ThrongStatus {
    commanding!(world => Command::LockOn { agent: world.id(agent)?, target: world.id(target)? })
}

/// Lets go of the target, with no event, and stops acquiring.
#[unsafe(no_mangle)]
pub extern "C" fn throng_world_unlock(
    world: Option<&mut ThrongWorld>,
    agent: ThrongAgentId,
) -> ThrongStatus {
    commanding!(world => Command::Unlock { agent: world.id(agent)? })
}

/// Sets whether these units lock the best candidate whenever they are without a target.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_world_set_auto_lock(
    world: Option<&mut ThrongWorld>,
    agents: *const ThrongAgentId,
    count: usize,
    on: ThrongBool,
) -> ThrongStatus {
    commanding!(world => {
        // SAFETY: the header asks for `count` ids.
        let agents = ids(world, unsafe { raw::items("agents", agents, count) }?)?;
        Command::SetAutoLock { agents, on: on != 0 }
    })
}

/// Gives a unit's view cone a position and a direction of its own or, if both are null, the unit's.
#[unsafe(no_mangle)]
pub extern "C" fn throng_world_set_camera(
    world: Option<&mut ThrongWorld>,
    agent: ThrongAgentId,
    position: Option<&ThrongVec3>,
    direction: Option<&ThrongVec3>,
) -> ThrongStatus {
    commanding!(world => {
        let camera = match position.or(direction) {
            Some(_) => Some(Camera::new(*need("position", position)?, *need("direction", direction)?)),
            None => None,
        };
        Command::SetCamera { agent: world.id(agent)?, camera }
    })
}

/// Sets whether others can lock on to an agent. At first they can.
#[unsafe(no_mangle)]
pub extern "C" fn throng_world_set_targetable(
    world: Option<&mut ThrongWorld>,
    agent: ThrongAgentId,
    targetable: ThrongBool,
) -> ThrongStatus {
    commanding!(world => Command::SetTargetable { agent: world.id(agent)?, targetable: targetable != 0 })
}

/// Hides an agent from these teams, as fog or a cloak does, and shows it to all others.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_world_set_hidden(
    world: Option<&mut ThrongWorld>,
    agent: ThrongAgentId,
    teams: *const u16,
    team_count: usize,
) -> ThrongStatus {
    commanding!(world => {
        // SAFETY: the header asks for `team_count` teams.
        let teams = unsafe { raw::items("teams", teams, team_count) }?;
        Command::SetHidden { agent: world.id(agent)?, teams: teams.into() }
    })
}

/// Sets whether two teams are friends. At first, different teams are hostile.
#[unsafe(no_mangle)]
pub extern "C" fn throng_world_set_allied(
    world: Option<&mut ThrongWorld>,
    team: u32,
    other: u32,
    allied: ThrongBool,
) -> ThrongStatus {
    commanding!(world => {
        Command::SetAllied { team: values::team(team)?, other: values::team(other)?, allied: allied != 0 }
    })
}
