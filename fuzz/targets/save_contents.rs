//! Saves whose length and checksum are right, over contents that may be anything.

#![no_main]

use throng::Save;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(contents) = bytes.get(20..bytes.len().saturating_sub(4)) else { return };
    let mut sealed = [
        &b"THRONG\r\n"[..],
        &[2 - bytes[8] % 2, 0, 0, 0],
        &(contents.len() as u64).to_le_bytes()[..],
        contents,
    ]
    .concat();
    sealed.extend(crc32fast::hash(&sealed).to_le_bytes());
    let Ok(save) = Save::from_bytes(sealed) else { return };
    let sound =
        Save::from_bytes(include_bytes!("../../tests/fixtures/format-1.save").into()).unwrap();
    assert_eq!(save.difference(&sound).is_some(), sound.difference(&save).is_some());
    throng_fuzz::resume(&save);
});
