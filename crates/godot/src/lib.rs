//! The native part of the Godot add-on: the nodes `ThrongCrowd2D` and `ThrongCrowd3D`. Its resources
//! are GDScript, in `addons/throng`.

mod agents;
mod crowd;
mod drawing;
mod failure;
mod islands;
mod level;
mod node;
mod space;
mod tables;

use godot::prelude::{ExtensionLibrary, gdextension};

struct Throng;

// SAFETY: it is the library's only entry point, and all else here is safe code.
#[gdextension]
unsafe impl ExtensionLibrary for Throng {}
