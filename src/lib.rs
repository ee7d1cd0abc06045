#![doc = include_str!("../README.md")]

#[macro_use]
mod macros;

mod agents;
#[cfg(feature = "save")]
mod codec;
mod error;
mod exec;
mod flock;
#[cfg(feature = "formats")]
pub mod formats;
mod level;
pub mod limits;
mod math;
mod orders;
#[cfg(feature = "formats")]
#[doc(hidden)]
pub mod plumbing;
mod spatial;
mod state;
mod step;
mod units;
mod world;

pub use agents::{
    AgentId, Boids, Class, Kind, KindId, LockOn, Memory, Priority, Reaction, Rule, Scale, Scatter,
    Seen, SharedRule, Solver, Spawn, Steer, Surroundings, Terrain, Vicsek, Yields, Zones,
};
pub use error::{Error, Result};
pub use exec::{Pass, SimdLevel, Span, StepStats};
pub use level::{FlowField, Map, Obstacle, ObstacleId};
pub use math::{Axes, Boundary, Dim, Dimension, VecN, motion};
pub use orders::{
    Camera, Cycle, Event, EventKind, Explanation, Formation, Latch, Limit, Order, OrderId, Shape,
};
pub use spatial::Index;
pub use step::{AgentCost, StepProfile};
pub use world::{
    Agent, Candidate, Clock, Columns, Execution, Instance, Metrics, Neighbour, Query, RayHit,
    Route, RuleOffset, Settings, Snapshot, World, World2, World3,
};
#[cfg(feature = "save")]
pub use world::{Difference, Save};
pub use {bytemuck, glam, rayon};

#[cfg(all(doctest, feature = "save"))]
#[doc = include_str!("../docs/saves.md")]
struct SavesPage;
