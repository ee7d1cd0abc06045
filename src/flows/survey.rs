//! All that a chart is drawn from, and the order in which it is drawn.

use std::sync::Arc;

use glam::Vec2;

use super::census::{Census, Presence};
use super::chart::Cell;
use super::deferred::pause;
use super::drawing::Drawing;
use super::flow::{Ending, Flow};
use super::party::{Party, corners_of};
use super::patch::{Claim, Patch};
use super::tolls::{Rival, Timetable, Tolls};
use crate::level::{Outlook, Window};

/// A way is looked at if it takes up to this many times as long as the hindmost's last did, and
/// this many radii more.
const SLACK_FACTOR: f32 = 1.03;
const SLACK_RADII: f32 = 8.0;

/// It borrows nothing, so the world can go on while the chart is drawn.
pub(super) struct Survey {
    pub party: Party,
    pub outlook: Outlook,
    pub window: Window,
    pub bodies: Vec<Presence>,
    /// The node that each member stands at, and its area.
    pub starts: Vec<(usize, f32)>,
    pub claims: Vec<Claim>,
    /// The mean direction in which all who make those claims come.
    pub entry: Vec2,
    /// Whether the chart ends on the ground where a crowd gathers.
    pub gathers: bool,
    /// The flows that it may meet, each with whether it goes first through a narrow way.
    pub rivals: Vec<(Flow, bool)>,
    pub has_walls: bool,
    pub step: u64,
    pub dt: f32,
}

impl Survey {
    /// Returns the `old` flow with its next chart.
    pub async fn draw(mut self, old: Flow) -> Flow {
        let starts = std::mem::take(&mut self.starts);
        let (Self { window, party, gathers, .. }, radius) = (&self, old.errand.radius);
        let census = Census::new(&window.grid, &self.bodies, radius, old.speed);
        let last = if *gathers && old.is_gathering() { old.ending } else { Ending::default() };
        let patch = Patch::new(window, &self.claims, gathers.then_some(&census), last, radius);
        let mut drawing = Drawing::new(window, starts, *gathers);
        for plot in patch.plots.iter().filter(|_| *gathers) {
            drawing.cell(plot.node).flags |= Cell::HOME;
        }
        pause().await;

        let rivals = Vec::from_iter(self.rivals.iter().filter_map(|(flow, goes_first)| {
            Some(Rival { chart: flow.chart()?, speed: flow.speed, goes_first: *goes_first })
        }));
        let timetable = Timetable { flow: &old, members: corners_of(party.positions()) };
        let seconds = (self.step - old.drawn) as f32 * self.dt;
        let tolls = Tolls::new(window, &census, &rivals, timetable, seconds);
        let longest = old
            .chart()
            .map_or(f32::INFINITY, |_| SLACK_FACTOR * old.longest + SLACK_RADII * radius);
        let seeds = patch.seeds(party, self.entry, self.is_last());
        let longest = drawing.march(seeds, &tolls, 8.0 * radius, longest).await;
        pause().await;

        let left_at = |point| self.left_at(point, old.errand.goal);
        let delay = drawing.measure(left_at, party.breadth + 2.0 * radius);
        let precedence = match self.has_walls {
            true => drawing.take_turns(&rivals, timetable, &census, party.breadth),
            false => old.precedence,
        };
        pause().await;

        let entry = drawing.forecast(old.errand.goal, radius);
        let entry = entry.map_or(old.ending.entry, |entry| old.ending.entry.lerp(entry, 0.3));
        // Those who have exact points to go to find them by their own routes.
        for plot in patch.plots.iter().filter(|_| self.is_last() && !gathers) {
            drawing.cell(plot.node).flags &= !Cell::REACHED;
        }
        let work =
            drawing.settled.len() + patch.plots.len() + window.len() / 16 + 4 * self.bodies.len();
        Flow {
            delay,
            longest,
            precedence,
            ending: Ending { extent: patch.extent(), depth: patch.depth(), entry, ..old.ending },
            drawn: self.step,
            work: work as u32,
            chart: Some(Arc::new(drawing.chart.into())),
            ..old
        }
    }

    fn is_last(&self) -> bool {
        self.outlook.beyond == 0.0
    }

    /// The length of the way on to the `goal`, from a `point` at the end of the chart.
    fn left_at(&self, point: Vec2, goal: Vec2) -> f32 {
        let outlook = &self.outlook;
        match (self.gathers, self.is_last()) {
            (true, _) => 0.0,
            (false, true) => point.distance(goal),
            (false, false) => {
                (outlook.beyond - (point - outlook.end()).dot(outlook.heading())).max(0.0)
            }
        }
    }
}
