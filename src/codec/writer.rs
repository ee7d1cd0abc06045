//! Writing values.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::sync::Arc;

use minicbor::Encoder;
use minicbor::data::Tag;

use super::{SHAREABLE, SHARED, Stored};

type Cbor = Encoder<Vec<u8>>;

pub(crate) struct Writer {
    cbor: Cbor,
    /// The number of each shared value that has been written, by its address.
    shared: BTreeMap<usize, u64>,
}

impl Writer {
    /// Writes on at the end of `bytes`.
    pub fn after(bytes: Vec<u8>) -> Self {
        Self { cbor: Encoder::new(bytes), shared: BTreeMap::new() }
    }

    pub fn len(&self) -> usize {
        self.cbor.writer().len()
    }

    pub fn finish(self) -> Vec<u8> {
        self.cbor.into_writer()
    }

    #[inline]
    pub fn item(
        &mut self,
        encode: impl FnOnce(&mut Cbor) -> Result<&mut Cbor, minicbor::encode::Error<Infallible>>,
    ) {
        // Writing to memory cannot fail.
        let _ = encode(&mut self.cbor);
    }

    pub fn key(&mut self, name: &str) {
        self.item(|cbor| cbor.str(name));
    }

    #[inline(never)]
    pub fn field(&mut self, name: &str, value: &impl Stored) {
        self.key(name);
        value.write(self);
    }

    pub fn record(&mut self, fields: impl FnOnce(&mut Self)) {
        self.item(Encoder::begin_map);
        fields(self);
        self.item(Encoder::end);
    }

    pub fn case(&mut self, name: &str, fields: impl FnOnce(&mut Self)) {
        self.record(|out| {
            out.key(name);
            out.record(fields);
        });
    }

    pub fn list<'a, T: Stored + 'a>(&mut self, items: impl ExactSizeIterator<Item = &'a T>) {
        self.item(|cbor| cbor.array(items.len() as u64));
        items.for_each(|item| item.write(self));
    }

    /// Writes a value the first time that it is met, and after that its number.
    pub fn shared(&mut self, value: &Arc<impl Stored>) {
        let next = self.shared.len() as u64;
        match *self.shared.entry(Arc::as_ptr(value).addr()).or_insert(next) {
            number if number < next => self.item(|cbor| cbor.tag(Tag::new(SHARED))?.u64(number)),
            _ => {
                self.item(|cbor| cbor.tag(Tag::new(SHAREABLE)));
                (**value).write(self);
            }
        }
    }
}
