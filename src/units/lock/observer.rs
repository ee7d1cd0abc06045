//! What one unit can lock on to. The `lock` pass and the host's calls both decide by this.

use crate::agents::{LockOn, Status};
use crate::math::Point;
use crate::orders::{Camera, Sight, View};
use crate::state::State;

pub(crate) struct Observer<'a, const D: usize> {
    state: &'a State<D>,
    pub row: usize,
    pub settings: &'a LockOn,
    pub position: Point<D>,
    pub view: View<f32, D>,
}

impl<'a, const D: usize> Observer<'a, D> {
    /// `None` for a kind without lock-on.
    pub fn new(state: &'a State<D>, row: usize, camera: Option<Camera<D>>) -> Option<Self> {
        let position = state.rows.position.get(row);
        let view = camera
            .map_or(View { eye: position, facing: state.rows.heading.get(row) }, |camera| camera.0);
        Some(Self {
            state,
            row,
            settings: state.tuning(row).lock.as_ref()?,
            position,
            view: view.levelled(),
        })
    }

    /// Whether `other` is hostile and targetable, wherever it is.
    pub fn may_target(&self, other: usize) -> bool {
        let (state, team) = (self.state, &self.state.rows.team);
        state.teams.hostile(team[self.row], team[other])
            && !state.status(other).has(Status::UNTARGETABLE)
    }

    /// From the eye to `other`.
    pub fn offset(&self, other: usize) -> Point<D> {
        self.state.space.between(self.view.eye, self.state.rows.position.get(other))
    }

    /// `other` as a target, if it is in range, no wall hides it, and the cosine of its bearing is at least `edge`.
    pub fn sight(&self, other: usize, edge: f32) -> Option<Sight> {
        let rows = &self.state.rows;
        let distance_squared =
            self.state.space.between(self.position, rows.position.get(other)).length_squared();
        if distance_squared > self.settings.range * self.settings.range || !self.may_target(other) {
            return None;
        }
        let ahead = self.view.ahead(self.offset(other));
        let seen = ahead >= edge
            && self
                .state
                .level
                .look(self.position, rows.position.get(other), &self.state.space)
                .is_none();
        seen.then_some(Sight { row: other, slot: rows.slot[other], ahead, distance_squared })
    }
}
