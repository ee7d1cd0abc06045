//! One description of each type's contents, which feeds the hash, the save and the difference.
//!
//! A type lists its fields once, beside its definition, with one of the macros here. The names and
//! the order in that list are the save format. A field that is added later is listed with a default,
//! which saves without it get.

#[cfg(feature = "save")]
mod difference;
mod digest;
mod fault;
#[cfg(feature = "save")]
mod reader;
mod values;
#[cfg(feature = "save")]
mod writer;

#[cfg(feature = "save")]
pub(crate) use difference::{Mismatch, Step, first_mismatch};
pub(crate) use digest::{Digest, Memoised};
pub(crate) use fault::{Fault, check_count, require};
#[cfg(feature = "save")]
pub(crate) use reader::Reader;
#[cfg(feature = "save")]
pub(crate) use writer::Writer;

use crate::exec::Crew;

/// A value that can show all that it holds to a [`Sink`].
pub(crate) trait Walk {
    fn walk(&self, out: &mut impl Sink);

    /// Hashes what `walk` shows. A large table does that in an order that suits its memory.
    fn digest(&self, digest: &mut Digest, _: Crew) {
        self.walk(digest);
    }
}

/// A value that can be read back from what its walk wrote. Reading trusts nothing.
#[cfg(feature = "save")]
pub(crate) trait Load: Sized {
    fn load(input: &mut Reader<'_>) -> Result<Self, Fault>;
}

/// Without saves, nothing is read.
#[cfg(not(feature = "save"))]
pub(crate) trait Load {}

#[cfg(not(feature = "save"))]
impl<T> Load for T {}

/// What a walk is shown to: a writer of bytes, or a hash.
pub(crate) trait Sink: Sized {
    fn flag(&mut self, value: bool);
    fn whole(&mut self, value: u64);
    fn integer(&mut self, value: i64);
    fn single(&mut self, value: f32);
    fn double(&mut self, value: f64);
    fn text(&mut self, value: &str);
    fn bytes(&mut self, value: &[u8]);
    /// Whether an optional value follows.
    fn presence(&mut self, present: bool);
    /// One case of an enum, by its place and its name.
    fn choice(&mut self, place: usize, name: &str);
    /// So many items follow.
    fn list(&mut self, len: usize);
    /// So many items follow, as in every value of this type.
    fn fixed_list(&mut self, len: usize);
    fn open(&mut self);
    fn key(&mut self, name: &str);
    fn close(&mut self);
    fn memoised(&mut self, value: &Memoised<impl Walk>);

    #[inline]
    fn field(&mut self, name: &str, value: &impl Walk) {
        self.key(name);
        value.walk(self);
    }

    #[inline]
    fn record(&mut self, fields: impl FnOnce(&mut Self)) {
        self.open();
        fields(self);
        self.close();
    }

    #[inline]
    fn items<'a, T: Walk + 'a>(&mut self, items: impl ExactSizeIterator<Item = &'a T>) {
        self.list(items.len());
        items.for_each(|item| item.walk(self));
    }
}

/// Implements [`Load`] if saves are compiled in. A `check` may refuse the value once it is read.
macro_rules! load {
    ([$($generics:tt)*] $type:ty, |$input:ident| $body:expr $(, check $check:expr)?) => {
        #[cfg(feature = "save")]
        impl<$($generics)*> $crate::codec::Load for $type {
            fn load($input: &mut $crate::codec::Reader<'_>) -> Result<Self, $crate::codec::Fault> {
                let value: Result<Self, $crate::codec::Fault> = $body;
                $(let value = value.and_then(|value| {
                    ($check as fn(&Self) -> Result<(), $crate::codec::Fault>)(&value).map(|()| value)
                });)?
                value
            }
        }
    };
}

/// Reads the next field, or gives its default if it has one and is not there.
#[cfg(feature = "save")]
macro_rules! load_field {
    ($input:ident, $field:ident) => {
        $input.field(stringify!($field))?
    };
    ($input:ident, $field:ident, $default:expr) => {
        if $input.is_at(stringify!($field)) { $input.field(stringify!($field))? } else { $default }
    };
}

/// Describes a struct as a map of all its fields. To leave one out does not compile.
macro_rules! record {
    ([$($generics:tt)*] $type:ty { $($field:ident $(= $default:expr)?),* $(,)? } $(check $check:expr)?) => {
        impl<$($generics)*> $crate::codec::Walk for $type {
            #[inline]
            fn walk(&self, out: &mut impl $crate::codec::Sink) {
                let Self { $($field),* } = self;
                out.open();
                $(out.field(stringify!($field), $field);)*
                out.close();
            }
        }

        $crate::codec::load!([$($generics)*] $type, |input| input.record(|_input| {
            Ok(Self { $($field: $crate::codec::load_field!(_input, $field $(, $default)?)),* })
        }) $(, check $check)?);
    };
}

/// Describes an enum as a map from the name of its case to a map of that case's fields.
macro_rules! cases {
    ([$($generics:tt)*] $type:ty {
        $($name:literal => $case:ident
            $(($($part:ident),+))?
            $({ $($field:ident $(= $default:expr)?),+ })?
        ),+ $(,)?
    } $(check $check:expr)?) => {
        impl<$($generics)*> $crate::codec::Walk for $type {
            #[inline]
            fn walk(&self, out: &mut impl $crate::codec::Sink) {
                enum Place { $($case),+ }
                out.open();
                match self {
                    $(Self::$case $(($($part),+))? $({ $($field),+ })? => {
                        out.choice(Place::$case as usize, $name);
                        out.open();
                        $($(out.field(stringify!($part), $part);)+)?
                        $($(out.field(stringify!($field), $field);)+)?
                    })+
                }
                out.close();
                out.close();
            }
        }

        $crate::codec::load!([$($generics)*] $type, |input| input.case(|name, _input| match name {
            $($name => Ok(Self::$case
                $(($(_input.field(stringify!($part))?),+))?
                $({ $($field: $crate::codec::load_field!(_input, $field $(, $default)?)),+ })?
            ),)+
            _ => Err($crate::codec::Fault::new("there is no such case")),
        }) $(, check $check)?);
    };
}

/// Describes a struct of one field as that field.
macro_rules! wrapper {
    ([$($generics:tt)*] $type:ty $(, check $check:expr)?) => {
        impl<$($generics)*> $crate::codec::Walk for $type {
            #[inline]
            fn walk(&self, out: &mut impl $crate::codec::Sink) {
                let Self(inner) = self;
                $crate::codec::Walk::walk(inner, out);
            }
        }

        $crate::codec::load!(
            [$($generics)*] $type, |input| $crate::codec::Load::load(input).map(Self) $(, check $check)?
        );
    };
}

/// Describes enums that have names as those names.
macro_rules! by_name {
    ($($type:ty),+) => {$(
        impl $crate::codec::Walk for $type {
            #[inline]
            fn walk(&self, out: &mut impl $crate::codec::Sink) {
                out.choice(*self as usize, self.name());
            }
        }

        $crate::codec::load!([] $type, |input| {
            let name = input.cbor.str()?;
            let known = Self::ALL.iter().find(|case| case.name() == name);
            known.copied().ok_or_else(|| $crate::codec::Fault::new("there is no such case"))
        });
    )+};
}

#[cfg(feature = "save")]
pub(crate) use load_field;
pub(crate) use {by_name, cases, load, record, wrapper};
