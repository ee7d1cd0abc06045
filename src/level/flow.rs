//! A flow field, as the host may draw it.

use glam::{IVec2, Vec2};

use super::Ground;
use super::field::Field;

/// The ways to one goal, from [`World::flow_fields`](crate::World::flow_fields).
#[derive(Clone, Copy)]
pub struct FlowField<'w> {
    pub(super) ground: &'w Ground,
    pub(super) grid: usize,
    pub(super) field: &'w Field,
}

impl FlowField<'_> {
    /// The point that it leads to.
    pub fn goal(self) -> Vec2 {
        self.ground.grids[self.grid].point(self.field.root) * self.ground.map.tile_size
    }

    /// The unit vector along which the way leaves a tile, if the search has settled that tile.
    pub fn direction(self, tile: [u32; 2]) -> Option<Vec2> {
        self.ground.map.get(tile)?;
        let node = IVec2::from(tile.map(|part| part as i32));
        let (_, next) = self.field.settled(node).filter(|_| node != self.field.root)?;
        (next - node).as_vec2().try_normalize()
    }
}

impl std::fmt::Debug for FlowField<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("FlowField").field("goal", &self.goal()).finish_non_exhaustive()
    }
}
