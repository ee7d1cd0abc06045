//! The frames that a recording is made of. Each can be checked alone, so a cut loses only the last.

/// The line ending shows a file that was copied as text.
pub(super) const MAGIC: &[u8; 8] = b"THRREC\r\n";
pub(super) const FORMAT: u32 = 1;

/// The length and the checksum of a frame's contents.
const HEADER: usize = 8 + 4;

/// Adds a frame to `bytes`. `write` adds its contents.
pub(super) fn push(bytes: &mut Vec<u8>, write: impl FnOnce(Vec<u8>) -> Vec<u8>) {
    let start = bytes.len();
    bytes.extend([0; HEADER]);
    *bytes = write(std::mem::take(bytes));
    let (header, contents) = bytes[start..].split_at_mut(HEADER);
    header[..8].copy_from_slice(&(contents.len() as u64).to_le_bytes());
    header[8..].copy_from_slice(&crc32fast::hash(contents).to_le_bytes());
}

/// Takes the contents of the next frame off `bytes`, if it is whole and undamaged.
pub(super) fn pop<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (length, rest) = bytes.split_first_chunk()?;
    let (checksum, rest) = rest.split_first_chunk()?;
    let (contents, rest) = rest.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
    // A crash may leave zeros at the end of a file, which would pass for empty frames.
    let is_sound = !contents.is_empty() && crc32fast::hash(contents).to_le_bytes() == *checksum;
    is_sound.then(|| {
        *bytes = rest;
        contents
    })
}
