//! Tables of agents.

#![no_main]

use throng::formats::Scenario;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    Scenario::open(throng_fuzz::file("a.csv", bytes)).iter().for_each(throng_fuzz::start);
});
