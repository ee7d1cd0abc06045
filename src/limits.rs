//! The most that a world accepts. Within these limits its state stays finite and its sums exact.

/// Agents in a world at one time.
pub const AGENTS: usize = 30_000_000;

/// Kinds in a world.
pub const KINDS: usize = 65_536;

/// Tiles along either side of a map.
pub const MAP_SIDE: u32 = 4096;

/// The radius of a body on a map, in tiles.
pub const TILES_OF_RADIUS: f32 = 30.0;

/// Movement classes with different walls among the kinds on a map. Each takes up to two bytes a tile.
pub const CLASSES: usize = 64;

/// Obstacles in a world.
pub const OBSTACLES: usize = 1_000_000;

/// Corners of one polygon, fence or navigation mesh.
pub const CORNERS: usize = 1_000_000;

/// Goals of one `move_to_any` order.
pub const GOALS: usize = 1024;

/// The nearest flockmates that a boid follows.
pub const NEAREST: usize = 64;

/// Rules in Rust, rules as formulas, and reactions to other kinds, of one kind.
pub const RULES: usize = 64;

/// Named values in a world, and parameters of one rule.
pub const VALUES: usize = 64;

/// Characters in one formula.
pub const FORMULA_LENGTH: usize = 4096;

/// Brackets, calls and operators that wait for each other in one formula.
pub const FORMULA_DEPTH: usize = 48;

/// Bins of a density profile or of a correlation.
pub const BINS: usize = 100_000;

/// Pixels along either side of a picture.
pub const PICTURE_SIDE: u32 = 8192;

/// Orders that wait in one unit's queue.
pub const QUEUE: usize = 10_000;

/// Points in one waypoints order.
pub const WAYPOINTS: usize = 1_000_000;

/// Worker threads that a world starts.
pub const THREADS: usize = 1024;

/// The size of any coordinate, length or speed. Agents in an open world stop at this distance.
pub const MAGNITUDE: f32 = 1e9;

/// The size of each coordinate of a world's origin.
pub const ORIGIN: f32 = 1e12;

/// The weight of a rule.
pub const WEIGHT: f32 = 1e6;

/// The shortest step or horizon, in seconds.
pub const SHORTEST_TIME: f32 = 1e-6;

/// The longest step or horizon, in seconds.
pub const LONGEST_TIME: f32 = 1e4;

/// A range that takes in any two points of a world.
pub(crate) const ANY_RANGE: f32 = 4.0 * MAGNITUDE;
