//! Tests of the `throng` command, as a user runs it.

mod bad_input;
mod formulas;
mod levels;
mod limits;
mod measuring;
mod orders;
mod origins;
mod outputs;
mod pictures;
mod public_data;
mod replays;
mod running;
mod saves;
mod science;
mod support;
mod tables;
mod trackers;
mod windows;
