//! How a flock is laid out: where it is dense, and how far its agents' velocities go together.

use super::World;
use crate::error::{Error, Result, check_between};
use crate::exec::Call;
use crate::limits;
use crate::math::Point;

/// Beyond this many pairs, only some agents are paired with all the others.
const MOST_PAIRS: usize = 100_000_000;

/// The density in each of some equal slabs across one axis.
#[derive(Debug, Clone, PartialEq, Default)]
#[non_exhaustive]
pub struct DensityProfile {
    /// The middle of each slab.
    pub positions: Vec<f64>,
    /// Its agents for each unit of area, or of volume in 3D.
    pub densities: Vec<f64>,
}

/// How alike two agents' departures from the mean velocity are, by the distance between them.
#[derive(Debug, Clone, PartialEq, Default)]
#[non_exhaustive]
pub struct Correlation {
    /// The middle of each bin.
    pub distances: Vec<f64>,
    /// The mean dot product of the departures of its pairs, over the mean square departure. It is
    /// NaN in a bin with no pairs, and everywhere if all agents have one velocity.
    pub correlations: Vec<f64>,
    /// The distance at which it first falls through zero, if it does.
    pub length: Option<f64>,
}

impl<const D: usize> World<D> {
    /// The density along an `axis`, where x is 0. It covers the world's `size` if agents cannot leave
    /// that, and otherwise the box round them, in which a side of no length counts as 1.
    pub fn density_profile(&self, axis: usize, bins: usize) -> Result<DensityProfile> {
        let _call = self.begin(Call::Queries);
        if axis >= D {
            return Err(Error::invalid(
                "axis",
                axis,
                format!("a {D}D world has the axes 0 to {}", D - 1),
            ));
        }
        check_between("bins", bins as f32, 1.0, limits::BINS as f32)?;
        let sides = self.sides();
        let (start, width) = (sides[axis].0, sides[axis].1 / bins as f64);
        let mut counts = vec![0_u32; bins];
        for agent in self.agents() {
            counts[(((f64::from(agent.point()[axis]) - start) / width) as usize).min(bins - 1)] +=
                1;
        }
        let slab = sides.iter().map(|(_, length)| length).product::<f64>() / bins as f64;
        Ok(DensityProfile {
            positions: (0..bins).map(|bin| start + (bin as f64 + 0.5) * width).collect(),
            densities: counts.into_iter().map(|count| f64::from(count) / slab).collect(),
        })
    }

    /// The correlation of velocities, up to a distance of `range`. By default that is the longest
    /// side of the box round the agents, or half the shortest side of a wrapped world. With over
    /// 10,000 agents it pairs only some, spread evenly by id, with all the others.
    pub fn velocity_correlation(&self, range: Option<f32>, bins: usize) -> Result<Correlation> {
        let _call = self.begin(Call::Queries);
        check_between("bins", bins as f32, 1.0, limits::BINS as f32)?;
        range.map_or(Ok(()), |range| check_between("range", range, 1e-9, limits::MAGNITUDE))?;
        let (space, sides) = (&self.state.space, self.sides().map(|(_, length)| length as f32));
        let range = range.unwrap_or(match space.wraps() {
            true => sides.into_iter().fold(f32::INFINITY, f32::min) / 2.0,
            false => sides.into_iter().fold(0.0, f32::max),
        });
        let (points, mut departures): (Vec<_>, Vec<Point<D>>) =
            self.agents().map(|agent| (agent.point(), agent.vectors()[1])).unzip();
        let count = points.len().max(1);
        for axis in 0..D {
            let mean = departures.iter().map(|velocity| f64::from(velocity[axis])).sum::<f64>()
                / count as f64;
            departures
                .iter_mut()
                .for_each(|velocity| velocity[axis] = (f64::from(velocity[axis]) - mean) as f32);
        }
        let variance =
            departures.iter().map(|it| f64::from(it.length_squared())).sum::<f64>() / count as f64;

        let add_pairs = |sums: &mut [(f64, u64)], one: usize| {
            for (other, (&point, &departure)) in points.iter().zip(&departures).enumerate() {
                let distance = space.between(points[one], point).length();
                if other != one && distance <= range {
                    let sum =
                        &mut sums[((distance * (bins as f32 / range)) as usize).min(bins - 1)];
                    *sum = (sum.0 + f64::from(departure.dot(departures[one])), sum.1 + 1);
                }
            }
        };
        let chosen =
            Vec::from_iter((0..points.len()).step_by(count.div_ceil((MOST_PAIRS / count).max(1))));
        let parts = self.pipeline.workers.run(count, None, |crew| {
            crew.map(chosen.chunks(chosen.len().div_ceil(64).max(1)), |some| {
                let mut sums = vec![(0.0, 0); bins];
                some.iter().for_each(|&one| add_pairs(&mut sums, one));
                sums
            })
        });
        let of_bin = |bin: usize| {
            let (sum, pairs) =
                parts.iter().fold((0.0, 0), |all, part| (all.0 + part[bin].0, all.1 + part[bin].1));
            sum / pairs as f64 / variance
        };
        let distances = Vec::from_iter(
            (0..bins).map(|bin| (bin as f64 + 0.5) * f64::from(range) / bins as f64),
        );
        let correlations = Vec::from_iter((0..bins).map(of_bin));
        Ok(Correlation { length: first_zero(&distances, &correlations), distances, correlations })
    }

    /// Where the agents' box starts along each axis, and its length.
    fn sides(&self) -> [(f64, f64); D] {
        let (space, positions) = (&self.state.space, self.columns().positions());
        std::array::from_fn(|axis| {
            match space.size.filter(|_| space.boundary != crate::Boundary::Open) {
                Some(size) => (0.0, size[axis].into()),
                None => {
                    let along = || positions[axis].iter().map(|&part| f64::from(part + 0.0));
                    let [low, high] =
                        [f64::min, f64::max].map(|pick| along().reduce(pick).unwrap_or(0.0));
                    if high > low { (low, high - low) } else { (low - 0.5, 1.0) }
                }
            }
        })
    }
}

/// Where a line through these points, from 1 at a distance of 0, first reaches zero.
fn first_zero(distances: &[f64], correlations: &[f64]) -> Option<f64> {
    let mut last = (0.0, 1.0);
    for (&distance, &correlation) in
        distances.iter().zip(correlations).filter(|(_, it)| !it.is_nan())
    {
        if correlation <= 0.0 {
            return Some(last.0 + (distance - last.0) * last.1 / (last.1 - correlation));
        }
        last = (distance, correlation);
    }
    None
}
