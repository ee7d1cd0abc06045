//! Why a unit moved as it did.

use super::Agent;
use crate::agents::Status;
use crate::level::Approach;
use crate::math::{Dim, Dimension, Point, VecN};
use crate::orders::{Explanation, Limit};
use crate::units::dodged;

impl<const D: usize> Agent<'_, D>
where
    Dim<D>: Dimension<D>,
{
    /// Why it moved as it did in the last step. An agent that follows its flock rules wanted nothing.
    pub fn explain(self) -> Explanation<VecN<D>> {
        let (rows, row, status) = (&self.state.rows, self.row, self.state.status(self.row));
        let Some(unit) = self.unit() else {
            let none = Point::ZERO.to_glam();
            return Explanation {
                wanted: none,
                avoidance: none,
                pushed: none,
                limit: None,
                aim: None,
                awaits_route: false,
            };
        };
        let (wanted, slowing) = (rows.course.wanted.get(row), rows.slowing[row]);
        let (direction, target) = dodged(
            wanted.direction_or(Point::ZERO),
            wanted.length(),
            rows.swerve.get(row),
            slowing,
        );
        // A cruise keeps no record, but its steps are simple enough to read back.
        let limit = match self.speed() {
            _ if status.has(Status::WALLED) => Some(Limit::Wall),
            _ if !status.has(Status::CRUISING) => unit.limit,
            _ if (rows.heading.get(row) - direction).length() > 1e-4 => Some(Limit::TurnRate),
            _ if slowing > 0.0 => Some(Limit::Crowd),
            speed if speed < target * 0.9999 => Some(Limit::Acceleration),
            speed if speed > target * 1.0001 => Some(Limit::Braking),
            speed => (speed > wanted.length() * 0.9999).then_some(Limit::Speed),
        };
        let steered = slowing > 0.0 || !rows.swerve.get(row).is_tiny();
        Explanation {
            wanted: wanted.to_glam(),
            avoidance: if steered { direction * target - wanted } else { Point::ZERO }.to_glam(),
            pushed: if status.has(Status::STEPPED) { rows.pushed.get(row) } else { Point::ZERO }
                .to_glam(),
            limit,
            aim: unit
                .way
                .as_ref()
                .zip(self.state.level.ground.as_ref())
                .map(|(way, ground)| way.aim::<D>(ground.footing(rows.kind[row])).0.to_glam()),
            awaits_route: unit.way.as_ref().is_some_and(|way| way.approach == Approach::Unknown),
        }
    }
}
