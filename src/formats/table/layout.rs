//! Finding a table's header and delimiter, and splitting its rows.

use csv::{ReaderBuilder, StringRecord};

use super::Fault;

/// A column that means something. Those of a vector carry its axis.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Field {
    Position(usize),
    Velocity(usize),
    Goal(usize),
    Heading,
    Kind,
    Team,
    Frame,
}

const NAMES: [(&str, Field); 14] = [
    ("x", Field::Position(0)),
    ("y", Field::Position(1)),
    ("z", Field::Position(2)),
    ("vx", Field::Velocity(0)),
    ("vy", Field::Velocity(1)),
    ("vz", Field::Velocity(2)),
    ("goal_x", Field::Goal(0)),
    ("goal_y", Field::Goal(1)),
    ("goal_z", Field::Goal(2)),
    ("heading", Field::Heading),
    ("kind", Field::Kind),
    ("team", Field::Team),
    ("frame", Field::Frame),
    ("step", Field::Frame),
];

impl Field {
    pub fn name(self) -> &'static str {
        NAMES.iter().find(|(_, field)| *field == self).map_or("", |(name, _)| name)
    }

    /// Letter case, word breaks and a unit, as in `X/m` or `Goal X (m)`, make no difference.
    fn named(header: &str) -> Option<Self> {
        let name = header.split(['/', '(', '[']).next()?;
        let name = name.to_lowercase();
        let same = |known: &str| letters(known).eq(letters(&name));
        NAMES.iter().find(|(known, _)| same(known)).map(|&(_, field)| field)
    }
}

fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|&c| c != '_' && c != '-' && !c.is_whitespace())
}

/// Stands for any run of spaces and tabs.
const BLANKS: u8 = b' ';

pub(super) struct Layout {
    /// The line of the header.
    pub line: usize,
    /// Where the rows start in the text.
    start: usize,
    delimiter: u8,
    header: Vec<String>,
    /// The cells of the header up to its last name. A row must have as many.
    named: usize,
    /// The columns that mean something.
    fields: Vec<(Field, usize)>,
}

impl Layout {
    /// The header is the last line that names `x` and `y` before the first row. Titles and
    /// comments may come before it, and it may be a comment itself.
    pub fn find(text: &str, dimensions: usize) -> Result<Self, Fault> {
        const MOST_LINES_ABOVE: usize = 1000;
        let (mut found, mut start) = (None, 0);
        for (line, content) in (1..=MOST_LINES_ABOVE).zip(text.split_inclusive('\n')) {
            start += content.len();
            if let Some(layout) = Self::of_header(content, line, start) {
                found = Some(layout);
            } else if found.is_some()
                && !is_comment(content)
                && content.contains(|c: char| c.is_ascii_digit())
            {
                break;
            }
        }
        let layout = found.ok_or((Some(1), "no header names the columns `x` and `y`".into()))?;
        layout.check(dimensions).map_err(|cause| (Some(layout.line), cause))?;
        Ok(layout)
    }

    fn of_header(content: &str, line: usize, start: usize) -> Option<Self> {
        // `#,x,y` is not a comment: its first column is named `#`.
        let commented = is_comment(content) && !content.trim_start()[1..].starts_with([',', ';']);
        let content =
            if commented { content.trim_start().trim_start_matches('#').trim() } else { content };
        let delimiters: &[u8] = if commented { b";, " } else { b"\t;,| " };
        delimiters.iter().find_map(|&delimiter| {
            let header: Vec<String> = if delimiter == BLANKS {
                words(content)
                    .filter(|word| !word.starts_with(['(', '[']))
                    .map(String::from)
                    .collect()
            } else {
                let record = reader(content, delimiter).into_records().next()?.ok()?;
                record.iter().map(|cell| tidy(cell).into()).collect()
            };
            let named = header.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
            let fields = (0..named)
                .filter_map(|column| Some((Field::named(&header[column])?, column)))
                .collect();
            let layout = Self { line, start, delimiter, header, named, fields };
            (0..2).all(|axis| layout.column(Field::Position(axis)).is_some()).then_some(layout)
        })
    }

