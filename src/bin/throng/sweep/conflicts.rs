//! Options that would leave a key unvaried, under a column that says it varied.

use super::axis::Axis;
use crate::failure::Failure;

/// The parts of a dotted key. The first item of a list may be named with or without its 0.
fn parts(key: &str) -> Vec<&str> {
    key.split('.').map(str::trim).filter(|part| part.parse() != Ok(0_usize)).collect()
}

/// Whether setting one key replaces what the other holds.
fn replaces(outer: &str, inner: &str) -> bool {
    let (outer, inner) = (parts(outer), parts(inner));
    // `spawn.0` does not hold `spawn.1`.
    let is_sibling = inner.get(outer.len()).is_some_and(|part| part.parse::<usize>().is_ok());
    inner.starts_with(&outer) && !is_sibling
}

/// Refuses a key that is varied, and also decided by one of the `options` or by another axis.
pub fn check<'a>(
    axes: &[Axis],
    options: impl Iterator<Item = (&'a str, &'a str)>,
) -> Result<(), Failure> {
    let options: Vec<_> = options.collect();
    for (place, Axis { key, .. }) in axes.iter().enumerate() {
        let is_count = matches!(parts(key)[..], ["spawn", .., "count"]);
        let clashes =
            |other: &str| replaces(key, other) || is_count && replaces("world.agents", other);
        let option = options.iter().find(|(_, other)| clashes(other)).map(|&(option, _)| option);
        let rival = option.or((parts(key) == ["world", "seed"]).then_some("--seeds")).or(axes
            [place + 1..]
            .iter()
            .any(|later| replaces(&later.key, key))
            .then_some("another --vary"));
        if let Some(rival) = rival {
            return Err(Failure::BadInput(format!(
                "--vary {key:?}: {rival} decides it too, so keep one of them"
            )));
        }
    }
    Ok(())
}
