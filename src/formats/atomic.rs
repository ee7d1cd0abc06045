//! Files that replace the old ones only once they are whole.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Component, Path, PathBuf, Prefix};

use tempfile::TempPath;

/// What a path leads to, and so how it is written.
#[derive(Debug)]
pub enum Destination {
    /// A plain file, which may not exist yet. The path has no links in it.
    File(PathBuf),
    /// Whatever standard output is, under any of its names.
    Stdout(File),
    /// Whatever standard error is, under any of its names.
    Stderr(File),
    /// A pipe, a device, or a descriptor that was opened for the process.
    Stream(PathBuf),
}

impl Destination {
    /// Looks at a path. That never waits, as opening a pipe may.
    pub fn of(path: &Path) -> io::Result<Self> {
        if is_windows_device(path) {
            return Ok(Self::Stream(path.into()));
        }
        let Ok(found) = fs::metadata(path) else { return resolve(path).map(Self::File) };
        if let Some(standard) = system::standard_stream(&found) {
            return Ok(standard);
        }
        let mut names = link_chain(path)?;
        let is_descriptor = |name: &PathBuf| {
            let folder = name.parent().unwrap_or(name);
            folder == Path::new("/dev/fd") || folder.starts_with("/proc") && folder.ends_with("fd")
        };
        Ok(match found.is_file() && !names.iter().any(is_descriptor) {
            true => Self::File(names.pop().unwrap_or_default()),
            false => Self::Stream(path.into()),
        })
    }
}

/// A buffered file that is written beside its target, and takes its place on
/// [`finish`](Self::finish). Dropped unfinished, it leaves the old file as it was. Anything but a
/// plain file is written in place.
#[derive(Debug)]
pub struct AtomicFile {
    file: BufWriter<File>,
    /// The draft, and the file that it will replace.
    replacement: Option<(TempPath, PathBuf)>,
}

impl AtomicFile {
    /// Starts a file. For a named pipe, this waits until there is a reader.
    pub fn create(destination: Destination) -> io::Result<Self> {
        let (file, replacement) = match destination {
            Destination::File(target) => {
                // The full message would name the draft, which the user never chose.
                let (file, draft) = draft_beside(&target).map_err(|cause| cause.kind())?;
                (file, Some((draft, target)))
            }
            Destination::Stdout(file) | Destination::Stderr(file) => (file, None),
            // Windows takes appending to be less than writing, and its devices need more.
            Destination::Stream(path) => {
                (File::options().write(true).append(cfg!(unix)).open(path)?, None)
            }
        };
        Ok(Self { file: BufWriter::with_capacity(1 << 16, file), replacement })
    }

    /// Starts a file for a name that must be free by the time it is finished. Nothing that is there
    /// now is followed or imitated.
    pub fn create_new(target: PathBuf) -> io::Result<Self> {
        let (file, draft) = draft_like(&target, None).map_err(|cause| cause.kind())?;
        Ok(Self { file: BufWriter::new(file), replacement: Some((draft, target)) })
    }

    /// The file that it is written to meanwhile, for a signal handler to remove.
    pub fn draft(&self) -> Option<&Path> {
        self.replacement.as_ref().map(|(draft, _)| &**draft)
    }

    /// Waits until what has been written is with its reader or on the disk.
    pub fn sync(&mut self) -> io::Result<()> {
        self.file.flush()?;
        self.draft().map_or(Ok(()), |_| self.file.get_ref().sync_data())
    }

    /// Puts it in place, once it has been [synced](Self::sync).
    pub fn finish(&mut self) -> io::Result<()> {
        self.replacement.take().map_or(Ok(()), |(draft, target)| Ok(draft.persist(target)?))
    }

    /// Writes a whole file.
    pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
        let mut file = Self::create(Destination::of(path)?)?;
        file.write_all(bytes)?;
        file.sync()?;
        file.finish()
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
        // Going back in a file that is being appended to would write over what it held.
        if self.draft().is_none() && self.file.get_ref().metadata()?.is_file() {
            return Err(io::ErrorKind::NotSeekable.into());
        }
        self.file.seek(to)
    }
}

/// Whether it is `NUL`, `CON`, a named pipe or the like. Looking at one of those would open it.
fn is_windows_device(path: &Path) -> bool {
    let whole = std::path::absolute(path).unwrap_or_default();
    matches!(whole.components().next(), Some(Component::Prefix(start)) if matches!(start.kind(), Prefix::DeviceNS(_)))
}

/// The path with its links followed, whether or not the file exists yet.
pub fn resolve(path: &Path) -> io::Result<PathBuf> {
    Ok(link_chain(path)?.pop().unwrap_or_default())
}

/// The path, and each name that links lead to from it. Their folders have no links in them.
fn link_chain(path: &Path) -> io::Result<Vec<PathBuf>> {
    const MOST_LINKS: usize = 40;
    let mut next = std::path::absolute(path)?;
    let mut names = Vec::new();
    while names.len() <= MOST_LINKS {
        let (folder, name) =
            next.parent().zip(next.file_name()).ok_or(io::ErrorKind::IsADirectory)?;
        let folder = folder.canonicalize()?;
        names.push(folder.join(name));
        match fs::read_link(folder.join(name)) {
            Ok(link) => next = folder.join(link),
            Err(_) => return Ok(names),
        }
    }
    Err(io::Error::other("its links go round in a circle"))
}

fn draft_beside(target: &Path) -> io::Result<(File, TempPath)> {
    // Renaming would replace even a file that is not ours to write, so that is tried first.
    match File::options().write(true).open(target) {
        Ok(old) => draft_like(target, Some(&old.metadata()?)),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => draft_like(target, None),
        Err(cause) => Err(cause),
    }
}

fn draft_like(target: &Path, old: Option<&Metadata>) -> io::Result<(File, TempPath)> {
    let (mut builder, folder) = (tempfile::Builder::new(), target.parent().unwrap_or(target));
    builder.prefix(".throng-");
    let Some(old) = old else {
        return Ok(builder.make_in(folder, |path| File::create_new(path))?.into_parts());
    };
    // This one starts private, since the old file may be.
    let (file, draft) = builder.tempfile_in(folder)?.into_parts();
    system::copy_owner(old, &file);
    file.set_permissions(old.permissions())?;
    Ok((file, draft))
}

#[cfg(unix)]
mod system {
    use std::fs::{File, Metadata};
    use std::io;
    use std::os::fd::{AsFd, BorrowedFd};
    use std::os::unix::fs::{MetadataExt, fchown};

    use super::Destination;

    /// A copy of the descriptor shares its place in the file, and appends if the shell asked for that.
    pub fn standard_stream(found: &Metadata) -> Option<Destination> {
        let same = |stream: BorrowedFd<'_>| {
            let copy = File::from(stream.try_clone_to_owned().ok()?);
            let open = copy.metadata().ok()?;
            ((open.dev(), open.ino()) == (found.dev(), found.ino())).then_some(copy)
        };
        let stdout = same(io::stdout().as_fd()).map(Destination::Stdout);
        stdout.or_else(|| same(io::stderr().as_fd()).map(Destination::Stderr))
    }

    /// Only root may give a file away, and others may choose only among their own groups.
    pub fn copy_owner(old: &Metadata, file: &File) {
        let _ = fchown(file, None, Some(old.gid()));
        let _ = fchown(file, Some(old.uid()), None);
    }
}

#[cfg(not(unix))]
mod system {
    use std::fs::{File, Metadata};

    pub fn standard_stream(_: &Metadata) -> Option<super::Destination> {
        None
    }

    pub fn copy_owner(_: &Metadata, _: &File) {}
}
