//! What a unit is told, what it remembers of it, and what it reports.

mod event;
mod explanation;
mod formation;
mod lock;
mod order;
#[cfg(feature = "save")]
mod stored;
mod task;
mod teams;
mod unit;

pub use event::{Event, EventKind};
pub use explanation::{Explanation, Limit};
pub use formation::{Formation, Shape};
pub use lock::{Camera, Cycle, Latch};
pub(crate) use lock::{Lock, Sight, View, choose};
pub use order::{Order, OrderId};
pub(crate) use task::{Path, Quarry, Task, Trip, site_of};
pub(crate) use teams::Teams;
pub(crate) use unit::{Mode, Rare, Stowed, Unit};
