//! Numbers with a decimal point or a decimal comma, without mistaking one for a thousands mark.

use std::str::FromStr;

use super::Fault;
use crate::formats::error::excerpt;

pub(super) trait Number: FromStr + Into<f64> + Copy {}
impl Number for f32 {}
impl Number for f64 {}

/// Reads the numbers of one file, and remembers how they were written.
#[derive(Default)]
pub(super) struct Numbers {
    /// The line of the first number with a point.
    point: Option<usize>,
    /// The first number with a comma, and its line.
    comma: Option<(usize, String)>,
    /// Whether some comma cannot be a thousands mark.
    comma_is_decimal: bool,
}

impl Numbers {
    pub fn read<T: Number>(&mut self, cell: &str, line: usize) -> Result<T, String> {
        let parsed = match cell.parse::<T>() {
            Ok(number) => Some(number),
            Err(_) => cell.replacen(',', ".", 1).replace('−', "-").parse().ok(),
        };
        let number = parsed.filter(|&number| number.into().is_finite());
        let number = number.ok_or_else(|| format!("{} is not a finite number", excerpt(cell)))?;
        if let Some((whole, fraction)) = cell.split_once(',') {
            let whole = whole.trim_start_matches(['+', '-', '−']);
            let groups =
                (1..=3).contains(&whole.len()) && !whole.starts_with('0') && fraction.len() == 3;
            self.comma_is_decimal |= !groups;
            self.comma.get_or_insert_with(|| (line, cell.into()));
        } else if cell.contains('.') {
            self.point.get_or_insert(line);
        }
        Ok(number)
    }

    /// Refuses a file whose commas may not be decimal. Semicolons between cells say that they are.
    pub fn finish(self, semicolons: bool) -> Result<(), Fault> {
        let Some((line, cell)) = self.comma else { return Ok(()) };
        let doubt = match self.point {
            Some(other) => format!("has a comma, but line {other} has a decimal point"),
            None if !self.comma_is_decimal && !semicolons => {
                "may have a decimal comma or a thousands mark".into()
            }
            None => return Ok(()),
        };
        Err((
            Some(line),
            format!("{} {doubt}: write decimal points, and no thousands marks", excerpt(&cell)),
        ))
    }
}
