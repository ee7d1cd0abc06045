//! Walls and the ways round them. Imports run down this list of folders and files: `routes`,
//! `whole`, `window`, `grid`, `tolls`, `footing`, `lattice`, `walls`, `tiles`, `shapes`.

mod footing;
mod grid;
mod lattice;
mod routes;
mod shapes;
mod tiles;
mod tolls;
mod walls;
mod whole;
mod window;

pub(crate) use footing::Footing;
pub(crate) use grid::Grid;
pub use routes::FlowField;
#[cfg(feature = "formats")]
pub use routes::TileDistances;
pub(crate) use routes::{
    Approach, Breach, Outlook, Request, RouteQuery, Routes, Stream, Way, is_near, leads_as_well,
};
pub(crate) use shapes::Bounds;
pub use shapes::{Building, Obstacle, ObstacleId};
pub use tiles::Map;
pub(crate) use tiles::{Ground, check_tile_size};
pub(crate) use walls::{Shadows, Sides, Vicinity, Wall, Walls};
pub(crate) use whole::{Invalidation, Level};
pub(crate) use window::{Window, by_place};
