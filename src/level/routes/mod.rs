//! Routes: the flow fields that are searched on a lattice, and how units and hosts follow them.

#[cfg(feature = "formats")]
mod distances;
mod field;
mod flow_field;
mod ground;
mod ledger;
mod outlook;
mod paths;
mod shortcut;
mod siege;
mod stream;
mod trail;
mod way;

#[cfg(feature = "formats")]
pub use self::distances::TileDistances;
pub use self::flow_field::FlowField;
pub(crate) use self::ledger::{Request, Routes};
pub(crate) use self::outlook::Outlook;
pub(crate) use self::siege::Breach;
pub(crate) use self::stream::Stream;
pub(crate) use self::way::{Approach, RouteQuery, Way, is_near, leads_as_well};
