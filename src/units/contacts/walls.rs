//! The `walls` pass, which has the last word: each agent goes from where it was toward where the
//! other passes put it, as far as walls and obstacles let it.

use crate::agents::{JOB, Rows, Status, point_at, set_point};
use crate::exec::Crew;
use crate::math::{Point, Real};
use crate::state::State;

/// An agent that gets less than this part of its way has run head-on into a wall, and loses its speed.
const HEAD_ON: f32 = 0.15;

pub(crate) fn run<const D: usize>(state: &mut State<D>, crew: Crew) {
    let State { rows, units, level, tunings, space, .. } = state;
    let Rows { position, previous, velocity, kind, status, course, .. } = rows;
    let jobs = position
        .jobs()
        .zip(velocity.jobs().zip(course.remainder.jobs()))
        .zip(status.chunks_mut(JOB).zip(units.chunks_mut(JOB)));
    crew.for_each(
        jobs.enumerate(),
        |(number, ((mut position, (mut velocity, mut remainder)), (status, units)))| {
            let (first, previous) = (number * JOB, previous.axes());
            for (row, (status, unit)) in
                status.iter_mut().zip(units).enumerate().filter(|(_, (status, _))| {
                    status.only(Status::ASLEEP | Status::MOVED) != Status::ASLEEP
                })
            {
                let (from, wanted, kind) =
                    (point_at(&previous, first + row), point_at(&position, row), kind[first + row]);
                let mut end = wanted;
                if !level.obstacles.is_empty() {
                    end = level
                        .obstacles
                        .slide(from, end, tunings[kind as usize].body.radius, space)
                        .unwrap_or(end);
                }
                end = level
                    .ground
                    .as_ref()
                    .and_then(|ground| ground.footing(kind).slide(from, end))
                    .unwrap_or(end);
                *status = status.with(Status::WALLED, end != wanted);
                if end == wanted {
                    continue;
                }

                let (tried, normal) = (
                    space.between(from, wanted),
                    space.between(wanted, end).direction_or(Point::ZERO),
                );
                let made = if tried.is_tiny() {
                    1.0
                } else {
                    (space.between(from, end).length() / tried.length()).at_most(1.0)
                };
                let old = point_at(&velocity, row);
                let new = match status.has(Status::LED) {
                    true if made < HEAD_ON && old.dot(normal) < -0.9 * old.length() => old * made,
                    true => old,
                    false => old - normal * old.dot(normal).at_most(0.0),
                };
                set_point(&mut position, row, end);
                set_point(&mut velocity, row, new);
                set_point(&mut remainder, row, Point::ZERO);
                if tunings[kind as usize].turn_radius > 0.0 {
                    unit.slip = 1.0 - made;
                }
                // A push that a wall took up disturbs nobody, and a wall's own push does.
                let disturbed = end != from && (status.has(Status::DISTURBED) || tried.is_tiny());
                *status = status
                    .with(Status::DISTURBED, disturbed)
                    .with(Status::ASLEEP, status.has(Status::ASLEEP) && !disturbed);
            }
        },
    );
}
