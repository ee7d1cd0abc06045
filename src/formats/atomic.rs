//! Files that replace the old ones only once they are whole.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// A buffered file that is written beside its target, and takes its place on
/// [`finish`](Self::finish). Dropped unfinished, it leaves the old file as it was.
#[derive(Debug)]
pub struct AtomicFile {
    file: BufWriter<File>,
    draft: Option<TempPath>,
    target: PathBuf,
}

impl AtomicFile {
    /// Starts a file. Links are followed, and a device or a pipe is written to directly.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        let (file, draft, target) = if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
            (File::options().write(true).open(path)?, None, path.into())
        } else {
            let target = resolve(path)?;
            // The full message would name the draft, which the user never chose.
            let (file, draft) = draft_beside(&target).map_err(|cause| cause.kind())?;
            (file, Some(draft), target)
        };
        Ok(Self { file: BufWriter::with_capacity(1 << 16, file), draft, target })
    }

    /// The file that it will replace.
    pub fn target(&self) -> &Path {
        &self.target
    }

    /// The file that it is written to meanwhile, for a signal handler to remove.
    pub fn draft(&self) -> Option<&Path> {
        self.draft.as_deref()
    }

    /// Waits until it is on the disk, and puts it in place.
    pub fn finish(mut self) -> io::Result<()> {
        self.file.flush()?;
        let Some(draft) = self.draft else { return Ok(()) };
        self.file.get_ref().sync_data()?;
        drop(self.file);
        Ok(draft.persist(&self.target)?)
    }

    pub(super) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
        let mut file = Self::create(path)?;
        file.write_all(bytes).and_then(|()| file.finish())
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Seek for AtomicFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

/// The path with its links followed, whether or not the file exists yet.
pub(super) fn resolve(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().or_else(|_| {
        let path = std::path::absolute(path)?;
        let (folder, name) =
            path.parent().zip(path.file_name()).ok_or(io::ErrorKind::InvalidFilename)?;
        Ok(folder.canonicalize()?.join(name))
    })
}

fn draft_beside(target: &Path) -> io::Result<(File, TempPath)> {
    let old = fs::metadata(target).ok();
    if old.is_some() {
        // Renaming would replace even a file that is not ours to write.
        File::options().write(true).open(target)?;
    }
    let folder = target.parent().unwrap_or(target);
    let draft = tempfile::Builder::new()
        .prefix(".throng-")
        .make_in(folder, |path| File::create_new(path))?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    Ok(draft.into_parts())
}
