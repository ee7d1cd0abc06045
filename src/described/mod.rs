//! One table describes each setting: its name, its unit, its default and its range. Scenario keys,
//! the checks of a kind, the viewer's sliders and the Python classes all come from these tables.

mod formula;

use std::ops::RangeInclusive;

pub use self::formula::Formula;
pub(crate) use self::formula::entry;
use crate::error::{Error, Result, check_between, check_limit, check_vector};
use crate::ids::{AgentId, KindId, ObstacleId, Target};
use crate::limits;
use crate::math::Boundary;
use crate::math::motion::Turn;

/// What a setting measures.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unit {
    /// A name, a count, a choice or a factor.
    Plain,
    /// The weight of a rule.
    Weight,
    /// World units.
    Length,
    /// A point, measured from the world's origin.
    Place,
    /// World units a second.
    Speed,
    /// World units a second, each second.
    Acceleration,
    /// Seconds.
    Time,
    /// So much each second.
    Rate,
    /// The size of an angle: radians, and degrees in files.
    Angle,
    /// An angle from +x toward +y, of any sign: radians, and degrees in files.
    Heading,
    /// Radians a second, and degrees a second in files.
    TurnRate,
}

impl Unit {
    /// Whether files give it in degrees.
    pub fn is_angular(self) -> bool {
        matches!(self, Self::Angle | Self::Heading | Self::TurnRate)
    }
}

/// One row of a table of settings.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Setting {
    /// Its name in Rust, in scenarios and in the bindings.
    pub name: &'static str,
    /// What it does.
    pub doc: &'static str,
    /// What it measures.
    pub unit: Unit,
    /// The numbers that it takes. A range that ends at infinity is that of a limit.
    pub range: RangeInclusive<f32>,
    /// Whether it has no default.
    pub required: bool,
}

pub(crate) const ANY: RangeInclusive<f32> = -limits::MAGNITUDE..=limits::MAGNITUDE;
pub(crate) const AMOUNT: RangeInclusive<f32> = 0.0..=limits::MAGNITUDE;
pub(crate) const LIMIT: RangeInclusive<f32> = 0.0..=f32::INFINITY;
pub(crate) const WEIGHT: RangeInclusive<f32> = 0.0..=limits::WEIGHT;
pub(crate) const DURATION: RangeInclusive<f32> = limits::SHORTEST_TIME..=limits::LONGEST_TIME;
pub(crate) const HALF_TURN: RangeInclusive<f32> = 0.0..=std::f32::consts::PI;
/// A whole turn, give or take its rounding.
pub(crate) const WHOLE_TURN: RangeInclusive<f32> = 0.0..=std::f32::consts::TAU * 1.0001;

