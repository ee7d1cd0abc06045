//! Saves and levels as files.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use throng::formats::{LevelOptions, read_level, read_save, write_save};

use crate::handle::{ThrongWorld, change, create};
use crate::raw;
use crate::saves::ThrongSave;
use crate::status::{Failure, Result, ThrongStatus, guard, need};

/// Reads a save from a file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_read_save(
    path: *const c_char,
    save: Option<&mut MaybeUninit<Option<Box<ThrongSave>>>>,
) -> ThrongStatus {
    // SAFETY: the header asks for a string.
    create("save", save, || Ok(ThrongSave(read_save(unsafe { raw::text("path", path) }?)?)))
}

/// Writes a save to a file, which is replaced whole or not at all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_write_save(
    path: *const c_char,
    save: Option<&ThrongSave>,
) -> ThrongStatus {
    guard(|| {
        // SAFETY: the header asks for a string.
        let path = unsafe { raw::text("path", path) }?;
        write_save(path, &need("save", save)?.0)
            .map_err(|cause| Failure::new(ThrongStatus::File, format_args!("{path}: {cause}")))
    })
}

/// Reads a level into an open 2D world: a Tiled `.tmx`, a `.png` in which dark is wall, a `.mesh` or
/// a Moving AI map. `walls` names the Tiled layers that are solid. If it is null, they are those
/// named "collision" or "walls".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_world_add_level(
    world: Option<&mut ThrongWorld>,
    path: *const c_char,
    tile_size: f32,
    walls: *const *const c_char,
    wall_count: usize,
) -> ThrongStatus {
    change(world, |any| {
        // SAFETY: the header asks for a string, and for `wall_count` more.
        let (path, names) = unsafe {
            let names = raw::items("walls", walls, wall_count)?.iter();
            let names = names.map(|&name| raw::text("walls", name).map(String::from));
            (raw::text("path", path)?, names.collect::<Result<Vec<_>>>()?)
        };
        let mut options = LevelOptions::new().tile_size(tile_size);
        options.walls = (!walls.is_null()).then_some(names);
        Ok(any.flat_mut()?.add_level(read_level(path, &options)?).map(drop)?)
    })
}
