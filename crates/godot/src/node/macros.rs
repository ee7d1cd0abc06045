//! Writing a function once for both nodes.

/// Adds these functions to each node. In them, `Vector` is the node's vector and `Vectors` its packed array.
macro_rules! functions {
    (@for $node:ident, $vector:ident, $vectors:ident, in $module:ident: $($function:tt)+) => {
        mod $module {
            #[allow(unused_imports, reason = "not all functions take vectors")]
            use godot::builtin::{$vector as Vector, $vectors as Vectors};

            use super::*;

            #[godot_api(secondary)]
            impl $node {
                $($function)+
            }
        }
    };
    ($($function:tt)+) => {
        functions!(@for ThrongCrowd2D, Vector2, PackedVector2Array, in flat: $($function)+);
        functions!(@for ThrongCrowd3D, Vector3, PackedVector3Array, in solid: $($function)+);
    };
}

/// The body of a function that makes a call and says whether it was accepted.
macro_rules! accepted {
    ($node:ident, $world:pat => $command:expr) => {
        $node.attempt(|crowd| Ok(commanding!(crowd, world => { let $world = &*world; $command }))).is_some()
    };
}

/// The body of a function that makes a call and gives its id, or -1.
macro_rules! id_of {
    ($node:ident, $world:ident => $command:expr) => {
        $node.attempt(|crowd| Ok(commanding!(crowd, $world => $command))).unwrap_or(-1)
    };
}

/// The body of a function that asks the world, and gives an empty value if it is refused.
macro_rules! answer {
    ($node:ident, $world:ident => $body:expr) => {
        $node.attempt(|crowd| Ok(reading!(crowd, $world => $body))).unwrap_or_default()
    };
}
