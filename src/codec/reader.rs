//! Reading values from CBOR, and saying where one is wrong.

use minicbor::Decoder;
use minicbor::data::Type;

use super::{Fault, Load, require};

pub(crate) struct Reader<'a> {
    pub cbor: Decoder<'a>,
    /// Whether a number may be NaN. No state holds one, but a call may be given one.
    pub takes_nan: bool,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { cbor: Decoder::new(bytes), takes_nan: false }
    }

    /// Reads one value that must fill the bytes.
    pub fn whole<T>(
        mut self,
        read: impl FnOnce(&mut Self) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let value = read(&mut self)?;
        require(self.cbor.position() == self.cbor.input().len(), "there is more after its end")?;
        Ok(value)
    }

    /// Whether the next field is `name`.
    pub fn is_at(&self, name: &str) -> bool {
        // A name is shorter than 24 bytes, and so has one byte before it.
        let rest = self.cbor.input().get(self.cbor.position()..).unwrap_or_default();
        rest.split_first().is_some_and(|(&head, rest)| {
            usize::from(head) == 0x60 + name.len() && rest.starts_with(name.as_bytes())
        })
    }

    #[inline(never)]
    pub fn field<T: Load>(&mut self, name: &str) -> Result<T, Fault> {
        self.field_with(name, T::load)
    }

    /// Reads the next field, which must be `name`.
    pub fn field_with<T>(
        &mut self,
        name: &str,
        read: impl FnOnce(&mut Self) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        debug_assert!(name.len() < 24);
        let found = require(self.is_at(name), "the field is missing").and_then(|()| {
            self.cbor.set_position(self.cbor.position() + 1 + name.len());
            read(self)
        });
        found.map_err(|fault| fault.within(name))
    }

    pub fn open(&mut self) -> Result<(), Fault> {
        require(self.cbor.map()?.is_none(), "the map must be of indefinite length")
    }

    /// Takes the next item if it is of this kind: a null, or the end of a map.
    pub fn take(&mut self, kind: Type) -> Result<bool, Fault> {
        let found = self.cbor.datatype()? == kind;
        self.cbor.set_position(self.cbor.position() + usize::from(found));
        Ok(found)
    }

    pub fn record<T>(
        &mut self,
        fields: impl FnOnce(&mut Self) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        self.open()?;
        let value = fields(self)?;
        require(self.take(Type::Break)?, "there is an unknown field")?;
        Ok(value)
    }

    pub fn case<T>(
        &mut self,
        fields: impl FnOnce(&str, &mut Self) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        self.record(|input| {
            let name = input.cbor.str()?;
            input.record(|input| fields(name, input)).map_err(|fault| fault.within(name))
        })
    }

    /// Reads a map whose keys are numbers, such as the ids of agents.
    pub fn numbered(
        &mut self,
        mut entry: impl FnMut(u64, &mut Self) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        self.open()?;
        while !self.take(Type::Break)? {
            let number = self.cbor.u64()?;
            entry(number, self).map_err(|fault| fault.within(number))?;
        }
        Ok(())
    }

    /// Nothing is set aside for the length that a list claims: each item must be there.
    pub fn list<T: Load, C: FromIterator<T>>(&mut self) -> Result<C, Fault> {
        let len = self.cbor.array()?.ok_or_else(|| Fault::new("the list must have a length"))?;
        (0..len).map(|place| T::load(self).map_err(|fault| fault.within(place))).collect()
    }
}
