//! Agent tables: one agent a row, from a spreadsheet, a script or a tracking system.

mod kinds;
mod layout;
mod numbers;

use std::path::Path;

pub(super) use self::kinds::KindNames;
use self::layout::{Field, Layout};
use self::numbers::Numbers;
use super::{FileError, text};
use crate::limits;

const MOST_MEGABYTES: u64 = 512;
const LONGEST_LINE: usize = 1 << 20;

/// One agent of a table. A value that it does not give is `None`.
pub(super) struct Record<const D: usize> {
    pub line: usize,
    pub position: [f32; D],
    pub velocity: Option<[f32; D]>,
    /// In degrees.
    pub heading: Option<f32>,
    /// A place in the list of kinds.
    pub kind: Option<usize>,
    pub team: Option<u16>,
    pub goal: Option<[f32; D]>,
}

/// Reads the agents of a table. Of a trajectory it reads one `frame`, by default the earliest.
pub(super) fn read<const D: usize>(
    path: &Path,
    frame: Option<u64>,
    kinds: &KindNames<'_>,
) -> Result<Vec<Record<D>>, FileError> {
    let text = text::read(path, MOST_MEGABYTES)?;
    let fail = |line, cause: String| FileError::new(path.display(), line, cause);
    if let Some(line) = text.lines().position(|line| line.len() > LONGEST_LINE) {
        return Err(fail(Some(line + 1), "this line is longer than the limit of 1 MB".into()));
    }
    let layout = Layout::find(&text, D).map_err(|(line, cause)| fail(line, cause))?;
    if frame.is_some() && layout.column(Field::Frame).is_none() {
        return Err(fail(
            Some(layout.line),
            "`frame` is set, but no column is named frame or step".into(),
        ));
    }

    let mut numbers = Numbers::default();
    let (mut records, mut chosen) = (Vec::new(), frame.map(|frame| frame as f64));
    let mut read_row = |line: usize, cells: &[&str]| {
        let mut row = RowReader { layout: &layout, numbers: &mut numbers, cells, line };
        if layout.column(Field::Frame).is_some() {
            let this: f64 = row.required(Field::Frame)?;
            if frame.is_none() && chosen.is_none_or(|earliest| this < earliest) {
                chosen = Some(this);
                records.clear();
            }
            if chosen != Some(this) {
                return Ok(());
            }
        }
        if records.len() == limits::AGENTS {
            return Err(format!("a world holds at most {} agents", limits::AGENTS));
        }
        if records.try_reserve(1).is_err() {
            return Err("so many rows need more memory than the system will give".into());
        }
        records.push(row.record(kinds)?);
        Ok(())
    };
    layout.for_each_row(&text, &mut read_row).map_err(|(line, cause)| fail(line, cause))?;
    numbers.finish(layout.has_semicolons()).map_err(|(line, cause)| fail(line, cause))?;

    match (records.is_empty(), frame) {
        (false, _) => Ok(records),
        (true, Some(frame)) => Err(fail(None, format!("no row is in frame {frame}"))),
        (true, None) => Err(fail(Some(layout.line), "there are no rows under this header".into())),
    }
}

/// A cause, and the line that it is on.
type Fault = (Option<usize>, String);

struct RowReader<'a> {
    layout: &'a Layout,
    numbers: &'a mut Numbers,
    cells: &'a [&'a str],
    line: usize,
}

impl<'a> RowReader<'a> {
    fn record<const D: usize>(&mut self, kinds: &KindNames<'_>) -> Result<Record<D>, String> {
        let kind = self.cell(Field::Kind).map(|cell| kinds.find(text::unguard(cell)));
        let team =
            self.number::<f64>(Field::Team)?.map(|team| match f64::from(team as u16) == team {
                true => Ok(team as u16),
                false => {
                    Err(format!("`team` is {team}: give a whole number from 0 to {}", u16::MAX))
                }
            });
        Ok(Record {
            line: self.line,
            position: self.vector(Field::Position)?.ok_or("the position is empty")?,
            velocity: self.vector(Field::Velocity)?,
            heading: self.number(Field::Heading)?,
            kind: kind.transpose()?,
            team: team.transpose()?,
            goal: self.vector(Field::Goal)?,
        })
    }

    fn cell(&self, field: Field) -> Option<&'a str> {
        self.layout.column(field).map(|column| self.cells[column]).filter(|cell| !cell.is_empty())
    }

    fn number<T: numbers::Number>(&mut self, field: Field) -> Result<Option<T>, String> {
        let read = self.cell(field).map(|cell| self.numbers.read(cell, self.line));
        read.transpose().map_err(|cause| format!("in column `{}`, {cause}", field.name()))
    }

    fn required<T: numbers::Number>(&mut self, field: Field) -> Result<T, String> {
        self.number(field)?.ok_or_else(|| format!("column `{}` is empty", field.name()))
    }

    /// All the axes of a vector, or none of them. Only a position must have a z column.
    fn vector<const D: usize>(
        &mut self,
        field: fn(usize) -> Field,
    ) -> Result<Option<[f32; D]>, String> {
        if (0..D).all(|axis| self.cell(field(axis)).is_none()) {
            return Ok(None);
        }
        let mut vector = [0.0; D];
        for (axis, part) in vector.iter_mut().enumerate() {
            if self.layout.column(field(axis)).is_some() {
                *part = self.required(field(axis))?;
            }
        }
        Ok(Some(vector))
    }
}
