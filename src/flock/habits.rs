//! The `habits` pass: offsets that need no neighbours. They are cruising, keeping out of the
//! margin, and wandering.

use std::f32::consts::TAU;

use super::job::{Job, JobVectors, Motion};
use crate::exec::vectorised;
use crate::math::lanes::*;
use crate::math::random::{Purpose, Random, scramble, unit};
use crate::math::turn::sin_cos_of_any;
use crate::math::{Real, Vector};

#[inline(never)]
pub(super) fn run<const D: usize>(
    job: Job<'_, D>,
    motion: &Motion<'_, D>,
    offset: &mut JobVectors<D>,
) {
    let before = job.before;
    vectorised!(before.scene.isa, simd => for row in job.tiles(simd) {
        let cruise = Vectors::load(simd, &motion.heading, row) * job.setting(simd, row, |kind| kind.cruise_speed);
        let shortfall = cruise - Vectors::load(simd, &motion.velocity, row);
        let mut sum = Vectors::load(simd, offset, row) + shortfall * job.setting(simd, row, |kind| kind.cruise_time);
        if let Some(size) = before.scene.space.size {
            let (here, margin) = (job.positions(simd, row), job.setting(simd, row, |kind| kind.margin));
            let (weight, zero) = (job.setting(simd, row, |kind| kind.margin_weight), margin.constant(0.0));
            for axis in 0..D {
                let inward = (margin - here[axis]).at_least(zero) - (here[axis] + margin + -size[axis]).at_least(zero);
                sum[axis] = sum[axis] + inward * weight;
            }
        }
        let size = job.setting(simd, row, |kind| kind.wander);
        if size.constant(0.0).below(size).any_true() {
            sum = Vectors::select(size.constant(0.0).below(size), sum + drift(simd, job, row) * size, sum);
        }
        sum.store(offset, row);
    });
}

/// A vector that goes from one random direction to the next in each second.
#[inline(always)]
fn drift<S: Simd, const D: usize>(simd: S, job: Job<'_, D>, row: usize) -> Vectors<S, D> {
    let [own, start] = job.draws(simd, row, Random::key(job.before.seed, Purpose::Wander, 0));
    // Each agent's seconds begin at a moment of its own.
    let time = job.before.step as f64 * f64::from(job.before.dt);
    let part = unit::<S>(start) + (time - (time as u64) as f64) as f32;
    let is_next = part.constant(1.0).within(part);
    let (second, part) =
        (own + time as u64 as i32 - is_next.to_vector(), part - part.constant(1.0).masked(is_next));
    direction(scramble::<S>(second) ^ start) * (-part + 1.0)
        + direction(scramble::<S>(second + 1) ^ start) * part
}

/// A unit vector, uniform over the circle or the sphere.
#[inline(always)]
fn direction<S: Simd, const D: usize>(bits: Ints<S>) -> Vectors<S, D> {
    let (sin, cos) = sin_cos_of_any(unit::<S>(bits) * TAU);
    let height =
        if D == 2 { cos.constant(0.0) } else { unit::<S>(scramble::<S>(bits)) * 2.0 + -1.0 };
    let mut direction = Vector([height; D]);
    let level = if D == 2 { cos.constant(1.0) } else { (-(height * height) + 1.0).sqrt() };
    (direction[0], direction[1]) = (cos * level, sin * level);
    direction
}
