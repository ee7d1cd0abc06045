//! Tables of agents.

#![no_main]

use throng::formats::Scenario;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    throng_fuzz::start(&Scenario::open(throng_fuzz::file("a.csv", bytes)).unwrap());
});
