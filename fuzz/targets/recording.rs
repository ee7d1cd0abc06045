//! Recordings as they are, and with the checksum of each frame put right.

#![no_main]

use throng::host::Run;
use throng::{Execution, Recording};

fn resealed(mut bytes: Vec<u8>) -> Vec<u8> {
    let mut frame = 12;
    while let Some(length) = bytes.get(frame..).and_then(<[u8]>::first_chunk).copied()
        && let Some(end) = (frame + 12).checked_add(u64::from_le_bytes(length) as usize)
        && let Some(contents) = bytes.get(frame + 12..end)
    {
        let checksum = crc32fast::hash(contents);
        bytes[frame + 8..frame + 12].copy_from_slice(&checksum.to_le_bytes());
        frame = end;
    }
    bytes
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for recording in
        [bytes.into(), resealed(bytes.into())].into_iter().flat_map(Recording::from_bytes)
    {
        Run::<2>::replay(&recording, Execution::new().threads(1))
            .into_iter()
            .for_each(throng_fuzz::exercise);
    }
});
