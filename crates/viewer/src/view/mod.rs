//! What there is to see, as plain data that needs no window.

mod camera;
pub mod colours;
mod crowd;
mod inspection;
mod marks;
mod overlays;
pub mod scenery;
mod survey;
mod timings;
mod trails;

pub use camera::Camera;
pub use crowd::Crowd;
pub use inspection::{Inspection, Routes};
pub use marks::{Figure, Mark, Sight};
pub use overlays::Overlay;
pub use survey::Survey;
pub use timings::Timings;
pub use trails::Trails;
