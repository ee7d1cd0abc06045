//! Scenario files, from their text to a few steps.

#![no_main]

use throng::formats::Scenario;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(scenario) = Scenario::open(throng_fuzz::file("a.toml", bytes)) else { return };
    let text = scenario.to_string();
    assert_eq!(Scenario::parse("again", &text).unwrap().to_string(), text);
    // A large crowd is sound, and only slow. Other files are not this target's to read.
    let costly = |line: &str| match line.split_once(" = ") {
        Some(("count" | "agents", count)) => {
            count.parse::<f64>().is_ok_and(|count| (300.0..=3e7).contains(&count))
        }
        Some(("file" | "map", _)) => true,
        _ => false,
    };
    if !text.lines().any(costly) {
        throng_fuzz::start(&scenario);
    }
});
