//! The baseline for bodies: dodgy_2d's ORCA, given each agent's 10 nearest neighbours by kiddo.

use std::borrow::Cow;
use std::num::NonZero;

use dodgy_2d::{Agent, AvoidanceOptions, Vec2};
use kiddo::{ImmutableKdTree, SquaredEuclidean};
use rayon::prelude::*;
use throng::World2;

const NEIGHBOURS: usize = 10;
const RANGE: f32 = 15.0;
const OPTIONS: AvoidanceOptions =
    AvoidanceOptions { obstacle_margin: 0.0, time_horizon: 10.0, obstacle_time_horizon: 10.0 };

/// It prefers speed 1, and may dodge at twice that.
pub struct Orca {
    agents: Vec<Agent>,
    goals: Vec<Vec2>,
    dt: f32,
}

/// Where each agent has been sent, or else where it stands.
pub fn goals(world: &World2) -> Vec<[f32; 2]> {
    let goal = |agent: throng::Agent<'_, 2>| {
        agent.stops().first().map_or(agent.position(), |&stop| stop).into()
    };
    world.agents().map(goal).collect()
}

impl Orca {
    /// The same agents with the same goals.
    pub fn from(world: &World2) -> Self {
        let agents = world.agents().map(|agent| Agent {
            position: agent.position().to_array().into(),
            velocity: Vec2::ZERO,
            radius: agent.radius(),
            avoidance_responsibility: 1.0,
        });
        Self {
            agents: agents.collect(),
            goals: goals(world).into_iter().map(Vec2::from).collect(),
            dt: world.settings().dt,
        }
    }

    pub fn positions(&self) -> Vec<[f32; 2]> {
        self.agents.iter().map(|agent| agent.position.into()).collect()
    }

    /// Returns the mean number of neighbours.
    pub fn step(&mut self) -> f64 {
        let points = self.positions();
        let tree = ImmutableKdTree::<f32, 2>::new_from_slice(&points).unwrap();
        let asked = NonZero::new(NEIGHBOURS + 1).unwrap();
        let steer = |others: &mut Vec<_>, number: usize| {
            let (agent, nearest) = (
                &self.agents[number],
                tree.query(&points[number]).nearest_n::<SquaredEuclidean<f32>>(asked).execute(),
            );
            let nearest = nearest
                .iter()
                .filter(|found| found.item as usize != number && found.distance <= RANGE * RANGE);
            others.clear();
            others.extend(nearest.map(|found| Cow::Borrowed(&self.agents[found.item as usize])));
            let preferred = (self.goals[number] - agent.position).clamp_length_max(1.0);
            (
                agent.compute_avoiding_velocity(others, &[], preferred, 2.0, self.dt, &OPTIONS),
                others.len(),
            )
        };
        let next: Vec<(Vec2, usize)> =
            (0..points.len()).into_par_iter().map_init(Vec::new, steer).collect();
        for (agent, &(velocity, _)) in self.agents.iter_mut().zip(&next) {
            agent.velocity = velocity;
            agent.position += velocity * self.dt;
        }
        next.iter().map(|&(_, neighbours)| neighbours).sum::<usize>() as f64 / points.len() as f64
    }
}
