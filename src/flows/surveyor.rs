//! Planning a flow's next chart: how far it goes, where it ends, and whom it must allow for.

use std::f32::consts::PI;

use glam::Vec2;

use super::census::{Presence, Stance};
use super::flow::{Errand, Flow, radius_of};
use super::party::{Member, Party, corners_of};
use super::patch::Claim;
use super::scene::Scene;
use super::survey::Survey;
use crate::level::{Footing, Outlook, Request, Window, is_near};

/// How many radii a chart goes beyond its foremost member. A broad party looks further.
const LEAST_AHEAD: f32 = 60.0;
const MOST_AHEAD: f32 = 130.0;

/// The radii of ground round the members and their way, and the most that delay adds.
const MARGIN: f32 = 24.0;
const MOST_ADDED_MARGIN: f32 = 120.0;

/// A party within this many radii of its goal claims room there.
const NEARLY_HOME: f32 = 100.0;

/// Each member that settles adds this part of its room to the patch. So the last to come find some
/// on their own side, and need not walk round the others.
const SPARE: f32 = 0.06;

/// The radii by which it grows with each chart while the last few walk round it. What room is left
/// may be a hole that they cannot get to.
const LENIENCE: f32 = 1.0;

/// The most cells of one window.
const MOST_CELLS: f32 = 1e6;

pub(super) struct Surveyor<'a> {
    pub flow: &'a mut Flow,
    /// Each comes with whether it wins a tie against this one.
    pub others: &'a [(bool, &'a Flow)],
    pub scene: &'a Scene<'a>,
    pub party: Party,
}

impl<'a> Surveyor<'a> {
    /// There is none until the shared route is known.
    pub fn survey(mut self, requests: &mut Vec<Request>) -> Option<Survey> {
        let outlook = self.outlook(requests)?;
        let is_last = outlook.beyond == 0.0;
        let may_gather = is_last && self.flow.errand.gathers;
        let allies = if may_gather { self.allies() } else { Vec::new() };
        let window = self.window(&outlook, &allies)?;
        let bodies = (self.scene.bodies)(window.grid.corners());
        let gathers = may_gather && self.is_a_crowd(&allies, &bodies);

        if !is_last || self.flow.chart.is_none() {
            self.flow.ending.entry = outlook.heading();
        }
        if gathers && self.are_the_last_circling() {
            self.flow.ending.depth += LENIENCE * self.flow.errand.radius;
        }
        let parties = allies.iter().map(|ally| ally.ending).chain([self.flow.ending]);
        let (entry, room) = parties.fold((Vec2::ZERO, 0.0), |sums, party| {
            (sums.0 + party.entry * party.room, sums.1 + party.room)
        });
        // One that has an exact point to go to has nobody to keep abreast of.
        let entry =
            if is_last && !gathers && self.party.members.len() == 1 { Vec2::ZERO } else { entry };
        let start =
            |member: &Member| Some((self.node_at(&window, member.position)?, member.area()));
        Some(Survey {
            starts: self.party.members.iter().filter_map(start).collect(),
            claims: self.claims(&window, &outlook, gathers.then_some(&allies))?,
            entry: entry / room.max(f32::MIN_POSITIVE),
            rivals: self.rivals(&window, &allies),
            has_walls: self.scene.footing.is_some(),
            step: self.scene.step,
            dt: self.scene.dt,
            party: self.party,
            outlook,
            window,
            bodies,
            gathers,
        })
    }

    fn node_at(&self, window: &Window, point: Vec2) -> Option<usize> {
        window.node_at(self.scene.footing.as_ref(), point)
    }

    /// The way ahead, from the middle of the foremost members.
    fn outlook(&mut self, requests: &mut Vec<Request>) -> Option<Outlook> {
        let (Errand { goal, radius, .. }, breadth) = (self.flow.errand, self.party.breadth);
        let length = (LEAST_AHEAD * radius + 8.0 * breadth).min(MOST_AHEAD * radius) + breadth;
        let (scout, route_goal) =
            (self.party.van(2.0 * breadth).middlemost(), self.flow.route_goal);
        let (lead, length) =
            (scout.position, length + (scout.remaining - self.party.lead().remaining));
        if self.party.lead().remaining < 2.0 * length || !is_near(route_goal, goal, lead) {
            self.flow.route_goal = goal;
        }
        let ends = [lead, self.flow.route_goal];
        match &self.scene.footing {
            Some(footing) => footing.outlook(self.scene.routes, ends, length, requests),
            None => Some(Outlook::straight(ends, length)),
        }
    }

