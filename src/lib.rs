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
mod passes;
mod spatial;
mod world;

pub use agents::{AgentId, Boids, Kind, KindId, Scatter, Solver, Spawn};
pub use error::{Error, Result};
pub use exec::{Pass, SimdLevel, StepStats};
pub use math::{Boundary, Dim, Dimension, VecN};
pub use spatial::Index;
pub use world::{
    Agent, Clock, Columns, Execution, Instance, Neighbour, Query, Settings, World, World2, World3,
};
pub use {bytemuck, glam, rayon};
