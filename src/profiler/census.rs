//! Who was there during the profiled steps, and what those that were looked at in detail say.

use std::collections::BTreeMap;

use serde::Serialize;

use super::cost_map::Places;
use super::spread::share;
use crate::{Call, Kind, KindId, World};

/// How many flockmates agents have.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Histogram {
    /// How many numbers of flockmates each bin covers.
    pub bin_width: u32,
    /// The part of the agents that is in each bin, from 0.
    pub shares: Vec<f64>,
}

/// What was seen of one kind.
pub(super) struct Seen<const D: usize> {
    pub id: KindId,
    /// Its own name, or else its number.
    pub name: String,
    /// Its settings, and again each time that they were seen to have changed.
    pub settings: Vec<Kind<D>>,
    /// How far its bodies looked ahead at first, whether by a setting or by default.
    pub foresight: f32,
    /// The sum of its numbers over the steps.
    pub agent_steps: usize,
    /// What has been attributed to its agents.
    pub seconds: f64,
}

#[derive(Default)]
pub(super) struct Census<const D: usize> {
    pub steps: usize,
    pub most_agents: usize,
    pub has_edits: bool,
    /// In the order of their ids.
    pub kinds: Vec<Seen<D>>,
    /// How many units had each order in hand, summed over the `samples`.
    pub orders: BTreeMap<&'static str, usize>,
    pub samples: usize,
    pub places: Places,
    seconds: f64,
    busy: Vec<f64>,
    neighbours: BTreeMap<u32, u64>,
}

impl<const D: usize> Census<D> {
    /// Takes note of a step.
    pub fn add(&mut self, world: &World<D>) {
        self.steps += 1;
        self.most_agents = self.most_agents.max(world.len());
        self.has_edits |= world.stats().call_count(Call::Edits) > 0;
        for (id, kind) in world.kinds().skip(self.kinds.len()) {
            let name = if kind.name.is_empty() {
                format!("kind {}", id.index())
            } else {
                kind.name.clone()
            };
            let foresight = world.state().tunings[id.index()].body.foresight;
            self.kinds.push(Seen {
                id,
                name,
                settings: vec![kind.clone()],
                foresight,
                agent_steps: 0,
                seconds: 0.0,
            });
        }
        for (seen, &agents) in self.kinds.iter_mut().zip(&world.state().populations) {
            seen.agent_steps += agents;
        }
        self.sample(world);
    }

    fn sample(&mut self, world: &World<D>) {
        let Some(profile) = world.profile() else { return };
        self.samples += 1;
        self.seconds += world.stats().total().as_secs_f64();
        self.busy.resize(world.threads(), 0.0);
        self.busy.iter_mut().zip(profile.busy()).for_each(|(sum, busy)| *sum += busy.as_secs_f64());
        for (seen, (_, kind)) in self.kinds.iter_mut().zip(world.kinds()) {
            seen.settings.extend((seen.settings.last() != Some(kind)).then(|| kind.clone()));
        }
        // Agents that were spawned after the step come last, and have no cost.
        for (agent, cost) in world.agents().zip(profile.agents()) {
            self.kinds[agent.kind().index()].seconds += f64::from(cost.seconds);
            *self.neighbours.entry(cost.neighbours).or_default() += 1;
            if let Some((_, order)) = agent.orders().next() {
                *self.orders.entry(order.name()).or_default() += 1;
            }
        }
        self.places.add(world, profile, self.samples);
    }

    pub fn thread_load(&self) -> Vec<f64> {
        self.busy.iter().map(|&busy| share(busy, self.seconds)).collect()
    }

    pub fn histogram(&self) -> Histogram {
        let most = self.neighbours.keys().last().map_or(0, |&most| most);
        let total = self.neighbours.values().sum::<u64>();
        let bin_width = [1, 2, 5]
            .into_iter()
            .cycle()
            .zip(0..)
            .map(|(digit, place)| digit * 10_u32.pow(place / 3))
            .find(|width| most / width < 16)
            .unwrap_or(1);
        let mut counts = vec![0; (most / bin_width) as usize + 1];
        self.neighbours
            .iter()
            .for_each(|(mates, agents)| counts[(mates / bin_width) as usize] += agents);
        let shares = counts.into_iter().map(|agents| share(agents as f64, total as f64));
        Histogram { bin_width, shares: shares.collect() }
    }
}
