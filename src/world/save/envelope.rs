//! The bytes round a save's contents, which show that it is ours, whole and undamaged.

use crate::codec::{Fault, Reader, Writer};
use crate::error::{Error, Result};

/// The line ending shows a file that was copied as text.
const MAGIC: &[u8; 8] = b"THRONG\r\n";
const FORMAT: u32 = 1;
/// The magic, the format and the length of the contents.
const HEADER: usize = 8 + 4 + 8;
const CHECKSUM: usize = 4;

/// A saved world, as bytes that are whole and have the right checksum.
/// [`World::save`](crate::World::save) makes one, and [`World::load`](crate::World::load) checks
/// what it holds.
#[derive(Clone, PartialEq, Eq)]
pub struct Save {
    bytes: Vec<u8>,
    dimensions: usize,
    steps: u64,
    /// Where the fields after those two start.
    rest: usize,
}

impl Save {
    /// Takes the bytes of a save from this version or any earlier one.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self> {
        let length = Self::length(&bytes)?;
        if bytes.len() as u64 != length {
            let fault =
                if (bytes.len() as u64) < length { "is cut off" } else { "has been added to" };
            return Err(bad(&format!(
                "it {fault}: it has {} bytes, and was written with {length}",
                bytes.len()
            )));
        }
        let (sealed, checksum) = bytes.split_at(bytes.len() - CHECKSUM);
        if crc32fast::hash(sealed).to_le_bytes() != checksum {
            return Err(bad("it is damaged, since its checksum is wrong"));
        }
        let mut input = Reader::new(&sealed[HEADER..]);
        input.open()?;
        let (dimensions, steps) = (input.field("dimensions")?, input.field("steps")?);
        if !(2..=3).contains(&dimensions) {
            return Err(bad("a world has 2 or 3 dimensions"));
        }
        let rest = HEADER + input.cbor.position();
        Ok(Self { bytes, dimensions, steps, rest })
    }

    /// The length that the save which starts with these bytes was written with.
    pub(crate) fn length(start: &[u8]) -> Result<u64> {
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
            Some((_, contents)) => Ok(contents.saturating_add((HEADER + CHECKSUM) as u64)),
        }
    }

    /// The bytes to keep.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// 2 or 3: the `D` to load it with.
    pub fn dimensions(&self) -> usize {
        self.dimensions
    }

    /// How many steps the world had taken.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    pub(super) fn seal(dimensions: usize, steps: u64, fields: &dyn Fn(&mut Writer)) -> Self {
        let mut out = Writer::after([&MAGIC[..], &FORMAT.to_le_bytes(), &[0; 8]].concat());
        let mut rest = 0;
        out.record(|out| {
            out.field("dimensions", &dimensions);
            out.field("steps", &steps);
            rest = out.len();
            fields(out);
        });
        let mut bytes = out.finish();
        let contents = (bytes.len() - HEADER) as u64;
        bytes[HEADER - 8..HEADER].copy_from_slice(&contents.to_le_bytes());
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        Self { bytes, dimensions, steps, rest }
    }

    /// A reader at the field `world`.
    pub(super) fn contents(&self) -> Reader<'_> {
        Reader::new(&self.bytes[self.rest..self.bytes.len() - CHECKSUM])
    }
}

fn bad(cause: &str) -> Error {
    Fault::new(cause).into()
}

impl std::fmt::Debug for Save {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Save")
            .field("dimensions", &self.dimensions)
            .field("steps", &self.steps)
            .field("bytes", &self.bytes.len())
            .finish()
    }
}
