//! Who is in the world: kinds, ids and the columns of per-agent state.

mod boids;
mod column;
mod kind;
mod registry;
mod rows;
mod spawn;
mod tuning;

pub use boids::{Boids, Solver};
pub(crate) use column::{JOB, VectorColumn, point_at};
pub use kind::{Kind, KindId};
pub use registry::AgentId;
pub(crate) use registry::Registry;
pub(crate) use rows::{Row, Rows};
pub(crate) use spawn::check_box;
pub use spawn::{Scatter, Spawn};
pub(crate) use tuning::Tuning;
