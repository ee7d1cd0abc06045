//! When a target is in range. Distances are gaps from edge to edge.

use super::Crowd;
use crate::agents::Tuning;
use crate::math::Real;

/// In radii: how far beyond its range a target comes in range, and how far it must go to leave it.
/// The second is more than a crowd jostles, so that a fight gives few events.
const SLACK_TO_ENTER: f32 = 0.04;
const SLACK_TO_LEAVE: f32 = 0.16;

#[derive(Clone, Copy)]
pub(crate) struct Weapon {
    pub least: f32,
    pub most: f32,
    /// The radius that its slack is measured in.
    size: f32,
}

impl Weapon {
    /// That of a unit of this `kind`, under an order with this `range`.
    #[inline]
    pub fn new<const D: usize>(kind: &Tuning<D>, range: f32) -> Self {
        let least = kind.lock.as_ref().map_or(0.0, |lock| lock.min_range);
        // An order to come nearer than the kind's least range overrides that.
        Self { least: if least < range { least } else { 0.0 }, ..Self::plain(kind, range) }
    }

    /// The same with no least range.
    #[inline]
    pub fn plain<const D: usize>(kind: &Tuning<D>, range: f32) -> Self {
        Self {
            least: 0.0,
            most: range,
            size: kind.body.radius.at_least(0.025 * range).at_least(2e-3),
        }
    }

    /// That of the unit in `row`, if its order has it fight.
    #[inline]
    pub fn of<const D: usize>(crowd: &Crowd<'_, D>, row: usize) -> Option<Self> {
        (crowd.reach[row] >= 0.0).then(|| Self::new(crowd.tuning(row), crowd.reach[row]))
    }

    #[inline]
    pub fn slack(self) -> f32 {
        SLACK_TO_ENTER * self.size
    }

    #[inline]
    pub fn furthest(self) -> f32 {
        self.most + SLACK_TO_LEAVE * self.size
    }

    /// Whether a target is in range, given whether it `was`.
    #[inline]
    pub fn covers(self, gap: f32, was: bool) -> bool {
        let slack = if was { SLACK_TO_LEAVE } else { SLACK_TO_ENTER } * self.size;
        gap <= self.most + slack && (self.least == 0.0 || gap >= self.least - slack + self.slack())
    }
}
