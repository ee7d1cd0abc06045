//! Reading values, and saying where one is wrong.

use std::any::Any;
use std::sync::Arc;

use minicbor::Decoder;
use minicbor::data::Type;

use super::{SHAREABLE, SHARED, Stored, require};
use crate::error::Error;

/// What is wrong with a save, and the way to it from the inside out.
#[derive(Debug)]
pub(crate) struct Fault(Box<(String, Vec<String>)>);

impl Fault {
    #[cold]
    pub fn new(cause: &str) -> Self {
        Self(Box::new((cause.into(), Vec::new())))
    }

    #[cold]
    pub fn within(mut self, place: impl ToString) -> Self {
        self.0.1.push(place.to_string());
        self
    }
}

impl From<minicbor::decode::Error> for Fault {
    #[cold]
    fn from(error: minicbor::decode::Error) -> Self {
        Self::new(&error.to_string())
    }
}

impl From<Error> for Fault {
    #[cold]
    fn from(error: Error) -> Self {
        Self::new(&error.to_string())
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        let (cause, mut places) = *fault.0;
        places.reverse();
        let cause =
            if places.is_empty() { cause } else { format!("at `{}`, {cause}", places.join(".")) };
        Self::BadSave { cause: cause.replace(char::is_control, "?") }
    }
}

pub(crate) struct Reader<'a> {
    pub cbor: Decoder<'a>,
    shared: Vec<Arc<dyn Any + Send + Sync>>,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { cbor: Decoder::new(bytes), shared: Vec::new() }
    }

    /// Takes the name of the next field, which must be `name`.
    pub fn key(&mut self, name: &str) -> Result<(), Fault> {
        require(self.cbor.str().is_ok_and(|found| found == name), "the field is missing")
    }

    #[inline(never)]
    pub fn field<T: Stored>(&mut self, name: &str) -> Result<T, Fault> {
        self.field_with(name, T::read)
    }

    pub fn field_with<T>(
        &mut self,
        name: &str,
        read: impl FnOnce(&mut Self) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        self.key(name).and_then(|()| read(self)).map_err(|fault| fault.within(name))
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

    /// Nothing is set aside for the length that a list claims: each item must be there.
    pub fn list<T: Stored, C: FromIterator<T>>(&mut self) -> Result<C, Fault> {
        let len = self.cbor.array()?.ok_or_else(|| Fault::new("the list must have a length"))?;
        (0..len).map(|place| T::read(self).map_err(|fault| fault.within(place))).collect()
    }

    pub fn shared<T: Stored + Send + Sync + 'static>(&mut self) -> Result<Arc<T>, Fault> {
        match self.cbor.tag()?.as_u64() {
            SHAREABLE => {
                let value = Arc::new(T::read(self)?);
                self.shared.push(value.clone());
                Ok(value)
            }
            SHARED => {
                let known = self.shared.get(self.cbor.u32()? as usize).cloned();
                known
                    .and_then(|value| value.downcast().ok())
                    .ok_or_else(|| Fault::new("it refers to nothing"))
            }
            _ => Err(Fault::new("there is no such tag")),
        }
    }
}
