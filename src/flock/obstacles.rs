//! The `obstacles` pass: a flocking agent that sees a wall or an obstacle ahead steers past it.

use super::job::{Job, JobVectors};
use crate::agents::point_at;
use crate::level::Hit;
use crate::level::way_past;
use crate::math::{Point, Real};

/// The seconds in which a wall that an agent touches turns its whole speed away.
const SHYING_TIME: f32 = 0.1;

#[inline(never)]
pub(super) fn run<const D: usize>(
    job: Job<'_, D>,
    velocity: &[&mut [f32]; D],
    offset: &mut JobVectors<D>,
) {
    let before = job.before;
    for row in 0..job.len {
        let (kind, velocity) = (&before.tunings[job.kind_of(row)], point_at(velocity, row));
        if !kind.is_steered() || velocity.is_tiny() {
            continue;
        }
        let (here, speed) = (point_at(&before.scene.positions, job.first + row), velocity.length());
        let turning = (speed * speed / kind.max_accel.at_least(1e-9))
            .at_least(kind.turn_radius)
            .at_least(speed * before.dt / kind.max_turn.at_least(1e-9));
        let range =
            (2.0 * turning + speed * before.dt * 4.0).at_least(0.5 * speed).at_most(4.0 * speed)
                + kind.body.radius;
        let margin = kind.body.radius + 0.1 * range;
        let footing =
            before.level.ground.as_ref().map(|ground| ground.footing(job.kind_of(row) as u32));
        let cast = |direction: Point<D>| {
            let wall = footing.and_then(|footing| footing.cast(here, direction, range));
            Hit::nearer(
                wall,
                before.level.obstacles.cast(here, direction, range, margin, before.scene.space),
            )
        };
        // A ray is thin, so a wall alongside also pushes.
        if let Some(push) =
            footing.and_then(|footing| footing.nearness(here, kind.body.radius + 0.3 * range))
        {
            let steer = push * (speed / (SHYING_TIME.at_least(before.dt) * kind.gain));
            (0..D).for_each(|axis| offset[axis][row] += steer[axis]);
        }
        if let Some((distance, heading)) = way_past(velocity * (1.0 / speed), None, cast) {
            // The offset whose solve makes the turn in a small part of the time that is left.
            let time = (0.1 * distance / speed).at_least(before.dt);
            let steer = (heading * speed - velocity) * (1.0 / (time * kind.gain));
            (0..D).for_each(|axis| offset[axis][row] += steer[axis]);
        }
    }
}
