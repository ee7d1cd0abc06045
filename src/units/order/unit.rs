//! A unit as its duty sees it.

use glam::Vec2;

use super::Progress;
use crate::agents::{Status, Tuning};
use crate::groups::Group;
use crate::math::Point;
use crate::units::messages::Felt;
use crate::units::{Gait, Shared};

pub(in crate::units) struct Unit<'a, const D: usize> {
    pub shared: &'a Shared<'a, D>,
    pub kind: &'a Tuning<D>,
    pub kind_number: u32,
    pub team: u32,
    pub gait: Gait,
    /// Before the step in a decision, and after it in a review.
    pub position: Point<D>,
    pub speed: f32,
    /// Both as they were before the step.
    pub status: Status,
    pub felt: Felt,
    pub group: Option<&'a Group<D>>,
    pub progress: &'a mut Progress,
    pub returns: &'a mut u8,
    /// Whether other orders wait.
    pub has_more: bool,
    /// Whether it has decided on something for which its old route is of no use.
    pub is_fresh: bool,
}

impl<const D: usize> Unit<'_, D> {
    /// Has it take up something else in a decision, with a new route and fresh patience.
    pub fn start_afresh(&mut self) {
        (*self.progress, self.is_fresh) = (Progress::default(), true);
    }

    /// Whether its kind cannot rest, or cannot brake. An order to stop must still report.
    pub fn cannot_rest(&self) -> bool {
        self.kind.min_speed > 0.0 || (self.kind.max_brake == 0.0 && self.speed != 0.0)
    }

    /// The nearest place to `point` where its body has room.
    pub fn room_near(&self, point: Point<D>) -> Point<D> {
        let sides = self.shared.level.walls(self.kind_number, self.team).sides(point.solid());
        self.shared.space.nearest_inside(Point::of_solid(sides.nearest_to(self.position.solid())))
    }

    /// Whether its body can stand at `to`, and go straight there `from` a point.
    pub fn has_room_in_view(&self, from: Vec2, to: Vec2) -> bool {
        let footing = self.shared.level.footing(self.kind_number, self.team);
        footing.is_none_or(|footing| footing.has_room_in_view(from, to))
    }

    /// Whether no wall hides an agent of this `kind` at `point` from it.
    pub fn sees(&self, point: Point<D>, kind: u32) -> bool {
        let walls = self.shared.level.sight(self.kind_number, self.team, kind);
        walls.sees(self.position, point, self.shared.space)
    }
}
