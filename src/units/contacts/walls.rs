//! The `walls` pass, which has the last word: each agent goes from where it was toward where the
//! other passes put it, as far as walls and obstacles let it.

use super::Columns;
use crate::agents::{Column, Columnar, JOB, Rows, Status, VectorColumn, point_at, set_point};
use crate::exec::Crew;
use crate::math::{Point, Real};
use crate::units::{Felt, Shared};

/// An agent that gets less than this part of its way has run head-on into a wall, and loses its speed.
const HEAD_ON: f32 = 0.15;

/// Changes the positions and the velocities of `rows`, and drops the `remainder` of an agent that it stops.
pub(crate) fn run<const D: usize>(
    Shared { level, tunings, space, .. }: Shared<'_, D>,
    rows: &mut Rows<D>,
    status: &mut Column<Status>,
    remainder: &mut VectorColumn<D>,
    own: &mut Columns<D>,
    crew: Crew,
) {
    let len = rows.len();
    let lens = (0..len).step_by(JOB).map(|first| JOB.min(len - first));
    let jobs = lens.zip(rows.parts()).zip(status.parts().zip(remainder.parts()).zip(own.parts()));
    crew.for_each(jobs, |((len, mut rows), ((status, mut remainder), own))| {
        for (row, status) in status[..len].iter_mut().enumerate() {
            if status.only(Status::ASLEEP | Status::MOVED) == Status::ASLEEP {
                continue;
            }
            let (from, wanted) = (point_at(&rows.previous, row), point_at(&rows.position, row));
            let (kind, mut end) = (rows.kind[row], wanted);
            if !level.obstacles.is_empty() {
                let radius = tunings[kind as usize].body.radius;
                end = level.obstacles.slide(from, end, radius, space).unwrap_or(end);
            }
            end = level
                .ground
                .as_ref()
                .and_then(|ground| ground.footing(kind).slide(from, end))
                .unwrap_or(end);
            own.felt[row] = own.felt[row].with(Felt::WALLED, end != wanted);
            if end == wanted {
                continue;
            }

            let tried = space.between(from, wanted);
            let normal = space.between(wanted, end).direction_or(Point::ZERO);
            let made = match tried.is_tiny() {
                true => 1.0,
                false => (space.between(from, end).length() / tried.length()).at_most(1.0),
            };
            let old = point_at(&rows.velocity, row);
            let new = match status.has(Status::LED) {
                true if made < HEAD_ON && old.dot(normal) < -0.9 * old.length() => old * made,
                true => old,
                false => old - normal * old.dot(normal).at_most(0.0),
            };
            set_point(&mut rows.position, row, end);
            set_point(&mut rows.velocity, row, new);
            set_point(&mut remainder, row, Point::ZERO);
            own.slip[row] = if tunings[kind as usize].turn_radius > 0.0 { 1.0 - made } else { 0.0 };
            // A push that a wall took up disturbs nobody, and a wall's own push does.
            let disturbed = end != from && (status.has(Status::DISTURBED) || tried.is_tiny());
            *status = status
                .with(Status::DISTURBED, disturbed)
                .with(Status::ASLEEP, status.has(Status::ASLEEP) && !disturbed);
        }
    });
}
