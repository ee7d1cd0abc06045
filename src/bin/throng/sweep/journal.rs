//! The finished runs of a sweep, kept beside its table so that it can go on after an interruption.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use super::Measures;
use crate::failure::Failure;

pub struct Journal {
    file: File,
    path: PathBuf,
    pub done: BTreeMap<usize, Measures>,
}

impl Journal {
    /// Opens the journal of the sweep with this `fingerprint`, or starts one.
    pub fn open(path: PathBuf, fingerprint: u64) -> Result<Self, Failure> {
        let heading = format!("throng sweep {fingerprint:016x}\n");
        let fail = |cause| Failure::writing(&path, cause);
        let mut file = File::options().create(true).append(true).open(&path).map_err(fail)?;
        if file.try_lock().is_err_and(|error| matches!(error, fs::TryLockError::WouldBlock)) {
            return Err(Failure::BadInput(format!(
                "{path:?} is in use by another sweep: wait, or choose another --out"
            )));
        }
        let text = String::from_utf8_lossy(&fs::read(&path).map_err(fail)?).into_owned();
        // What follows the last line break was cut off while it was being written.
        let whole = &text[..text.rfind('\n').map_or(0, |end| end + 1)];
        if !whole.starts_with(&heading)
            && whole.lines().count() > usize::from(whole.starts_with("throng sweep"))
        {
            return Err(Failure::BadInput(format!(
                "{path:?} holds the runs of a different sweep: repeat that one, delete the file, or choose another --out"
            )));
        }
        let done = whole.lines().skip(1).filter_map(read_line).collect();
        match whole.starts_with(&heading) {
            true => file.set_len(whole.len() as u64),
            false => file.set_len(0).and_then(|()| file.write_all(heading.as_bytes())),
        }
        .map_err(fail)?;
        Ok(Self { file, path, done })
    }

    pub fn add(&mut self, run: usize, measures: Measures) -> Result<(), Failure> {
        self.done.insert(run, measures);
        let line = format!("{run} {}\n", measures.map(|value| value.to_string()).join(" "));
        self.file.write_all(line.as_bytes()).map_err(|cause| Failure::writing(&self.path, cause))
    }

    /// Once the table is safe.
    pub fn remove(self) -> Result<(), Failure> {
        drop(self.file);
        fs::remove_file(&self.path).map_err(|cause| Failure::writing(&self.path, cause))
    }
}

fn read_line(line: &str) -> Option<(usize, Measures)> {
    let (run, values) = line.split_once(' ')?;
    let values: Vec<f64> =
        values.split(' ').map(|value| value.parse().ok()).collect::<Option<_>>()?;
    Some((run.parse().ok()?, values.try_into().ok()?))
}
