//! Commands as bytes, for a network.

use super::Command;
use super::saving::supply;
use crate::agents::{SharedRule, supply_rules};
use crate::codec::{Fault, Load, Reader, Walk, Writer, require};
use crate::error::{Error, Result};

/// The first byte of a command, before the world's dimensions.
const FORMAT: u8 = 1;

impl<const D: usize> Command<D> {
    /// The command as bytes that are the same on every machine. A custom rule goes by its name.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = Writer::after(vec![FORMAT, D as u8]);
        self.walk(&mut out);
        let mut bytes = out.finish();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Reads a command, and refuses bytes that are cut, damaged or for another kind of world.
    /// [`World::apply`](crate::World::apply) checks its values.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::from_bytes_with_rules(bytes, |_| None)
    }

    /// As [`from_bytes`](Self::from_bytes), for a command that may hold custom rules. `rules` is
    /// asked for each by its name.
    pub fn from_bytes_with_rules(
        bytes: &[u8],
        mut rules: impl FnMut(&str) -> Option<SharedRule<D>>,
    ) -> Result<Self> {
        let mut command =
            Self::read(bytes).map_err(|fault| Error::BadCommand { cause: fault.to_string() })?;
        command.supply(&mut rules).map(|()| command)
    }

    fn read(bytes: &[u8]) -> Result<Self, Fault> {
        let (sealed, checksum) =
            bytes.split_last_chunk().ok_or_else(|| Fault::new("it is cut off"))?;
        require(crc32fast::hash(sealed).to_le_bytes() == *checksum, "it is cut off or damaged")?;
        let (&[format, dimensions], contents) =
            sealed.split_first_chunk().ok_or_else(|| Fault::new("it is empty"))?;
        require(format == FORMAT, "it is no command, or one of another version of throng")?;
        require(usize::from(dimensions) == D, "it is for a world of other dimensions")?;
        Reader { takes_nan: true, ..Reader::new(contents) }.whole(Self::load)
    }

    pub(super) fn supply(
        &mut self,
        rules: &mut dyn FnMut(&str) -> Option<SharedRule<D>>,
    ) -> Result<()> {
        match self {
            Self::AddKind { kind } | Self::ReplaceKind { kind, .. } => {
                supply_rules(&mut kind.rules, rules)
            }
            Self::Restore { snapshot } => supply(&mut snapshot.state, &mut |_, name| rules(name)),
            _ => Ok(()),
        }
    }
}
