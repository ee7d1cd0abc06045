//! Drawing a flow's next chart: how far it goes, where it ends, and whom it must allow for.

use std::f32::consts::PI;
use std::sync::Arc;

use glam::Vec2;

use super::census::{Census, Presence, Stance};
use super::chart::{Cell, Chart};
use super::drawing::Drawing;
use super::flow::{Ending, Errand, Flow, Upsets, radius_of};
use super::party::{Member, PACKING, Party, corners_of};
use super::patch::{Claim, Patch};
use super::tolls::{Rival, Timetable, Tolls};
use crate::level::{Footing, Outlook, Request, Routes, Window, is_near};

/// The beats from one chart to the next, if the budget allows, and those for which one is used
/// while no next can be drawn.
const PERIOD: f32 = 3.0;
const SHELF_LIFE: f32 = 24.0;

/// After edits have lengthened its way this often, as a gate that keeps toggling does, it does
/// without a chart until the level has been quiet for so many beats. Its members' own routes know
/// how to wait for a gate.
const SETBACKS: (u8, f32) = (2, 90.0);

/// How many radii a chart goes beyond its foremost member: at least, and at most. A broad party
/// looks further.
const AHEAD: [f32; 2] = [60.0, 130.0];

/// The radii of ground round the members and their way: at least, and the most that delay adds.
const MARGIN: [f32; 2] = [24.0, 120.0];

/// A way is looked at if it takes up to this many times as long as the hindmost's last did, and
/// this many radii more.
const SLACK: (f32, f32) = (1.03, 8.0);

/// A party within this many radii of its goal claims room there.
const NEARLY_HOME: f32 = 100.0;

/// Each member that settles adds this part of its room to the patch. So the last to come find some
/// on their own side, and need not walk round the others.
const SPARE: f32 = 0.06;

/// The most cells of one window.
const MOST_CELLS: f32 = 1e6;

/// What a renewal reads.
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
    /// That of the level.
    pub version: u32,
    pub step: u64,
    pub dt: f32,
}

/// Each of the `others` comes with whether it wins a tie against this one.
pub(super) fn renewed(
    old: &Flow,
    others: &[(bool, &Flow)],
    scene: &Scene<'_>,
    requests: &mut Vec<Request>,
) -> Flow {
    let mut flow = Flow { work: scene.members.len() as u32, ..old.clone() };
    flow.ending.room = scene.members.iter().map(Member::area).sum::<f32>() / PACKING;
    flow.ending.most_room = flow.ending.most_room.max(flow.ending.room);
    let speeds = scene.members.iter().map(|member| member.speed).filter(|&speed| speed > 0.0);
    flow.speed = speeds.reduce(f32::max).unwrap_or(flow.speed);
    flow.due = scene.step + flow.steps_for(PERIOD, scene.dt);

    let is_edited = scene.version != old.upsets.version;
    if is_edited {
        flow.upsets = Upsets { version: scene.version, changed: scene.step, ..old.upsets };
    } else if scene.step.saturating_sub(old.upsets.changed) > flow.steps_for(SETBACKS.1, scene.dt) {
        flow.upsets.setbacks = 0;
    }
    if flow.upsets.setbacks >= SETBACKS.0 {
        return Flow { chart: None, ..flow };
    }

    let same_goal = others.iter().filter(|(_, other)| other.errand.goal == flow.errand.goal);
    let room = flow.ending.room + same_goal.map(|(_, other)| other.ending.room).sum::<f32>();
    let party = Party::new(scene.members, &flow.errand, room, scene.footing.as_ref());
    match party.and_then(|party| Renewal { flow: &mut flow, others, scene, party }.draw(requests)) {
        Some(chart) => {
            let is_recent = scene.step.saturating_sub(flow.upsets.changed)
                < flow.steps_for(SHELF_LIFE, scene.dt);
            let is_longer = old.chart().is_some_and(|old| {
                chart.lead + chart.span > 1.1 * (old.lead + old.span) + 16.0 * flow.errand.radius
            });
            flow.upsets.setbacks += u8::from(is_recent && is_longer);
            (flow.chart, flow.drawn) = (Some(Arc::new(chart.into())), scene.step);
        }
        None if scene.step - flow.drawn > flow.steps_for(SHELF_LIFE, scene.dt) => flow.chart = None,
        None => {}
    }
    flow
}

struct Renewal<'a> {
    flow: &'a mut Flow,
    others: &'a [(bool, &'a Flow)],
    scene: &'a Scene<'a>,
    party: Party,
}

