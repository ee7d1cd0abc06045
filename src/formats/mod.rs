//! Files in and out: scenarios, agent tables, maps, saves, trajectories and pictures. Angles in files are degrees.

pub(crate) mod atomic;
pub(crate) mod cell;
mod document;
mod events;
pub(crate) mod level;
mod npy;
mod picture;
mod recording;
mod save;
mod scenario;
mod section;
pub(crate) mod sweep;
mod table;
pub(crate) mod text;
mod toml_text;
mod trajectory;

pub use events::EventWriter;
pub use level::{LevelFile, LevelOptions, read_level, read_map};
pub use npy::NpyWriter;
pub use picture::{GifWriter, Painter, Picture, Style};
pub use recording::read_recording;
pub use save::{read_save, write_save};
pub use scenario::{Scenario, change_kinds};
pub use trajectory::TrajectoryWriter;

#[doc(inline)]
pub use crate::host::colours::Colouring;
pub use crate::host::{FileError, Run};
