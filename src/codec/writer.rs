//! Writing a walk as CBOR, with every field under its name.

use std::convert::Infallible;

use minicbor::Encoder;

use super::{Memoised, Sink, Walk};

type Cbor = Encoder<Vec<u8>>;

pub(crate) struct Writer(Cbor);

impl Writer {
    /// Writes on at the end of `bytes`.
    pub fn after(bytes: Vec<u8>) -> Self {
        Self(Encoder::new(bytes))
    }

    pub fn finish(self) -> Vec<u8> {
        self.0.into_writer()
    }

    #[inline]
    fn item(
        &mut self,
        encode: impl FnOnce(&mut Cbor) -> Result<&mut Cbor, minicbor::encode::Error<Infallible>>,
    ) {
        // Writing to memory cannot fail.
        let _ = encode(&mut self.0);
    }
}

impl Sink for Writer {
    fn flag(&mut self, value: bool) {
        self.item(|cbor| cbor.bool(value));
    }

    fn whole(&mut self, value: u64) {
        self.item(|cbor| cbor.u64(value));
    }

    fn integer(&mut self, value: i64) {
        self.item(|cbor| cbor.i64(value));
    }

    fn single(&mut self, value: f32) {
        self.item(|cbor| cbor.f32(value));
    }

    fn double(&mut self, value: f64) {
        self.item(|cbor| cbor.f64(value));
    }

    fn text(&mut self, value: &str) {
        self.item(|cbor| cbor.str(value));
    }

    fn bytes(&mut self, value: &[u8]) {
        self.item(|cbor| cbor.bytes(value));
    }

    fn presence(&mut self, present: bool) {
        if !present {
            self.item(Encoder::null);
        }
    }

    fn choice(&mut self, _: usize, name: &str) {
        self.text(name);
    }

    fn list(&mut self, len: usize) {
        self.item(|cbor| cbor.array(len as u64));
    }

    fn fixed_list(&mut self, len: usize) {
        self.list(len);
    }

    fn open(&mut self) {
        self.item(Encoder::begin_map);
    }

    fn key(&mut self, name: &str) {
        self.text(name);
    }

    fn close(&mut self) {
        self.item(Encoder::end);
    }

    fn memoised(&mut self, value: &Memoised<impl Walk>) {
        (**value).walk(self);
    }

    #[inline(never)]
    fn field(&mut self, name: &str, value: &impl Walk) {
        self.key(name);
        value.walk(self);
    }
}
