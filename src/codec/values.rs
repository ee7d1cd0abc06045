//! The walks of numbers, text and collections.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use glam::{IVec2, Vec2};

use super::{Load, Sink, Walk, by_name, load, require, wrapper};
use crate::math::motion::Turn;
use crate::math::{Boundary, Point};

/// No position, velocity or push comes near this, and its square is still finite.
const LARGEST_PART: f32 = 1e13;

/// Implements [`Walk`] with the value as `$this`, and [`Load`].
macro_rules! value {
    ([$($generics:tt)*] $type:ty, |$this:ident, $out:ident| $walk:expr, |$input:ident| $load:expr) => {
        impl<$($generics)*> Walk for $type {
            #[inline]
            fn walk(&self, $out: &mut impl Sink) {
                let $this = self;
                $walk
            }
        }

        load!([$($generics)*] $type, |$input| $load);
    };
}

macro_rules! plain {
    ($($type:ident as $item:ident),+) => {$(
        value!([] $type, |value, out| out.$item((*value).into()), |input| Ok(input.cbor.$type()?));
    )+};
}

plain!(bool as flag, u8 as whole, u16 as whole, u32 as whole, u64 as whole);
plain!(i8 as integer, i32 as integer, i64 as integer);

value!([] f32, |value, out| out.single(*value), |input| {
    let value = input.cbor.f32()?;
    require(input.takes_nan || !value.is_nan(), "it is not a number").map(|()| value)
});
value!([] f64, |value, out| out.double(*value), |input| {
    let value = input.cbor.f64()?;
    require(value.is_finite(), "it is not a number").map(|()| value)
});
value!([] usize, |size, out| out.whole(*size as u64), |input| {
    Ok(input.cbor.u64()?.try_into().unwrap_or(usize::MAX))
});
value!([] String, |text, out| out.text(text), |input| Ok(input.cbor.str()?.into()));
value!([] Vec2, |point, out| point.to_array().walk(out), |input| Load::load(input).map(Self::from_array));
value!([] IVec2, |node, out| node.to_array().walk(out), |input| Load::load(input).map(Self::from_array));

wrapper!([const D: usize] Point<D>, check |point| {
    require(point.0.iter().all(|part| part.abs() <= LARGEST_PART), "the vector is too long")
});

by_name!(Boundary, Turn);

impl<T: Walk> Walk for Option<T> {
    #[inline]
    fn walk(&self, out: &mut impl Sink) {
        out.presence(self.is_some());
        if let Some(value) = self {
            value.walk(out);
        }
    }
}

load!([T: Load] Option<T>, |input| match input.take(minicbor::data::Type::Null)? {
    true => Ok(None),
    false => T::load(input).map(Some),
});

macro_rules! pointers {
    ($($type:ty),+) => {$(
        impl<T: Walk> Walk for $type {
            #[inline]
            fn walk(&self, out: &mut impl Sink) {
                (**self).walk(out);
            }
        }

        load!([T: Load] $type, |input| T::load(input).map(Self::new));
    )+};
}

pointers!(Box<T>, Arc<T>);

impl<T: Walk, const N: usize> Walk for [T; N] {
    #[inline]
    fn walk(&self, out: &mut impl Sink) {
        out.fixed_list(N);
        self.iter().for_each(|item| item.walk(out));
    }
}

load!([T: Load + Default, const N: usize] [T; N], |input| {
    require(input.cbor.array()? == Some(N as u64), "the list has the wrong length")?;
    let mut items: Self = std::array::from_fn(|_| T::default());
    for item in &mut items {
        *item = T::load(input)?;
    }
    Ok(items)
});

#[inline]
fn walk_pair(first: &impl Walk, second: &impl Walk, out: &mut impl Sink) {
    out.fixed_list(2);
    first.walk(out);
    second.walk(out);
}

impl<A: Walk, B: Walk> Walk for (A, B) {
    #[inline]
    fn walk(&self, out: &mut impl Sink) {
        walk_pair(&self.0, &self.1, out);
    }
}

load!([A: Load, B: Load] (A, B), |input| {
    require(input.cbor.array()? == Some(2), "the list must be a pair")?;
    Ok((A::load(input)?, B::load(input)?))
});

macro_rules! lists {
    ($($type:ty $(: $bound:ident)?),+) => {$(
        impl<T: Walk> Walk for $type {
            #[inline]
            fn walk(&self, out: &mut impl Sink) {
                out.items(self.iter());
            }
        }

        load!([T: Load $(+ $bound)?] $type, |input| input.list());
    )+};
}

lists!(Vec<T>, VecDeque<T>, BTreeSet<T>: Ord);

impl<K: Walk, V: Walk> Walk for BTreeMap<K, V> {
    fn walk(&self, out: &mut impl Sink) {
        out.list(self.len());
        self.iter().for_each(|(key, value)| walk_pair(key, value, out));
    }
}

load!([K: Load + Ord, V: Load] BTreeMap<K, V>, |input| {
    let pairs: Vec<(K, V)> = input.list()?;
    require(pairs.is_sorted_by(|a, b| a.0 < b.0), "the keys are out of order")?;
    Ok(pairs.into_iter().collect())
});
