//! The axes of charts, with round ticks.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

#[derive(Clone, Copy)]
pub struct Axis {
    pub low: f64,
    pub high: f64,
    is_logarithmic: bool,
}

fn extremes(values: impl Iterator<Item = f64>) -> Option<(f64, f64)> {
    let values = values.filter(|value| value.is_finite()).map(|value| (value, value));
    values.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

/// 1, 2, 5, 10, 20 and so on, from a power of ten that is no more than `least`.
fn round_numbers(least: f64) -> impl Iterator<Item = f64> {
    let first = libm::log10(least).floor() as i32;
    let number =
        |digit: u8, power: i32| format!("{digit}e{power}").parse().unwrap_or(f64::INFINITY);
    (first..first.saturating_add(40))
        .flat_map(move |power| [1, 2, 5].map(|digit| number(digit, power)))
}

impl Axis {
    pub fn linear(low: f64, high: f64) -> Self {
        Self { low, high: if high > low { high } else { low + 1.0 }, is_logarithmic: false }
    }

    /// A linear one that holds 0 and these values.
    pub fn from_zero(values: impl Iterator<Item = f64>) -> Self {
        let (low, high) = extremes(values).unwrap_or_default();
        Self::linear(low.min(0.0), 1.03 * high.max(0.0))
    }

    /// One that holds these values, between two round numbers.
    pub fn logarithmic(values: impl Iterator<Item = f64>) -> Self {
        let (least, most) = extremes(values.filter(|&value| value > 0.0)).unwrap_or((1.0, 1.0));
        let low = round_numbers(0.9 * least).take_while(|&tick| tick <= 0.9 * least).last();
        let high = round_numbers(most).find(|&tick| tick >= 1.1 * most);
        Self { low: low.unwrap_or(least), high: high.unwrap_or(most), is_logarithmic: true }
    }

    /// How far along it a value is, from 0 to 1.
    pub fn part(&self, value: f64) -> f64 {
        let scaled =
            |value: f64| if self.is_logarithmic { libm::log(value.max(self.low)) } else { value };
        (scaled(value) - scaled(self.low)) / (scaled(self.high) - scaled(self.low))
    }

    /// At most about `most` of them.
    pub fn ticks(&self, most: usize) -> Vec<f64> {
        if self.is_logarithmic {
            let ticks = round_numbers(self.low).take_while(|&tick| tick <= self.high).enumerate();
            let ticks = Vec::from_iter(ticks.filter(|&(_, tick)| tick >= self.low));
            let stride = if ticks.len() > most { 3 } else { 1 };
            return ticks
                .into_iter()
                .filter(|(place, _)| place % stride == 0)
                .map(|(_, tick)| tick)
                .collect();
        }
        let least = (self.high - self.low) / most as f64;
        let gap = round_numbers(least).find(|&gap| gap >= least).unwrap_or(least);
        ((self.low / gap).ceil() as i64..=(self.high / gap).floor() as i64)
            .map(|place| place as f64 * gap)
            .collect()
    }
}

/// A tick's number, with its thousands parted by commas.
pub fn label(tick: f64) -> String {
    let text = format!("{tick:.11e}").parse().unwrap_or(tick).to_string();
    let whole = text.find('.').unwrap_or(text.len());
    let mut parted = text.clone();
    for place in (1..whole).rev().filter(|place| (whole - place) % 3 == 0 && &text[..*place] != "-")
    {
        parted.insert(place, ',');
    }
    parted
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        from + (self.part(*value) * f64::from(to - from)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        self.ticks(hint.bold_points())
    }

    fn range(&self) -> Range<f64> {
        self.low..self.high
    }
}

impl ValueFormatter<f64> for Axis {
    fn format(tick: &f64) -> String {
        label(*tick)
    }
}
