//! How values are laid out in a save: as CBOR, with every field under its name.
//!
//! Each layer says in its own `stored.rs` how its types are kept. The names and the order of the
//! fields there are the format, so a field that is added later needs a default for older saves.

mod difference;
mod reader;
mod values;
mod writer;

pub(crate) use difference::{Mismatch, Step, first_mismatch};
pub(crate) use reader::{Fault, Reader};
pub(crate) use writer::Writer;

/// The CBOR tags of a value that others may refer to, and of such a reference.
const SHAREABLE: u64 = 28;
const SHARED: u64 = 29;

/// A type that a save can hold. Reading trusts nothing.
pub(crate) trait Stored: Sized {
    fn write(&self, out: &mut Writer);
    fn read(input: &mut Reader<'_>) -> Result<Self, Fault>;
}

/// Stores a struct as a map of all its fields. A `check` may refuse the whole once it is read.
macro_rules! record {
    ([$($generics:tt)*] $type:ty { $($field:ident),+ $(,)? } $(check $check:expr)?) => {
        impl<$($generics)*> $crate::codec::Stored for $type {
            fn write(&self, out: &mut $crate::codec::Writer) {
                out.record(|out| {
                    $(out.field(stringify!($field), &self.$field);)+
                });
            }

            fn read(input: &mut $crate::codec::Reader<'_>) -> Result<Self, $crate::codec::Fault> {
                let value = input.record(|input| Ok(Self { $($field: input.field(stringify!($field))?),+ }))?;
                $(($check as fn(&Self) -> Result<(), $crate::codec::Fault>)(&value)?;)?
                Ok(value)
            }
        }
    };
}

/// Stores an enum as a map from the name of its case to a map of that case's fields.
macro_rules! cases {
    ([$($generics:tt)*] $type:ty {
        $($name:literal => $case:ident $(($($part:ident),+))? $({ $($field:ident),+ })?),+ $(,)?
    } $(check $check:expr)?) => {
        impl<$($generics)*> $crate::codec::Stored for $type {
            fn write(&self, out: &mut $crate::codec::Writer) {
                match self {
                    $(Self::$case $(($($part),+))? $({ $($field),+ })? => out.case($name, |_out| {
                        $($(_out.field(stringify!($part), $part);)+)?
                        $($(_out.field(stringify!($field), $field);)+)?
                    }),)+
                }
            }

            fn read(input: &mut $crate::codec::Reader<'_>) -> Result<Self, $crate::codec::Fault> {
                let value = input.case(|name, _input| match name {
                    $($name => Ok(Self::$case
                        $(($(_input.field(stringify!($part))?),+))?
                        $({ $($field: _input.field(stringify!($field))?),+ })?
                    ),)+
                    _ => Err($crate::codec::Fault::new("there is no such case")),
                })?;
                $(($check as fn(&Self) -> Result<(), $crate::codec::Fault>)(&value)?;)?
                Ok(value)
            }
        }
    };
}

/// Stores a struct of one field as that field.
macro_rules! wrapper {
    ([$($generics:tt)*] $type:ty $(, check $check:expr)?) => {
        impl<$($generics)*> $crate::codec::Stored for $type {
            fn write(&self, out: &mut $crate::codec::Writer) {
                $crate::codec::Stored::write(&self.0, out);
            }

            fn read(input: &mut $crate::codec::Reader<'_>) -> Result<Self, $crate::codec::Fault> {
                let value = Self($crate::codec::Stored::read(input)?);
                $(($check as fn(&Self) -> Result<(), $crate::codec::Fault>)(&value)?;)?
                Ok(value)
            }
        }
    };
}

/// Stores enums that have names as those names.
macro_rules! by_name {
    ($($type:ty),+) => {$(
        impl $crate::codec::Stored for $type {
            fn write(&self, out: &mut $crate::codec::Writer) {
                out.key(self.name());
            }

            fn read(input: &mut $crate::codec::Reader<'_>) -> Result<Self, $crate::codec::Fault> {
                Ok(input.cbor.str()?.parse()?)
            }
        }
    )+};
}

pub(crate) use {by_name, cases, record, wrapper};

/// Refuses what is being read, unless it is `sound`.
pub(crate) fn require(sound: bool, cause: &str) -> Result<(), Fault> {
    if sound { Ok(()) } else { Err(Fault::new(cause)) }
}

/// Accepts a count of steps, ids or orders that leaves room to count on.
pub(crate) fn check_count(count: u64) -> Result<(), Fault> {
    require(count < 1 << 56, "the count is too large")
}
