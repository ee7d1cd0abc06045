//! The units that a header may give.

use std::f64::consts::TAU;

/// Each unit of length, by its spellings in the singular.
const LENGTHS: &[&[&str]] = &[
    &["m", "meter", "metre"],
    &["km", "kilometer", "kilometre"],
    &["dm", "decimeter", "decimetre"],
    &["cm", "centimeter", "centimetre"],
    &["mm", "millimeter", "millimetre"],
    &["um", "µm", "μm", "micron", "micrometer", "micrometre"],
    &["nm", "nanometer", "nanometre"],
    &["in", "inch", "inche"],
    &["ft", "foot", "feet"],
    &["yd", "yard"],
    &["mi", "mile"],
    &["px", "pix", "pixel"],
    &["bl", "bodylength"],
];

/// Each unit of angle, with how many of it make a turn.
const ANGLES: &[(&[&str], f64)] = &[
    (&["deg", "degree"], 360.0),
    (&["rad", "radian"], TAU),
    (&["mrad", "milliradian"], 1000.0 * TAU),
    (&["gon", "gradian"], 400.0),
    (&["turn", "rev", "revolution"], 1.0),
];

const TIMES: &[&str] = &["s", "sec", "second", "ms", "us", "ns", "min", "minute", "h", "hour"];

fn spelt(unit: &str, spellings: &[&str]) -> bool {
    let unit = unit.to_lowercase().replace([' ', '.'], "");
    // `ms` is a time, and not several metres.
    let singular = unit.strip_suffix('s').filter(|stem| stem.len() > 1).unwrap_or(&unit);
    spellings.contains(&singular) || spellings.contains(&unit.as_str())
}

/// The usual name of the length in the unit of a length or a speed, if it is known.
pub(super) fn length_in(unit: &str) -> Option<&'static str> {
    let length = unit.split('/').next()?;
    let known = |length| LENGTHS.iter().find(|spellings| spelt(length, spellings));
    Some(known(length).or_else(|| known(length.split(' ').next()?))?[0])
}

/// The degrees in one of this unit of angle, if it is known. With no unit, an angle is in degrees.
pub(super) fn degrees_in(unit: &str) -> Option<f64> {
    // The degree sign has several look-alikes, and old code pages do not decode.
    if unit.chars().count() <= 1 && !unit.contains(|letter: char| letter.is_ascii_alphanumeric()) {
        return Some(1.0);
    }
    let mut words = unit.split(|letter: char| !letter.is_alphabetic());
    let known = |word| ANGLES.iter().find(|(spellings, _)| spelt(word, spellings));
    words.find_map(known).map(|(_, turn)| 360.0 / turn).or(unit.contains('°').then_some(1.0))
}

/// Whether a word is some unit.
pub(super) fn is_known(word: &str) -> bool {
    let angles = ANGLES.iter().map(|&(spellings, _)| spellings);
    LENGTHS.iter().copied().chain(angles).chain([TIMES]).any(|spellings| spelt(word, spellings))
}

/// A unit without the brackets round it.
pub(super) fn bare(unit: &str) -> &str {
    unit.trim_matches(['(', ')', '[', ']', ' '])
}
