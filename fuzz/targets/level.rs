//! Tiled maps and navigation meshes.

#![no_main]

use throng::formats::{LevelOptions, read_level};
use throng::{Execution, Kind, Settings, World2};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    throng_fuzz::file("props.tsx", include_bytes!("../../tests/fixtures/levels/props.tsx"));
    throng_fuzz::file("well.tx", include_bytes!("../../tests/fixtures/levels/well.tx"));
    let name = if bytes.starts_with(b"<") { "a.tmx" } else { "a.mesh" };
    let Ok(level) = read_level(throng_fuzz::file(name, bytes), &LevelOptions::new()) else {
        return;
    };
    let mut world = World2::with_execution(Settings::new(), Execution::new().threads(1)).unwrap();
    let point = world.add_kind(Kind::new()).unwrap();
    if world.add_level(level).is_ok() {
        let (from, to) = ([0.5, 2.5], [9.0, 7.5]);
        let route = world.route(point, from, to).unwrap();
        assert_eq!(world.can_reach(point, from, to), Ok(route.is_some()));
    }
});
