#![doc = include_str!("../README.md")]

#[macro_use]
mod setters;

mod agents;
mod error;
mod exec;
#[cfg(feature = "formats")]
pub mod formats;
pub mod limits;
mod math;
mod orders;
mod passes;
mod spatial;
mod world;

pub use agents::{
    AgentId, Boids, Kind, KindId, LockOn, Priority, Scale, Scatter, Solver, Spawn, Yields,
};
pub use error::{Error, Result};
pub use exec::{Pass, SimdLevel, StepStats};
pub use math::{Boundary, Dim, Dimension, VecN, motion};
pub use orders::{
    Camera, Cycle, Event, EventKind, Explanation, Formation, Latch, Limit, Order, OrderId, Shape,
};
pub use spatial::Index;
pub use world::{
    Agent, Candidate, Clock, Columns, Execution, Instance, Neighbour, Query, Settings, World,
    World2, World3,
};
pub use {bytemuck, glam, rayon};

pub(crate) fn knob(n: usize, default: f32) -> f32 {
    static K: std::sync::LazyLock<[f32; 32]> = std::sync::LazyLock::new(|| {
        std::array::from_fn(|n| {
            std::env::var(format!("K{n}")).map_or(f32::NAN, |v| v.parse().unwrap())
        })
    });
    if K[n].is_nan() { default } else { K[n] }
}
