//! The stages of a step, one file each. `pipeline` puts them in order.

mod flock;
mod index;
mod pipeline;
mod profile;
mod scenery;
mod state;
mod units;
mod walls;

pub(crate) use pipeline::Pipeline;
pub use profile::{AgentCost, StepProfile};
pub(crate) use state::State;
pub(crate) use units::{Gait, Viewer, dodged};