/// The value of a setting, to be read or changed without knowing which setting it is.
pub enum Field<'a, const D: usize> {
    /// A number.
    Number(&'a mut f32),
    /// A number that may be left unset.
    MaybeNumber(&'a mut Option<f32>),
    /// A whole number.
    Whole(&'a mut u32),
    /// A whole number of 64 bits.
    Long(&'a mut u64),
    /// A count that may be left unset.
    MaybeCount(&'a mut Option<usize>),
    /// Yes or no.
    Flag(&'a mut bool),
    /// A name.
    Text(&'a mut String),
    /// A formula that may be left out.
    MaybeText(&'a mut Option<String>),
    /// Numbers, each under a name of the user's own.
    Numbers(&'a mut Vec<(String, f32)>),
    /// Formulas, each under a name of the user's own.
    Texts(&'a mut Vec<(String, String)>),
    /// Rules, each under a name of the user's own. Files call them `rules`.
    Formulas(&'a mut Vec<(String, Formula)>),
    /// A point.
    Point(&'a mut [f32; D]),
    /// A point that may be left unset.
    MaybePoint(&'a mut Option<[f32; D]>),
    /// A list of points.
    Points(&'a mut Vec<[f32; D]>),
    /// A point in double precision.
    FarPoint(&'a mut [f64; D]),
    /// An obstacle.
    Obstacle(&'a mut ObstacleId),
    /// An agent.
    Agent(&'a mut AgentId),
    /// An agent or an obstacle.
    Target(&'a mut Target),
    /// A list of kinds that may be left unset.
    Kinds(&'a mut Option<Vec<KindId>>),
    /// One of a few names.
    Choice(&'a mut dyn Choice),
    /// A table of its own.
    Table(&'a mut dyn Described<D>),
    /// A table of its own that may be left out.
    MaybeTable(&'a mut dyn MaybeDescribed<D>),
    /// Something that each host writes in a way of its own: a class, reactions or Rust rules.
    Other(&'a mut dyn std::any::Any),
}

/// A value that is one of a few names.
pub trait Choice {
    /// The name of the type, such as `Solver`.
    fn type_name(&self) -> &'static str;
    /// Every name that it can have.
    fn names(&self) -> Vec<&'static str>;
    /// The name that it has.
    fn chosen(&self) -> &'static str;
    /// Changes it.
    fn choose(&mut self, name: &str) -> Result<()>;
}

/// A table of settings, such as a [`Kind`](crate::Kind) or an [`Order`](crate::Order).
pub trait Described<const D: usize> {
    /// The name of the type, or of the order, such as `Boids` or `Move`.
    fn type_name(&self) -> &'static str;
    /// Each setting, with its value.
    fn fields(&mut self) -> Vec<(Setting, Field<'_, D>)>;
}

/// A table of settings that may be left out.
pub trait MaybeDescribed<const D: usize> {
    /// The table, if it is there.
    fn present(&mut self) -> Option<&mut dyn Described<D>>;
    /// Makes it a table of defaults, in which what has no default is zero.
    fn insert(&mut self) -> &mut dyn Described<D>;
    /// Leaves it out.
    fn remove(&mut self);
}

/// A type that a setting can have.
pub(crate) trait AsField<const D: usize> {
    fn as_field(&mut self) -> Field<'_, D>;
}

macro_rules! as_field {
    ($($type:ty => $case:ident),+ $(,)?) => {$(
        impl<const D: usize> $crate::described::AsField<D> for $type {
            fn as_field(&mut self) -> $crate::described::Field<'_, D> {
                $crate::described::Field::$case(self)
            }
        }
    )+};
}

as_field! {
    f32 => Number,
    Option<f32> => MaybeNumber,
    u32 => Whole,
    u64 => Long,
    Option<usize> => MaybeCount,
    bool => Flag,
    String => Text,
    Option<String> => MaybeText,
    Vec<(String, f32)> => Numbers,
    Vec<(String, String)> => Texts,
    [f32; D] => Point,
    Option<[f32; D]> => MaybePoint,
    Vec<[f32; D]> => Points,
    [f64; D] => FarPoint,
    AgentId => Agent,
    ObstacleId => Obstacle,
    Target => Target,
    Option<Vec<KindId>> => Kinds,
}

/// Lets settings have the types of these enums, which have names.
macro_rules! choices {
    ($($type:ident),+) => {$(
        impl $crate::described::Choice for $type {
            fn type_name(&self) -> &'static str {
                stringify!($type)
            }

            fn names(&self) -> Vec<&'static str> {
                Self::ALL.iter().map(|case| case.name()).collect()
            }

            fn chosen(&self) -> &'static str {
                self.name()
            }

            fn choose(&mut self, name: &str) -> $crate::Result<()> {
                name.parse().map(|chosen| *self = chosen)
            }
        }

        $crate::described::as_field!($type => Choice);
    )+};
}

choices!(Boundary, Turn);

/// What a setting that has no default is, until it is given.
pub(crate) trait Blank {
    fn blank() -> Self;
}

impl Blank for f32 {
    fn blank() -> Self {
        0.0
    }
}

impl<const D: usize> Blank for [f32; D] {
    fn blank() -> Self {
        [0.0; D]
    }
}

impl<T> Blank for Vec<T> {
    fn blank() -> Self {
        Self::new()
    }
}

impl Blank for AgentId {
    fn blank() -> Self {
        Self(0)
    }
}

impl Blank for ObstacleId {
    fn blank() -> Self {
        Self(0)
    }
}

impl Blank for Target {
    fn blank() -> Self {
        Self::Agent(Blank::blank())
    }
}

/// The first of one or two expressions.
macro_rules! first_of {
    ($first:expr $(, $other:expr)?) => {
        $first
    };
}

/// One row of a table, with its value.
macro_rules! row {
    ($value:expr, $field:ident, [$($doc:literal)+], [$($default:expr)?], $unit:ident $(, $range:expr)?) => {{
        let setting = $crate::described::Setting {
            name: stringify!($field),
            doc: concat!($($doc),+).trim_ascii(),
            unit: $crate::described::Unit::$unit,
            range: $crate::described::first_of!($($range,)? $crate::described::ANY),
            required: concat!($(stringify!($default))?).is_empty(),
        };
        (setting, $crate::described::AsField::<D>::as_field($value))
    }};
}

/// Declares a struct of settings. Each line is `name: type = default => unit, range;`. A setting
/// without a default must be given, and one without a range takes any number.
macro_rules! settings {
    (
        $(#[$meta:meta])*
        pub struct $name:ident $(<const $d:ident: usize>)? {$(
            $(#[doc = $doc:literal])+
            $field:ident: $type:ty $(= $default:expr)? => $unit:ident $(, $range:expr)?;
        )+}
    ) => {
        $(#[$meta])*
        #[non_exhaustive]
        pub struct $name $(<const $d: usize>)? {
            $($(#[doc = $doc])+ pub $field: $type,)+
        }

        impl $(<const $d: usize>)? $name $(<$d>)? {
            /// The defaults, and zero for a setting that has none.
            fn blank() -> Self {
                Self { $($field: $crate::described::first_of!($($default,)? $crate::described::Blank::blank())),+ }
            }
        }

        impl<const D: usize> $crate::described::Described<D> for $name $(<$d>)? {
            fn type_name(&self) -> &'static str {
                stringify!($name)
            }

            fn fields(&mut self) -> Vec<($crate::described::Setting, $crate::described::Field<'_, D>)> {
                vec![$($crate::described::row!(
                    &mut self.$field, $field, [$($doc)+], [$($default)?], $unit $(, $range)?
                )),+]
            }
        }

        impl<const D: usize> $crate::described::MaybeDescribed<D> for Option<$name $(<$d>)?> {
            fn present(&mut self) -> Option<&mut dyn $crate::described::Described<D>> {
                Some(self.as_mut()?)
            }

            fn insert(&mut self) -> &mut dyn $crate::described::Described<D> {
                Option::<$name $(<$d>)?>::insert(self, $name::blank())
            }

            fn remove(&mut self) {
                *self = None;
            }
        }

        $crate::described::as_field!($name $(<$d>)? => Table, Option<$name $(<$d>)?> => MaybeTable);
        $crate::codec::record!([$(const $d: usize)?] $name $(<$d>)? { $($field $(= $default)?),+ });
    };
}

pub(crate) use {as_field, choices, first_of, row, settings};

/// Accepts a table whose every number is in its range, as are those of the tables in it.
pub(crate) fn check_ranges<const D: usize>(table: &mut dyn Described<D>) -> Result<()> {
    table.fields().into_iter().try_for_each(|(setting, field)| match field {
        Field::Number(&mut number) | Field::MaybeNumber(&mut Some(number)) => setting.check(number),
        Field::Whole(&mut number) => setting.check(number as f32),
        Field::MaybeCount(&mut Some(count)) => setting.check(count as f32),
        Field::Point(point) | Field::MaybePoint(Some(point)) => setting.check_point(point),
        Field::Points(points) => points.iter().try_for_each(|point| setting.check_point(point)),
        Field::FarPoint(point) => point.iter().try_for_each(|&part| setting.check(part as f32)),
        Field::Table(table) => check_ranges(table),
        Field::MaybeTable(table) => table.present().map_or(Ok(()), check_ranges),
        Field::MaybeNumber(None)
        | Field::MaybeCount(None)
        | Field::MaybePoint(None)
        | Field::Long(_)
        | Field::Flag(_)
        | Field::Text(_)
        | Field::MaybeText(_)
        | Field::Numbers(_)
        | Field::Texts(_)
        | Field::Formulas(_)
        | Field::Obstacle(_)
        | Field::Agent(_)
        | Field::Target(_)
        | Field::Kinds(_)
        | Field::Choice(_)
        | Field::Other(_) => Ok(()),
    })
}

impl Setting {
    fn check(&self, number: f32) -> Result<()> {
        if self.range == LIMIT {
            return check_limit(self.name, number);
        }
        let checked = check_between(self.name, number, *self.range.start(), *self.range.end());
        checked.map_err(|error| {
            let most = match &self.range {
                _ if self.unit != Unit::Angle => return error,
                range if *range == HALF_TURN => "a half turn, which is π radians or 180 degrees",
                _ => "a whole turn, which is 2π radians or 360 degrees",
            };
            Error::invalid(self.name, format!("{number} radians"), format!("give 0 up to {most}"))
        })
    }

    fn check_point(&self, point: &[f32]) -> Result<()> {
        match self.range == ANY {
            true => check_vector(self.name, point),
            false => point.iter().try_for_each(|&part| self.check(part)),
        }
    }
}
