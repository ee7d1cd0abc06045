//! Tests of the library through its public API. They share one binary, so that it links once.

mod any_calls;
mod army;
mod axes;
mod crowds;
mod edits;
mod flock_model;
mod game_loop;
mod ids;
mod inspection;
mod lock_on;
mod measures;
mod models;
mod one_agent;
mod order_endings;
mod own_rules;
mod queries;
mod random_calls;
mod reference;
mod refusals;
mod routes;
mod same_bits;
mod saves;
mod support;
mod walls;
