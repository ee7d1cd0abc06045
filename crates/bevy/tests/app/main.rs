//! The plugin in an app with no window.

mod drawing;
mod members;
mod orders;
mod same_hash;
mod saves;
mod support;
