//! What many types need alike: setters, names and copying without allocation.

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

/// A choice whose every case has one name, in files, flags and bindings.
#[cfg(feature = "formats")]
pub(crate) trait Named: Copy + 'static {
    const ALL: &[Self];
    fn name(self) -> &'static str;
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

        #[cfg(feature = "formats")]
        impl $crate::macros::Named for $type {
            const ALL: &[Self] = Self::ALL;

            fn name(self) -> &'static str {
                self.name()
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
