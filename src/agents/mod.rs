//! Who is in the world: kinds, ids and the columns of per-agent state.

mod boids;
mod class;
mod column;
mod columnar;
mod compiled;
mod kind;
mod lock_on;
mod models;
mod rare;
mod registry;
mod rows;
mod rule;
mod scale;
mod spawn;
mod status;
mod teams;
mod tuning;

pub(crate) use boids::check_range;
pub use boids::{Boids, Reaction, Solver};
pub use class::{Class, Terrain};
pub(crate) use column::{Column, JOB, VectorColumn, point_at, set_point};
pub(crate) use columnar::{Columnar, Part, Saved, columns};
pub(crate) use compiled::{Aim, Compiled, Context, Formulas};
pub use kind::{Kind, Yields};
pub(crate) use lock_on::no_lock_settings;
pub use lock_on::{LockOn, Priority};
pub use models::{Vicsek, Zones};
pub use registry::Memory;
pub(crate) use registry::Registry;
pub(crate) use rows::{Row, Rows, RowsPart};
#[cfg(feature = "save")]
pub(crate) use rule::supply_rules;
pub use rule::{Rule, Seen, SharedRule, Steer, Surroundings};
pub use scale::Scale;
pub use spawn::{Scatter, Spawn};
pub(crate) use spawn::{check_box, check_position};
pub(crate) use status::Status;
pub(crate) use teams::{Hidden, Teams};
pub(crate) use tuning::{Body, Model, Tuning};

pub use crate::described::Formula;
pub(crate) use crate::described::entry;
pub use crate::ids::{AgentId, KindId};
