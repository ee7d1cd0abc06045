//! The members of a flow that one chart serves.

use std::f32::consts::PI;

use glam::Vec2;

use super::flow::{Errand, radius_of};
use crate::level::Footing;

/// The part of the ground that the bodies of a gathered crowd cover.
pub(super) const PACKING_AT_REST: f32 = 0.9;

/// A chart serves those within this many radii of the middle member, and four breadths more. That
/// bounds its work when a party is scattered far and wide.
const REACH: f32 = 160.0;

/// A unit that follows a flow.
#[derive(Clone, Copy)]
pub(crate) struct Member {
    pub position: Vec2,
    pub radius: f32,
    /// The speed that it wants, and the length of its way.
    pub speed: f32,
    pub remaining: f32,
}

impl Member {
    pub(super) fn area(&self) -> f32 {
        PI * self.radius * self.radius
    }
}

pub(super) struct Party {
    /// There is at least one.
    pub members: Vec<Member>,
    /// The radius of the patch that all who have its goal would cover.
    pub breadth: f32,
}

impl Party {
    /// Those of `all` who can reach the goal, if there are any. The whole crowd needs this `room`.
    pub fn new(
        all: &[Member],
        errand: &Errand,
        room: f32,
        footing: Option<&Footing<'_>>,
    ) -> Option<Self> {
        let (mut members, breadth) = (all.to_vec(), radius_of(room));
        if let Some(footing) = footing {
            let reaches = footing.reaches(errand.goal);
            members.retain(|member| reaches(member.position));
        }
        let mut ranks =
            Vec::from_iter(members.iter().map(|member| member.remaining.to_bits()).zip(0..));
        let middle: usize =
            (!ranks.is_empty()).then(|| ranks.select_nth_unstable(members.len() / 2).1.1)?;
        let (middle, reach) = (members[middle].position, REACH * errand.radius + 4.0 * breadth);
        members.retain(|member| member.position.distance(middle) <= reach);
        Some(Self { members, breadth })
    }

    pub fn positions(&self) -> impl Iterator<Item = Vec2> + Clone {
        self.members.iter().map(|member| member.position)
    }

    /// The foremost.
    pub fn lead(&self) -> Member {
        let is_ahead = |lead: Member, other: &Member| {
            if other.remaining < lead.remaining { *other } else { lead }
        };
        self.members.iter().fold(self.members[0], is_ahead)
    }

    /// The hindmost.
    pub fn rear(&self) -> Member {
        let last = self.members.iter().max_by_key(|member| member.remaining.to_bits());
        *last.unwrap_or(&self.members[0])
    }

    /// The one that is nearest to their mean.
    pub fn middlemost(&self) -> Member {
        let first = self.members[0];
        let mean = self.positions().map(|at| at - first.position).sum::<Vec2>()
            / self.members.len() as f32;
        let distance =
            |member: &&Member| (member.position - first.position).distance(mean).to_bits();
        *self.members.iter().min_by_key(distance).unwrap_or(&first)
    }

    /// Those within this `length` of the foremost.
    pub fn van(&self, length: f32) -> Self {
        let last = self.lead().remaining + length;
        let members = self.members.iter().copied().filter(|member| member.remaining <= last);
        Self { members: members.collect(), ..*self }
    }

    /// Half the width at which they march in this direction.
    pub fn half_width(&self, heading: Vec2) -> f32 {
        let (share, across) = (1.0 / self.members.len() as f32, heading.normalize_or_zero().perp());
        let places = self.positions().map(|place| (place - self.members[0].position).dot(across));
        let middle = places.clone().sum::<f32>() * share;
        let variance = places.map(|place| (place - middle) * (place - middle) * share).sum::<f32>();
        (3.0 * variance).sqrt().min(2.0 * self.breadth)
    }
}

/// The least and the greatest corner of a box round some points.
pub(super) fn corners_of(points: impl Iterator<Item = Vec2>) -> [Vec2; 2] {
    let none = [Vec2::INFINITY, Vec2::NEG_INFINITY];
    points.fold(none, |[low, high], point| [low.min(point), high.max(point)])
}
