//! The map and trip files of the Moving AI path-finding benchmarks.

use std::path::Path;

use super::error::excerpt;
use super::{FileError, text};
use crate::{Map, Terrain};

const MOST_MEGABYTES: u64 = 64;
const LETTERS: &str = ".GSWT@O";

pub(super) fn load(path: &Path) -> Result<String, FileError> {
    text::read(path, MOST_MEGABYTES)
}

/// The lines that hold something, trimmed, with their numbers.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text::lines(text).map(str::trim)).filter(|(_, line)| !line.is_empty())
}

/// Reads a `.map` file: the lines `type octile`, `height H`, `width W` and `map`, then H rows of W
/// letters, each one of `.GSWT@O`.
pub fn read_map(path: impl AsRef<Path>) -> Result<Map, FileError> {
    parse_map(path.as_ref(), &load(path.as_ref())?)
}

pub(super) fn parse_map(path: &Path, text: &str) -> Result<Map, FileError> {
    let fail = |line, cause: String| FileError::new(path.display(), Some(line), cause);
    let (mut lines, last_line) = (lines(text), text::lines(text).count().max(1));
    let (mut width, mut height) = (None, None);
    let start = loop {
        let Some((number, line)) = lines.next() else {
            return Err(fail(last_line, "the file ends before its `map` line".into()));
        };
        let side = |value: &str| {
            value.parse::<u32>().map(|side| Some((number, side))).map_err(|_| {
                fail(number, format!("{} must end in a whole number of tiles", excerpt(line)))
            })
        };
        match line.to_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
            ["type", "octile"] => {}
            ["width", value] if width.is_none() => width = side(value)?,
            ["height", value] if height.is_none() => height = side(value)?,
            ["map"] => break number,
            _ => {
                return Err(fail(
                    number,
                    format!(
                        "expected `type octile`, one `height H`, one `width W` and `map`, and found {}",
                        excerpt(line)
                    ),
                ));
            }
        }
    };
    let (Some(width), Some(height)) = (width, height) else {
        return Err(fail(start, "the header needs both `height` and `width`".into()));
    };
    let mut map = Map::new(width.1, height.1).map_err(|error| {
        fail(if error.setting() == Some("width") { width.0 } else { height.0 }, error.to_string())
    })?;
    let (width, height) = (width.1 as usize, height.1);

    for row in 0..height {
        let Some((number, line)) = lines.next() else {
            return Err(fail(
                last_line,
                format!(
                    "the map is cut off after {row} rows, and its `height` is {height}: row {} is missing from column 1",
                    row + 1
                ),
            ));
        };
        if let Some((column, letter)) =
            line.chars().enumerate().find(|(_, letter)| !LETTERS.contains(*letter))
        {
            return Err(fail(
                number,
                format!("column {}: unknown letter `{letter}`: use one of {LETTERS}", column + 1),
            ));
        }
        if line.len() != width {
            return Err(fail(
                number,
                format!(
                    "column {}: this row has {} tiles, and the `width` is {width}",
                    line.len().min(width) + 1,
                    line.len()
                ),
            ));
        }
        map.row_mut(row)
            .iter_mut()
            .zip(line.bytes())
            .for_each(|(tile, letter)| *tile = Terrain(letter));
    }
    match lines.next() {
        Some((number, _)) => Err(fail(
            number,
            format!("column 1: there are more rows than the `height` of {height}"),
        )),
        None => Ok(map),
    }
}

/// One row of a `.scen` file.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Trip {
    /// The column and row to start from.
    pub start: [u32; 2],
    /// The column and row to reach.
    pub goal: [u32; 2],
    /// The shortest length, as the file gives it.
    pub length: f64,
}

/// Reads a `.scen` file for `map`: a version line, then rows of bucket, map name, width, height,
/// start x, start y, goal x, goal y and length.
pub fn read_trips(path: impl AsRef<Path>, map: &Map) -> Result<Vec<Trip>, FileError> {
    let text = load(path.as_ref())?;
    let mut lines = lines(&text).peekable();
    if lines.next_if(|(_, line)| line.to_lowercase().starts_with("version")).is_none()
        && lines.peek().is_none()
    {
        return Err(FileError::new(
            path.as_ref().display(),
            Some(1),
            "it is empty: a `.scen` file has a version line, then one row a trip",
        ));
    }
    let read_one = |line: &str| {
        // A map's name may hold spaces, so the numbers are counted from the end.
        let cells: Vec<&str> = line.split_whitespace().collect();
        let [bucket, _, .., width, height, start_x, start_y, goal_x, goal_y, length] = cells[..]
        else {
            return Err(format!(
                "this row has {} fields, and needs 9: bucket, map, width, height, start x and y, goal x and y, length",
                cells.len()
            ));
        };
        let whole = |cell: &str| {
            cell.parse::<u32>()
                .map_err(|_| format!("{} is not a whole number from 0", excerpt(cell)))
        };
        let (start, goal, size) = (
            [whole(start_x)?, whole(start_y)?],
            [whole(goal_x)?, whole(goal_y)?],
            [whole(width)?, whole(height)?],
        );
        if whole(bucket).map(|_| size)? != map.size() {
            return Err(format!(
                "this row is for a map of {size:?} tiles, and the map has {:?}",
                map.size()
            ));
        }
        map.patch(start, goal).map_err(|error| error.to_string())?;
        let number = length.replace(',', ".").parse().ok().filter(|length: &f64| *length >= 0.0);
        Ok(Trip {
            start,
            goal,
            length: number.ok_or_else(|| format!("{} is not a length", excerpt(length)))?,
        })
    };
    lines
        .map(|(number, line)| {
            read_one(line)
                .map_err(|cause| FileError::new(path.as_ref().display(), Some(number), cause))
        })
        .collect()
}
