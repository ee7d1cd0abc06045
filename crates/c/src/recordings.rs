//! Recording a match, for `throng replay` and `throng profile`.

use std::mem::MaybeUninit;

use throng::host::AnyRun;

use crate::handle::{ThrongWorld, create, free};
use crate::raw::put;
use crate::status::{ThrongStatus, guard, need};

/// A piece of a recording. The pieces, end to end, are the recording.
pub struct ThrongRecorded(Vec<u8>);

/// Starts to record a save of the world and every later call that changes it, with the hash of
/// every `hash_every`-th step.
#[unsafe(no_mangle)]
pub extern "C" fn throng_world_start_recording(
    world: Option<&mut ThrongWorld>,
    hash_every: u64,
) -> ThrongStatus {
    changing!(world => {
        world.start_recording(hash_every);
        Ok(())
    })
}

/// Takes what has been recorded since the last piece was taken.
#[unsafe(no_mangle)]
pub extern "C" fn throng_world_take_recording(
    world: Option<&mut ThrongWorld>,
    piece: Option<&mut MaybeUninit<Option<Box<ThrongRecorded>>>>,
) -> ThrongStatus {
    take(world, piece, |any| each!(any, mut world => world.take_recording()))
}

/// Ends the recording, and takes its last piece.
#[unsafe(no_mangle)]
pub extern "C" fn throng_world_stop_recording(
    world: Option<&mut ThrongWorld>,
    piece: Option<&mut MaybeUninit<Option<Box<ThrongRecorded>>>>,
) -> ThrongStatus {
    take(world, piece, |any| each!(any, mut world => world.stop_recording()))
}

fn take(
    world: Option<&mut ThrongWorld>,
    piece: Option<&mut MaybeUninit<Option<Box<ThrongRecorded>>>>,
    bytes_of: fn(&mut AnyRun) -> Vec<u8>,
) -> ThrongStatus {
    create("piece", piece, || {
        let mut bytes = Vec::new();
        need("world", world)?.change(|any| {
            bytes = bytes_of(any);
            Ok(())
        })?;
        Ok(ThrongRecorded(bytes))
    })
}

/// Lends a piece's bytes, which last until it is freed.
#[unsafe(no_mangle)]
pub extern "C" fn throng_recorded_as_bytes(
    piece: Option<&ThrongRecorded>,
    bytes: Option<&mut MaybeUninit<*const u8>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> ThrongStatus {
    guard(|| {
        let ThrongRecorded(recorded) = need("piece", piece)?;
        put("bytes", bytes, recorded.as_ptr())?;
        put("count", count, recorded.len())
    })
}

/// Frees a piece of a recording.
#[unsafe(no_mangle)]
pub extern "C" fn throng_recorded_free(piece: Option<Box<ThrongRecorded>>) {
    free(piece);
}
