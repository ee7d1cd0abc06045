//! A flow field, as the host may draw it.

use glam::{UVec2, Vec2};

use super::field::Field;
use crate::level::lattice::{Frame, Node, centre_of};

/// The ways to one goal, from [`World::flow_fields`](crate::World::flow_fields).
#[derive(Clone, Copy)]
pub struct FlowField<'w> {
    pub(super) frame: &'w Frame,
    pub(super) root: Node,
    pub(super) field: &'w Field,
}

impl FlowField<'_> {
    /// The point that it leads to, or one of them if it has several.
    pub fn goal(self) -> Vec2 {
        self.frame.point(self.root)
    }

    /// The unit vector along which the way leaves a tile of the map, if the search has settled
    /// that tile.
    pub fn direction(self, tile: [u32; 2]) -> Option<Vec2> {
        let node = Some(UVec2::from(tile).as_ivec2())
            .filter(|&cell| self.frame.has(cell))
            .map(centre_of)?;
        let (_, next) = self.field.settled(node)?;
        (next.as_vec2() - node.as_vec2()).try_normalize()
    }
}

impl std::fmt::Debug for FlowField<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("FlowField").field("goal", &self.goal()).finish_non_exhaustive()
    }
}
