//! What a flow is told of the world when it is renewed.

use glam::Vec2;

use super::census::Presence;
use super::party::Member;
use crate::level::{Footing, Routes};

pub(crate) struct Scene<'a> {
    /// In the order of their ids.
    pub members: &'a [Member],
    /// Lists the bodies between two corners that the members can meet.
    pub bodies: &'a dyn Fn([Vec2; 2]) -> Vec<Presence>,
    /// `None` on open ground.
    pub footing: Option<Footing<'a>>,
    /// The far corner of a world that bounces.
    pub enclosure: Option<Vec2>,
    pub routes: &'a Routes,
    pub step: u64,
    pub dt: f32,
}
