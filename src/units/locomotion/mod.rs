//! The `locomotion` stage.

pub(super) mod cruise;
pub(super) mod mover;
