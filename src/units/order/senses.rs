//! What a unit can find out while it decides, and only then.

use super::unit::Unit;
use crate::agents::{AgentId, Rows};
use crate::level::{ObstacleId, Request};
use crate::math::{Point, Real};
use crate::units::Target;

pub(in crate::units) struct Senses<'a, const D: usize> {
    pub id: AgentId,
    pub heading: Point<D>,
    /// The agent that it has locked on to.
    pub locked: Option<AgentId>,
    /// Every row of the world, since a target may be in any.
    pub rows: &'a Rows<D>,
    /// What it asks of the shared routes.
    pub requests: &'a mut Vec<Request>,
}

/// What a unit pursues: an agent, or the nearest point of a building.
#[derive(Clone, Copy)]
pub(in crate::units) struct Quarry<const D: usize> {
    pub target: Target,
    pub offset: Point<D>,
    pub velocity: Point<D>,
    pub radius: f32,
    pub kind: u32,
    pub team: u32,
    /// Whether it is there, and that is not merely where it was last seen.
    pub is_there: bool,
}

impl<const D: usize> Quarry<D> {
    /// The gap to it, edge to edge.
    pub fn gap(&self, unit: &Unit<'_, D>) -> f32 {
        self.offset.length() - self.radius - unit.kind.body.radius
    }

    /// Whether no wall hides it.
    pub fn is_seen(&self, unit: &Unit<'_, D>) -> bool {
        unit.sees(unit.shared.space.wrapped(unit.position + self.offset), self.kind)
    }
}

impl<const D: usize> Senses<'_, D> {
    /// `None` if it has left the world.
    pub fn agent(&self, unit: &Unit<'_, D>, id: AgentId) -> Option<Quarry<D>> {
        let (rows, row) = (self.rows, unit.shared.registry.row(id).ok()?);
        Some(Quarry {
            target: id.into(),
            offset: unit.shared.space.between(unit.position, rows.position.get(row)),
            velocity: rows.velocity.get(row),
            radius: unit.shared.tunings[rows.kind[row] as usize].body.radius,
            kind: rows.kind[row],
            team: rows.team[row],
            is_there: true,
        })
    }

    pub fn target(&self, unit: &Unit<'_, D>) -> Option<Quarry<D>> {
        self.agent(unit, self.locked?)
    }
}

impl<const D: usize> Unit<'_, D> {
    /// `None` if it has been removed.
    pub(super) fn building(&self, id: ObstacleId) -> Option<Quarry<D>> {
        let level = self.shared.level;
        let hit = level.obstacles.gap(id, self.position, self.shared.space)?;
        // Its face is taken to be as near as a body can come, so that no range is too short.
        let walls = level.walls(self.kind_number, self.team);
        let skin = 2.0 * (walls.least_gap(self.position.solid()) - self.kind.body.radius);
        let skin = skin.at_least(0.02 * self.kind.body.radius);
        Some(Quarry {
            target: id.into(),
            offset: Point::of_solid(-hit.normal * (hit.distance - skin).at_least(0.0)),
            velocity: Point::ZERO,
            radius: 0.0,
            kind: self.kind_number,
            team: self.team,
            is_there: true,
        })
    }
}
