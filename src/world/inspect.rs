//! What one agent sees, touches and means to do, for a viewer or a debugger. These are too slow to
//! ask of every agent in every step.

use super::{Agent, Neighbour, World};
use crate::agents::AgentId;
use crate::error::Result;
use crate::exec::{Call, StandardFloats};
use crate::math::{Dim, Dimension, Point, VecN, Vector};
use crate::units::contacts::TOUCH;

/// Those that an agent takes notice of, from [`World::neighbourhood`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Neighbourhood {
    /// How far it looks: to the furthest flockmate that it may have, or its radius plus its foresight.
    pub range: f32,
    /// Its flockmates, or else the neighbours of its formulas, or else the bodies that it looks out
    /// for. The nearest is first.
    pub neighbours: Vec<Neighbour>,
}

impl<const D: usize> World<D> {
    /// The agents that one takes notice of.
    pub fn neighbourhood(&self, agent: AgentId) -> Result<Neighbourhood> {
        let _call = self.begin(Call::Queries);
        let agent = self.agent(agent)?;
        let (kind, [here, _, heading]) = (self.state.tuning(agent.row), agent.vectors());
        let own_rule = kind
            .formulas
            .rules
            .iter()
            .filter(|rule| rule.range >= 0.0)
            .max_by(|a, b| a.range.total_cmp(&b.range));
        if !kind.flocks() && own_rule.is_none() {
            let neighbours = self.bodies_near(agent, |_| kind.body.foresight)?;
            return Ok(Neighbourhood { range: kind.body.radius + kind.body.foresight, neighbours });
        }
        let own_rule = own_rule.filter(|_| !kind.flocks());
        let (range, nearest) =
            own_rule.map_or((kind.range, kind.nearest), |rule| (rule.range, rule.nearest));
        let mates = self.query().filter(|other| {
            let offset = self.state.space.between(here, other.point());
            let ahead = offset.dot(heading);
            other.row != agent.row
                && (own_rule.is_some() || kind.accepts(agent.kind(), other.kind()))
                && ahead * ahead.abs() >= kind.view * offset.length_squared()
        });
        if nearest == 0 {
            return Ok(Neighbourhood { range, neighbours: mates.within_radius(here.0, range)? });
        }
        let mut neighbours = mates.k_nearest(here.0, nearest)?;
        neighbours.retain(|other| other.distance <= range);
        Ok(Neighbourhood { range: neighbours.last().map_or(0.0, |last| last.distance), neighbours })
    }

    /// The bodies that the contacts stage counts as touching an agent's, the nearest first.
    pub fn touching(&self, agent: AgentId) -> Result<Vec<Neighbour>> {
        let _call = self.begin(Call::Queries);
        let agent = self.agent(agent)?;
        self.bodies_near(agent, |radius| 2.0 * TOUCH * radius.min(agent.radius()))
    }

    /// The bodies that share a layer with `agent`, and whose gap to it is less than their radius allows.
    fn bodies_near(&self, agent: Agent<'_, D>, gap: impl Fn(f32) -> f32) -> Result<Vec<Neighbour>> {
        let state = &self.state;
        let layers = state.status(agent.row).only(crate::agents::Status::LAYERS);
        let reach = |radius: f32| agent.radius() + radius + gap(radius);
        let near = self.query().filter(|other| {
            let distance = state.space.between(agent.point(), other.point()).length();
            other.row != agent.row
                && state.status(other.row).has(layers)
                && distance < reach(other.radius())
        });
        let largest = state.present().map(|kind| kind.body.radius).fold(0.0, f32::max);
        near.within_radius(agent.point().0, reach(largest).min(crate::limits::MAGNITUDE))
    }
}

impl<const D: usize> World<D>
where
    Dim<D>: Dimension<D>,
{
    /// The shortest vector from one point to another, across a wrap seam if that is shorter.
    pub fn between(&self, from: impl Into<[f32; D]>, to: impl Into<[f32; D]>) -> VecN<D> {
        let _floats = StandardFloats::set();
        let space = &self.state.space;
        space
            .between(space.wrapped(Vector(from.into())), space.wrapped(Vector(to.into())))
            .to_glam()
    }

    /// The corners of an agent's way through all its [`stops`](Agent::stops). Among walls each stretch
    /// is searched at once, as by [`route`](World::route).
    pub fn route_of(&self, agent: AgentId) -> Result<Vec<VecN<D>>> {
        let _call = self.begin(Call::Queries);
        let agent = self.agent(agent)?;
        let footing = self.state.level.footing(agent.kind().0.into(), agent.team().into());
        let (mut from, mut corners) = (agent.point(), Vec::new());
        for stop in agent.stop_points() {
            match footing.and_then(|footing| footing.path(from.xy(), stop.xy())) {
                Some(route) => {
                    corners.extend(route[1..].iter().map(|corner| Point::flat(corner.x, corner.y)))
                }
                None => corners.push(stop),
            }
            from = stop;
        }
        Ok(corners.into_iter().map(Point::to_glam).collect())
    }
}
