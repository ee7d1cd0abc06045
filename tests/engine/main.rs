//! Tests of the library through its public API. They share one binary, so that it links once.

mod flock_model;
mod game_loop;
mod ids;
mod queries;
mod reference;
mod refusals;
mod same_bits;
mod support;
