//! The `obstacles` pass: a flocking agent that sees a wall or an obstacle ahead steers past it.

use std::ops::Range;

use super::job::{Job, JobVectors};
use crate::agents::{Tuning, point_at};
use crate::level::{Bounds, Vicinity};
use crate::math::{Point, Real};

/// The seconds in which a wall that an agent touches turns its whole speed away.
const SHYING_TIME: f32 = 0.1;

/// The seconds that an agent looks ahead.
const LEAST_LOOK_AHEAD: f32 = 0.5;
const MOST_LOOK_AHEAD: f32 = 4.0;

/// The parts of that distance by which it means to miss an obstacle, and at which a wall alongside
/// starts to push it.
const MARGIN: f32 = 0.1;
const SHYNESS: f32 = 0.3;

/// The rows for which the obstacles that are near are listed at once.
const RUN: usize = 16;

#[inline(never)]
pub(super) fn run<const D: usize>(
    job: Job<'_, D>,
    velocity: &[&mut [f32]; D],
    offset: &mut JobVectors<D>,
) {
    let (level, mut vicinity) = (job.before.level, Vicinity::default());
    let survey = |vicinity: &mut Vicinity, rows: Range<usize>| {
        let Bounds { min, max } = Bounds::of_columns(velocity, rows.clone());
        let speed = min.abs().max(max.abs()).length();
        let furthest = job.kind.map_or(MOST_LOOK_AHEAD * speed + level.widest(), |kind| {
            range(&job.before.tunings[kind], speed, job.before.dt)
        });
        let area = Bounds::of_columns(
            &job.before.scene.positions,
            job.first + rows.start..job.first + rows.end,
        );
        vicinity.survey(&level.opaque(), area.grown(reach(furthest, level.widest())))
    };
    let has_obstacles = !level.obstacles.all.is_empty() && survey(&mut vicinity, 0..job.len);
    for first in (0..job.len).step_by(RUN).filter(|_| has_obstacles || level.ground.is_some()) {
        let rows = first..job.len.min(first + RUN);
        let near = (has_obstacles && survey(&mut vicinity, rows.clone())).then_some(&vicinity);
        if near.is_some() || level.ground.is_some() {
            for row in rows {
                let steer = steer(job, row, point_at(velocity, row), near);
                if let Some(steer) = steer {
                    (0..D).for_each(|axis| offset[axis][row] += steer[axis]);
                }
            }
        }
    }
}

/// How far ahead an agent looks: as far as it needs to turn.
fn range<const D: usize>(kind: &Tuning<D>, speed: f32, dt: f32) -> f32 {
    let turning = (speed * speed / kind.max_accel.at_least(1e-9))
        .at_least(kind.turn_radius)
        .at_least(speed * dt / kind.max_turn.at_least(1e-9));
    let [least, most] = [LEAST_LOOK_AHEAD, MOST_LOOK_AHEAD].map(|seconds| seconds * speed);
    (2.0 * turning + speed * dt * 4.0).at_least(least).at_most(most) + kind.body.radius
}

/// Nothing further off than this can matter to one that looks so far.
fn reach(range: f32, radius: f32) -> f32 {
    (1.01 + MARGIN) * range + radius
}

fn steer<const D: usize>(
    job: Job<'_, D>,
    row: usize,
    velocity: Point<D>,
    near: Option<&Vicinity>,
) -> Option<Point<D>> {
    let (before, row) = (job.before, job.first + row);
    let kind = Some(&before.tunings[before.kinds[row] as usize])
        .filter(|kind| kind.is_steered() && !velocity.is_tiny())?;
    let (here, speed, radius) =
        (point_at(&before.scene.positions, row).solid(), velocity.length(), kind.body.radius);
    let range = range(kind, speed, before.dt);
    let near = near.filter(|near| !near.is_clear(here, reach(range, radius)));
    if near.is_none() && before.level.is_far_from_tiles(before.kinds[row], here.truncate(), range) {
        return None;
    }
    let walls = before.level.walls(before.kinds[row], before.teams[row]).without_edges();
    let walls = near.map_or(walls.without_obstacles(), |near| walls.within(near));

    // A ray is thin, so a tile alongside also pushes.
    let shy = (radius + SHYNESS * range)
        .min(radius + before.level.map().map_or(0.0, |map| 4.0 * map.tile_size));
    let push = walls.without_obstacles().nearest(here, shy).map(|wall| {
        wall.normal
            * ((1.0 - wall.distance / shy) * speed / (SHYING_TIME.at_least(before.dt) * kind.gain))
    });
    let past = walls.way_past(here, velocity.solid() / speed, None, range, radius + MARGIN * range);
    let turn = past.map(|(distance, heading)| {
        // The offset whose solve makes the turn in a small part of the time that is left.
        let time = (0.1 * distance / speed).at_least(before.dt);
        (heading * speed - velocity.solid()) / (time * kind.gain)
    });
    push.into_iter().chain(turn).reduce(|push, turn| push + turn).map(Point::of_solid)
}
