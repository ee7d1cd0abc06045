//! What an order needs to know, to be turned into a task for each unit.

use crate::agents::{AgentId, Rows, Scale, Status, Tuning};
use crate::error::{Error, Result};
use crate::groups::Converging;
use crate::level::Walls;
use crate::math::Point;
use crate::units::Shared;

/// An order that is being given.
pub(crate) struct Giving<'a, const D: usize> {
    pub shared: Shared<'a, D>,
    /// In id order.
    pub members: &'a [Member<'a, D>],
    /// Every agent of the world.
    pub rows: &'a Rows<D>,
    pub status: &'a [Status],
    /// The goal of its own that the unit in a row is making for.
    pub own_goal: &'a dyn Fn(usize) -> Option<Point<D>>,
    /// An order changes this only once it can no longer be refused.
    pub converging: &'a mut Converging<D>,
}

/// A unit that is given it.
pub(crate) struct Member<'a, const D: usize> {
    pub id: AgentId,
    pub kind: &'a Tuning<D>,
    pub kind_number: u32,
    pub team: u32,
    pub position: Point<D>,
    pub velocity: Point<D>,
    pub heading: Point<D>,
    pub scale: Scale,
    /// Where it sets out from. A queued order starts where the moves before it end.
    pub start: Point<D>,
    /// Whether it has an order in hand, and whether it will finish that first.
    pub is_busy: bool,
    pub is_queued: bool,
    /// The digest of the move that gave it the place which it makes for or stands on, and that place.
    pub station: Option<(u32, Point<D>)>,
}

impl<const D: usize> Member<'_, D> {
    /// The place that a move with this digest has given it.
    pub(super) fn station_of(&self, party: u32) -> Option<Point<D>> {
        self.station.filter(|&(given, _)| given == party).map(|(_, place)| place)
    }

    /// Equal for those that meet the same walls, and lower for the wider.
    pub(super) fn sort(&self) -> [u32; 3] {
        [!self.kind.body.radius.to_bits(), self.kind_number, self.team]
    }
}

impl<const D: usize> Giving<'_, D> {
    /// The walls that a member meets.
    pub(super) fn walls(&self, member: &Member<'_, D>) -> Walls<'_> {
        self.shared.level.walls(member.kind_number, member.team)
    }

    /// Refuses an order to stand still, if some member cannot.
    pub(super) fn check_can_rest(&self, order: &'static str) -> Result<()> {
        let Some(Member { id, kind, .. }) =
            self.members.iter().find(|member| member.kind.min_speed > 0.0)
        else {
            return Ok(());
        };
        let remedy = format!("agent {id} has a `min_speed` of {} and cannot rest", kind.min_speed);
        Err(Error::invalid(order, "impossible", remedy))
    }
}
