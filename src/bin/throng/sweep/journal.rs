//! The finished runs of a sweep, kept beside its table so that it can go on after an interruption.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::aside::move_aside;
use crate::console::tell;
use crate::failure::Failure;

const TITLE: &str = "throng sweep ";

pub struct Journal {
    file: File,
    path: PathBuf,
    pub done: BTreeMap<usize, Vec<f64>>,
}

impl Journal {
    /// Opens the journal of the sweep with this `fingerprint`, or starts one. A run has so many `columns`.
    pub fn open(path: PathBuf, fingerprint: u64, columns: usize) -> Result<Self, Failure> {
        let heading = format!("{TITLE}{fingerprint:016x}\n");
        let fail = |cause| Failure::writing(&path, cause);
        if !is_journal(&path) {
            move_aside(&path).map_err(fail)?.into_iter().for_each(tell);
        }
        // Windows cannot cut or lock a file that is open for appending, or read a locked one afresh.
        let file = File::options().create(true).truncate(false).read(true).write(true).open(&path);
        let mut file = file.map_err(fail)?;
        if file.try_lock().is_err_and(|error| matches!(error, fs::TryLockError::WouldBlock)) {
            return Err(Failure::BadInput(format!(
                "{path:?} is in use by another sweep: wait, or choose another --out"
            )));
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map_err(fail)?;
        let text = String::from_utf8_lossy(&bytes);
        // What follows the last line break was cut off while it was being written.
        let whole = &text[..text.rfind('\n').map_or(0, |end| end + 1)];
        if !whole.starts_with(&heading) && whole.lines().count() > 1 {
            return Err(Failure::BadInput(format!(
                "{path:?} holds the runs of a different sweep: repeat that one, delete the file, or choose another --out"
            )));
        }
        let done = whole
            .lines()
            .skip(1)
            .filter_map(read_line)
            .filter(|(_, run)| run.len() == columns)
            .collect();
        let (kept, start) =
            if whole.starts_with(&heading) { (whole.len() as u64, "") } else { (0, &*heading) };
        file.set_len(kept).and_then(|()| file.seek(SeekFrom::Start(kept))).map_err(fail)?;
        file.write_all(start.as_bytes()).map_err(fail)?;
        Ok(Self { file, path, done })
    }

    pub fn add(&mut self, run: usize, measures: Vec<f64>) -> Result<(), Failure> {
        let line =
            format!("{run} {}\n", Vec::from_iter(measures.iter().map(f64::to_string)).join(" "));
        self.done.insert(run, measures);
        self.file.write_all(line.as_bytes()).map_err(|cause| Failure::writing(&self.path, cause))
    }

    /// Once the table is safe.
    pub fn remove(self) -> Result<(), Failure> {
        drop(self.file);
        fs::remove_file(&self.path).map_err(|cause| Failure::writing(&self.path, cause))
    }
}

/// Whether there is a plain file that starts as a journal does, for as far as it can be read. On
/// Windows, none of one that another sweep has locked can be.
fn is_journal(path: &Path) -> bool {
    let starts_right = |file: File| {
        let mut start = Vec::new();
        let _ = file.take(TITLE.len() as u64).read_to_end(&mut start);
        TITLE.as_bytes().starts_with(&start)
    };
    path.symlink_metadata().is_ok_and(|found| found.is_file())
        && File::open(path).is_ok_and(starts_right)
}

fn read_line(line: &str) -> Option<(usize, Vec<f64>)> {
    let (run, values) = line.split_once(' ')?;
    let values: Vec<f64> =
        values.split(' ').map(|value| value.parse().ok()).collect::<Option<_>>()?;
    Some((run.parse().ok()?, values))
}
