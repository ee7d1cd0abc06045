//! How a step is run and timed. Nothing here can change its result.

mod calls;
mod floats;
mod simd;
mod stats;
mod timeline;
mod workers;

pub use calls::Call;
pub(crate) use calls::{CallClock, Timing};
pub(crate) use floats::StandardFloats;
pub use simd::SimdLevel;
pub(crate) use simd::{Isa, vectorised};
pub use stats::{Pass, StepStats};
pub(crate) use stats::{RowWork, Stopwatch};
pub use timeline::Span;
pub(crate) use timeline::Timeline;
pub(crate) use workers::{Crew, Scratch, Workers};
