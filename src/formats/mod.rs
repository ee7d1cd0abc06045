//! Files in and out: scenarios, agent tables, maps, saves, trajectories and pictures. Angles in files are degrees.

mod atomic;
mod document;
mod error;
mod events;
mod moving_ai;
mod npy;
mod picture;
mod save;
mod scenario;
mod section;
mod table;
mod text;
mod toml_text;
mod trajectory;

pub use atomic::AtomicFile;
pub use error::FileError;
pub use events::EventWriter;
pub use moving_ai::{Trip, read_map, read_trips};
pub use npy::NpyWriter;
pub use picture::{Colouring, GifWriter, Painter, Picture, Style};
pub use save::{read_save, write_save};
pub use scenario::{Run, Scenario};
pub use text::guard as csv_cell;
pub use trajectory::TrajectoryWriter;
