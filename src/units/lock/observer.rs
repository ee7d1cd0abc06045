//! What one unit can lock on to. The `lock` pass and the host's calls both decide by this.

use std::borrow::Borrow;

use crate::agents::LockOn;
use crate::math::Point;
use crate::units::{Camera, Crowd, Sight, View};

/// `C` is a [`Crowd`], or a reference to one.
pub(crate) struct Observer<'a, const D: usize, C = Crowd<'a, D>> {
    crowd: C,
    pub row: usize,
    pub settings: &'a LockOn,
    pub position: Point<D>,
    pub view: View<f32, D>,
}

impl<'a, const D: usize, C: Borrow<Crowd<'a, D>>> Observer<'a, D, C> {
    /// `None` for a kind without lock-on.
    pub fn new(crowd: C, row: usize, camera: Option<Camera<D>>) -> Option<Self> {
        let all = crowd.borrow();
        let (position, settings) = (all.position.get(row), all.tuning(row).lock.as_ref()?);
        let view =
            camera.map_or(View { eye: position, facing: all.heading.get(row) }, |camera| camera.0);
        Some(Self { crowd, row, settings, position, view: view.levelled() })
    }

    /// Whether `other` is hostile and targetable, wherever it is.
    pub fn may_target(&self, other: usize) -> bool {
        self.crowd.borrow().may_target(self.row, other)
    }

    /// From the eye to `other`.
    pub fn offset(&self, other: usize) -> Point<D> {
        let crowd = self.crowd.borrow();
        crowd.space.between(self.view.eye, crowd.position.get(other))
    }

    /// `other` as it lies in the view, if it is within `range` and the cosine of its bearing is at least `edge`.
    #[inline]
    pub(super) fn glimpse(&self, other: usize, range: f32, edge: f32) -> Option<Sight> {
        let crowd = self.crowd.borrow();
        let distance_squared =
            crowd.space.between(self.position, crowd.position.get(other)).length_squared();
        if distance_squared > range * range {
            return None;
        }
        let ahead = self.view.ahead(self.offset(other));
        (ahead >= edge).then(|| Sight {
            row: other,
            slot: crowd.slot[other],
            ahead,
            distance_squared,
        })
    }

    /// Whether no wall hides `other`.
    pub(super) fn sees(&self, other: usize) -> bool {
        let crowd = self.crowd.borrow();
        let walls =
            crowd.level.sight(crowd.kind[self.row], crowd.team[self.row], crowd.kind[other]);
        walls.sees(self.position, crowd.position.get(other), crowd.space)
    }

    /// `other` as a target, if it is in range, no wall hides it, and the cosine of its bearing is at least `edge`.
    pub fn sight(&self, other: usize, edge: f32) -> Option<Sight> {
        self.glimpse(other, self.settings.range, edge)
            .filter(|_| self.may_target(other) && self.sees(other))
    }
}
