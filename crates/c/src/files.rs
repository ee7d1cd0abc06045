//! Saves as files.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use throng::formats::{read_save, write_save};

use crate::handle::create;
use crate::raw;
use crate::saves::ThrongSave;
use crate::status::{Failure, ThrongStatus, guard, need};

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
