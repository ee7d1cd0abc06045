//! Save files, as they may come off a disk.

#![no_main]

use throng::formats::read_save;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    read_save(throng_fuzz::file("a.save", bytes)).iter().for_each(throng_fuzz::resume);
});
