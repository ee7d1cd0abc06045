//! The bytes round a save's contents, which show that it is ours, whole and undamaged.

use crate::codec::{Fault, Sink, Writer};
use crate::error::{Error, Result};

/// The line ending shows a file that was copied as text.
pub(super) const MAGIC: &[u8; 8] = b"THRONG\r\n";
const FORMAT: u32 = 2;
/// The magic, the format and the length of the contents.
const HEADER: usize = 8 + 4 + 8;
const CHECKSUM: usize = 4;

/// Puts the envelope round a map of these fields.
pub(super) fn seal(fields: &dyn Fn(&mut Writer)) -> Vec<u8> {
    let mut out = Writer::after([&MAGIC[..], &FORMAT.to_le_bytes(), &[0; 8]].concat());
    out.record(fields);
    let mut bytes = out.finish();
    let contents = (bytes.len() - HEADER) as u64;
    bytes[HEADER - 8..HEADER].copy_from_slice(&contents.to_le_bytes());
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// Checks the envelope, and returns the format and the contents.
pub(super) fn open(bytes: &[u8]) -> Result<(u32, &[u8])> {
    let (format, length) = read_header(bytes)?;
    if bytes.len() as u64 != length {
        let fault = if (bytes.len() as u64) < length { "is cut off" } else { "has been added to" };
        return Err(bad(&format!(
            "it {fault}: it has {} bytes, and was written with {length}",
            bytes.len()
        )));
    }
    let (sealed, checksum) = bytes.split_at(bytes.len() - CHECKSUM);
    if crc32fast::hash(sealed).to_le_bytes() != checksum {
        return Err(bad("it is damaged, since its checksum is wrong"));
    }
    Ok((format, contents(bytes)))
}

/// The contents of an envelope that has been checked.
pub(super) fn contents(bytes: &[u8]) -> &[u8] {
    &bytes[HEADER..bytes.len() - CHECKSUM]
}

/// The format and the whole length of the save that starts with these bytes.
pub(super) fn read_header(start: &[u8]) -> Result<(u32, u64)> {
    if start.is_empty() || !MAGIC.starts_with(&start[..start.len().min(MAGIC.len())]) {
        return Err(bad("it is not a throng save"));
    }
    let numbers = start.get(MAGIC.len()..).and_then(|rest| {
        let (format, rest) = rest.split_first_chunk()?;
        Some((u32::from_le_bytes(*format), u64::from_le_bytes(*rest.first_chunk()?)))
    });
    match numbers {
        None => Err(bad("it is cut off within its header")),
        Some((0, _)) => Err(bad("it is damaged, since there is no format 0")),
        Some((format, _)) if format > FORMAT => Err(Error::NewerSave { format }),
        Some((format, contents)) => {
            Ok((format, contents.saturating_add((HEADER + CHECKSUM) as u64)))
        }
    }
}

fn bad(cause: &str) -> Error {
    Fault::new(cause).into()
}
