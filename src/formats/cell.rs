//! Users' names as CSV cells, which a spreadsheet shows as text and which read back as they were.

use std::borrow::Cow;

/// Marks a cell as text. Spreadsheets have the same habit.
const GUARD: char = '\'';

/// Whether a spreadsheet would take the name for a formula, or reading it back would change it.
fn needs_guard(name: &str) -> bool {
    name.starts_with(['=', '+', '-', '@', GUARD]) || name.is_empty() || tidy(name) != name
}

/// A name as one cell.
pub fn csv_cell(name: &str) -> Cow<'_, str> {
    let name = match needs_guard(name) {
        true => Cow::Owned(format!("{GUARD}{name}")),
        false => Cow::Borrowed(name),
    };
    match name.contains([',', ';', '"', '\t', '\n', '\r']) {
        true => Cow::Owned(format!("\"{}\"", name.replace('"', "\"\""))),
        false => name,
    }
}

/// The name in a cell whose quotes are off, unless the cell is empty.
pub(super) fn name_in(cell: &str) -> Option<&str> {
    let guarded = cell.trim_start().strip_prefix(GUARD).filter(|name| needs_guard(name));
    guarded.or(Some(tidy(cell)).filter(|name| !name.is_empty()))
}

/// A cell without the spaces round it, or the quotes that those spaces hid from the reader.
pub(super) fn tidy(cell: &str) -> &str {
    let cell = cell.trim();
    cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"')).map_or(cell, str::trim)
}
