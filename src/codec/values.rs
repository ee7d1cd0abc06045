//! How numbers, text and collections are stored.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use glam::{IVec2, Vec2};
use minicbor::data::Type;

use super::{Fault, Reader, Stored, Writer, by_name, require, wrapper};
use crate::math::motion::Turn;
use crate::math::{Boundary, Point};

/// No position, velocity or push comes near this, and its square is still finite.
const LARGEST_PART: f32 = 1e13;

macro_rules! plain {
    ($($type:ident $(if $sound:expr)?),+) => {$(
        impl Stored for $type {
            fn write(&self, out: &mut Writer) {
                out.item(|cbor| cbor.$type(*self));
            }

            fn read(input: &mut Reader<'_>) -> Result<Self, Fault> {
                let value = input.cbor.$type()?;
                $(require($sound(value), "it is not a number")?;)?
                Ok(value)
            }
        }
    )+};
}

plain!(bool, u8, u16, u32, u64, i8, i32, f32 if |value: f32| !value.is_nan(), f64 if f64::is_finite);

/// Stores one type as another.
macro_rules! by_way_of {
    ($type:ty, $other:ty, $to:expr, $from:expr) => {
        impl Stored for $type {
            fn write(&self, out: &mut Writer) {
                <$other>::write(&$to(*self), out);
            }

            fn read(input: &mut Reader<'_>) -> Result<Self, Fault> {
                <$other>::read(input).map($from)
            }
        }
    };
}

by_way_of!(usize, u64, |size| size as u64, |size| size.try_into().unwrap_or(usize::MAX));
by_way_of!(Vec2, [f32; 2], <[f32; 2]>::from, Vec2::from);
by_way_of!(IVec2, [i32; 2], <[i32; 2]>::from, IVec2::from);

wrapper!([const D: usize] Point<D>, check |point| {
    require(point.0.iter().all(|part| part.abs() <= LARGEST_PART), "the vector is too long")
});

by_name!(Boundary, Turn);

impl Stored for String {
    fn write(&self, out: &mut Writer) {
        out.key(self);
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Fault> {
        Ok(input.cbor.str()?.into())
    }
}

impl<T: Stored> Stored for Option<T> {
    fn write(&self, out: &mut Writer) {
        match self {
            Some(value) => value.write(out),
            None => out.item(|cbor| cbor.null()),
        }
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Fault> {
        if input.take(Type::Null)? { Ok(None) } else { T::read(input).map(Some) }
    }
}

impl<T: Stored> Stored for Box<T> {
    fn write(&self, out: &mut Writer) {
        (**self).write(out);
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Fault> {
        T::read(input).map(Self::new)
    }
}

impl<T: Stored + Default, const N: usize> Stored for [T; N] {
    fn write(&self, out: &mut Writer) {
        out.list(self.iter());
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Fault> {
        require(input.cbor.array()? == Some(N as u64), "the list has the wrong length")?;
        let mut items: Self = std::array::from_fn(|_| T::default());
        for item in &mut items {
            *item = T::read(input)?;
        }
        Ok(items)
    }
}

impl<A: Stored, B: Stored> Stored for (A, B) {
    fn write(&self, out: &mut Writer) {
        out.item(|cbor| cbor.array(2));
        self.0.write(out);
        self.1.write(out);
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Fault> {
        require(input.cbor.array()? == Some(2), "the list must be a pair")?;
        Ok((A::read(input)?, B::read(input)?))
    }
}

macro_rules! lists {
    ($($type:ty $(: $bound:ident)?),+) => {$(
        impl<T: Stored $(+ $bound)?> Stored for $type {
            fn write(&self, out: &mut Writer) {
                out.list(self.iter());
            }

            fn read(input: &mut Reader<'_>) -> Result<Self, Fault> {
                input.list()
            }
        }
    )+};
}

lists!(Vec<T>, VecDeque<T>, Arc<[T]>, BTreeSet<T>: Ord);

impl<K: Stored + Ord + Clone, V: Stored + Clone> Stored for BTreeMap<K, V> {
    fn write(&self, out: &mut Writer) {
        Vec::from_iter(self.clone()).write(out);
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Fault> {
        input.list()
    }
}