    fn check(&self, dimensions: usize) -> Result<(), String> {
        for &(field, column) in &self.fields {
            if let Some(first) = self.column(field).filter(|&first| first != column) {
                let (first, second) = (&self.header[first], &self.header[column]);
                return Err(format!("columns `{first}` and `{second}` mean the same: remove one"));
            }
        }
        let has = |field: Field| self.column(field).is_some();
        if dimensions == 3 && !has(Field::Position(2)) {
            return Err("a 3D world needs a column `z`".into());
        }
        match [Field::Velocity, Field::Goal]
            .into_iter()
            .find(|vector| has(vector(0)) != has(vector(1)))
        {
            Some(vector) => Err(format!(
                "columns `{}` and `{}` go together",
                vector(0).name(),
                vector(1).name()
            )),
            None => Ok(()),
        }
    }

    pub fn column(&self, field: Field) -> Option<usize> {
        self.fields.iter().find(|&&(known, _)| known == field).map(|&(_, column)| column)
    }

    pub fn has_semicolons(&self) -> bool {
        self.delimiter == b';'
    }

    /// Calls `read` with the line and the cells of each row that holds something.
    pub fn for_each_row(&self, text: &str, read: RowVisitor<'_>) -> Result<(), Fault> {
        let body = &text[self.start..];
        let mut row = |line: usize, cells: Vec<&str>| {
            self.read_row(line, cells, read).map_err(|cause| (Some(line), cause))
        };
        if self.delimiter == BLANKS {
            let mut lines =
                (self.line + 1..).zip(body.lines()).filter(|(_, content)| !is_comment(content));
            return lines.try_for_each(|(line, content)| row(line, words(content).collect()));
        }
        let (mut reader, mut record) = (reader(body, self.delimiter), StringRecord::new());
        while reader.read_record(&mut record).map_err(|cause| (None, cause.to_string()))? {
            // The reader places a record before the blank lines that it skipped to reach it.
            let (line, start) =
                record.position().map_or((1, 0), |at| (at.line() as usize, at.byte() as usize));
            let content = body[start..].trim_start_matches('\n');
            let line = self.line + line + (body.len() - start - content.len());
            let cells: Vec<&str> = record.iter().map(tidy).collect();
            if cells.last().is_some_and(|cell| cell.contains('\n'))
                && reader.position().byte() as usize == body.len()
                && content.matches('"').count() % 2 == 1
            {
                return Err((Some(line), "a quote is opened and never closed".into()));
            }
            // A name or a colour may start with `#` too, but then the row is whole.
            if !is_comment(content) || cells.len() == self.header.len() && self.starts_with_text() {
                row(line, cells)?;
            }
        }
        Ok(())
    }

    fn starts_with_text(&self) -> bool {
        self.column(Field::Kind) == Some(0)
    }

    fn read_row(
        &self,
        line: usize,
        mut cells: Vec<&str>,
        read: RowVisitor<'_>,
    ) -> Result<(), String> {
        if cells.iter().all(|cell| cell.is_empty()) || cells == self.header {
            return Ok(());
        }
        let named = self.named;
        while cells.len() > named && cells.last() == Some(&"") {
            cells.pop();
        }
        if !(named..=self.header.len()).contains(&cells.len()) {
            return Err(format!(
                "this row has {} cells, but the header on line {} has {named}",
                cells.len(),
                self.line
            ));
        }
        read(line, &cells)
    }
}

fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes())
}

fn is_comment(line: &str) -> bool {
    // A spreadsheet's error in the first column starts the same way, and must not drop its row unseen.
    const ERRORS: [&str; 8] =
        ["DIV/0!", "N/A", "NAME?", "NULL!", "NUM!", "REF!", "VALUE!", "SPILL!"];
    let rest = line.trim_start_matches([' ', '\t']).strip_prefix('#');
    rest.is_some_and(|rest| !ERRORS.iter().any(|error| rest.starts_with(error)))
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split_whitespace().map(tidy)
}

/// A cell without the spaces round it, or the quotes that those spaces hid from the reader.
fn tidy(cell: &str) -> &str {
    let cell = cell.trim();
    cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"')).map_or(cell, str::trim)
}

/// Takes a line's number and its cells, and may refuse them with a cause.
type RowVisitor<'a> = &'a mut dyn FnMut(usize, &[&str]) -> Result<(), String>;
