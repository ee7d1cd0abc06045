//! Commands whose checksum is right, over contents that may be anything.

#![no_main]

use std::sync::LazyLock;

use throng::host::Run;
use throng::{Command, Execution, Save};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    static SAVE: LazyLock<Save> = LazyLock::new(|| {
        Save::from_bytes(include_bytes!("../../tests/fixtures/format-1.save").into()).unwrap()
    });
    let sealed = [bytes, &crc32fast::hash(bytes).to_le_bytes()].concat();
    let Ok(command) = Command::<2>::from_bytes(&sealed) else { return };
    let mut run = Run::resume(&SAVE, Execution::new().threads(1)).unwrap();
    if run.world_mut().apply(&command).is_ok() {
        throng_fuzz::exercise(run);
    }
});
