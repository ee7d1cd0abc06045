//! What is shown, and where its files go.

use std::path::{Path, PathBuf};

use throng::Execution;
use throng::formats::{FileError, Scenario};

/// A scenario, and how to start it.
#[derive(Debug, Clone)]
pub struct Source {
    /// What the title and the saved files call it.
    pub name: String,
    /// The scenario, with the settings that have been tuned.
    pub scenario: Scenario,
    /// How it is computed.
    pub execution: Execution,
    /// Whether it starts paused.
    pub paused: bool,
    /// Where saved files go. Default: the working directory.
    pub folder: PathBuf,
}

impl Source {
    /// Opens a scenario file, a table of agents or a built-in scenario.
    pub fn open(path_or_name: impl AsRef<Path>, execution: Execution) -> Result<Self, FileError> {
        let path = path_or_name.as_ref();
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into();
        let scenario = Scenario::open(path)?;
        Ok(Self { name, scenario, execution, paused: false, folder: PathBuf::new() })
    }

    /// The first of `NAME-1`, `NAME-2` and so on that is free, so that saving overwrites nothing.
    pub(super) fn free_path(&self, extension: &str) -> PathBuf {
        let path = |number: u64| self.folder.join(format!("{}-{number}.{extension}", self.name));
        (1..).map(path).find(|path| !path.exists()).unwrap_or_default()
    }
}
