//! How a kind behaves, in a few numbers, so that advice can say what it gives up.

use serde::Serialize;

use crate::{EventKind, KindId, World};

/// One measure of behaviour, without a change and with it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Shift {
    /// `polarisation`, `nearest_neighbour` or `mean_speed` as in [`Metrics`](crate::Metrics), each a mean
    /// over the steps, or `arrivals`, the orders that ended at their goal or near it.
    pub measure: &'static str,
    /// Without the change.
    pub before: f64,
    /// With it.
    pub after: f64,
}

pub(super) struct Behaviour {
    kind: KindId,
    looks: u32,
    sums: [f64; 3],
    arrivals: usize,
}

impl Behaviour {
    pub fn new(kind: KindId) -> Self {
        Self { kind, looks: 0, sums: [0.0; 3], arrivals: 0 }
    }

    /// Takes note of the last step's events.
    pub fn hear<const D: usize>(&mut self, world: &World<D>) {
        let events = world.events().iter();
        let arrivals = events
            .filter(|event| matches!(event.kind, EventKind::Arrived | EventKind::ArrivedNear));
        let agents = arrivals.filter_map(|event| world.agent(event.agent).ok());
        self.arrivals += agents.filter(|agent| agent.kind() == self.kind).count();
    }

    /// Measures the agents as they are now.
    pub fn look<const D: usize>(&mut self, world: &World<D>) {
        if let Some(found) = world.metrics_of(self.kind, 0.0).ok().filter(|found| found.agents > 0)
        {
            let measures = [found.polarisation, found.nearest_neighbour, found.mean_speed];
            self.sums.iter_mut().zip(measures).for_each(|(sum, measure)| *sum += measure);
            self.looks += 1;
        }
    }

    fn measures(&self) -> [f64; 4] {
        let [polarisation, spacing, speed] =
            self.sums.map(|sum| sum / f64::from(self.looks.max(1)));
        [polarisation, spacing, speed, self.arrivals as f64]
    }

    /// How it differs `after` a change, if that is of the same kind.
    pub fn shifts(&self, after: &Self) -> Vec<Shift> {
        let names = ["polarisation", "nearest_neighbour", "mean_speed", "arrivals"];
        let pairs =
            self.measures().into_iter().zip(after.measures()).filter(|_| self.kind == after.kind);
        let shifts = names.into_iter().zip(pairs).map(|(measure, (before, after))| Shift {
            measure,
            before,
            after,
        });
        shifts.collect()
    }
}
