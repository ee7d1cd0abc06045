//! What an agent adds to the cohesion and the alignment of its flockmates.
//!
//! Both rules are a mean over flockmates of something linear, so each agent is given one *pull*,
//! `cohesion * position + alignment * horizon * velocity`, as a scaled integer. The two offsets
//! together are the flockmates' mean pull less the agent's own, and the inner loop only adds.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::job::{Before, Job};
use crate::agents::{JOB, Tuning, VectorColumn};
use crate::exec::{Crew, vectorised};
use crate::math::exact_sum::{scale_for, wrapping_round};

#[derive(Clone, Copy)]
pub(super) struct Pulls<'a, const D: usize> {
    /// These wrap, but the difference of two flockmates' pulls is always in range.
    pub values: [&'a [u32]; D],
    /// One for each kind.
    pub scales: &'a [Scale<D>],
}

/// The memory that they are worked out in.
#[derive(Default)]
pub(super) struct Puller<const D: usize> {
    values: VectorColumn<D, u32>,
    scales: Vec<Scale<D>>,
}

/// Everybody's velocities, and their headings, which the published models use in their place.
type Sources<'a, const D: usize> = [[&'a [f32]; D]; 2];

/// How one kind's pulls are scaled in this step.
pub(super) struct Scale<const D: usize> {
    position: f64,
    velocity: f64,
    /// From an integer back to a distance.
    pub inverse: f32,
    /// The pull of one whole period along each axis.
    pub period: [u32; D],
}

/// The largest coordinate and the largest part of a velocity that a kind has, as bits: those of
/// positive floats compare as the floats do.
#[derive(Default)]
struct Extremes {
    position: AtomicU32,
    velocity: AtomicU32,
}

impl<const D: usize> Puller<D> {
    pub fn pulls(&self) -> Pulls<'_, D> {
        Pulls { values: self.values.axes(), scales: &self.scales }
    }

    pub fn prepare(&mut self, before: &Before<'_, D>, sources: Sources<'_, D>, crew: Crew) {
        let Before { scene, tunings, .. } = *before;
        let extremes: Vec<Extremes> = tunings.iter().map(|_| Extremes::default()).collect();
        crew.for_each(0..scene.len.div_ceil(JOB), |number| {
            vectorised!(scene.isa, _simd => survey(Job::new(before, number), sources, &extremes));
        });
        self.scales.clear();
        self.scales.extend(
            tunings.iter().zip(extremes).map(|(kind, most)| Scale::new(before, kind, most)),
        );

        self.values.fit(scene.len);
        crew.for_each(self.values.jobs().enumerate(), |(number, pulls)| {
            let job = Job::new(before, number);
            vectorised!(scene.isa, _simd => encode(job, sources, &self.scales, pulls));
        });
    }
}

impl<const D: usize> Scale<D> {
    /// The scale follows the state and not the limits, so "no limit" costs no precision.
    fn new(before: &Before<'_, D>, kind: &Tuning<D>, most: Extremes) -> Self {
        let apart = kind.range.min(2.0 * f32::from_bits(most.position.into_inner())).max(0.0);
        let relative_speed = 2.0 * f32::from_bits(most.velocity.into_inner());
        let scale = scale_for(kind.cohesion * apart + kind.alignment_time * relative_speed);
        let position = f64::from(kind.cohesion) * f64::from(scale);
        let size = before.scene.space.size.map_or([0.0; D], |size| size.0);
        Self {
            position,
            velocity: f64::from(kind.alignment_time) * f64::from(scale),
            inverse: 1.0 / scale,
            period: size.map(|side| wrapping_round(f64::from(side) * position)),
        }
    }

    #[inline(always)]
    fn pull(&self, position: f32, velocity: f32) -> u32 {
        // Rounded apart, or a far position would swallow the velocity.
        wrapping_round(f64::from(position) * self.position)
            .wrapping_add(wrapping_round(f64::from(velocity) * self.velocity))
    }
}

#[inline(always)]
fn survey<const D: usize>(job: Job<'_, D>, sources: Sources<'_, D>, extremes: &[Extremes]) {
    #[inline(always)]
    fn raise<const D: usize>(most: &AtomicU32, axes: [&[f32]; D], first: usize, len: usize) {
        let mut bits = 0;
        for axis in axes {
            for value in &axis[first..first + len] {
                bits = bits.max(value.abs().to_bits());
            }
        }
        if bits > most.load(Relaxed) {
            most.fetch_max(bits, Relaxed);
        }
    }
    for (kind, rows) in job.runs() {
        let (most, first) = (&extremes[kind], job.first + rows.start);
        raise(&most.position, job.before.scene.positions, first, rows.len());
        raise(&most.velocity, source_of(job, kind, sources), first, rows.len());
    }
}

#[inline(always)]
fn encode<const D: usize>(
    job: Job<'_, D>,
    sources: Sources<'_, D>,
    scales: &[Scale<D>],
    pulls: [&mut [u32]; D],
) {
    for (kind, rows) in job.runs() {
        let (scale, first) = (&scales[kind], job.first + rows.start);
        for axis in 0..D {
            let positions = &job.before.scene.positions[axis][first..];
            let motions = positions.iter().zip(&source_of(job, kind, sources)[axis][first..]);
            for (pull, (&position, &velocity)) in pulls[axis][rows.clone()].iter_mut().zip(motions)
            {
                *pull = scale.pull(position, velocity);
            }
        }
    }
}

#[inline(always)]
fn source_of<'a, const D: usize>(
    job: Job<'_, D>,
    kind: usize,
    sources: Sources<'a, D>,
) -> [&'a [f32]; D] {
    sources[usize::from(job.before.tunings[kind].aims())]
}
