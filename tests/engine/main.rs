//! Tests of the library through its public API. They share one binary, so that it links once.

mod army;
mod crowds;
mod edits;
mod flock_model;
mod game_loop;
mod ids;
mod lock_on;
mod one_agent;
mod order_endings;
mod queries;
mod reference;
mod refusals;
mod routes;
mod same_bits;
mod support;
mod walls;
