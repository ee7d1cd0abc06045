//! The most that a world accepts. Within these limits its state stays finite and its sums exact.

/// Agents in a world at one time.
pub const AGENTS: usize = 30_000_000;

/// Kinds in a world.
pub const KINDS: usize = 65_536;

/// Orders that wait in one unit's queue.
pub const QUEUE: usize = 10_000;

/// Points in one waypoints order.
pub const WAYPOINTS: usize = 1_000_000;

/// Worker threads that a world starts.
pub const THREADS: usize = 1024;

/// The size of any coordinate, length or speed. Agents in an open world stop at this distance.
pub const MAGNITUDE: f32 = 1e9;

/// The weight of a rule.
pub const WEIGHT: f32 = 1e6;

/// The shortest step or horizon, in seconds.
pub const SHORTEST_TIME: f32 = 1e-6;

/// The longest step or horizon, in seconds.
pub const LONGEST_TIME: f32 = 1e4;
