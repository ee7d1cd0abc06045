//! The inside of the `throng-viewer` program, for its bench and its tests. It is not a stable API.
//!
//! Imports run down this list: `window`, `ui`, `controls`, `view`, `space`. Only `window` and
//! `ui::gpu` need a display.
#![doc(hidden)]

mod controls;
mod space;
#[cfg(test)]
mod tests;
mod ui;
mod view;
mod window;

pub use controls::Source;
pub use ui::Viewer;
pub use window::Window;
