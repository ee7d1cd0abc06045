//! The settings of a kind that have sliders.

use std::ops::RangeInclusive;

use throng::Kind;

const WEIGHT: RangeInclusive<f32> = 0.0..=30.0;
const LENGTH: RangeInclusive<f32> = 0.0..=100.0;
const LIMIT: RangeInclusive<f32> = 0.0..=f32::INFINITY;

pub struct Setting<const D: usize> {
    /// Its key in a scenario, after `kind.NAME.`.
    pub key: &'static str,
    /// What its slider covers, in the units of files.
    pub range: RangeInclusive<f32>,
    pub is_angle: bool,
    field: fn(&mut Kind<D>) -> Option<&mut f32>,
}

macro_rules! setting {
    ($table:ident . $field:ident, $range:expr) => {
        Setting::new(concat!(stringify!($table), ".", stringify!($field)), $range, |kind| {
            kind.$table.as_mut().map(|table| &mut table.$field)
        })
    };
    ($field:ident, $range:expr) => {
        Setting::new(stringify!($field), $range, |kind| Some(&mut kind.$field))
    };
}

impl<const D: usize> Setting<D> {
    pub fn all() -> Vec<Self> {
        vec![
            setting!(boids.cohesion, WEIGHT),
            setting!(boids.separation, WEIGHT),
            setting!(boids.alignment, WEIGHT),
            setting!(boids.goal_weight, WEIGHT),
            setting!(boids.wander, WEIGHT),
            setting!(boids.coast, 0.0..=1.0),
            setting!(boids.horizon, 0.01..=10.0),
            setting!(boids.range, LENGTH),
            setting!(boids.separation_range, LENGTH),
            setting!(boids.view, 0.0..=360.0).angle(),
            setting!(vicsek.range, LENGTH),
            setting!(vicsek.noise, 0.0..=360.0).angle(),
            setting!(zones.repulsion, LENGTH),
            setting!(zones.orientation, LENGTH),
            setting!(zones.attraction, LENGTH),
            setting!(zones.view, 0.0..=360.0).angle(),
            setting!(zones.noise, 0.0..=90.0).angle(),
            setting!(drag, 0.0..=10.0),
            setting!(min_speed, LENGTH),
            setting!(max_speed, LIMIT),
            setting!(max_accel, LIMIT),
            Self::new("max_brake", LIMIT, |kind| {
                Some(kind.max_brake.get_or_insert(kind.max_accel))
            }),
            setting!(turn_rate, LIMIT).angle(),
            setting!(turn_radius, LENGTH),
            setting!(lock.range, LENGTH),
            setting!(lock.half_angle, 0.0..=180.0).angle(),
        ]
    }

    fn new(
        key: &'static str,
        range: RangeInclusive<f32>,
        field: fn(&mut Kind<D>) -> Option<&mut f32>,
    ) -> Self {
        Self { key, range, is_angle: false, field }
    }

    fn angle(self) -> Self {
        Self { is_angle: true, ..self }
    }

    /// Its value in the units of files, if the kind has it.
    pub fn get(&self, kind: &Kind<D>) -> Option<f32> {
        let value = *(self.field)(&mut kind.clone())?;
        Some(if self.is_angle { value.to_degrees() } else { value })
    }

    pub(super) fn set(&self, kind: &mut Kind<D>, value: f32) {
        if let Some(field) = (self.field)(kind) {
            // Rounded as a scenario file is read, so that a saved one gives the same bits.
            *field = if self.is_angle { f64::from(value).to_radians() as f32 } else { value };
        }
    }
}
