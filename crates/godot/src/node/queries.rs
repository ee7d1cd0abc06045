//! Asking who is where.

use godot::prelude::*;

use super::{ThrongCrowd2D, ThrongCrowd3D};
use crate::agents::{describe, is_of, numbers};
use crate::crowd::reading;
use crate::failure::{Result, whole};
use crate::space::Hosted;

functions! {
    /// Every agent, in the order of the MultiMesh's instances.
    #[func]
    fn ids(&mut self) -> PackedInt64Array {
        answer!(self, world => numbers(world.agents().map(|agent| agent.id())))
    }

    /// Whether an agent is in the world: it has been neither despawned nor stowed.
    #[func]
    fn has_agent(&mut self, agent: i64) -> bool {
        answer!(self, world => world.agent_id(agent).is_ok_and(|id| world.agent(id).is_ok()))
    }

    /// An agent's position, velocity, heading, radius, kind, team, tag, target, order and values, and
    /// the agent_in_range or the building_in_range that it can strike now.
    #[func]
    fn agent(&mut self, id: i64) -> VarDictionary {
        answer!(self, world => describe::<Vector, D>(world, world.agent(world.agent_id(id)?)?))
    }

    /// Where each of these agents is.
    #[func]
    fn positions(&mut self, agents: PackedInt64Array) -> Vectors {
        answer!(self, world => {
            let position = |id| Ok(world.point::<Vector>(world.agent(id)?.position()));
            world.agent_ids(&agents)?.into_iter().map(position).collect::<Result<_>>()?
        })
    }

    /// The agents in the box between any two opposite corners, of one team or of all.
    #[func]
    fn within_box(&mut self, corner: Vector, opposite: Vector, #[opt(default = -1)] team: i64) -> PackedInt64Array {
        answer!(self, world => {
            let [min, max] = world.corners(corner, opposite);
            numbers(world.query().filter(is_of(team)).within_box(min, max)?)
        })
    }

    /// The agents within a distance of a point, with the nearest first.
    #[func]
    fn within_radius(&mut self, point: Vector, radius: f32, #[opt(default = -1)] team: i64) -> PackedInt64Array {
        answer!(self, world => {
            let found = world.query().filter(is_of(team)).within_radius(world.place(point), radius)?;
            numbers(found.iter().map(|found| found.id))
        })
    }

    /// The `k` nearest agents to a point, with the nearest first.
    #[func]
    fn k_nearest(&mut self, point: Vector, k: i64, #[opt(default = -1)] team: i64) -> PackedInt64Array {
        answer!(self, world => {
            let found = world.query().filter(is_of(team)).k_nearest(world.place(point), whole("k", k)?)?;
            numbers(found.iter().map(|found| found.id))
        })
    }

    /// The nearest place to `point` where a body of this kind has room, or `point` if there is none.
    #[func]
    fn free_spot(&mut self, kind: i64, point: Vector) -> Vector {
        answer!(self, world => {
            let spot = world.free_spot(world.kind_at(kind)?, world.place(point))?;
            spot.map_or(point, |spot| world.point::<Vector>(spot))
        })
    }

    /// Whether no wall and no obstacle lies between two points.
    #[func]
    fn line_of_sight(&mut self, from: Vector, to: Vector) -> bool {
        answer!(self, world => world.line_of_sight(world.place(from), world.place(to))?)
    }

    /// The corners of the way that an agent of this kind and team would take. If there is no way, there are none.
    #[func]
    fn route(&mut self, kind: i64, from: Vector, to: Vector, #[opt(default = 0)] team: i64) -> Vectors {
        let corners = self.attempt(|crowd| {
            let world = crowd.run.flat()?;
            let walker = (world.kind_at(kind)?, whole::<u16>("team", team)?);
            let route = world.route(walker, world.place(from), world.place(to))?;
            Ok(route.into_iter().flat_map(|it| it.points).map(|it| world.point::<Vector>(it)).collect())
        });
        corners.unwrap_or_default()
    }
}
