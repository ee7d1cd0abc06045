//! The files that a command writes, none of which replaces an old one until all are whole.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use throng::World;
use throng::formats::AtomicFile;

use crate::failure::Failure;
use crate::interrupt;

/// The files of a run, which no further output may overwrite.
pub struct Files {
    taken: Vec<PathBuf>,
}

impl Files {
    pub fn new(inputs: &[PathBuf]) -> Self {
        Self { taken: inputs.iter().filter_map(|path| path.canonicalize().ok()).collect() }
    }

    pub fn protect(&mut self, input: Option<&Path>) {
        self.taken.extend(input.and_then(|path| path.canonicalize().ok()));
    }

    /// As [`Self::create`], for an option that may not have been given.
    pub fn create_if(
        &mut self,
        option: &str,
        path: Option<&Path>,
        extension: &str,
    ) -> Result<Option<AtomicFile>, Failure> {
        path.map(|path| self.create(option, path, extension)).transpose()
    }

    /// Starts the file that `option` asks for, which must end in `extension` if it has one.
    pub fn create(
        &mut self,
        option: &str,
        path: &Path,
        extension: &str,
    ) -> Result<AtomicFile, Failure> {
        if path.extension().is_some_and(|found| !found.eq_ignore_ascii_case(extension)) {
            let other = if extension == "png" { " or .gif" } else { "" };
            return Err(refusal(
                option,
                path,
                &format!("give a name that ends in .{extension}{other}"),
            ));
        }
        self.create_any(option, path)
    }

    /// As [`Self::create`], under any name.
    pub fn create_any(&mut self, option: &str, path: &Path) -> Result<AtomicFile, Failure> {
        let mut drafts = interrupt::hold();
        let file = AtomicFile::create(path).map_err(|cause| refusal(option, path, &cause))?;
        if let Some(draft) = file.draft() {
            if self.taken.iter().any(|taken| taken == file.target()) {
                return Err(refusal(
                    option,
                    path,
                    &"this run already reads or writes that file: choose another name",
                ));
            }
            drafts.push(draft.into());
            self.taken.push(file.target().into());
        }
        Ok(file)
    }
}

fn refusal(option: &str, path: &Path, cause: &dyn std::fmt::Display) -> Failure {
    Failure::BadInput(format!("{option} {path:?}: {cause}"))
}

/// Writes to a file, but does not yet replace the old one.
pub fn fill(
    mut file: AtomicFile,
    write: impl FnOnce(&mut AtomicFile) -> io::Result<()>,
) -> Result<AtomicFile, Failure> {
    write(&mut file)
        .and_then(|()| file.flush())
        .map_err(|cause| Failure::writing(file.target(), cause))?;
    Ok(file)
}

/// Puts files that have been filled in place, with no interruption between them.
pub fn finish(files: impl IntoIterator<Item = AtomicFile>) -> Result<(), Failure> {
    let _drafts = interrupt::hold();
    files.into_iter().try_for_each(|file| {
        let target = file.target().to_owned();
        file.finish().map_err(|cause| Failure::writing(&target, cause))
    })
}

/// Something that turns steps into one file.
pub trait Recorder<const D: usize> {
    /// `kept` says whether `--every` keeps this step.
    fn add(&mut self, world: &World<D>, kept: bool) -> io::Result<()>;
    fn end(self: Box<Self>) -> io::Result<AtomicFile>;
}
