//! The committed header is what cbindgen makes of the source.

use std::path::Path;

#[test]
fn the_header_is_current() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src(root.join("src/lib.rs"));
    let (mut fresh, path) = (Vec::new(), root.join("include/throng.h"));
    builder.generate().unwrap().write(&mut fresh);
    if std::env::var_os("THRONG_WRITE_HEADER").is_some() {
        std::fs::write(&path, &fresh).unwrap();
    }
    assert!(
        std::fs::read(&path).unwrap() == fresh,
        "include/throng.h is stale: run this test with THRONG_WRITE_HEADER=1"
    );
}
