#![doc = include_str!("../README.md")]
// Without files, some of what reading them needs has no use.
#![cfg_attr(not(feature = "formats"), allow(dead_code, unused_imports))]

#[macro_use]
mod macros;

mod agents;
mod codec;
mod described;
mod error;
mod exec;
mod flock;
mod flows;
#[cfg(feature = "formats")]
pub mod formats;
mod formula;
mod groups;
pub mod host;
mod ids;
mod level;
pub mod limits;
mod math;
#[cfg(feature = "formats")]
#[doc(hidden)]
pub mod plumbing;
#[cfg(feature = "profiler")]
pub mod profiler;
#[cfg(feature = "save")]
mod save;
mod script;
mod spatial;
mod state;
mod step;
mod units;
mod wording;
mod world;

pub use agents::{
    AgentId, Boids, Class, Formula, Kind, KindId, LockOn, Memory, Priority, Reaction, Rule, Scale,
    Scatter, Seen, SharedRule, Solver, Spawn, Steer, Surroundings, Terrain, Vicsek, Yields, Zones,
};
pub use error::{Error, Result};
pub use exec::{Call, Pass, SimdLevel, Span, StepStats};
pub use flock::{NeighbourLists, NotFinite};
pub use flows::CrowdCost;
pub use groups::{Formation, Shape};
pub use level::{Building, FlowField, Map, Obstacle, ObstacleId};
pub use math::{Axes, Boundary, Dim, Dimension, VecN, motion};
#[cfg(feature = "save")]
pub use save::{Difference, Save};
pub use spatial::Index;
pub use state::Settings;
pub use step::{AgentCost, StepProfile};
pub use units::{
    Camera, Cycle, Event, EventKind, Explanation, Latch, Limit, Order, OrderId, Target,
};
#[cfg(feature = "save")]
pub use world::Recording;
pub use world::{
    Agent, Applied, Candidate, Clock, Columns, Command, Correlation, DensityProfile, Execution,
    Instance, Metrics, Neighbour, Neighbourhood, Query, RayHit, Route, RuleOffset, Snapshot,
    Walker, World, World2, World3,
};
pub use {bytemuck, glam, rayon};

/// The Rust in each page of the manual is a test.
#[cfg(all(doctest, feature = "cli"))]
mod manual {
    macro_rules! pages {
        ($($page:ident = $file:literal,)+) => {$(
            #[doc = include_str!(concat!("../docs/", $file, ".md"))]
            struct $page;
        )+};
    }

    pages! {
        Agents = "agents",
        Bodies = "bodies",
        Crowds = "crowds",
        Embedding = "embedding",
        Fights = "fights",
        Flocks = "flocks",
        Formations = "formations",
        Formulas = "formulas",
        Maps = "maps",
        Orders = "orders",
        Pictures = "pictures",
        Profiling = "profiling",
        Replays = "replays",
        Saves = "saves",
        Scenarios = "scenarios",
        UnitsInAGame = "units-in-a-game",
    }
}
