//! What the `throng` command needs of the library. It is not part of the API, and changes freely.

pub use crate::formats::atomic::{AtomicFile, Destination, resolve};
pub use crate::formats::cell::csv_cell;
pub use crate::formats::level::{Trip, read_trips};
pub use crate::formats::text::read as read_text;
pub use crate::level::TileDistances;
