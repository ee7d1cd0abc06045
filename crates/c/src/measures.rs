//! What a step cost, and measures of a whole flock.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use throng::{Call, Pass};

use crate::handle::{ThrongWorld, read};
use crate::raw::{self, Room};
use crate::status::ThrongStatus;
use crate::values::ThrongBool;

/// The time and the counts of one step.
#[derive(Debug, Clone, Copy)]
#[repr(C)]
pub struct ThrongStepStats {
    /// The seconds that the whole step took.
    pub total: f64,
    /// The mean number of flockmates an agent.
    pub neighbours: f64,
    /// The mean number of candidates that each agent was tested against.
    pub pairs_tested: f64,
    /// How many times a body was found touching another.
    pub contacts: u64,
    /// How many bodies and units under orders were awake.
    pub awake: u64,
    /// How many agents were asleep.
    pub asleep: u64,
    /// How many tiles route finding visited.
    pub route_work: u64,
    /// The memory that flow fields held after the step.
    pub route_bytes: u64,
}

/// What the last step cost.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_world_stats(
    world: Option<&ThrongWorld>,
    stats: *mut ThrongStepStats,
    item_size: usize,
) -> ThrongStatus {
    read(world, |any| {
        // SAFETY: the header asks for `item_size` bytes of room.
        let room = unsafe { Room::new("stats", stats, item_size, 1) }?;
        let stats = each!(any, world => world.stats());
        room.put(ThrongStepStats {
            total: stats.total().as_secs_f64(),
            neighbours: stats.neighbours(),
            pairs_tested: stats.pairs_tested(),
            contacts: stats.contacts(),
            awake: stats.awake() as u64,
            asleep: stats.asleep() as u64,
            route_work: stats.route_work(),
            route_bytes: stats.route_bytes() as u64,
        })
    })
}

/// The time of one stage of the step, or of one sort of call.
#[derive(Debug, Clone, Copy)]
#[repr(C)]
pub struct ThrongPassTime {
    /// The name used in reports and docs, as a string.
    pub name: [c_char; 32],
    /// Zero if no agent needed it.
    pub seconds: f64,
}

/// The time of each pass of the last step, in the order of the pipeline.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_world_pass_times(
    world: Option<&ThrongWorld>,
    times: *mut ThrongPassTime,
    item_size: usize,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> ThrongStatus {
    read(world, |any| {
        // SAFETY: the header asks for room for `capacity` items.
        let room = unsafe { Room::new("times", times, item_size, capacity) }?;
        let stats = each!(any, world => world.stats());
        let time = |&pass: &Pass| ThrongPassTime {
            name: raw::fixed_text(pass.name()),
            seconds: stats.time(pass).as_secs_f64(),
        };
        room.fill(Pass::ALL.iter().map(time), count)
    })
}

/// The time of the host's `orders`, `edits`, `spawns` and `queries` just before the last step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_world_call_times(
    world: Option<&ThrongWorld>,
    times: *mut ThrongPassTime,
    item_size: usize,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> ThrongStatus {
    read(world, |any| {
        // SAFETY: the header asks for room for `capacity` items.
        let room = unsafe { Room::new("times", times, item_size, capacity) }?;
        let stats = each!(any, world => world.stats());
        let time = |&call: &Call| ThrongPassTime {
            name: raw::fixed_text(call.name()),
            seconds: stats.call_time(call).as_secs_f64(),
        };
        room.fill(Call::ALL.iter().map(time), count)
    })
}

/// Sets whether queries are timed too. That slows steps a little.
#[unsafe(no_mangle)]
pub extern "C" fn throng_world_set_profiling(
    world: Option<&mut ThrongWorld>,
    on: ThrongBool,
) -> ThrongStatus {
    changing!(world => {
        world.set_profiling(on != 0);
        Ok(())
    })
}

/// Measures of all the agents together.
#[derive(Debug, Clone, Copy)]
#[repr(C)]
pub struct ThrongMetrics {
    /// The length of the mean heading: 1 when all face one way.
    pub polarisation: f64,
    /// 1 when all circle their centroid.
    pub milling: f64,
    /// The mean speed.
    pub mean_speed: f64,
    /// The mean distance to the nearest other agent.
    pub nearest_neighbour: f64,
    /// How many groups there are. An agent on its own is a group of one.
    pub groups: u64,
    /// The size of the largest.
    pub largest_group: u64,
}

/// Measures the flock, which costs some tens of steps. Two agents are in one group if a chain of
/// gaps no longer than `group_range` joins them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_world_metrics(
    world: Option<&ThrongWorld>,
    group_range: f32,
    metrics: *mut ThrongMetrics,
    item_size: usize,
) -> ThrongStatus {
    read(world, |any| {
        // SAFETY: the header asks for `item_size` bytes of room.
        let room = unsafe { Room::new("metrics", metrics, item_size, 1) }?;
        let metrics = each!(any, world => world.metrics(group_range))?;
        room.put(ThrongMetrics {
            polarisation: metrics.polarisation,
            milling: metrics.milling,
            mean_speed: metrics.mean_speed,
            nearest_neighbour: metrics.nearest_neighbour,
            groups: metrics.groups.len() as u64,
            largest_group: metrics.groups.first().map_or(0, |&size| size as u64),
        })
    })
}
