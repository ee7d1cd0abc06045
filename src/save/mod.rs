//! Whole worlds as bytes: the current format, and the upgrade of the older one.

mod difference;
mod envelope;
mod v1;

pub use self::difference::Difference;
use crate::codec::{Fault, Reader, Sink, Writer, require};
use crate::error::{Error, Result};
use crate::exec::StandardFloats;
use crate::script::Script;
use crate::state::State;

/// A saved world, as bytes that are whole and have the right checksum.
/// [`World::save`](crate::World::save) makes one, and [`World::load`](crate::World::load) checks
/// what it holds.
#[derive(Clone, PartialEq, Eq)]
pub struct Save {
    bytes: Vec<u8>,
    dimensions: usize,
    steps: u64,
}

/// All that a save holds.
pub(crate) struct Contents<const D: usize> {
    pub state: State<D>,
    /// How many steps its scenario asks for.
    pub planned_steps: u64,
    /// `None` if nothing is still to come.
    pub script: Option<Script<D>>,
}

impl Save {
    /// Takes the bytes of a save from this version or any earlier one. One of an earlier format
    /// becomes one of the current format.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self> {
        let (format, contents) = envelope::open(&bytes)?;
        let mut input = Reader::new(contents);
        let (dimensions, steps) = read_head(&mut input)?;
        match (format, dimensions) {
            (1, 2) => Ok(v1::upgrade::<2>(input)?.save()),
            (1, _) => Ok(v1::upgrade::<3>(input)?.save()),
            _ => Ok(Self { bytes, dimensions, steps }),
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

    /// Whether a file that starts with these bytes is a save.
    #[cfg(feature = "formats")]
    pub(crate) fn is_start(bytes: &[u8]) -> bool {
        bytes.starts_with(envelope::MAGIC)
    }

    /// The length that the save which starts with these bytes was written with.
    #[cfg(feature = "formats")]
    pub(crate) fn length(start: &[u8]) -> Result<u64> {
        envelope::read_header(start).map(|(_, length)| length)
    }

    pub(crate) fn new<const D: usize>(
        state: &State<D>,
        planned_steps: u64,
        script: &Option<Script<D>>,
    ) -> Self {
        let bytes = envelope::seal(&|out: &mut Writer| {
            out.field("dimensions", &D);
            out.field("steps", &state.steps);
            out.field("world", state);
            out.field("planned_steps", &planned_steps);
            out.field("script", script);
        });
        Self { bytes, dimensions: D, steps: state.steps }
    }

    /// Reads and checks what it holds. Its kinds have only the names of their custom rules.
    pub(crate) fn contents<const D: usize>(&self) -> Result<Contents<D>> {
        let _floats = StandardFloats::set();
        if self.dimensions != D {
            let remedy = format!("the save holds a world of {} dimensions", self.dimensions);
            return Err(Error::invalid("dimensions", D, remedy));
        }
        let contents = Reader::new(envelope::contents(&self.bytes)).whole(|input| {
            read_head(input)?;
            let state: State<D> = input.field("world")?;
            require(state.steps == self.steps, "it has two counts of its steps")?;
            let (planned_steps, script) = (input.field("planned_steps")?, input.field("script")?);
            require(input.take(minicbor::data::Type::Break)?, "there is an unknown field")?;
            Ok(Contents { state, planned_steps, script })
        });
        Ok(contents?)
    }
}

/// The dimensions and the steps, with which the contents of every format start.
fn read_head(input: &mut Reader<'_>) -> Result<(usize, u64), Fault> {
    input.open()?;
    let (dimensions, steps) = (input.field("dimensions")?, input.field("steps")?);
    require((2..=3).contains(&dimensions), "a world has 2 or 3 dimensions")?;
    Ok((dimensions, steps))
}

impl<const D: usize> Contents<D> {
    fn save(&self) -> Save {
        Save::new(&self.state, self.planned_steps, &self.script)
    }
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
