//! Ctrl-C, which must leave no half-written file behind.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// What a shell reports for a command that Ctrl-C ended.
const EXIT_CODE: i32 = 130;

static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// From now on, an interruption removes the drafts and ends the command at once.
pub fn watch() {
    // Without a handler it still ends, only less tidily.
    let _ = ctrlc::set_handler(|| {
        let drafts = hold();
        drafts.iter().for_each(|draft| drop(std::fs::remove_file(draft)));
        std::process::exit(EXIT_CODE);
    });
}

/// The drafts to remove. An interruption waits while they are held.
pub fn hold() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}
