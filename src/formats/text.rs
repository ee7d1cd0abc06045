//! Text as people save it, and users' names as spreadsheets must see them.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::FileError;

/// Reads a file of at most `most_megabytes`, in UTF-8, or in UTF-16 with a byte-order mark. Its
/// lines come back ending in `\n`. Bytes that are not text become U+FFFD, which is harmless in a
/// comment and matches nothing in a number or a key.
pub(super) fn read(path: &Path, most_megabytes: u64) -> Result<String, FileError> {
    let fail = |cause: String| FileError::new(path.display(), None, cause);
    let unreadable = |cause| FileError::unreadable(path, cause);
    let too_large = || fail(format!("it is larger than the limit of {most_megabytes} MB"));

    let (file, most) = (File::open(path).map_err(unreadable)?, most_megabytes << 20);
    let size = file.metadata().map_err(unreadable)?.len();
    if size > most {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    if file.take(most + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64 > most {
        return Err(too_large());
    }
    // Decoding may treble what is not text, so that is refused first where it can be.
    let not_text = || fail("it is not text: save it as UTF-8".into());
    if encoding_rs::Encoding::for_bom(&bytes).is_none() && bytes.contains(&0) {
        return Err(not_text());
    }
    let mut text = String::from_utf8(bytes)
        .unwrap_or_else(|other| encoding_rs::UTF_8.decode(other.as_bytes()).0.into_owned());
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    if text.contains('\0') {
        return Err(not_text());
    }
    Ok(match text.contains('\r') {
        true => text.replace("\r\n", "\n").replace('\r', "\n"),
        false => text,
    })
}

/// A spreadsheet takes a cell that starts with one of these for a formula. The apostrophe is here
/// so that [`unguard`] can undo [`guard`].
const FORMULA_STARTS: [char; 7] = ['=', '+', '-', '@', '\t', '\r', '\''];

/// A name as one CSV cell that a spreadsheet shows as text.
pub fn guard(name: &str) -> Cow<'_, str> {
    let name = match name.starts_with(FORMULA_STARTS) {
        true => Cow::Owned(format!("'{name}")),
        false => Cow::Borrowed(name),
    };
    match name.contains([',', ';', '"', '\t', '\n', '\r']) {
        true => Cow::Owned(format!("\"{}\"", name.replace('"', "\"\""))),
        false => name,
    }
}

/// The name in a cell that [`guard`] wrote, once its quotes are off.
pub(super) fn unguard(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|name| name.starts_with(FORMULA_STARTS)).unwrap_or(cell)
}
