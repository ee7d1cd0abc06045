//! Saves and recordings, in the place of a scenario's document.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use super::changes::change_kinds;
use crate::formats::document::Node;
use crate::formats::{FileError, read_recording, read_save};
use crate::host::Run;
use crate::{Dim, Dimension, Execution, Recording, Save};

#[derive(Debug, Clone)]
pub(super) enum Stored {
    Save(Arc<Save>),
    Recording(Arc<Recording>),
}

impl Stored {
    /// Reads a file that starts as one of them does. A pipe is not looked into, since that would use it up.
    pub fn read(path: &Path) -> Result<Option<Self>, FileError> {
        let mut start = Vec::new();
        if path.is_file() {
            let read = File::open(path).and_then(|file| file.take(64).read_to_end(&mut start));
            read.map_err(|cause| FileError::unreadable(path, cause))?;
        }
        Ok(if Recording::is_start(&start) {
            Some(Self::Recording(read_recording(path)?.into()))
        } else if Save::is_start(&start) {
            Some(Self::Save(read_save(path)?.into()))
        } else {
            None
        })
    }

    pub fn dimensions(&self) -> usize {
        match self {
            Self::Save(save) => save.dimensions(),
            Self::Recording(recording) => recording.start().dimensions(),
        }
    }

    /// Errors call it `name`.
    pub fn start<const D: usize>(
        &self,
        name: &str,
        overrides: &[(String, String)],
        execution: Execution,
    ) -> Result<Run<D>, FileError>
    where
        Dim<D>: Dimension<D>,
    {
        let refused = |error| FileError::new(name, None, error);
        match (self, overrides.first()) {
            (Self::Save(save), _) => {
                let mut run = Run::resume(save, execution).map_err(refused)?;
                change_kinds(run.world_mut(), overrides)?;
                run.world_mut().forget_calls();
                Ok(run)
            }
            (Self::Recording(recording), None) => {
                Run::replay(recording, execution).map_err(refused)
            }
            (Self::Recording(_), Some((key, value))) => Err(Node::of_override(key, value)
                .error("a recording plays as it was recorded, and cannot be changed")),
        }
    }
}
