//! Standard output and error, and any other stream whose reader may leave.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::sync::{Mutex, PoisonError};

/// A writer that drops what it is given once its reader has seen enough, as `head` does. So a closed
/// pipe ends this output, and neither the others nor the command's verdict.
pub struct Pipe<W> {
    pub inner: W,
    is_closed: bool,
}

impl<W: Write> Pipe<W> {
    pub fn new(inner: W) -> Self {
        Self { inner, is_closed: false }
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// Does `work`, unless the pipe is closed or turns out to be.
    pub fn attempt<T>(
        &mut self,
        work: impl FnOnce(&mut W) -> io::Result<T>,
    ) -> io::Result<Option<T>> {
        match (!self.is_closed).then(|| work(&mut self.inner)) {
            Some(Err(cause)) if cause.kind() == ErrorKind::BrokenPipe => {
                self.is_closed = true;
                Ok(None)
            }
            done => done.transpose(),
        }
    }
}

impl<W: Write> Write for Pipe<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(self.attempt(|inner| inner.write(bytes))?.unwrap_or(bytes.len()))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(W::flush).map(drop)
    }
}

pub fn write_json(out: &mut impl Write, value: &impl serde::Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}

/// Writes a line to standard error. If that fails, there is nobody left to tell.
pub fn tell(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// Tells what was left out of a scenario's files: once, however often the scenario starts.
pub fn tell_notes(notes: &[String]) {
    static TOLD: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let mut told = TOLD.lock().unwrap_or_else(PoisonError::into_inner);
    for note in notes.iter().filter(|&note| told.insert(note.clone())) {
        tell(format_args!("note: {note}"));
    }
}
