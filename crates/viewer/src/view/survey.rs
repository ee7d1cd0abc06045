//! Where the action is, from a sample of the agents.

use throng::glam::Vec3;
use throng::{Dim, Dimension, World};

use crate::space::{Bounds, solid, stops};

const SAMPLE: usize = 1000;

/// An open view takes in where the crowd will be in this many seconds, or it would trail behind.
const LEAD: f32 = 0.7;

/// An open view leaves this many radii round the bodies, as room to send them to.
const ELBOW_ROOM: f32 = 12.0;

#[derive(Debug, Clone, Copy)]
pub struct Survey {
    /// What a whole view shows: the world if it has edges, and the agents with their goals.
    pub stage: Bounds,
    /// The radius of a ball that holds as much.
    pub radius: f32,
    /// The side of the square that each agent has to itself, seen from afar.
    pub room: f32,
}

impl Survey {
    pub fn of<const D: usize>(world: &World<D>) -> Self
    where
        Dim<D>: Dimension<D>,
    {
        // An odd stride does not pick out whole columns of a lattice.
        let sample: Vec<_> = world.agents().step_by((world.len() / SAMPLE) | 1).collect();
        let mut points: Vec<Vec3> = sample.iter().map(|agent| solid(agent.position())).collect();
        drop_strays(&mut points);
        let crowd = Bounds::of(points.iter().copied()).unwrap_or_default();
        if world.settings().size.is_none() {
            let drift = sample.iter().map(|agent| solid(agent.velocity())).sum::<Vec3>();
            let lead = drift * (LEAD / sample.len() as f32);
            points = points.iter().flat_map(|&point| [point, point + lead]).collect();
        }
        points.extend(sample.iter().filter_map(|&agent| stops(agent).pop()));

        let action = Bounds::of(points.iter().copied()).unwrap_or_default();
        // A large level is shown whole only if the action covers much of it.
        let level = world.level_bounds().map(|[min, max]| Bounds::new(solid(min), solid(max)));
        let level =
            level.filter(|level| action.size().max_element() > 0.25 * level.size().max_element());
        let edges = world.settings().size.map(|size| Bounds::new(Vec3::ZERO, solid(size)));
        points.extend(edges.or(level).iter().flat_map(|edges| edges.corners()));

        let stage = Bounds::of(points.iter().copied()).unwrap_or_default();
        let body = sample.iter().map(|agent| agent.radius()).fold(0.0, f32::max);
        let margin = match stage.size().max_element() {
            0.0 => 5.0,
            span if edges.is_some() || (level.is_some() && world.map().is_some()) => 0.015 * span,
            span => (0.1 * span).max(ELBOW_ROOM * body),
        };
        let margin = (margin + body).max(stage.max.abs().max_element() * 1e-5);
        let reach = points.iter().map(|point| point.distance(stage.centre())).fold(0.0, f32::max);
        let side = (crowd.size().element_sum() / D as f32).max(margin);
        Self {
            stage: stage.grown(margin),
            radius: reach + margin * 0.5,
            room: side / (world.len().max(1) as f32).sqrt(),
        }
    }
}

/// The few that are far from the rest would shrink everybody else to a dot.
fn drop_strays(points: &mut Vec<Vec3>) {
    let Some(last) = points.len().checked_sub(1) else { return };
    let quantile = |place: usize| {
        Vec3::from([0, 1, 2].map(|axis| {
            let mut values: Vec<f32> = points.iter().map(|point| point[axis]).collect();
            *values.select_nth_unstable_by(place, f32::total_cmp).1
        }))
    };
    let core = Bounds::new(quantile(last / 50), quantile(last - last / 50));
    points.retain(|&point| core.distance(point) <= 0.5 * core.size().max_element());
}
