//! The C interface to throng. `include/throng.h` is made from these items and their comments, and
//! its first lines say what every function asks of its caller.
//!
//! Handles and single results are references, which C sees as pointers. Arrays, strings and structs
//! that may differ between versions come as raw pointers, and only the `raw` module follows them.

mod raw;
mod status;
mod values;
#[macro_use]
mod handle;

mod agents;
mod axes;
mod commands;
mod defaults;
mod events;
#[cfg(feature = "formats")]
mod files;
mod formulas;
mod kinds;
mod lock_on;
mod maps;
mod measures;
mod models;
mod obstacles;
mod orders;
mod queries;
mod recordings;
mod saves;
#[cfg(feature = "formats")]
mod scenarios;
mod scenery;
mod spawns;
mod world;

pub use self::{
    agents::*, axes::*, commands::*, defaults::*, events::*, formulas::*, handle::*, kinds::*,
    lock_on::*, maps::*, measures::*, models::*, obstacles::*, orders::*, queries::*,
    recordings::*, saves::*, scenery::*, spawns::*, status::*, values::*, world::*,
};
#[cfg(feature = "formats")]
pub use self::{files::*, scenarios::*};
