//! The files that a scenario names, each of which is read once.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::formats::FileError;
use crate::formats::level::Load;

/// The copies of a scenario share these, so an edit cannot come between two runs of a sweep.
#[derive(Clone, Default)]
pub(super) struct Texts(Arc<Mutex<BTreeMap<PathBuf, Arc<String>>>>);

impl Texts {
    fn lock(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Arc<String>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Those that have been read so far.
    #[cfg(feature = "profiler")]
    pub fn all(&self) -> Vec<Arc<String>> {
        self.lock().values().cloned().collect()
    }

    /// The text of a file, as it was when it was first asked for.
    pub fn get(&self, path: &Path, load: Load) -> Result<Arc<String>, FileError> {
        let mut texts = self.lock();
        if !texts.contains_key(path) {
            texts.insert(path.into(), load(path)?.into());
        }
        Ok(texts[path].clone())
    }
}

impl Hash for Texts {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.lock().hash(state);
    }
}

impl std::fmt::Debug for Texts {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.lock().keys()).finish()
    }
}

/// What one start of a scenario has read.
pub(super) struct Inputs<'a> {
    /// Where the scenario's paths start from.
    pub folder: &'a Path,
    pub texts: &'a Texts,
    pub paths: Vec<PathBuf>,
    /// What was left out of the files.
    pub notes: Vec<String>,
}

impl Inputs<'_> {
    /// A file that the scenario names: its path as the working directory sees it, and its text.
    pub fn read(&mut self, name: &str, load: Load) -> Result<(PathBuf, Arc<String>), FileError> {
        let path = self.folder.join(name);
        self.read_path(&path, load).map(|text| (path, text))
    }

    pub fn read_path(&mut self, path: &Path, load: Load) -> Result<Arc<String>, FileError> {
        self.paths.push(path.into());
        self.texts.get(path, load)
    }
}
