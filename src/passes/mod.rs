//! The stages of a step, one file each. `pipeline` puts them in order.

mod flock;
mod index;
mod pipeline;
mod state;
mod units;

pub(crate) use pipeline::Pipeline;
pub(crate) use state::State;
pub(crate) use units::{Gait, Viewer};
