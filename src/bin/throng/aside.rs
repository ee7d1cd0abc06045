//! Making room at a name that the user did not give.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;

/// Renames whatever is at `path` to the first free of `NAME-1.EXT`, `NAME-2.EXT` and so on. Returns a
/// line that says so, unless nothing was there.
pub fn move_aside(path: &Path) -> io::Result<Option<String>> {
    if path.symlink_metadata().is_err() {
        return Ok(None);
    }
    for number in 1_u64.. {
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}."));
        name.push(path.extension().unwrap_or_default());
        let aside = path.with_file_name(name);
        // An empty file claims the name, since renaming would replace one that came meanwhile.
        match File::create_new(&aside).map(drop) {
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => continue,
            claimed => claimed?,
        }
        fs::rename(path, &aside).inspect_err(|_| drop(fs::remove_file(&aside)))?;
        return Ok(Some(format!("moved the earlier {path:?} to {aside:?}")));
    }
    Err(ErrorKind::AlreadyExists.into())
}
