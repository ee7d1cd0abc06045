//! The `heading` pass, for agents that choose a heading and not an offset: it adds their noise, and
//! starts the solve from that heading at full speed.

use std::f32::consts::TAU;

use super::job::{Job, JobVectors, Motion};
use crate::agents::{JOB, Model};
use crate::exec::vectorised;
use crate::limits;
use crate::math::lanes::*;
use crate::math::random::{Purpose, Random, unit};
use crate::math::turn::{sin_cos_of_any, square_to};
use crate::math::{Point, Real};

/// A model's change of heading comes in `offset`, which is left zero. The host's rules may have `wished` for more.
#[inline(never)]
pub(super) fn run<const D: usize>(
    job: Job<'_, D>,
    motion: &Motion<'_, D>,
    wished: Option<[&[f32]; D]>,
    offset: &mut JobVectors<D>,
    next: &mut JobVectors<D>,
    aimed: &mut [f32; JOB],
) {
    vectorised!(job.before.scene.isa, simd => for row in job.tiles(simd) {
        let (none, zero) = (Vectors::splat(simd, Point::ZERO), Floats::splat(simd, 0.0));
        let (heading, velocity) = (Vectors::load(simd, &motion.heading, row), Vectors::load(simd, &motion.velocity, row));
        let modelled = zero.below(job.setting(simd, row, |kind| f32::from(kind.aims())));
        let (change, mut aim) = (Vectors::load(simd, offset, row), none);
        let rest = Vectors::select(modelled, none, change);
        if modelled.any_true() {
            aim = Vectors::select(modelled, with_noise(simd, job, row, (heading + change).direction_or(heading)), none);
        }
        if let Some(wished) = &wished {
            aim += Vectors::load(simd, wished, job.first + row);
        }
        let top = job.limit(simd, row, |kind| kind.max_speed, |scale| scale.speed);
        let speed = Floats::select(job.setting(simd, row, |kind| kind.max_speed).below(zero.constant(limits::MAGNITUDE)), top, velocity.length());
        Vectors::select(aim.is_tiny(), velocity, aim.direction_or(heading) * speed).store(next, row);
        zero.constant(1.0).masked(!aim.is_tiny()).store(aimed, row);
        rest.store(offset, row);
    });
}

#[inline(always)]
fn with_noise<S: Simd, const D: usize>(
    simd: S,
    job: Job<'_, D>,
    row: usize,
    wanted: Vectors<S, D>,
) -> Vectors<S, D> {
    let width_of_noise = job.setting(simd, row, |kind| {
        if let Model::Vicsek(model) = &kind.model { model.noise } else { 0.0 }
    });
    let deviation = job.setting(simd, row, |kind| {
        if let Model::Zones(model) = &kind.model { model.noise } else { 0.0 }
    });
    let key = Random::key(job.before.seed, Purpose::Noise, job.before.step);
    let [low, high] = job.draws(simd, row, key);
    let uniform = unit::<S>(low);
    let round = Floats::from_ints(high >> 16_u32 & 0xffff) * (TAU / 65_536.0);
    // The sum of six bytes is near enough to normal.
    let bytes = (low & 0xff)
        + (low >> 8_u32 & 0xff)
        + (low >> 16_u32 & 0xff)
        + (low >> 24_u32 & 0xff)
        + (high & 0xff)
        + (high >> 8_u32 & 0xff);
    let normal = (Floats::from_ints(bytes) + -765.0) * (1.0 / 181.018);

    let (mut sin, mut cos) = sin_cos_of_any(normal * deviation + (uniform + -0.5) * width_of_noise);
    if D > 2 {
        // Uniform over a cap of the sphere, the height is uniform.
        let (cone, edge) =
            (uniform.constant(0.0).below(width_of_noise), sin_cos_of_any(width_of_noise * 0.25).0);
        let drop = (uniform * edge * edge * 2.0).min(uniform.constant(2.0));
        (sin, cos) = (
            Floats::select(cone, (drop * (-drop + 2.0)).sqrt(), sin),
            Floats::select(cone, -drop + 1.0, cos),
        );
    }
    wanted * cos + square_to(wanted, round) * sin
}
