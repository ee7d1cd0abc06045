//! Saves as files.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::FileError;
use super::atomic::AtomicFile;
use crate::Save;

/// Reads a save, and checks that it is whole and undamaged.
pub fn read_save(path: impl AsRef<Path>) -> Result<Save, FileError> {
    const START: u64 = 64;
    let fail = |cause: String| FileError::new(path.as_ref().display(), None, cause);
    let unreadable = |cause| FileError::unreadable(path.as_ref(), cause);
    let (mut file, mut bytes) = (File::open(&path).map_err(unreadable)?, Vec::new());
    // The header says at once whether the rest is worth reading.
    file.by_ref().take(START).read_to_end(&mut bytes).map_err(unreadable)?;
    let length = Save::length(&bytes).map_err(|error| fail(error.to_string()))?;
    file.take(length).read_to_end(&mut bytes).map_err(unreadable)?;
    Save::from_bytes(bytes).map_err(|error| fail(error.to_string()))
}

/// Writes a save. An old file is replaced only once the new one is whole and on the disk.
pub fn write_save(path: impl AsRef<Path>, save: &Save) -> io::Result<()> {
    AtomicFile::replace(path.as_ref(), save.as_bytes())
}
