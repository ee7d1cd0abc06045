//! The `habits` pass: offsets that need no neighbours. They are cruising, keeping out of the
//! margin, and wandering.

use super::job::{Job, JobVectors};
use super::sweep::Motion;
use crate::exec::vectorised;
use crate::math::Real;
use crate::math::lanes::*;
use crate::math::random::{Purpose, Random};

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
        sum.store(offset, row);
    });

    for row in 0..job.len {
        let size = before.tunings[job.kind_of(row)].wander;
        if size > 0.0 {
            // Each agent's seconds begin at a moment of its own.
            let id = job.id(row);
            let time = before.step as f64 * f64::from(before.dt)
                + f64::from(Random::new(before.seed, Purpose::Wander, id).unit());
            let draw = |second: u64| {
                Random::keyed(Random::key(before.seed, Purpose::Wander, second), id)
                    .direction::<D>()
            };
            let (second, part) = (time as u64, (time - (time as u64) as f64) as f32);
            let drift = (draw(second) * (1.0 - part) + draw(second + 1) * part) * size;
            (0..D).for_each(|axis| offset[axis][row] += drift[axis]);
        }
    }
}
