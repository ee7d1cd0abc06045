//! The files that a command writes, none of which replaces an old one until all are whole.

use std::cell::RefCell;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use throng::plumbing::{AtomicFile, Destination, resolve};

use crate::aside::move_aside;
use crate::console::{Pipe, tell};
use crate::failure::Failure;
use crate::interrupt;

/// A file that is being written. Its [`Files`] put it in place.
#[derive(Clone)]
pub struct Output {
    path: PathBuf,
    file: Rc<RefCell<Pipe<AtomicFile>>>,
}

impl Output {
    /// Writes to it, and names it if that fails.
    pub fn fill<T>(&self, write: impl FnOnce(&mut Self) -> io::Result<T>) -> Result<T, Failure> {
        write(&mut self.clone()).map_err(|cause| Failure::writing(&self.path, cause))
    }

    /// Whether it is a pipe whose reader has left.
    pub fn is_closed(&self) -> bool {
        self.file.borrow().is_closed()
    }

    /// Whether it is a plain file, and not a stream.
    pub fn is_file(&self) -> bool {
        self.file.borrow().inner.draft().is_some()
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.borrow_mut().flush()
    }
}

impl Seek for Output {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.borrow_mut().inner.seek(to)
    }
}

struct Entry {
    output: Output,
    /// Whether the user gave its name, and so leave to replace what is there.
    is_named: bool,
    is_stdout: bool,
}

/// The outputs of a command.
pub struct Files {
    /// What the command reads or writes, which no further output may write over.
    taken: Vec<PathBuf>,
    entries: Vec<Entry>,
}

impl Files {
    pub fn new<P: AsRef<Path>>(inputs: impl IntoIterator<Item = P>) -> Self {
        let taken = inputs.into_iter().filter_map(|path| identity(path.as_ref())).collect();
        Self { taken, entries: Vec::new() }
    }

    /// As [`Self::create`], for an option that may not have been given.
    pub fn create_if(
        &mut self,
        option: &str,
        path: Option<&Path>,
        extensions: &[&str],
    ) -> Result<Option<Output>, Failure> {
        path.map(|path| self.create(option, path, extensions)).transpose()
    }

    /// Starts the file that `option` asks for. If its name has an extension and `extensions` has any,
    /// it must be one of them.
    pub fn create(
        &mut self,
        option: &str,
        path: &Path,
        extensions: &[&str],
    ) -> Result<Output, Failure> {
        let fits = extensions.iter().any(|extension| has_extension(path, extension));
        if path.extension().is_some() && !extensions.is_empty() && !fits {
            let remedy = format!("give a name that ends in .{}", extensions.join(" or ."));
            return Err(refusal(option, path, &remedy));
        }
        self.take(option, path)?;
        let destination = Destination::of(path).map_err(|cause| Failure::writing(path, cause))?;
        let is_stdout = matches!(destination, Destination::Stdout(_)) && !is_device(path);
        let file = match destination {
            Destination::File(_) => start_draft(|| AtomicFile::create(destination)),
            _ => AtomicFile::create(destination),
        };
        self.keep(path, file, true, is_stdout)
    }

    /// Starts a file at the name that `option` has by default. Whatever is there will be moved aside.
    pub fn create_default(&mut self, option: &str, path: &Path) -> Result<Output, Failure> {
        self.take(option, path)?;
        let file = match path.symlink_metadata().is_ok_and(|found| found.is_dir()) {
            true => Err(io::ErrorKind::IsADirectory.into()),
            false => start_draft(|| AtomicFile::create_new(std::path::absolute(path)?)),
        };
        self.keep(path, file, false, false)
    }

    /// Refuses a second use of a file or a pipe. A terminal or `/dev/null` can take any number.
    pub fn take(&mut self, option: &str, path: &Path) -> Result<(), Failure> {
        let Some(target) = identity(path).filter(|_| !is_device(path)) else { return Ok(()) };
        if self.taken.contains(&target) {
            let remedy = "this run already reads or writes that file: choose another name";
            return Err(refusal(option, path, remedy));
        }
        self.taken.push(target);
        Ok(())
    }

    fn keep(
        &mut self,
        path: &Path,
        file: io::Result<AtomicFile>,
        is_named: bool,
        is_stdout: bool,
    ) -> Result<Output, Failure> {
        let file = file.map_err(|cause| Failure::writing(path, cause))?;
        let output = Output { path: path.into(), file: Rc::new(RefCell::new(Pipe::new(file))) };
        self.entries.push(Entry { output: output.clone(), is_named, is_stdout });
        Ok(output)
    }

    /// Whether further work would reach nobody: standard output is closed, and so is every other.
    pub fn are_all_closed(&self) -> bool {
        self.entries.iter().any(|entry| entry.is_stdout)
            && self.entries.iter().all(|entry| entry.output.is_closed())
    }

    /// Puts the files in place, with no interruption between them, and says where a summary goes.
    pub fn finish(self) -> Result<Audience, Failure> {
        for Entry { output, .. } in &self.entries {
            output.fill(|_| output.file.borrow_mut().attempt(AtomicFile::sync))?;
        }
        let mut moves = Vec::new();
        let drafts = interrupt::hold();
        let placed = self.entries.iter().try_for_each(|Entry { output, is_named, .. }| {
            output.fill(|_| {
                moves.extend(if *is_named { None } else { move_aside(&output.path)? });
                output.file.borrow_mut().inner.finish()
            })
        });
        drop(drafts);
        moves.into_iter().for_each(tell);
        placed?;
        Ok(match self.entries.iter().find(|entry| entry.is_stdout) {
            None => Audience::Stdout,
            Some(entry) if entry.output.is_closed() => Audience::Nobody,
            Some(_) => Audience::Stderr,
        })
    }
}

/// Where a summary for people goes. It keeps out of a file that is sent to standard output.
pub enum Audience {
    Stdout,
    Stderr,
    Nobody,
}

impl Audience {
    pub fn print(
        self,
        out: &mut impl Write,
        write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let mut text = Vec::new();
        write(&mut text)?;
        match self {
            Self::Stdout => out.write_all(&text)?,
            Self::Stderr => tell(String::from_utf8_lossy(&text).trim_end()),
            Self::Nobody => {}
        }
        Ok(())
    }
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// One name for all those that lead to a file. Windows and macOS take capitals for small letters.
fn identity(path: &Path) -> Option<PathBuf> {
    let name = resolve(path).ok()?;
    if cfg!(any(windows, target_os = "macos")) {
        return Some(name.canonicalize().unwrap_or(name).to_string_lossy().to_lowercase().into());
    }
    Some(name)
}

/// Starts a draft and notes it for removal, with no interruption between the two.
fn start_draft(start: impl FnOnce() -> io::Result<AtomicFile>) -> io::Result<AtomicFile> {
    let mut drafts = interrupt::hold();
    start().inspect(|file| drafts.extend(file.draft().map(PathBuf::from)))
}

#[cfg(unix)]
fn is_device(path: &Path) -> bool {
    use std::os::unix::fs::FileTypeExt;
    path.metadata().is_ok_and(|found| found.file_type().is_char_device())
}

#[cfg(not(unix))]
fn is_device(path: &Path) -> bool {
    matches!(Destination::of(path), Ok(Destination::Stream(_)))
}

fn refusal(option: &str, path: &Path, remedy: &str) -> Failure {
    Failure::BadInput(format!("{option} {path:?}: {remedy}"))
}
