//! A Bevy plugin for the throng crowd engine.
//!
//! Add the [`ThrongPlugin`], insert a [`Crowd`], and spawn entities with a [`Join`]. They take
//! [`GiveOrder`] messages, and report with [`CrowdEvent`]s.

mod crowd;
mod links;
mod members;
mod messages;
mod parents;
mod plugin;
mod step;
mod transforms;

pub use crowd::Crowd;
pub use members::{Join, Member};
pub use messages::{CrowdEvent, GiveOrder, OrderGiven, Refusal, Refused, Unlinked};
pub use plugin::{ThrongPlugin, ThrongSystems};
pub use throng;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;
