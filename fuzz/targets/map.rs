//! Moving AI maps.

#![no_main]

use throng::formats::read_map;
use throng::plumbing::TileDistances;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(map) = read_map(throng_fuzz::file("a.map", bytes)) {
        let (distances, far) = (TileDistances::new(&map).unwrap(), map.size().map(|side| side - 1));
        assert_eq!(distances.between([0, 0], far), distances.between(far, [0, 0]));
    }
});
