//! Hashing a walk.

use std::ops::{Deref, DerefMut};
use std::sync::OnceLock;

use super::{Load, Sink, Walk, load};
use crate::math::random::mix;

/// A hash in progress. Each word's step can be undone, so two walks that differ in one word never
/// agree. It guards against accidents, and not against forgery.
#[derive(Clone, Copy, Default)]
pub(crate) struct Digest(u64);

impl Digest {
    #[inline(always)]
    pub fn word(&mut self, word: u64) {
        let sum = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15) ^ word;
        self.0 = sum.wrapping_mul(0xbf58_476d_1ce4_e5b9).rotate_left(29);
    }

    #[inline]
    pub fn finish(self) -> u64 {
        mix(self.0, 0)
    }
}

/// The names of fields are left out, since every walk of a type has the same.
impl Sink for Digest {
    #[inline(always)]
    fn flag(&mut self, value: bool) {
        self.word(value.into());
    }

    #[inline(always)]
    fn whole(&mut self, value: u64) {
        self.word(value);
    }

    #[inline(always)]
    fn integer(&mut self, value: i64) {
        self.word(value as u64);
    }

    #[inline(always)]
    fn single(&mut self, value: f32) {
        self.word(value.to_bits().into());
    }

    #[inline(always)]
    fn double(&mut self, value: f64) {
        self.word(value.to_bits());
    }

    fn text(&mut self, value: &str) {
        self.bytes(value.as_bytes());
    }

    fn bytes(&mut self, value: &[u8]) {
        let (words, rest) = value.as_chunks();
        self.list(value.len());
        words.iter().for_each(|&word| self.word(u64::from_le_bytes(word)));
        rest.iter().for_each(|&byte| self.word(byte.into()));
    }

    #[inline(always)]
    fn presence(&mut self, present: bool) {
        self.flag(present);
    }

    #[inline(always)]
    fn choice(&mut self, place: usize, _: &str) {
        self.word(place as u64);
    }

    #[inline(always)]
    fn list(&mut self, len: usize) {
        self.word(len as u64);
    }

    #[inline(always)]
    fn fixed_list(&mut self, _: usize) {}

    #[inline(always)]
    fn open(&mut self) {}

    #[inline(always)]
    fn key(&mut self, _: &str) {}

    #[inline(always)]
    fn close(&mut self) {}

    #[inline]
    fn memoised(&mut self, value: &Memoised<impl Walk>) {
        self.word(*value.digest.get_or_init(|| {
            let mut digest = Self::default();
            value.value.walk(&mut digest);
            digest.finish()
        }));
    }
}

/// A large value that seldom changes. It keeps its hash until it is borrowed to be changed.
#[derive(Debug, Clone, Default)]
pub(crate) struct Memoised<T> {
    value: T,
    digest: OnceLock<u64>,
}

impl<T> From<T> for Memoised<T> {
    fn from(value: T) -> Self {
        Self { value, digest: OnceLock::new() }
    }
}

impl<T> Deref for Memoised<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Memoised<T> {
    fn deref_mut(&mut self) -> &mut T {
        self.digest.take();
        &mut self.value
    }
}

impl<T: Walk> Walk for Memoised<T> {
    #[inline]
    fn walk(&self, out: &mut impl Sink) {
        out.memoised(self);
    }
}

load!([T: Load] Memoised<T>, |input| T::load(input).map(Self::from));
