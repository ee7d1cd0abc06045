//! Walls and the ways round them. Inside this module, lengths on a map are in tiles.

#[cfg(feature = "formats")]
mod distances;
mod field;
mod flow;
mod ground;
mod layer;
mod map;
mod nav_grid;
mod obstacles;
mod paths;
mod queries;
mod routes;
mod shortcut;
mod sight;
mod slide;
mod way;

#[cfg(feature = "formats")]
pub use distances::TileDistances;
pub use flow::FlowField;
pub(crate) use ground::{Footing, Ground};
pub use map::Map;
pub(crate) use obstacles::{Hit, Obstacles};
pub use obstacles::{Obstacle, ObstacleId};
pub(crate) use queries::{Level, way_past};
pub(crate) use routes::{Request, Routes};
pub(crate) use way::{Approach, Stream, Traveller, Way};
