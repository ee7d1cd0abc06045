//! How one unit follows a field: it makes for the furthest point of its route that it can go
//! straight to, and looks again before it gets there.

mod look;

use glam::Vec2;

use super::stream::FURTHEST;
use super::trail::{Backoff, Trail};
use super::{Request, Routes};
use crate::codec::{cases, check_count, record, require};
use crate::level::footing::Footing;

/// The most steps between two looks.
const LONGEST_WAIT: u64 = 120;
const LONGEST_WAIT_AT_A_WALL: u64 = 20;

/// About this many of a large group take their first look in each step. That one is the dearest.
const LOOKS_A_STEP: f32 = 100.0;

/// The steps between two looks of a unit that has lost its route in a nook.
const WAIT_IN_A_NOOK: u64 = 4;

/// On a route that is no longer than this many times the straight line, no opening saves much.
const DIRECT: f32 = 1.1;

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(crate) enum Approach {
    /// It has no route yet, and makes for its target meanwhile.
    #[default]
    Unknown,
    /// It can go straight to the end.
    Straight,
    /// It makes for a point on the way.
    Via,
}

cases!([] Approach { "unknown" => Unknown, "straight" => Straight, "via" => Via });

/// Who is asking the way.
#[derive(Clone, Copy)]
pub(crate) struct RouteQuery<'a> {
    pub position: Vec2,
    pub target: Vec2,
    /// If any of several places will do, all of them. The target is the one that it has in mind.
    pub choices: &'a [Vec2],
    /// The point that its group shares a route to.
    pub hub: Option<Vec2>,
    /// The length of a step at full speed.
    pub stride: f32,
    pub step: u64,
}

impl RouteQuery<'_> {
    /// The distance to the nearest place that will do, as the crow flies.
    fn least_left(&self) -> f32 {
        let distances = self.choices.iter().map(|choice| choice.distance(self.position));
        distances.fold(self.target.distance(self.position), f32::min)
    }
}

/// One unit's route.
#[derive(Debug, Clone, Default)]
pub(crate) struct Way {
    pub approach: Approach,
    /// The point to make for, and the length of the route from there on.
    pub aim: Vec2,
    pub beyond: f32,
    /// The target that it was planned for. At first it is infinitely far from any.
    target: Vec2,
    /// The nearest that it can get, if it cannot reach that.
    pub end: Option<Vec2>,
    /// The place among its choices of one that is sooner than its target.
    pub sooner: Option<u32>,
    /// It looks again in this step, or once it is further than `leash` from `origin`.
    due: u64,
    origin: Vec2,
    leash: f32,
    /// Spreads a group's looks over several steps.
    phase: u8,
    /// The point that it shares a field to. It keeps that while its group's is near it.
    hub: Option<Vec2>,
    /// Whether it was planned for an earlier order.
    is_inherited: bool,
    /// That of the level when it last looked.
    version: u32,
    /// Whether it has left its group's field, for a trail of its own.
    pub alone: bool,
    trail: Trail,
    /// The length of its last route, while it waits for the next.
    promised: f32,
    backoff: Backoff,
}

record!([] Way {
    approach, aim, beyond, target, end, sooner, due, origin, leash, phase, hub, is_inherited, version, alone,
    trail, promised, backoff,
} check |way| {
    let target = Some(way.target).filter(|&target| target != Vec2::INFINITY);
    let mut points = [way.aim, way.origin].into_iter().chain(way.end).chain(way.hub).chain(target);
    require(points.all(|point| point.abs().max_element() < FURTHEST), "a point is too far off")?;
    require((0.0..FURTHEST).contains(&way.beyond) && way.leash >= 0.0, "a length is impossible")?;
    check_count(way.due)
});

impl Way {
    /// For one of a group of so many `members`, or of none.
    pub fn new(phase: u8, members: Option<f32>, step: u64) -> Self {
        let spread = members.map_or(1, |members| ((members / LOOKS_A_STEP) as u8).clamp(4, 16));
        // The step in which a large group is ordered has enough to do.
        let delay = u8::from(spread > 4) + phase % spread;
        Self {
            due: step + u64::from(delay),
            phase,
            leash: f32::INFINITY,
            target: Vec2::INFINITY,
            promised: f32::INFINITY,
            ..Self::default()
        }
    }

    /// Has it look again soon, because it has met a wall or its target may have moved.
    pub fn hurry(&mut self, step: u64) {
        self.due = self.due.min(step + LONGEST_WAIT_AT_A_WALL);
    }

    /// Keeps it for a new order, which may lead to nearly the same place.
    pub fn inherit(&mut self) {
        (self.is_inherited, self.due) = (true, 0);
    }

