//! The agents as the GPU takes them.

use throng::host::colours::{Colouring, Palette};
use throng::{AgentId, Instance, World};

use super::colours;

// The flags of a look, as `ui/crowd.vert` reads them.
const RARE: u8 = 1;
const SELECTED: u8 = 2;
const ASLEEP: u8 = 4;

#[derive(Debug, Clone, Default)]
pub struct Crowd {
    pub instances: Vec<Instance>,
    /// Red, green, blue and flags, for each instance.
    pub looks: Vec<[u8; 4]>,
    /// The radius of the largest body.
    pub largest: f32,
}

impl Crowd {
    pub fn fill<const D: usize>(&mut self, world: &World<D>, blend: f32, colouring: Colouring) {
        world.write_instances(blend, &mut self.instances);
        self.largest = world.kinds().map(|(_, kind)| kind.radius).fold(0.0, f32::max);

        let mut counts = vec![0; world.kinds().len()];
        self.instances.iter().for_each(|agent| counts[usize::from(agent.kind)] += 1);
        let palette = Palette::new(colouring, world);
        self.looks.clear();
        self.looks.extend(self.instances.iter().map(|agent| {
            let colour = colours::of(palette.of(agent));
            let rare = counts[usize::from(agent.kind)] * 100 < self.instances.len();
            [colour.r(), colour.g(), colour.b(), if rare { RARE } else { 0 }]
        }));
    }

    /// Flags these agents, which are in id order.
    pub fn flag_selected<const D: usize>(&mut self, world: &World<D>, selected: &[AgentId]) {
        let mut looks = world.agents().zip(&mut self.looks);
        for &id in selected {
            if let Some((_, look)) = looks.find(|(agent, _)| agent.id() == id) {
                look[3] |= SELECTED;
            }
        }
    }

    pub fn flag_sleepers<const D: usize>(&mut self, world: &World<D>) {
        let looks = world.agents().zip(&mut self.looks);
        looks.filter(|(agent, _)| agent.is_asleep()).for_each(|(_, look)| look[3] |= ASLEEP);
    }
}
