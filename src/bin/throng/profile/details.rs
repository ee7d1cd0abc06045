//! What the steps that were profiled in detail say about kinds, threads, neighbours and places.

use std::collections::BTreeMap;

use serde::Serialize;
use throng::{Dim, Dimension, World};

/// Cells along the longer side of the map of the cost.
const CELLS: f32 = 64.0;

/// At most this many agents a step are put on that map.
const MOST_PLACED: usize = 40_000;

#[derive(Serialize)]
pub struct Details {
    pub kinds: Vec<KindCost>,
    /// For each thread, the part of the time that it spent in jobs.
    pub thread_load: Vec<f64>,
    pub neighbour_histogram: Histogram,
    pub cost_map: CostMap,
}

#[derive(Serialize)]
pub struct KindCost {
    pub name: String,
    /// The mean number of them.
    pub agents: f64,
    pub ms: f64,
}

#[derive(Serialize)]
pub struct Histogram {
    pub bin_width: u32,
    /// The part of the agents whose number of flockmates is in each bin, from 0.
    pub shares: Vec<f64>,
}

/// Milliseconds a step in each cell of the xy plane, row by row from the lowest y.
#[derive(Serialize)]
pub struct CostMap {
    pub origin: [f32; 2],
    pub cell: f32,
    pub ms: Vec<Vec<f64>>,
}

#[derive(Default)]
pub struct Sampler {
    steps: usize,
    seconds: f64,
    /// For each kind, its agents and its seconds.
    kinds: Vec<(usize, f64)>,
    busy: Vec<f64>,
    neighbours: BTreeMap<u32, u64>,
    placed: Vec<([f32; 2], f32)>,
}

impl Sampler {
    pub fn add<const D: usize>(&mut self, world: &World<D>)
    where
        Dim<D>: Dimension<D>,
    {
        let Some(profile) = world.profile() else { return };
        self.steps += 1;
        self.seconds += world.stats().total().as_secs_f64();
        self.kinds.resize(world.kinds().len(), (0, 0.0));
        self.busy.resize(world.threads(), 0.0);
        self.busy.iter_mut().zip(profile.busy()).for_each(|(sum, busy)| *sum += busy.as_secs_f64());
        let stride = world.len().div_ceil(MOST_PLACED);
        for (place, (agent, cost)) in world.agents().zip(profile.agents()).enumerate() {
            let kind = &mut self.kinds[agent.kind().index()];
            *kind = (kind.0 + 1, kind.1 + f64::from(cost.seconds));
            *self.neighbours.entry(cost.neighbours).or_default() += 1;
            if (place + self.steps).is_multiple_of(stride) {
                let position: [f32; D] = agent.position().into();
                self.placed.push(([position[0], position[1]], cost.seconds));
            }
        }
    }

    /// Times are scaled so that they add up to `step_ms`, the mean of all the steps.
    pub fn details<const D: usize>(self, world: &World<D>, step_ms: f64) -> Details {
        let seconds = self.seconds.max(1e-12);
        let kinds = world.kinds().zip(&self.kinds).filter(|(_, (agents, _))| *agents > 0);
        let kinds = kinds.map(|((_, kind), &(agents, spent))| KindCost {
            name: kind.name.clone(),
            agents: agents as f64 / self.steps as f64,
            ms: spent / seconds * step_ms,
        });
        Details {
            kinds: kinds.collect(),
            thread_load: self.busy.iter().map(|busy| busy / seconds).collect(),
            neighbour_histogram: self.histogram(),
            cost_map: self.cost_map(step_ms),
        }
    }

    fn histogram(&self) -> Histogram {
        let (most, total) = (
            self.neighbours.keys().last().map_or(0, |&most| most),
            self.neighbours.values().sum::<u64>(),
        );
        let bin_width = [1, 2, 5]
            .into_iter()
            .cycle()
            .zip(0..)
            .map(|(digit, place)| digit * 10_u32.pow(place / 3))
            .find(|width| most / width < 16)
            .unwrap_or(1);
        let mut shares = vec![0.0; (most / bin_width) as usize + 1];
        self.neighbours.iter().for_each(|(count, &agents)| {
            shares[(count / bin_width) as usize] += agents as f64 / total as f64
        });
        Histogram { bin_width, shares }
    }

    fn cost_map(&self, step_ms: f64) -> CostMap {
        let extreme = |pick: fn(f32, f32) -> f32| {
            [0, 1]
                .map(|axis| self.placed.iter().map(|(at, _)| at[axis]).reduce(pick).unwrap_or(0.0))
        };
        let (origin, far) = (extreme(f32::min), extreme(f32::max));
        let cell = ((far[0] - origin[0]).max(far[1] - origin[1]) * 1.0001 / CELLS).max(1e-6);
        let place = |at: [f32; 2]| [0, 1].map(|axis| ((at[axis] - origin[axis]) / cell) as usize);
        let total =
            self.placed.iter().map(|&(_, seconds)| f64::from(seconds)).sum::<f64>().max(1e-12);
        let mut ms = vec![vec![0.0; place(far)[0] + 1]; place(far)[1] + 1];
        for &(at, seconds) in &self.placed {
            let [column, row] = place(at);
            ms[row][column] += f64::from(seconds) / total * step_ms;
        }
        CostMap { origin, cell, ms }
    }
}
