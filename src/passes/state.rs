//! Everything that a step reads and writes.

use crate::agents::{Kind, Registry, Rows, Tuning};
use crate::math::Space;

pub(crate) struct State<const D: usize> {
    pub space: Space<D>,
    pub dt: f32,
    pub seed: u64,
    /// Steps done so far.
    pub steps: u64,
    pub kinds: Vec<Kind<D>>,
    /// One for each of `kinds`.
    pub tunings: Vec<Tuning<D>>,
    /// How many agents there are of each of `kinds`.
    pub populations: Vec<usize>,
    pub rows: Rows<D>,
    pub registry: Registry,
}

impl<const D: usize> State<D> {
    pub fn new(space: Space<D>, dt: f32, seed: u64) -> Self {
        Self {
            space,
            dt,
            seed,
            steps: 0,
            kinds: Vec::new(),
            tunings: Vec::new(),
            populations: Vec::new(),
            rows: Rows::default(),
            registry: Registry::default(),
        }
    }

    /// The tuning of each kind that has agents.
    pub fn present(&self) -> impl Iterator<Item = &Tuning<D>> {
        let populated = self.tunings.iter().zip(&self.populations).filter(|(_, count)| **count > 0);
        populated.map(|(tuning, _)| tuning)
    }
}
