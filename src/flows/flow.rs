//! One flow, and what it keeps from one chart to the next.

use std::f32::consts::PI;
use std::sync::Arc;

use glam::Vec2;

use super::chart::{Chart, Reading, is_a_length};
use crate::codec::{Memoised, check_count, record, require};
use crate::level::{Footing, leads_as_well};
use crate::math::random::mix;

/// The radii within which a member can stop, once it is on its crowd's ground.
const STOP_AT_HOME: f32 = 1.5;

/// What the members of one flow have in common.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Errand {
    pub goal: Vec2,
    /// Whether any ground near the goal will do.
    pub gathers: bool,
    /// The kind and the team of one of them.
    pub of: [u32; 2],
    pub radius: f32,
}

record!([] Errand { goal, gathers, of, radius } check |errand| {
    let is_sound = is_a_length(errand.goal.length()) && is_a_length(errand.radius);
    require(is_sound && errand.radius > 0.0, "a length is impossible")
});

impl Errand {
    /// The id of its flow, which is never zero. `likeness` is equal for bodies that can share one.
    pub fn id(&self, likeness: u64) -> u32 {
        let parts = [self.goal.x + 0.0, self.goal.y + 0.0].map(f32::to_bits);
        let parts = parts.into_iter().chain([self.gathers.into()]);
        (parts.fold(likeness, |state, part| mix(state, part.into())) as u32).max(1)
    }
}

/// What a flow knows of the ground at the end of its chart.
#[derive(Clone, Copy, Default)]
pub(super) struct Ending {
    /// The ground that its members need.
    pub room: f32,
    /// The most that they have needed, before any had settled.
    pub most_room: f32,
    /// How far the last patch went from its middle: as the crow flies, and by walking.
    pub extent: f32,
    pub depth: f32,
    /// The mean direction in which the members come onto it. It is short if they come from all sides.
    pub entry: Vec2,
}

record!([] Ending { room, most_room, extent, depth, entry } check |ending| {
    let lengths = [ending.room.sqrt(), ending.most_room.sqrt(), ending.extent, ending.depth];
    require(lengths.into_iter().all(is_a_length) && ending.entry.length() < 1.1, "a length is impossible")
});

/// The radius of a disc of this area.
pub(super) fn radius_of(room: f32) -> f32 {
    (room / PI).sqrt()
}

/// Decides which of two flows goes first through a narrow way: the greater.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(super) struct Precedence {
    /// One that has begun to give way goes on doing so.
    pub goes_on: bool,
    /// How many of its members are in narrow ways.
    pub inside: u32,
}

record!([] Precedence { goes_on, inside });

/// How edits have lengthened a flow's shared route.
#[derive(Clone, Copy, Default)]
pub(super) struct Setbacks {
    /// The ends of the route when it was last measured, and its length.
    pub ends: [Vec2; 2],
    pub length: f32,
    /// How often it has been longer than that, and the step of the last time.
    pub count: u8,
    pub last: u64,
}

record!([] Setbacks { ends, length, count, last } check |setbacks| {
    let lengths = [setbacks.ends[0].length(), setbacks.ends[1].length(), setbacks.length];
    require(lengths.into_iter().all(is_a_length), "a length is impossible")?;
    check_count(setbacks.last)
});

#[derive(Clone)]
pub(crate) struct Flow {
    pub errand: Errand,
    /// The point whose shared route it goes by. That stays while its goal moves about near it.
    pub(super) route_goal: Vec2,
    /// The top speed of its members.
    pub(super) speed: f32,
    /// How much further the hindmost could have gone, in the time that the crowd costs it.
    pub(super) delay: f32,
    /// How far it could have gone in all the time that it takes to the end of the chart.
    pub(super) longest: f32,
    pub(super) ending: Ending,
    pub(super) precedence: Precedence,
    pub(super) setbacks: Setbacks,
    /// The step of its last chart, the work of its last renewal, and the step of the next.
    pub(super) drawn: u64,
    pub(super) work: u32,
    pub(super) due: u64,
    /// Shared with snapshots.
    pub(super) chart: Option<Arc<Memoised<Chart>>>,
}

record!([] Flow { errand, route_goal, speed, delay, longest, ending, precedence, setbacks, drawn, work, due, chart } check |flow| {
    let lengths = [flow.delay, flow.longest, flow.speed, flow.route_goal.length()];
    require(lengths.into_iter().all(is_a_length) && flow.speed > 0.0, "a length is impossible")?;
    check_count(flow.due.max(flow.drawn))
});

impl Flow {
    pub(super) fn new(errand: Errand, step: u64) -> Self {
        Self {
            errand,
            route_goal: errand.goal,
            speed: errand.radius,
            delay: 0.0,
            longest: 0.0,
            ending: Ending::default(),
            precedence: Precedence { goes_on: true, inside: 0 },
            setbacks: Setbacks::default(),
            drawn: step,
            work: 0,
            due: step,
            chart: None,
        }
    }

    #[inline]
    pub(super) fn chart(&self) -> Option<&Chart> {
        self.chart.as_deref().map(|chart| &**chart)
    }

    /// The steps in which a member goes this many radii.
    pub(super) fn steps_for(&self, radii: f32, dt: f32) -> u64 {
        ((radii * self.errand.radius / (self.speed * dt)) as u64).clamp(1, 10_000)
    }

    #[inline]
    pub fn read<'a>(
        &self,
        point: Vec2,
        footing: impl FnOnce() -> Option<Footing<'a>>,
    ) -> Option<Reading> {
        self.chart()?.read(point, footing)
    }

    /// Whether its chart ends on the ground where its members gather.
    pub fn is_gathering(&self) -> bool {
        self.chart().is_some_and(|chart| chart.gathers)
    }

    /// Whether a point is on that ground, or beside it.
    pub fn is_by_home(&self, point: Vec2) -> bool {
        let Errand { goal, radius, .. } = self.errand;
        self.is_gathering() && point.distance(goal) < 2.0 * self.ending.extent + 4.0 * radius
    }

    /// The most room that a member at a `point` may need to stop. One that came onto its crowd's
    /// ground faster would drive those before it off the far side.
    #[inline]
    pub fn room_to_stop(&self, point: Vec2) -> f32 {
        let Errand { goal, radius, .. } = self.errand;
        let outside = (point.distance(goal) - self.ending.extent).max(0.0);
        if self.is_gathering() { outside + STOP_AT_HOME * radius } else { f32::INFINITY }
    }

    /// Whether one who is `here` may go on by its chart, having been sent to `goal` instead.
    pub fn serves(&self, here: Vec2, goal: Vec2, footing: Option<&Footing<'_>>) -> bool {
        leads_as_well(self.errand.goal, goal, here, footing)
    }
}
