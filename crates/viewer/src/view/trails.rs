//! Where some of the agents have just been.

use std::collections::{BTreeMap, VecDeque};

use throng::glam::Vec3;
use throng::{AgentId, Dim, Dimension, World};

use super::{Figure, Mark, Sight, colours};
use crate::space::solid;

const POINTS: usize = 20;
const STEPS_BETWEEN_POINTS: u64 = 4;

#[derive(Default)]
pub struct Trails(BTreeMap<AgentId, VecDeque<Vec3>>);

impl Trails {
    /// About this many agents have a trail.
    pub const MOST: usize = 200;

    /// Call it after every step.
    pub fn observe<const D: usize>(&mut self, world: &World<D>)
    where
        Dim<D>: Dimension<D>,
    {
        if !world.steps().is_multiple_of(STEPS_BETWEEN_POINTS) {
            return;
        }
        if self.0.is_empty() {
            let chosen = world.agents().step_by((world.len() / Self::MOST) | 1);
            self.0.extend(chosen.map(|agent| (agent.id(), VecDeque::new())));
        }
        self.0.retain(|&id, trail| {
            trail.truncate(POINTS - 1);
            world.agent(id).map(|agent| trail.push_front(solid(agent.position()))).is_ok()
        });
    }

    pub fn marks<const D: usize>(&self, sight: Sight<'_, D>) -> Vec<Mark>
    where
        Dim<D>: Dimension<D>,
    {
        let mut marks = Vec::new();
        for (&id, trail) in &self.0 {
            let Ok(mut from) = sight.world.agent(id).map(|agent| sight.place(agent)) else {
                continue;
            };
            // The newest point may be ahead of where the agent is drawn.
            for (age, &point) in trail.iter().enumerate().skip(1) {
                let colour =
                    colours::distinct(0).gamma_multiply(0.5 - 0.5 * age as f32 / POINTS as f32);
                marks.push(Figure::Line(from, sight.beside(from, point)).thin(colour));
                from = point;
            }
        }
        marks
    }
}
