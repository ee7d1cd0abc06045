//! The approach order: go and stand beside a building.

use super::{Assignment, Given, Giving, Order, Task};
use crate::agents::Tuning;
use crate::codec::record;
use crate::error::{Result, check_amount};
use crate::groups::{Formation, Group};
use crate::level::ObstacleId;
use crate::math::Point;
use crate::units::EventKind;
use crate::units::messages::Wish;
use crate::units::order::berths;
use crate::units::order::duty::{Duty, Report, Verdict};
use crate::units::order::senses::Senses;
use crate::units::order::trip::Trip;
use crate::units::order::unit::Unit;

#[derive(Debug, Clone)]
pub(crate) struct Approach<const D: usize> {
    pub building: ObstacleId,
    pub range: f32,
    /// To a place of its own.
    pub trip: Trip<D>,
}

record!([const D: usize] Approach<D> { building, range, trip } check |task| Ok(check_amount("range", task.range)?));

impl<const D: usize> Order<D> {
    /// Go to the nearest free place within `range` of an obstacle, edge to edge, and end there at
    /// rest. A group spreads round all its sides. Those that find no room stand behind the others,
    /// and report `arrived_near`.
    pub fn approach(building: ObstacleId, range: f32) -> Self {
        Self::Approach { building, range }
    }
}

pub(super) fn assign<const D: usize>(
    giving: &mut Giving<'_, D>,
    &building: &ObstacleId,
    &range: &f32,
) -> Result<Assignment<D>> {
    let (trips, group) = trips(giving, building, &|_| range)?;
    Ok((
        trips.into_iter().map(|trip| Task::Approach(Approach { building, range, trip })).collect(),
        Some(group),
    ))
}

/// For each member, a trip to a place of its own within its kind's `range` of a building.
pub(super) fn trips<const D: usize>(
    giving: &mut Giving<'_, D>,
    building: ObstacleId,
    range: &dyn Fn(&Tuning<D>) -> f32,
) -> Result<(Vec<Trip<D>>, Group<D>)> {
    let shape = &giving.shared.level.obstacles.get(building)?.shape;
    let berths = berths::round(giving, shape, range);
    let middle = giving.shared.space.nearest_inside(Point::of_solid(shape.extent().centre()));
    let mut group = Group::new(berths.first().copied().unwrap_or(middle), Formation::default());
    Ok((Trip::for_all(giving, &mut group, berths, None), group))
}

impl<const D: usize> Approach<D> {
    /// `None` if the building has gone.
    fn is_in_range(&self, unit: &Unit<'_, D>) -> Option<bool> {
        let (shape, radius) =
            (&unit.shared.level.obstacles.get(self.building).ok()?.shape, unit.kind.body.radius);
        let middle = Point::of_solid(shape.extent().centre());
        let space = unit.shared.space;
        let position = if space.wraps() {
            middle + space.between(space.wrapped(middle), unit.position)
        } else {
            unit.position
        };
        let walls = unit.shared.level.walls(unit.kind_number, unit.team);
        let slack = (0.05 * radius).max(2.0 * (walls.least_gap(position.solid()) - radius));
        Some(shape.distance_to()(position.solid()) <= radius + self.range + slack)
    }
}

impl<const D: usize> Duty<D> for Approach<D> {
    fn decide(&mut self, unit: &mut Unit<'_, D>, senses: &mut Senses<'_, D>) -> Wish<D> {
        self.trip.decide(unit, senses)
    }

    fn review(&mut self, unit: &mut Unit<'_, D>, report: Report<'_, D>) -> Verdict<D> {
        match self.trip.review(unit, report) {
            Verdict::End(ending, idle) => Verdict::End(
                match (ending, self.is_in_range(unit)) {
                    (_, Some(true)) => EventKind::Arrived,
                    (EventKind::Arrived, Some(false)) => EventKind::ArrivedNear,
                    (ending, _) => ending,
                },
                idle,
            ),
            verdict => verdict,
        }
    }

    fn inner(&self) -> Option<&dyn Duty<D>> {
        Some(&self.trip)
    }
}

impl<const D: usize> Given<D> for Approach<D> {
    fn order(&self, _: Option<&Group<D>>) -> Order<D> {
        Order::approach(self.building, self.range)
    }
}
