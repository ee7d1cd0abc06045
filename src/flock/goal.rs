//! The `goal` pass: an offset toward the kind's goal, by the shortest way.

use super::job::{Job, JobVectors};
use crate::exec::vectorised;
use crate::math::Vector;
use crate::math::lanes::*;
use crate::state::State;

#[inline(never)]
pub(super) fn run<const D: usize>(job: Job<'_, D>, offset: &mut JobVectors<D>) {
    vectorised!(job.before.scene.isa, simd => for row in job.tiles(simd) {
        let here = job.positions(simd, row);
        let mut goal = here;
        for axis in 0..D {
            goal[axis] = job.setting(simd, row, |kind| kind.goal[axis]);
        }
        let weight = job.setting(simd, row, |kind| kind.goal_weight);
        let pull = job.before.scene.space.between(here, goal) * weight;
        (Vectors::load(simd, offset, row) + pull).store(offset, row);
    });
}

/// Puts each goal that moves where it is at this step.
pub(super) fn advance<const D: usize>(state: &mut State<D>) {
    let space = &state.space;
    for (kind, tuning) in state.kinds.iter().zip(&mut state.tunings) {
        let Some(rules) = kind.boids.as_ref().filter(|rules| !rules.goal_path.is_empty()) else {
            continue;
        };
        let points =
            rules.goal.iter().chain(&rules.goal_path).map(|&point| space.wrapped(Vector(point)));
        let legs = points
            .clone()
            .zip(points.cycle().skip(1))
            .map(|(from, to)| (from, space.between(from, to)));
        let round: f64 = legs.clone().map(|(_, leg)| f64::from(leg.length())).sum();
        let mut left = libm::fmod(
            state.steps as f64 * f64::from(state.settings.dt) * f64::from(rules.goal_speed),
            round,
        );
        for (from, leg) in legs {
            let length = f64::from(leg.length());
            if left < length {
                tuning.goal = space.wrapped(from + leg * (left / length) as f32);
                break;
            }
            left -= length;
        }
    }
}
