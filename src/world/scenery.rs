//! Maps and obstacles: setting them, editing them, and asking about them.

use std::sync::Arc;

use glam::Vec2;

use super::{Command, World};
use crate::agents::{KindId, Terrain};
use crate::error::{Error, Result, check_vector};
use crate::level::{FlowField, Ground, Map, Obstacle, ObstacleId, Routes};
use crate::math::{Boundary, Dim, Dimension, Point, VecN, Vector};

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

/// A way over a map.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Route {
    /// Its corners, both ends included.
    pub points: Vec<Vec2>,
    /// Its length.
    pub length: f32,
}

impl World<2> {
    /// Lays a map over an open world, in place of any other. From now on walls are hard and moves
    /// find their own way. Agents that it puts in a wall go to the nearest free spot.
    pub fn set_map(&mut self, map: Map) -> Result<()> {
        let state = &mut self.state;
        if state.space.boundary != Boundary::Open {
            return Err(Error::invalid(
                "boundary",
                "not open",
                "a map has edges of its own, so use it in an open world",
            ));
        }
        let mut ground = Ground::new(map.clone())?;
        state.kinds.iter().enumerate().try_for_each(|(index, kind)| ground.admit(index, kind))?;
        (state.level.ground, state.routes) = (Some(Arc::new(ground.into())), Routes::default());
        state.agents.add_units();
        state.agents.units.navigation.way.fill(None);
        self.evict(|_| true);
        self.note(|_| Command::SetMap { map });
        Ok(())
    }

    /// Sets the tiles between two opposite corners, both included: a building, a gate or a felled
    /// wood. Agents that it puts in a wall go out by the nearest free side at once, and routes
    /// that it touches are found again.
    pub fn set_tiles(
        &mut self,
        corner: [u32; 2],
        opposite: [u32; 2],
        terrain: Terrain,
    ) -> Result<()> {
        let state = &mut self.state;
        let ground = state.level.ground_mut().ok_or_else(no_map)?;
        let [min, max] = ground.edit(corner, opposite, terrain, &mut state.routes)?;
        let (middle, half) = ((min + max) * 0.5, (max - min) * 0.5);
        self.evict(|(point, radius)| {
            ((Vec2::from(point.0) - middle).abs() - half).max_element() <= radius * 1.1
        });
        self.note(|_| Command::SetTiles { corner, opposite, terrain });
        Ok(())
    }

    /// The flow fields that units have asked for lately, as far as they have been searched.
    pub fn flow_fields(&self) -> impl Iterator<Item = FlowField<'_>> {
        self.state.level.ground.iter().flat_map(|ground| self.state.routes.fields(ground))
    }

    /// Whether an agent of this kind can get from one point to the other. It needs no search.
    pub fn can_reach(
        &self,
        kind: KindId,
        from: impl Into<[f32; 2]>,
        to: impl Into<[f32; 2]>,
    ) -> Result<bool> {
        let (from, to) = self.check_ends(from.into(), to.into())?;
        self.kind(kind)?;
        Ok(self
            .state
            .level
            .ground
            .as_ref()
            .is_none_or(|ground| ground.footing(kind.0.into()).connects(from, to)))
    }

    /// The way that an agent of this kind would take over the map, if there is one. It is searched
    /// at once, outside the budget of the units' routes and without changing them.
    pub fn route(
        &self,
        kind: KindId,
        from: impl Into<[f32; 2]>,
        to: impl Into<[f32; 2]>,
    ) -> Result<Option<Route>> {
        let (from, to) = self.check_ends(from.into(), to.into())?;
        self.kind(kind)?;
        let corners = match &self.state.level.ground {
            Some(ground) => ground.footing(kind.0.into()).path(from, to),
            None => Some(vec![from, to]),
        };
        Ok(corners.map(|corners| Route {
            length: corners
                .windows(2)
                .map(|pair| self.state.space.between(pair[0], pair[1]).length())
                .sum(),
            points: corners.into_iter().map(Point::to_glam).collect(),
        }))
    }
}

fn no_map() -> Error {
    Error::invalid("map", "missing", "give the world a map before editing its tiles")
}

