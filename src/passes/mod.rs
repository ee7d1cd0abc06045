//! The stages of a step, one file each. `pipeline` puts them in order.

mod cohesion_alignment;
mod drag;
mod flock;
mod goal;
mod index;
mod job;
mod limits;
mod movement;
mod pipeline;
mod separation;
mod solve;
mod state;

pub(crate) use pipeline::Pipeline;
pub(crate) use state::State;
