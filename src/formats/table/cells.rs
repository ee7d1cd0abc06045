//! Parting a table's text into rows and cells.

use csv::{ReaderBuilder, StringRecord};

use super::Fault;
use crate::formats::text;

/// What parts the cells of a row.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Delimiter {
    Byte(u8),
    /// Any run of spaces and tabs.
    Blanks,
}

/// Takes a row's line, its text and its cells, and says whether to go on.
pub(super) type Visitor<'a> = &'a mut dyn FnMut(usize, &str, &[&str]) -> Result<bool, String>;

impl Delimiter {
    pub const ALL: [Self; 5] =
        [Self::Byte(b'\t'), Self::Byte(b';'), Self::Byte(b','), Self::Byte(b'|'), Self::Blanks];

    /// The cells of one line. A unit in brackets stays with the word before it.
    pub fn split(self, line: &str) -> Vec<String> {
        let mut cells: Vec<String> = Vec::new();
        match self {
            Self::Byte(byte) if !line.as_bytes().contains(&byte) => cells.push(line.into()),
            Self::Byte(byte) => {
                let record = reader(line, byte).into_records().next().and_then(Result::ok);
                cells.extend(record.iter().flatten().map(String::from));
            }
            Self::Blanks => {
                for word in line.split_whitespace() {
                    match cells.last_mut().filter(|last| !last.ends_with([')', ']'])) {
                        Some(last) if word.starts_with(['(', '[']) => last.push_str(word),
                        _ => cells.push(word.into()),
                    }
                }
            }
        }
        cells
    }

    /// Visits each row of a text that starts on `line`. A quoted cell may hold line breaks.
    pub fn for_each_row(
        self,
        text: &str,
        mut line: usize,
        visit: Visitor<'_>,
    ) -> Result<(), Fault> {
        let Self::Byte(byte) = self else {
            for (line, content) in (line..).zip(text::lines(text)) {
                let cells: Vec<&str> = content.split_whitespace().collect();
                if !visit(line, content, &cells).map_err(|cause| (Some(line), cause))? {
                    break;
                }
            }
            return Ok(());
        };
        let (mut reader, mut record) = (reader(text, byte), StringRecord::new());
        let mut passed = 0;
        while reader.read_record(&mut record).map_err(|cause| (None, cause.to_string()))? {
            // The reader places a record before the line breaks that it skipped to reach it.
            let from = record.position().map_or(0, |at| at.byte() as usize);
            let end = reader.position().byte() as usize;
            let content = text[from..end].trim_start_matches(['\n', '\r']);
            let start = end - content.len();
            line += text::lines(&text[passed..start]).count();
            passed = start;

            let cells: Vec<&str> = record.iter().collect();
            let is_open = end == text.len() && content.matches('"').count() % 2 == 1;
            if is_open && cells.last().is_some_and(|cell| cell.contains(['\n', '\r'])) {
                return Err((Some(line), "a quote is opened and never closed".into()));
            }
            if !visit(line, content, &cells).map_err(|cause| (Some(line), cause))? {
                break;
            }
        }
        Ok(())
    }
}

fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes())
}

/// What follows the `#` of a line that may be a comment.
pub(super) fn after_hash(line: &str) -> Option<&str> {
    // A spreadsheet's error in the first column starts the same way, and must not drop its row unseen.
    const ERRORS: [&str; 8] =
        ["DIV/0!", "N/A", "NAME?", "NULL!", "NUM!", "REF!", "VALUE!", "SPILL!"];
    let rest = line.trim_start_matches([' ', '\t']).strip_prefix('#')?;
    (!ERRORS.iter().any(|error| rest.starts_with(error))).then_some(rest)
}
