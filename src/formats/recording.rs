//! Recordings as files.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::FileError;
use crate::Recording;

/// Enough of a file to tell whether it is a recording.
const START: u64 = 8;

/// Reads a recording. One that is cut off is read up to the cut.
pub fn read_recording(path: impl AsRef<Path>) -> Result<Recording, FileError> {
    let unreadable = |cause| FileError::unreadable(path.as_ref(), cause);
    let (mut file, mut bytes) = (File::open(&path).map_err(unreadable)?, Vec::new());
    file.by_ref().take(START).read_to_end(&mut bytes).map_err(unreadable)?;
    if Recording::is_start(&bytes) {
        file.read_to_end(&mut bytes).map_err(unreadable)?;
    }
    Recording::from_bytes(bytes)
        .map_err(|error| FileError::new(path.as_ref().display(), None, error))
}
