//! Asking about the level: what can be seen, and what can be reached.

use glam::Vec2;

use super::World;
use crate::agents::{AgentId, KindId};
use crate::error::{Result, check_vector};
use crate::exec::Call;
use crate::level::{FlowField, Footing};
use crate::math::{Dim, Dimension, Point, VecN, Vector};

/// Where a ray meets a wall or an obstacle.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct RayHit<V> {
    /// The point.
    pub point: V,
    /// The unit vector out of the surface.
    pub normal: V,
    /// How far along the ray it is.
    pub distance: f32,
}

/// A way round the walls.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Route {
    /// Its corners, both ends included.
    pub points: Vec<Vec2>,
    /// Its length.
    pub length: f32,
}

/// Whom a route is for. A [`KindId`] converts into one, of team 0, and so does a kind with its team.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Walker {
    kind: KindId,
    team: u16,
}

impl From<KindId> for Walker {
    fn from(kind: KindId) -> Self {
        Self { kind, team: 0 }
    }
}

impl From<(KindId, u16)> for Walker {
    fn from((kind, team): (KindId, u16)) -> Self {
        Self { kind, team }
    }
}

impl World<2> {
    /// The flow fields that units have asked for lately, as far as they have been searched.
    pub fn flow_fields(&self) -> impl Iterator<Item = FlowField<'_>> {
        self.state.routes.fields(&self.state.level)
    }

    /// What other bodies add to the cost of the ground, as each group that is on its way sees it.
    /// It is for drawing, and comes in no promised order.
    pub fn crowd_costs(&self) -> impl Iterator<Item = crate::CrowdCost> {
        self.state.flows.costs()
    }

    /// Whether an agent of this kind can get from one point to the other. It needs no search.
    pub fn can_reach(
        &self,
        walker: impl Into<Walker>,
        from: impl Into<[f32; 2]>,
        to: impl Into<[f32; 2]>,
    ) -> Result<bool> {
        let _call = self.begin(Call::Queries);
        let (from, to) = self.check_ends(from.into(), to.into())?;
        Ok(self.footing(walker.into())?.is_none_or(|footing| footing.connects(from.xy(), to.xy())))
    }

    /// The way that an agent of this kind would take, if there is one. It is searched at once,
    /// outside the budget of the units' routes and without changing them.
    pub fn route(
        &self,
        walker: impl Into<Walker>,
        from: impl Into<[f32; 2]>,
        to: impl Into<[f32; 2]>,
    ) -> Result<Option<Route>> {
        let _call = self.begin(Call::Queries);
        let (from, to) = self.check_ends(from.into(), to.into())?;
        let corners = match self.footing(walker.into())? {
            Some(footing) => footing.path(from.xy(), to.xy()),
            None => Some(vec![from.xy(), to.xy()]),
        };
        let length = |pair: &[Vec2]| self.between(pair[0], pair[1]).length();
        Ok(corners.map(|points| Route { length: points.windows(2).map(length).sum(), points }))
    }

    fn footing(&self, Walker { kind, team }: Walker) -> Result<Option<Footing<'_>>> {
        self.kind(kind).map(|_| self.state.level.footing(kind.0.into(), team.into()))
    }
}

impl<const D: usize> World<D> {
    /// Whether no opaque tile and no obstacle lies between two points.
    pub fn line_of_sight(
        &self,
        from: impl Into<[f32; D]>,
        to: impl Into<[f32; D]>,
    ) -> Result<bool> {
        let _call = self.begin(Call::Queries);
        let (from, to) = self.check_ends(from.into(), to.into())?;
        Ok(self.state.level.opaque().sees(from, to, &self.state.space))
    }

    /// Whether no wall hides `other` from `agent`, as lock-on judges it. An aircraft sees over what
    /// it can fly over, and is seen over it. A team sees through its own gates.
    pub fn can_see(&self, agent: AgentId, other: AgentId) -> Result<bool> {
        let _call = self.begin(Call::Queries);
        let (row, other, rows) = (self.row(agent)?, self.row(other)?, &self.state.agents.rows);
        let sight = self.state.level.sight(rows.kind[row], rows.team[row], rows.kind[other]);
        Ok(sight.sees(rows.position.get(row), rows.position.get(other), &self.state.space))
    }

    fn check_ends(&self, from: [f32; D], to: [f32; D]) -> Result<(Point<D>, Point<D>)> {
        check_vector("from", &from).and(check_vector("to", &to))?;
        Ok((self.state.space.wrapped(Vector(from)), self.state.space.wrapped(Vector(to))))
    }
}

impl<const D: usize> World<D>
where
    Dim<D>: Dimension<D>,
{
    /// Where the line from one point to another first meets an opaque tile or an obstacle.
    pub fn ray_cast(
        &self,
        from: impl Into<[f32; D]>,
        to: impl Into<[f32; D]>,
    ) -> Result<Option<RayHit<VecN<D>>>> {
        let _call = self.begin(Call::Queries);
        let ((from, to), space) = (self.check_ends(from.into(), to.into())?, &self.state.space);
        let apart = space.between(from, to);
        Ok(self.state.level.opaque().ray(from.solid(), apart.solid()).map(|hit| RayHit {
            point: space.wrapped(from + apart.direction_or(Point::ZERO) * hit.distance).to_glam(),
            normal: Point::<D>::of_solid(hit.normal).to_glam(),
            distance: hit.distance,
        }))
    }
}
