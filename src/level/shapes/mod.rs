//! Obstacles: the shapes that the host gives, the convex pieces that they are cut into, and an
//! index of those.

mod obstacle;
mod outline;
mod piece;
mod span;
mod table;
mod tree;

pub use self::obstacle::{Building, Obstacle};
pub(crate) use self::piece::{Bounds, Hit};
pub(super) use self::piece::{Piece, skin_at};
pub(super) use self::span::{Rim, Span};
pub(crate) use self::table::Obstacles;
pub(super) use self::table::{Access, Solids};
pub use crate::ids::ObstacleId;