    /// Whether it was planned for an earlier order, and is of no use on the way to `target`. It says
    /// so once.
    #[inline]
    pub fn is_astray<'a>(
        &mut self,
        here: Vec2,
        target: Vec2,
        footing: impl FnOnce() -> Option<Footing<'a>>,
    ) -> bool {
        std::mem::take(&mut self.is_inherited)
            && self.target != target
            && (self.end.is_some() || !leads_as_well(self.target, target, here, footing().as_ref()))
    }

    /// Whether it knows which of its choices is soonest.
    pub fn has_chosen(&self) -> bool {
        self.approach != Approach::Unknown && self.sooner.is_none()
    }

    /// The distance and the steps that a unit at `position` may go before it looks again.
    pub fn slack(&self, position: Vec2, step: u64) -> (f32, u32) {
        (self.leash - position.distance(self.origin), self.due.saturating_sub(step + 1) as u32)
    }

    /// Whether a unit `here` should look again, on a level of this `version`.
    #[inline]
    pub fn is_due(&mut self, version: u32, here: Vec2, step: u64) -> bool {
        if self.version != version && self.target != Vec2::INFINITY {
            self.due = self.due.min(step + u64::from(self.phase % 4));
        }
        step >= self.due || here.distance_squared(self.origin) >= self.leash * self.leash * 0.8
    }

    /// Looks again. Returns whether it has a new route, whose length has no bearing on the old.
    #[inline(never)]
    pub fn update(
        &mut self,
        footing: &Footing<'_>,
        routes: &Routes,
        traveller: &RouteQuery<'_>,
        requests: &mut Vec<Request>,
    ) -> bool {
        let RouteQuery { position: here, step, .. } = *traveller;
        let will_do = |old: &Vec2| traveller.hub.is_some_and(|new| is_near(*old, new, here));
        self.hub = self.hub.filter(will_do).or(traveller.hub);
        let traveller = &RouteQuery { hub: self.hub, ..*traveller };
        let last_look = std::mem::replace(&mut self.origin, here);
        self.leash = f32::INFINITY;
        self.due = step + LONGEST_WAIT - u64::from(self.phase % 32);
        let was_known = self.approach != Approach::Unknown;
        let old = if was_known { self.left_from(here) } else { self.promised };
        let from_there = self.left_from(last_look);
        let was_in_reach = self.knows_it_is_in_reach(footing, traveller);
        self.look(footing, routes, traveller, requests);
        if was_in_reach && self.end.is_some() {
            // Nothing has changed, so it has only been pushed into a nook that the lattice does not
            // lead out of. It goes back the way it came.
            (self.end, self.origin, self.leash) = (None, last_look, f32::INFINITY);
            (self.approach, self.aim, self.beyond) = (Approach::Via, last_look, from_there);
            (self.due, self.trail) = (step + WAIT_IN_A_NOOK, Trail::default());
            return false;
        }
        if self.approach == Approach::Unknown {
            self.promised = old;
            return false;
        }
        let longer = self.left_from(here) > old * 1.15 + 4.0 * footing.cell();
        if longer && self.backoff.has_seen_an_edit {
            self.backoff.set_back(step);
        }
        self.alone |= self.backoff.has_learnt();
        !was_known || longer
    }

    fn left_from(&self, here: Vec2) -> f32 {
        here.distance(self.aim) + self.beyond
    }

    /// Whether it is on a route to its very target, and nothing has changed since it last looked.
    fn knows_it_is_in_reach(&self, footing: &Footing<'_>, traveller: &RouteQuery<'_>) -> bool {
        let RouteQuery { target, hub, .. } = *traveller;
        let has_own_route = !self.trail.outdated && (hub.is_none() || self.trail.root().is_some());
        (self.approach, self.end, self.version, self.target)
            == (Approach::Via, None, footing.version, target)
            && (has_own_route || hub == Some(target))
    }

    /// Drops what an edit or a target that has moved makes doubtful.
    fn review(&mut self, footing: &Footing<'_>, traveller: &RouteQuery<'_>) {
        let RouteQuery { position: here, target, step, .. } = *traveller;
        if self.target == Vec2::INFINITY {
            self.version = footing.version;
        }
        if !is_near(self.target, target, here) {
            (self.target, self.end, self.trail.outdated) = (target, None, true);
        }
        if self.version != footing.version {
            self.backoff.has_seen_an_edit = true;
            if self.version < footing.last_opened || !footing.costs.is_even() {
                self.backoff.tempt(step);
            }
            self.trail.outdated |= self.end.is_some() || self.trail.is_cut(footing);
            (self.version, self.end) = (footing.version, None);
        }
        if self.backoff.gives_in(step) {
            self.trail.outdated |=
                !footing.costs.is_even() || self.left_from(here) > DIRECT * traveller.least_left();
        }
    }
}

/// Whether a route to the `old` point is as good as one to the `new`, for one who is `here`.
pub(crate) fn is_near(old: Vec2, new: Vec2, here: Vec2) -> bool {
    old.distance(new) <= 0.25 * here.distance(new)
}

/// The same, where no wall may part the two.
pub(crate) fn leads_as_well(
    old: Vec2,
    new: Vec2,
    here: Vec2,
    footing: Option<&Footing<'_>>,
) -> bool {
    is_near(old, new, here) && footing.is_none_or(|footing| footing.passes(old, new))
}