    /// The other flows that are about to gather on the same ground.
    fn allies(&self) -> Vec<&'a Flow> {
        let goal = self.flow.errand.goal;
        let is_ally = |other: &&Flow| {
            let Errand { goal: theirs, gathers, radius, .. } = other.errand;
            let reach =
                self.party.breadth.max(self.flow.ending.extent) + radius_of(other.ending.room);
            gathers
                && other.chart().is_some_and(|chart| chart.lead < NEARLY_HOME * radius)
                && theirs.distance(goal) < 0.9 * reach
                && self.scene.footing.as_ref().is_none_or(|footing| footing.passes(theirs, goal))
        };
        self.others.iter().map(|(_, other)| *other).filter(is_ally).collect()
    }

    fn rivals(&self, window: &Window, allies: &[&Flow]) -> Vec<(Flow, bool)> {
        let is_a_rival = |(_, other): &&(bool, &Flow)| {
            !allies.iter().any(|ally| std::ptr::eq(*ally, *other))
                && other.chart().is_some_and(|chart| chart.treads_near(window.grid.corners(), 0.0))
        };
        let rival = |&(wins_a_tie, other): &(bool, &Flow)| {
            (other.clone(), (other.precedence, wins_a_tie) > (self.flow.precedence, false))
        };
        self.others.iter().filter(is_a_rival).map(rival).collect()
    }

    fn window(&self, outlook: &Outlook, allies: &[&Flow]) -> Option<Window> {
        let (Flow { errand: Errand { radius, .. }, ending, delay, .. }, scene) =
            (&*self.flow, self.scene);
        let room = ending.room + allies.iter().map(|ally| ally.ending.room).sum::<f32>();
        let extent = (1.5 * radius_of(room)).max(ending.extent);
        let way =
            outlook.corners.iter().copied().chain([outlook.end() - extent, outlook.end() + extent]);
        let [low, high] = corners_of(self.party.positions().chain(way));
        // The longer its members are held up, the further round it is worth looking.
        let margin =
            MARGIN * radius + self.party.breadth + (0.5 * delay).min(MOST_ADDED_MARGIN * radius);
        let inside =
            |corner: Vec2| scene.enclosure.map_or(corner, |size| corner.clamp(Vec2::ZERO, size));
        // It keeps its last way in view, or a way round would vanish as soon as it had ended the delay.
        let last = self.flow.chart().into_iter().flat_map(|chart| chart.traffic_bounds);
        let corners = corners_of([low - margin, high + margin].into_iter().chain(last)).map(inside);

        let cell = scene.footing.as_ref().map_or(2.0 * radius, Footing::cell);
        let (size, furthest) =
            ((corners[1] - corners[0]) / cell, corners[0].abs().max(corners[1].abs()));
        // Further out, a position could not tell one part of a cell from another.
        let fits = size.element_product() < MOST_CELLS
            && size.max_element() < 1e4
            && furthest.max_element() < 1e5 * cell;
        (fits && cell > 1e-9).then(|| match &scene.footing {
            Some(footing) => footing.window(corners),
            None => Window::open(cell, corners),
        })
    }

    /// Whether there is more than one body for the goal: on its way there, or standing on it.
    fn is_a_crowd(&self, allies: &[&Flow], bodies: &[Presence]) -> bool {
        let Errand { goal, radius, .. } = self.flow.errand;
        let covers = |body: &Presence| {
            !matches!(body.stance, Stance::Moving(_))
                && body.position.distance(goal) < 0.98 * (body.radius + radius)
        };
        self.party.members.len() > 1
            || (self.flow.is_gathering() && self.flow.ending.extent > 3.0 * radius)
            || allies.iter().any(|ally| ally.errand.goal == goal)
            || bodies.iter().any(covers)
    }

    /// Whether only the last few of a crowd are left, and have come to the edge of its ground.
    fn are_the_last_circling(&self) -> bool {
        let Flow { errand: Errand { goal, radius, .. }, ending, .. } = *self.flow;
        let outside = self.party.middlemost().position.distance(goal) - ending.extent;
        ending.room < 0.1 * ending.most_room && (0.0..6.0 * radius).contains(&outside)
    }

    /// The ground that is needed at the end of the chart. A crowd that gathers shares it with its `allies`.
    fn claims(
        &self,
        window: &Window,
        outlook: &Outlook,
        allies: Option<&[&Flow]>,
    ) -> Option<Vec<Claim>> {
        let (ending, node) = (self.flow.ending, self.node_at(window, outlook.end())?);
        let Some(allies) = allies else {
            // The edges of a slanting front blur as it goes, so one that is far off is made wider.
            let blur = (outlook.length().min(outlook.beyond) * window.grid.cell).sqrt();
            let half_width = 1.25 * self.party.half_width(ending.entry) + 0.7 * blur;
            return Some(vec![Claim { node, room: ending.room.max(PI * half_width * half_width) }]);
        };
        // The outermost bodies stand with their centres on the patch, and reach beyond it.
        let inner = (1.0 - 2.0 * self.flow.errand.radius / radius_of(ending.most_room)).max(0.3);
        let room = ending.room * inner + SPARE * (ending.most_room - ending.room).max(0.0);
        let claim = |ally: &&Flow| {
            Some(Claim { node: self.node_at(window, ally.errand.goal)?, room: ally.ending.room })
        };
        Some([Claim { node, room }].into_iter().chain(allies.iter().filter_map(claim)).collect())
    }
}
