//! How a step is run and timed. Nothing here can change its result.

mod simd;
mod stats;
mod workers;

pub use simd::SimdLevel;
pub(crate) use simd::{Isa, vectorised};
pub(crate) use stats::Stopwatch;
pub use stats::{Pass, StepStats};
pub(crate) use workers::{Crew, Scratch, Workers};