impl<'a> Renewal<'a> {
    /// There is no chart until the shared route is known.
    fn draw(mut self, requests: &mut Vec<Request>) -> Option<Chart> {
        let (Errand { goal, radius, .. }, scene, breadth) =
            (self.flow.errand, self.scene, self.party.breadth);
        let outlook = self.outlook(requests)?;
        let is_last = outlook.beyond == 0.0;
        let allies = if is_last && self.flow.errand.gathers { self.allies() } else { Vec::new() };
        let window = self.window(&outlook, &allies)?;
        let bodies = (scene.bodies)(window.grid.corners());
        let census = Census::new(&window.grid, &bodies, radius, self.flow.speed);
        let gathers = is_last && self.flow.errand.gathers && self.is_a_crowd(&allies, &bodies);

        if !is_last || self.flow.chart.is_none() {
            self.flow.ending.entry = outlook.heading();
        }
        let patch = self.patch(&window, &outlook, gathers.then_some((&census, &allies[..])))?;
        let parties = allies.iter().map(|ally| ally.ending).chain([self.flow.ending]);
        let (entry, room) = parties.fold((Vec2::ZERO, 0.0), |sums, party| {
            (sums.0 + party.entry * party.room, sums.1 + party.room)
        });
        let seeds = patch.seeds(&self.party, entry / room.max(f32::MIN_POSITIVE), is_last);

        let start =
            |member: &Member| Some((self.node_at(&window, member.position)?, member.area()));
        let mut drawing =
            Drawing::new(&window, self.party.members.iter().filter_map(start).collect(), gathers);
        for plot in patch.plots.iter().filter(|_| gathers) {
            drawing.cell(plot.node).flags |= Cell::HOME;
        }
        let rivals = self.rivals(&window, &allies);
        let timetable = Timetable { flow: self.flow, members: corners_of(self.party.positions()) };
        let tolls = Tolls::new(
            &window,
            &census,
            &rivals,
            timetable,
            (scene.step - self.flow.drawn) as f32 * scene.dt,
        );
        let longest = if self.flow.chart.is_some() {
            SLACK.0 * self.flow.longest + SLACK.1 * radius
        } else {
            f32::INFINITY
        };
        let longest = drawing.march(seeds, &tolls, 8.0 * radius, longest);
        let left_at = |point: Vec2| match (gathers, is_last) {
            (true, _) => 0.0,
            (false, true) => point.distance(goal),
            (false, false) => {
                (outlook.beyond - (point - outlook.end()).dot(outlook.heading())).max(0.0)
            }
        };
        self.flow.delay = {
            let delay = drawing.measure(left_at, breadth + 2.0 * radius);
            if scene.footing.is_some() {
                self.flow.precedence = drawing.take_turns(&rivals, timetable, &census, breadth);
            }
            delay
        };
        self.flow.longest = longest;
        if let Some(entry) = drawing.forecast(goal, radius) {
            self.flow.ending.entry = self.flow.ending.entry.lerp(entry, 0.3);
        }
        // Those who have exact points to go to find them by their own routes.
        for plot in patch.plots.iter().filter(|_| is_last && !gathers) {
            drawing.cell(plot.node).flags &= !Cell::REACHED;
        }
        self.flow.work =
            (drawing.settled.len() + patch.plots.len() + window.len() / 16 + 4 * bodies.len())
                as u32;
        Some(drawing.chart)
    }

    fn node_at(&self, window: &Window, point: Vec2) -> Option<usize> {
        window.node_at(self.scene.footing.as_ref(), point)
    }

    /// The way ahead, from the middle of the foremost members.
    fn outlook(&mut self, requests: &mut Vec<Request>) -> Option<Outlook> {
        let (Errand { goal, radius, .. }, breadth) = (self.flow.errand, self.party.breadth);
        let length = (AHEAD[0] * radius + 8.0 * breadth).min(AHEAD[1] * radius) + breadth;
        let (scout, beacon) = (self.party.van(2.0 * breadth).middlemost(), self.flow.beacon);
        let (lead, length) =
            (scout.position, length + (scout.remaining - self.party.lead().remaining));
        if self.party.lead().remaining < 2.0 * length || !is_near(beacon, goal, lead) {
            self.flow.beacon = goal;
        }
        let ends = [lead, self.flow.beacon];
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

    fn rivals(&self, window: &Window, allies: &[&Flow]) -> Vec<Rival<'a>> {
        let others = self
            .others
            .iter()
            .filter(|(_, other)| !allies.iter().any(|ally| std::ptr::eq(*ally, *other)));
        let rival = |&(wins_a_tie, other): &(bool, &'a Flow)| {
            let chart =
                other.chart().filter(|chart| chart.treads_near(window.grid.corners(), 0.0))?;
            let goes_first = (other.precedence, wins_a_tie) > (self.flow.precedence, false);
            Some(Rival { chart, speed: other.speed, goes_first })
        };
        others.filter_map(rival).collect()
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
            MARGIN[0] * radius + self.party.breadth + (0.5 * delay).min(MARGIN[1] * radius);
        let inside =
            |corner: Vec2| scene.enclosure.map_or(corner, |size| corner.clamp(Vec2::ZERO, size));
        let corners = [low - margin, high + margin].map(inside);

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

    /// The ground at the end of the chart. A crowd that `gathers` shares it with those who stand
    /// there and with its allies.
    fn patch<'w>(
        &mut self,
        window: &'w Window,
        outlook: &Outlook,
        gathers: Option<(&Census, &[&Flow])>,
    ) -> Option<Patch<'w>> {
        let ending = self.flow.ending;
        let mut claims =
            vec![Claim { node: self.node_at(window, outlook.end())?, room: ending.room }];
        if let Some((_, allies)) = gathers {
            let claim = |ally: &&Flow| {
                Some(Claim {
                    node: self.node_at(window, ally.errand.goal)?,
                    room: ally.ending.room,
                })
            };
            // The outermost bodies stand with their centres on the patch, and reach beyond it.
            claims[0].room *=
                (1.0 - 2.0 * self.flow.errand.radius / radius_of(ending.most_room)).max(0.3);
            claims[0].room += SPARE * (ending.most_room - ending.room).max(0.0);
            claims.extend(allies.iter().filter_map(claim));
        } else {
            // The edges of a slanting front blur as it goes, so one that is far off is made wider.
            let blur = (outlook.length().min(outlook.beyond) * window.grid.cell).sqrt();
            let half_width = 1.25 * self.party.half_width(ending.entry) + 0.7 * blur;
            claims[0].room = ending.room.max(PI * half_width * half_width);
        }
        let last =
            if gathers.is_some() && self.flow.is_gathering() { ending } else { Ending::default() };
        let patch = Patch::new(
            window,
            &claims,
            gathers.map(|(census, _)| census),
            last,
            self.flow.errand.radius,
        );
        self.flow.ending = Ending { extent: patch.extent(), depth: patch.depth(), ..ending };
        Some(patch)
    }
}
