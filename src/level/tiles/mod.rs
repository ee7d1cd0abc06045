//! A map's tiles, and which of them are walls to whom.

mod ground;
mod layer;
mod map;

pub(crate) use self::ground::{Change, Ground};
pub(crate) use self::layer::Layer;
pub(super) use self::layer::{floor, tile_of};
pub use self::map::Map;
pub(crate) use self::map::check_tile_size;
pub(super) use self::map::{ROUTE_BUDGET, ROUTE_MEMORY};
