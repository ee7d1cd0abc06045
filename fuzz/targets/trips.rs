//! Moving AI `.scen` files.

#![no_main]

use throng::Map;
use throng::plumbing::read_trips;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let map = Map::new(9, 9).unwrap();
    for trip in read_trips(throng_fuzz::file("a.scen", bytes), Some(&map)).unwrap_or_default() {
        assert!(
            map.tile_at(trip.start).and(map.tile_at(trip.goal)).is_some() && trip.length >= 0.0
        );
    }
});
