//! Why a call was refused, and reading a script's values.

use std::fmt::Display;

use godot::prelude::*;

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// A value as a `T`, with GDScript's own conversions, such as that of an int to a float.
pub fn cast<T: FromGodot>(value: &Variant, wanted: impl Display) -> Result<T> {
    value.try_to_relaxed().map_err(|_| format!("give {wanted}, and not {value}").into())
}

/// A script's int as an id, a count or a team.
pub fn whole<T: TryFrom<i64>>(name: &str, number: i64) -> Result<T> {
    number.try_into().map_err(|_| format!("`{name}` is {number}, which is out of range").into())
}

pub fn teams(numbers: &PackedInt32Array) -> Result<Vec<u16>> {
    numbers.as_slice().iter().map(|&team| whole("team", team.into())).collect()
}
