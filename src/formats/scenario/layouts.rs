//! Regular arrangements of a counted spawn, and goals that follow from where agents start.

use std::f64::consts::TAU;

use crate::AgentId;
use crate::math::random::{Purpose, Random};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    /// A square or a cube, filled along x first.
    Lattice,
    /// A circle in the xy plane.
    Ring,
}

pub(super) const LAYOUTS: &[(&str, Layout)] =
    &[("lattice", Layout::Lattice), ("ring", Layout::Ring)];

impl Layout {
    /// `count` points round `centre`, each `spacing` from the next.
    pub fn points<const D: usize>(
        self,
        count: usize,
        centre: [f32; D],
        spacing: f32,
    ) -> impl Iterator<Item = [f32; D]> {
        let side = (1..).find(|side: &usize| side.pow(D as u32) >= count).unwrap_or(1);
        (0..count).map(move |number| {
            let (sin, cos) = libm::sincos(TAU * number as f64 / count as f64);
            std::array::from_fn(|axis| {
                let steps = match self {
                    Self::Lattice => {
                        (number / side.pow(axis as u32) % side) as f64 - (side - 1) as f64 / 2.0
                    }
                    Self::Ring => [cos, sin, 0.0][axis] * count as f64 / TAU,
                };
                centre[axis] + (steps * f64::from(spacing)) as f32
            })
        })
    }
}

#[derive(Clone, Copy)]
pub(super) enum Goals {
    /// The point across the spawn's middle.
    Opposite,
    /// A random point in the box that the spawn fills.
    Random,
}

pub(super) const GOALS: &[(&str, Goals)] =
    &[("opposite", Goals::Opposite), ("random", Goals::Random)];

impl Goals {
    /// Goals for a random `share` of the agents, which stand at `starts`.
    pub fn draw<const D: usize>(
        self,
        starts: &[(AgentId, [f32; D])],
        share: f32,
        seed: u64,
    ) -> Vec<(AgentId, [f32; D])> {
        let along = |axis: usize| starts.iter().map(move |(_, start)| start[axis]);
        let low: [f32; D] = std::array::from_fn(|axis| along(axis).fold(f32::INFINITY, f32::min));
        let high: [f32; D] =
            std::array::from_fn(|axis| along(axis).fold(f32::NEG_INFINITY, f32::max));
        let mean: [f64; D] = std::array::from_fn(|axis| {
            along(axis).map(f64::from).sum::<f64>() / starts.len() as f64
        });
        let goal = |&(id, start): &(AgentId, [f32; D])| {
            let mut random = Random::new(seed, Purpose::Goal, id.number());
            let chosen = random.unit() < share;
            chosen.then(|| {
                (
                    id,
                    std::array::from_fn(|axis| match self {
                        Self::Opposite => (2.0 * mean[axis] - f64::from(start[axis])) as f32,
                        Self::Random => {
                            (low[axis] + (high[axis] - low[axis]) * random.unit()).min(high[axis])
                        }
                    }),
                )
            })
        };
        starts.iter().filter_map(goal).collect()
    }
}
