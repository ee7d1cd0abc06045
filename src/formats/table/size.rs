//! The limits on a table, which are checked before its rows are read.

use std::io::{self, Write};
use std::path::Path;

use super::Fault;
use crate::formats::{FileError, text};
use crate::limits;

const MOST_MEGABYTES: u64 = 512;
const LONGEST_LINE: usize = 1 << 20;

/// A row for every agent that a world can hold, and a header.
const MOST_LINES: usize = limits::AGENTS + 1;

/// The text of a table. A file that may have too many lines is counted before any of it is kept.
pub(in crate::formats) fn load(path: &Path) -> Result<String, FileError> {
    let mut count = LineCount { lines: 0, last: b'\n' };
    if path.metadata().is_ok_and(|found| found.len() > 2 * MOST_LINES as u64) {
        io::copy(&mut text::open(path, MOST_MEGABYTES)?, &mut count)
            .map_err(|cause| FileError::unreadable(path, cause))?;
    }
    if count.lines > MOST_LINES {
        let cause = format!("a table has at most {} rows", limits::AGENTS);
        return Err(FileError::new(path.display(), None, cause));
    }
    text::read(path, MOST_MEGABYTES)
}

/// Refuses a line that is too long. It leaps from each line break to the last one within the limit.
pub(super) fn check_lines(text: &str) -> Result<(), Fault> {
    let mut start = 0;
    while let Some(window) = text.as_bytes().get(start..=start + LONGEST_LINE) {
        let Some(last) = memchr::memrchr2(b'\n', b'\r', window) else {
            let line = text::lines(&text[..start]).count() + 1;
            return Err((Some(line), "this line is longer than the limit of 1 MB".into()));
        };
        start += last + 1;
    }
    Ok(())
}

/// Counts the lines that are not empty.
struct LineCount {
    lines: usize,
    last: u8,
}

impl Write for LineCount {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        /// Few enough to be counted in a byte, which lets the compiler count many at once.
        const BLOCK: usize = 256;
        let is_break = |byte: u8| (byte == b'\n') | (byte == b'\r');
        let starts_line = |before: u8, byte: u8| u8::from(is_break(before) & !is_break(byte));
        for block in bytes.chunks(BLOCK) {
            let pairs =
                block.iter().zip(&block[1..]).map(|(&before, &byte)| starts_line(before, byte));
            self.lines +=
                usize::from(pairs.fold(starts_line(self.last, block[0]), u8::wrapping_add));
            self.last = block[block.len() - 1];
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
