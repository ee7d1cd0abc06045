//! The type of a node's `kinds`.

use godot::builtin::AnyArray;
use godot::meta::shape::GodotShape;
use godot::prelude::*;
use godot::register::property::SimpleVar;

/// An `Array[ThrongKind]`. Rust has no type for that, since the class is a script.
#[derive(Clone)]
pub struct Kinds(pub AnyArray);

impl GodotConvert for Kinds {
    type Via = AnyArray;

    fn godot_shape() -> GodotShape {
        AnyArray::godot_shape()
    }
}

impl ToGodot for Kinds {
    type Pass = godot::meta::conv::ByValue;

    fn to_godot(&self) -> AnyArray {
        self.0.clone()
    }
}

impl FromGodot for Kinds {
    fn try_from_godot(kinds: AnyArray) -> Result<Self, ConvertError> {
        Ok(Self(kinds))
    }
}

impl SimpleVar for Kinds {}
