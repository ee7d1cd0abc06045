//! The `orders` pass: each unit takes a step of what it has been told to do.

use super::actor::{Actor, Stage};
use super::steering::Mover;
use super::{Gait, Squad};
use crate::agents::{JOB, Rows, Scale, Status, point_at, set_point};
use crate::exec::Crew;
use crate::math::Point;
use crate::orders::Mode;
use crate::passes::State;
use crate::terrain::Request;

/// Returns what the units ask of the flow fields.
pub(super) fn run<const D: usize>(
    state: &mut State<D>,
    squads: &[Squad<D>],
    crew: Crew,
) -> Vec<Request> {
    let State { rows, units, registry, tunings, space, scenery, routes, dt, .. } = state;
    let Rows { position, velocity, heading, kind, slot, status, site, .. } = rows;
    let stage = Stage { space, scenery, routes, registry, dt: *dt };
    let vectors = position.jobs().zip(velocity.jobs()).zip(heading.jobs());
    let marks = status.chunks_mut(JOB).zip(site.chunks_mut(JOB));
    let jobs = squads.iter().zip(units.chunks_mut(JOB)).zip(vectors.zip(marks));
    let outcomes = crew.map(jobs.filter(|((squad, _), _)| squad.is_awake()), |job| {
        let ((squad, units), (((mut position, mut velocity), mut heading), (status, site))) = job;
        let (mut events, mut requests) = (Vec::new(), Vec::new());
        let (kinds, slots) = (&kind[squad.first..], &slot[squad.first..]);
        for row in squad.awake.iter().map(|&row| usize::from(row)) {
            let (unit, kind, before) =
                (&mut units[row], &tunings[kinds[row] as usize], status[row]);
            let mover = Mover {
                gait: Gait::new(
                    kind,
                    if before.has(Status::SCALED) { unit.scale() } else { Scale::default() },
                    stage.dt,
                ),
                heading: point_at(&heading, row),
                speed: point_at(&velocity, row).length(),
                travel: Point::ZERO,
                wanted: Point::ZERO,
                limit: None,
                grip: if before.has(Status::WALLED) { 1.0 - unit.slip } else { 1.0 },
            };
            let position_now = point_at(&position, row);
            let mut actor = Actor {
                stage: &stage,
                mover,
                position: position_now,
                status: before,
                unit,
                kind,
                kind_number: kinds[row],
                slot: slots[row],
                requests: &mut requests,
            };
            let led = before.has(Status::LED);
            if led && let Some((ending, idle)) = actor.act() {
                let idle = if kind.min_speed > 0.0 { Mode::Resting } else { idle };
                actor.unit.finish(stage.registry.id(slots[row]), ending, idle, &mut events);
            }
            let (flags, mirror) = actor.end_step();
            set_point(&mut position, row, actor.position);
            if led {
                let Mover { heading: facing, speed, .. } = actor.mover;
                let facing = mirror.map_or(facing, |mirror| facing.scaled_by(mirror));
                set_point(&mut heading, row, facing);
                set_point(
                    &mut velocity,
                    row,
                    if speed > 0.0 { facing * speed } else { Point::ZERO },
                );
            }
            (status[row], site[row]) = (flags, actor.unit.site());
        }
        (events, requests)
    });
    let mut all = Vec::new();
    for (events, requests) in outcomes {
        state.events.extend(events);
        all.extend(requests);
    }
    all
}
