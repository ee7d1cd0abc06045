//! Why a unit moved as it did.

use super::Agent;
use crate::agents::Status;
use crate::level::Approach;
use crate::math::{Dim, Dimension, Point, VecN};
use crate::state::Agents;
use crate::units::locomotion::dodged;
use crate::units::{Explanation, Felt, Limit};

impl<const D: usize> Agent<'_, D>
where
    Dim<D>: Dimension<D>,
{
    /// Why it moved as it did in the last step. An agent that follows its flock rules wanted nothing.
    pub fn explain(self) -> Explanation<VecN<D>> {
        let (row, status) = (self.row, self.state.status(self.row));
        let Agents { rows, units, .. } = &self.state.agents;
        if !self.state.agents.has_units() {
            let none = Point::ZERO.to_glam();
            return Explanation {
                wanted: none,
                avoidance: none,
                pushed: none,
                limit: None,
                aim: None,
                awaits_route: false,
            };
        }
        let (wanted, way) = (units.navigation.wanted.get(row), units.navigation.way[row].as_ref());
        let (swerve, slowing) = (units.avoidance.swerve.get(row), units.avoidance.slowing[row]);
        let (direction, target) =
            dodged(wanted.direction_or(Point::ZERO), wanted.length(), swerve, slowing);
        // A cruise keeps no record, but its steps are simple enough to read back.
        let limit = match self.speed() {
            _ if units.contacts.felt[row].has(Felt::WALLED) => Some(Limit::Wall),
            _ if !status.has(Status::CRUISING) => units.locomotion.limit[row],
            _ if (rows.heading.get(row) - direction).length() > 1e-4 => Some(Limit::TurnRate),
            _ if slowing > 0.0 => Some(Limit::Crowd),
            speed if speed < target * 0.9999 => Some(Limit::Acceleration),
            speed if speed > target * 1.0001 => Some(Limit::Braking),
            speed => (speed > wanted.length() * 0.9999).then_some(Limit::Speed),
        };
        let steered = slowing > 0.0 || !swerve.is_tiny();
        let carried =
            units.locomotion.effects[row].as_ref().map_or(Point::ZERO, |effects| effects.carried);
        let pushed = units.contacts.pushed.get(row) + carried;
        Explanation {
            wanted: wanted.to_glam(),
            avoidance: if steered { direction * target - wanted } else { Point::ZERO }.to_glam(),
            pushed: if status.has(Status::STEPPED) { pushed } else { Point::ZERO }.to_glam(),
            limit,
            aim: way.map(|way| Point::<D>::flat(way.aim.x, way.aim.y).to_glam()),
            awaits_route: way.is_some_and(|way| way.approach == Approach::Unknown),
        }
    }
}
