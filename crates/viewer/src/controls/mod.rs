//! What the user can do, apart from the window: input becomes commands, and a session obeys them.

mod command;
mod input;
pub mod keys;
mod playback;
mod selection;
mod session;
mod settings;
mod source;
mod tuning;
mod walls;

pub use command::{Aimed, Command, Tool, UnitCommand};
pub use input::{Gesture, Input, Situation};
pub use playback::Playback;
pub use session::{Notice, Session};
pub use settings::Setting;
pub use source::Source;

/// Why a command was not carried out, in words for the user.
type Refusal = Box<dyn std::error::Error>;
