//! Saved games, and snapshots for rollback.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use throng::Save;
use throng::host::{AnyRun, AnySnapshot};

use crate::handle::{ThrongWorld, change, create, free, read};
use crate::raw::{self, Room, put};
use crate::status::{ThrongStatus, guard, need};
use crate::world::ThrongExecution;

/// A whole world as portable, checksummed bytes, with what its scenario has still to do.
pub struct ThrongSave(pub(crate) Save);

/// Saves a world.
#[unsafe(no_mangle)]
pub extern "C" fn throng_world_save(
    world: Option<&ThrongWorld>,
    save: Option<&mut MaybeUninit<Option<Box<ThrongSave>>>>,
) -> ThrongStatus {
    create("save", save, || Ok(ThrongSave(need("world", world)?.run()?.save())))
}

/// Makes the world that was saved, with the same ids. `execution` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_world_load(
    save: Option<&ThrongSave>,
    execution: *const ThrongExecution,
    world: Option<&mut MaybeUninit<Option<Box<ThrongWorld>>>>,
) -> ThrongStatus {
    create("world", world, || {
        // SAFETY: the header asks for a definition.
        let execution = unsafe { ThrongExecution::read(execution) }?;
        let ThrongSave(save) = need("save", save)?;
        Ok(ThrongWorld::new(AnyRun::resume(save, execution)?))
    })
}

/// Frees a save.
#[unsafe(no_mangle)]
pub extern "C" fn throng_save_free(save: Option<Box<ThrongSave>>) {
    free(save);
}

/// Lends a save's bytes, which last until it is freed.
#[unsafe(no_mangle)]
pub extern "C" fn throng_save_as_bytes(
    save: Option<&ThrongSave>,
    bytes: Option<&mut MaybeUninit<*const u8>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> ThrongStatus {
    guard(|| {
        let saved = need("save", save)?.0.as_bytes();
        put("bytes", bytes, saved.as_ptr())?;
        put("count", count, saved.len())
    })
}

/// Copies bytes into a save. Cut, damaged or newer ones are refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_save_from_bytes(
    bytes: *const u8,
    count: usize,
    save: Option<&mut MaybeUninit<Option<Box<ThrongSave>>>>,
) -> ThrongStatus {
    create("save", save, || {
        // SAFETY: the header asks for `count` bytes.
        let bytes = unsafe { raw::items("bytes", bytes, count) }?;
        Ok(ThrongSave(Save::from_bytes(bytes.to_vec())?))
    })
}

/// Names the first agent and field in which two saves differ, as a string that is empty if they are
/// equal. `count` includes its closing zero, which a string that does not fit lacks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_save_difference(
    save: Option<&ThrongSave>,
    other: Option<&ThrongSave>,
    text: *mut c_char,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> ThrongStatus {
    guard(|| {
        // SAFETY: the header asks for room for `capacity` bytes.
        let room = unsafe { Room::fixed("text", text.cast::<u8>(), capacity) }?;
        let difference = need("save", save)?.0.difference(&need("other", other)?.0);
        let text = difference.map(|difference| difference.to_string()).unwrap_or_default();
        room.fill(text.bytes().chain([0]), count)
    })
}

/// A copy of a world in memory, for rollback.
pub struct ThrongSnapshot(AnySnapshot);

/// Takes a snapshot.
#[unsafe(no_mangle)]
pub extern "C" fn throng_world_snapshot(
    world: Option<&ThrongWorld>,
    snapshot: Option<&mut MaybeUninit<Option<Box<ThrongSnapshot>>>>,
) -> ThrongStatus {
    create("snapshot", snapshot, || Ok(ThrongSnapshot(need("world", world)?.run()?.snapshot())))
}

/// Takes a snapshot in the memory of an old one.
#[unsafe(no_mangle)]
pub extern "C" fn throng_world_snapshot_into(
    world: Option<&ThrongWorld>,
    snapshot: Option<&mut ThrongSnapshot>,
) -> ThrongStatus {
    read(world, |any| Ok(any.snapshot_into(&mut need("snapshot", snapshot)?.0)?))
}

/// Puts a world back as it was.
#[unsafe(no_mangle)]
pub extern "C" fn throng_world_restore(
    world: Option<&mut ThrongWorld>,
    snapshot: Option<&ThrongSnapshot>,
) -> ThrongStatus {
    change(world, |any| Ok(any.restore(&need("snapshot", snapshot)?.0)?))
}

/// Frees a snapshot.
#[unsafe(no_mangle)]
pub extern "C" fn throng_snapshot_free(snapshot: Option<Box<ThrongSnapshot>>) {
    free(snapshot);
}
