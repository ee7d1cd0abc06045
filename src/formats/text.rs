//! Text as people save it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::FileError;

/// The text of a file of at most `most_megabytes`, in UTF-8, or in UTF-16 with a byte-order mark.
/// Bytes that are neither become U+FFFD, which is harmless in a comment and refused in a name.
pub fn read(path: &Path, most_megabytes: u64) -> Result<String, FileError> {
    let mut text = String::new();
    let read = open(path, most_megabytes)?.read_to_string(&mut text);
    check_size(
        path,
        read.map_err(|cause| FileError::unreadable(path, cause))? as u64,
        most_megabytes,
    )?;
    Ok(text)
}

/// The same text as a stream, which ends just past the limit.
pub(super) fn open(path: &Path, most_megabytes: u64) -> Result<impl Read, FileError> {
    let unreadable = |cause| FileError::unreadable(path, cause);
    let file = File::open(path).map_err(unreadable)?;
    check_size(path, file.metadata().map_err(unreadable)?.len(), most_megabytes)?;
    let mut decoding = DecodeReaderBytesBuilder::new();
    decoding.encoding(Some(encoding_rs::UTF_8)).bom_override(true);
    Ok(decoding.build(file).take((most_megabytes << 20) + 1))
}

fn check_size(path: &Path, bytes: u64, most_megabytes: u64) -> Result<(), FileError> {
    if bytes > most_megabytes << 20 {
        let cause = format!("it is larger than the limit of {most_megabytes} MB");
        return Err(FileError::new(path.display(), None, cause));
    }
    Ok(())
}

/// The lines of a text, each with its ending, which may be LF, CRLF or CR.
pub(super) fn lines(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end = match memchr::memchr2(b'\n', b'\r', text.as_bytes()) {
            Some(at) if text[at..].starts_with("\r\n") => at + 2,
            Some(at) => at + 1,
            None => text.len(),
        };
        let line;
        (line, text) = text.split_at(end);
        (!line.is_empty()).then_some(line)
    })
}
