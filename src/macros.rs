//! What many types need alike: setters, names, flags and copying without allocation.

/// Gives a settings struct one chainable setter a field.
macro_rules! setters {
    ($($field:ident: $type:ty),+ $(,)?) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](field@Self::", stringify!($field), ").")]
        #[must_use]
        pub fn $field(mut self, $field: $type) -> Self {
            self.$field = $field.into();
            self
        }
    )+};
}

/// Names the cases of an enum. An unknown name is refused as a value of `$setting`.
macro_rules! names {
    ($type:ident as $setting:literal { $($case:ident = $name:literal),+ $(,)? }) => {
        impl $type {
            /// Every case.
            pub const ALL: &[Self] = &[$(Self::$case),+];

            /// Its name in files, flags and reports, which `Display` and `FromStr` use too.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$case => $name,)+
                }
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::Error;

            fn from_str(text: &str) -> $crate::Result<Self> {
                let known = Self::ALL.iter().find(|case| case.name().eq_ignore_ascii_case(text));
                known.copied().ok_or_else(|| $crate::Error::unknown_name($setting, text, &[$($name),+]))
            }
        }
    };
}

/// Implements `Clone` with a `clone_from` that reuses each field's memory, which a derived one
/// does not. Snapshots are cheap because of it.
macro_rules! reusing_clone {
    ([$($generics:tt)*] $type:ty { $($field:tt),+ $(,)? }) => {
        impl<$($generics)*> Clone for $type {
            fn clone(&self) -> Self {
                Self { $($field: self.$field.clone()),+ }
            }

            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)+
            }
        }
    };
}

/// Makes a wrapped `u32` a set of flags.
macro_rules! flags {
    ($type:ident) => {
        impl $type {
            pub const NONE: Self = Self(0);

            /// Whether any of `flags` is set.
            #[inline(always)]
            pub fn has(self, flags: Self) -> bool {
                self.only(flags) != Self::NONE
            }

            /// Those of `flags` that are set.
            #[inline(always)]
            pub fn only(self, flags: Self) -> Self {
                Self(self.0 & flags.0)
            }

            #[inline(always)]
            pub fn with(self, flags: Self, on: bool) -> Self {
                Self(if on { self.0 | flags.0 } else { self.0 & !flags.0 })
            }

            /// The lanes of the tile at `row` that have any of `flags`.
            #[inline(always)]
            pub fn lanes<S: fearless_simd::Simd>(
                simd: S,
                column: &[Self],
                row: usize,
                flags: Self,
            ) -> $crate::math::lanes::Mask<S> {
                use $crate::math::lanes::*;
                !(load_ints(simd, bytemuck::cast_slice(column), row) & flags.0 as i32).simd_eq(0)
            }

            /// Clears and then sets flags, in some `lanes` of the tile that `column` starts with.
            #[inline(always)]
            pub fn mark<S: fearless_simd::Simd>(
                simd: S,
                column: &mut [Self],
                lanes: $crate::math::lanes::Mask<S>,
                set: Self,
                clear: Self,
            ) {
                use $crate::math::lanes::*;
                let words: &mut [i32] = bytemuck::cast_slice_mut(&mut column[..width::<S>()]);
                let old = Ints::<S>::from_slice(simd, words);
                lanes.select(old & !clear.0 as i32 | set.0 as i32, old).store_slice(words);
            }
        }

        impl std::ops::BitOr for $type {
            type Output = Self;

            #[inline(always)]
            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }
    };
}
