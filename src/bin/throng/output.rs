//! Output files that replace the old ones only once they are whole.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;
use throng::World;

use crate::failure::Failure;

/// The files of a run, which no further output may overwrite.
pub struct Files {
    taken: Vec<PathBuf>,
}

impl Files {
    pub fn new(inputs: &[PathBuf]) -> Self {
        Self { taken: inputs.iter().filter_map(|path| path.canonicalize().ok()).collect() }
    }

    /// As [`Self::create`], for an option that may not have been given.
    pub fn create_if(
        &mut self,
        option: &str,
        path: Option<&Path>,
        extension: &str,
    ) -> Result<Option<Output>, Failure> {
        path.map(|path| self.create(option, path, extension)).transpose()
    }

    /// Starts the file that `option` asks for, which must end in `extension` if it has one.
    pub fn create(
        &mut self,
        option: &str,
        path: &Path,
        extension: &str,
    ) -> Result<Output, Failure> {
        let refuse = |cause: &dyn std::fmt::Display| {
            Failure::BadInput(format!("{option} {path:?}: {cause}"))
        };
        if path.extension().is_some_and(|found| !found.eq_ignore_ascii_case(extension)) {
            let other = if extension == "png" { " or .gif" } else { "" };
            return Err(refuse(&format!("give a name that ends in .{extension}{other}")));
        }
        // A device or a pipe cannot be replaced, only written to.
        if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
            let file = File::options().write(true).open(path).map_err(|cause| refuse(&cause))?;
            return Ok(Output { file: BufWriter::new(file), draft: None, path: path.into() });
        }
        let target = resolve(path).map_err(|cause| refuse(&cause))?;
        if self.taken.contains(&target) {
            return Err(refuse(&"this run already reads or writes that file: choose another name"));
        }
        let (file, draft) = draft_beside(&target).map_err(|cause| refuse(&cause.kind()))?;
        self.taken.push(target.clone());
        Ok(Output {
            file: BufWriter::with_capacity(1 << 16, file),
            draft: Some(draft),
            path: target,
        })
    }
}

/// The path with its links followed, whether or not the file exists yet.
fn resolve(path: &Path) -> io::Result<PathBuf> {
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

/// A file being written. Dropped unfinished, it leaves no trace.
pub struct Output {
    file: BufWriter<File>,
    draft: Option<TempPath>,
    path: PathBuf,
}

impl Output {
    /// Writes the whole file, but does not yet replace the old one.
    pub fn fill(
        mut self,
        write: impl FnOnce(&mut Self) -> io::Result<()>,
    ) -> Result<Self, Failure> {
        write(&mut self)
            .and_then(|()| self.flush())
            .map_err(|cause| Failure::writing(&self.path, cause))?;
        Ok(self)
    }

    pub fn finish(mut self) -> Result<(), Failure> {
        let flushed = self.file.flush();
        let moved = flushed
            .and_then(|()| self.draft.map_or(Ok(()), |draft| Ok(draft.persist(&self.path)?)));
        moved.map_err(|cause| Failure::writing(&self.path, cause))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Seek for Output {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

/// Something that turns steps into one file.
pub trait Recorder<const D: usize> {
    /// `kept` says whether `--every` keeps this step.
    fn add(&mut self, world: &World<D>, kept: bool) -> io::Result<()>;
    fn end(self: Box<Self>) -> io::Result<Output>;
}
