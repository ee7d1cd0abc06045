//! Agents that take orders, lock on or have bodies. A unit's step has five stages, a folder each:
//!
//! 1. `order`: what is wanted, and when that counts as done.
//! 2. `navigation`: which way to go, as a preferred velocity.
//! 3. `avoidance`: a turn away from the bodies in that way.
//! 4. `locomotion`: what this body can do of that, as a heading and a signed speed.
//! 5. `contacts`: the overlap that is left, and then the walls.
//!
//! Each stage declares its own columns, and writes no other's but as its signature says. The stages
//! work on the rows that are awake, so a unit at rest costs almost nothing.

mod airspace;
pub(crate) mod avoidance;
mod columns;
pub(crate) mod contacts;
mod crowd;
mod event;
mod explanation;
mod gait;
pub(crate) mod lock;
pub(crate) mod locomotion;
mod messages;
pub(crate) mod navigation;
pub(crate) mod order;
mod pile;
mod shared;
mod sight;
mod stages;
mod tile;
mod weapon;
mod worklist;

pub(crate) use self::columns::Units;
pub(crate) use self::crowd::Crowd;
pub use self::event::{Event, EventKind, OrderId};
pub use self::explanation::{Explanation, Limit};
pub(crate) use self::gait::Gait;
pub(crate) use self::messages::Felt;
pub use self::order::Order;
pub(crate) use self::shared::Shared;
pub use self::sight::{Camera, Cycle, Latch};
pub(crate) use self::sight::{Lock, Sight, View, choose};
pub(crate) use self::stages::Stages;
use self::weapon::Weapon;
use self::worklist::Worklist;
pub use crate::ids::Target;