impl<const D: usize> World<D> {
    /// The map, with its edits.
    pub fn map(&self) -> Option<&Map> {
        self.state.level.ground.as_ref().map(|ground| &ground.map)
    }

    /// Adds an obstacle, and pushes out the agents that it covers. Agents steer round obstacles as
    /// they meet them, and no route is planned: a maze needs a map.
    pub fn add_obstacle(&mut self, obstacle: Obstacle<D>) -> Result<ObstacleId> {
        let id = self.state.level.obstacles.add(obstacle)?;
        self.state.agents.add_units();
        let ((centre, half, rounding), space) = (obstacle.form(), self.state.space);
        self.evict(|(point, radius)| {
            space.between(space.wrapped(centre), point).length()
                <= half.length() + rounding + radius
        });
        self.note(|_| Command::AddObstacle { obstacle });
        Ok(id)
    }

    /// Removes an obstacle.
    pub fn remove_obstacle(&mut self, id: ObstacleId) -> Result<()> {
        self.obstacle_id(id.0)?;
        self.state.level.obstacles.all.retain(|(other, _)| *other != id);
        self.note(|_| Command::RemoveObstacle { id });
        Ok(())
    }

    /// The id of the obstacle with this [`number`](ObstacleId::number), unless it has been removed.
    pub fn obstacle_id(&self, number: u64) -> Result<ObstacleId> {
        let found = self.obstacles().map(|(id, _)| id).find(|id| id.0 == number);
        found.ok_or_else(|| Error::invalid("obstacle", number, "it is not in this world"))
    }

    /// Every obstacle, in the order they were added.
    pub fn obstacles(&self) -> impl ExactSizeIterator<Item = (ObstacleId, Obstacle<D>)> {
        self.state.level.obstacles.all.iter().copied()
    }

    /// Whether no opaque tile and no obstacle lies between two points.
    pub fn line_of_sight(
        &self,
        from: impl Into<[f32; D]>,
        to: impl Into<[f32; D]>,
    ) -> Result<bool> {
        let (from, to) = self.check_ends(from.into(), to.into())?;
        Ok(self.state.level.look(from, to, &self.state.space).is_none())
    }

    /// This world if it has 2 dimensions, for the calls that only such a world has.
    pub fn flat(&self) -> Option<&World<2>> {
        (self as &dyn std::any::Any).downcast_ref()
    }

    /// As [`flat`](Self::flat), to be changed.
    pub fn flat_mut(&mut self) -> Option<&mut World<2>> {
        (self as &mut dyn std::any::Any).downcast_mut()
    }

    fn check_ends(&self, from: [f32; D], to: [f32; D]) -> Result<(Point<D>, Point<D>)> {
        check_vector("from", &from).and(check_vector("to", &to))?;
        Ok((self.state.space.wrapped(Vector(from)), self.state.space.wrapped(Vector(to))))
    }

    /// Wakes the agents whose position and radius are `near` a change, and gets them out of walls.
    pub(super) fn evict(&mut self, near: impl Fn((Point<D>, f32)) -> bool) {
        self.state.end_cruises();
        for row in 0..self.len() {
            if near((self.state.agents.rows.position.get(row), self.state.tuning(row).body.radius))
            {
                self.evict_row(row);
            }
        }
    }

    pub(super) fn evict_row(&mut self, row: usize) {
        let state = &mut self.state;
        let (here, radius) = (state.agents.rows.position.get(row), state.tuning(row).body.radius);
        let refuge = state.level.refuge(state.agents.rows.kind[row], radius, here, &state.space);
        if let Some(refuge) = refuge.filter(|&refuge| refuge != here) {
            self.relocate(row, refuge);
        } else if state.agents.has_units() || radius > 0.0 {
            state.wake(row);
        }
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
        let ((from, to), space) = (self.check_ends(from.into(), to.into())?, &self.state.space);
        Ok(self.state.level.look(from, to, space).map(|hit| RayHit {
            point: space
                .wrapped(from + space.between(from, to).direction_or(Point::ZERO) * hit.distance)
                .to_glam(),
            normal: hit.normal.to_glam(),
            distance: hit.distance,
        }))
    }
}
