//! The baseline: the flock workloads' model written the usual way, sharing no code with the
//! engine. It builds a kiddo tree each step and makes one allocation-free radius query an agent.

#![allow(clippy::disallowed_methods, reason = "the baseline does not promise equal bits")]

use std::array::from_fn;

use kiddo::{ImmutableKdTree, SquaredEuclidean};
use rayon::prelude::*;

const DT: f32 = 1.0 / 60.0;
const RANGE: f32 = 4.0;
const SEPARATION_RANGE: f32 = 1.5;
const COHESION: f32 = 0.5;
const SEPARATION: f32 = 3.0;
const ALIGNMENT: f32 = 1.0;
const MAX_ACCEL: f32 = 30.0;
const DRAG: f32 = 0.1;
const TURN_RATE: f32 = std::f32::consts::PI;
const MIN_SPEED: f32 = 4.0;
const MAX_SPEED: f32 = 8.0;

pub struct Plain<const D: usize> {
    pub size: [f32; D],
    pub positions: Vec<[f32; D]>,
    pub velocities: Vec<[f32; D]>,
}

impl<const D: usize> Plain<D> {
    /// Steps on rayon's current pool, and returns the mean number of neighbours.
    pub fn step(&mut self) -> f64 {
        let tree = ImmutableKdTree::<f32, D>::new_from_slice(&self.positions).unwrap();
        let ((positions, velocities), neighbours): ((Vec<_>, Vec<_>), Vec<u32>) =
            (0..self.positions.len()).into_par_iter().map(|boid| self.advance(&tree, boid)).unzip();
        (self.positions, self.velocities) = (positions, velocities);
        neighbours.iter().map(|&count| f64::from(count)).sum::<f64>() / neighbours.len() as f64
    }

    fn advance(&self, tree: &ImmutableKdTree<f32, D>, boid: usize) -> (([f32; D], [f32; D]), u32) {
        let (position, velocity) = (self.positions[boid], self.velocities[boid]);
        let mut sums = Sums::default();
        // Near a seam, query again from the boid's image on the other side.
        let shifts: [f32; D] = from_fn(|k| match position[k] {
            part if part < RANGE => self.size[k],
            part if part > self.size[k] - RANGE => -self.size[k],
            _ => 0.0,
        });
        let seams = (0..D).filter(|&k| shifts[k] != 0.0).fold(0_usize, |bits, k| bits | 1 << k);
        for image in (0..=seams).filter(|image| image & !seams == 0) {
            let centre =
                from_fn(|k| position[k] + if image >> k & 1 == 1 { shifts[k] } else { 0.0 });
            let query = tree.query(&centre).within::<SquaredEuclidean<f32>>(RANGE * RANGE);
            query.unsorted().visit(|found| {
                let other = found.item as usize;
                if other != boid {
                    sums.add(
                        from_fn(|k| self.positions[other][k] - centre[k]),
                        self.velocities[other],
                    );
                }
            });
        }
        (sums.steer(position, velocity, self.size), sums.count)
    }
}

/// What a boid gathers from its neighbours.
pub struct Sums<const D: usize> {
    offset: [f32; D],
    velocity: [f32; D],
    away: [f32; D],
    pub count: u32,
}

impl<const D: usize> Default for Sums<D> {
    fn default() -> Self {
        Self { offset: [0.0; D], velocity: [0.0; D], away: [0.0; D], count: 0 }
    }
}

impl<const D: usize> Sums<D> {
    pub fn add(&mut self, apart: [f32; D], velocity: [f32; D]) {
        self.count += 1;
        self.offset = from_fn(|k| self.offset[k] + apart[k]);
        self.velocity = from_fn(|k| self.velocity[k] + velocity[k]);
        let squared = dot(apart, apart);
        if squared < SEPARATION_RANGE * SEPARATION_RANGE && squared > 0.0 {
            let weight = SEPARATION_RANGE / squared.sqrt() - 1.0;
            self.away = from_fn(|k| self.away[k] - apart[k] * weight);
        }
    }

    /// The boid's next position and velocity.
    pub fn steer(
        &self,
        position: [f32; D],
        velocity: [f32; D],
        size: [f32; D],
    ) -> ([f32; D], [f32; D]) {
        let mut accel = [0.0; D];
        if self.count > 0 {
            let share = 1.0 / self.count as f32;
            accel = from_fn(|k| {
                let matching = self.velocity[k] * share - velocity[k];
                2.0 * (COHESION * self.offset[k] * share
                    + SEPARATION * self.away[k]
                    + ALIGNMENT * matching)
            });
        }
        let accel = scaled(accel, (MAX_ACCEL / length(accel)).min(1.0));
        let wanted = scaled(from_fn(|k| velocity[k] + accel[k] * DT), (-DRAG * DT).exp());

        let heading = scaled(velocity, 1.0 / length(velocity));
        let mut turned = scaled(wanted, 1.0 / length(wanted));
        let (along, (sin, cos)) = (dot(heading, turned), (TURN_RATE * DT).sin_cos());
        if along < cos {
            let side: [f32; D] = from_fn(|k| turned[k] - heading[k] * along);
            let side = scaled(side, sin / length(side));
            turned = from_fn(|k| heading[k] * cos + side[k]);
        }
        let next = scaled(turned, length(wanted).clamp(MIN_SPEED, MAX_SPEED));
        let moved = from_fn(|k| match position[k] + (velocity[k] + next[k]) * 0.5 * DT {
            part if part < 0.0 => part + size[k],
            part if part >= size[k] => part - size[k],
            part => part,
        });
        (moved, next)
    }
}

fn dot<const D: usize>(a: [f32; D], b: [f32; D]) -> f32 {
    (0..D).map(|k| a[k] * b[k]).sum()
}

fn length<const D: usize>(vector: [f32; D]) -> f32 {
    dot(vector, vector).sqrt()
}

fn scaled<const D: usize>(vector: [f32; D], factor: f32) -> [f32; D] {
    vector.map(|part| part * factor)
}
