//! What the crowd adds to the cost of a cell, where plain ground costs 1.

use glam::Vec2;

use super::census::Census;
use super::chart::{Cell, Chart};
use super::flow::Flow;
use crate::level::Window;

/// A cover is the part of the ground that bodies take up. A block that has room has about 0.5.
struct Rates {
    /// For the cover of those who are held up, and for its square: a long queue is a slow one.
    slowed: [f32; 2],
    /// Beyond these covers, now and in the flow's own forecast, each further part costs 1.
    dense: f32,
    foreseen: f32,
    /// For the cover of a forecast that comes head-on. It is high, since lanes must be settled
    /// before the two meet.
    opposed: f32,
    /// What that gains for each 1 of the other tolls, so that a queue does not spill into the
    /// oncoming lane.
    opposed_in_a_queue: f32,
    /// Oncoming traffic counts half where it is, and half this many radii to the flow's own left.
    /// So both keep right.
    keep_right: f32,
    /// In a hall of up to this many radii, with traffic coming the other way, the left half counts
    /// as taken. Otherwise each flow would fill its own end, and block the other's way out.
    hall: f32,
    /// For the cover of idle friends, and for a cell that a firm body bars.
    idle: f32,
    barred: f32,
    /// The beats over which a toll fades. With none, a flow would swing between two ways.
    memory: f32,
}

const RATES: Rates = Rates {
    slowed: [3.0, 21.0],
    dense: 0.6,
    foreseen: 0.7,
    opposed: 30.0,
    opposed_in_a_queue: 2.0,
    keep_right: 8.0,
    hall: 32.0,
    idle: 1.0,
    barred: 60.0,
    memory: 7.0,
};

/// When a flow's members can be at a place.
#[derive(Clone, Copy)]
pub(super) struct Timetable<'a> {
    pub flow: &'a Flow,
    /// The corners of a box round them.
    pub members: [Vec2; 2],
}

impl Timetable<'_> {
    /// How surely they would meet the `other` flow in its `cell` at `point`, from 0 to 1.
    #[inline]
    pub fn meeting(&self, point: Vec2, other: Rival<'_>, cell: Cell) -> f32 {
        let Flow { speed, errand, .. } = self.flow;
        let near = point.distance(point.clamp(self.members[0], self.members[1]));
        // These are the lengths that its own members go in the time.
        let ours = [near, 1.2 * near + self.flow.chart().map_or(0.0, |chart| chart.span)];
        let first = other.chart.lead - cell.left;
        let theirs = [first, first + other.chart.span].map(|length| length * (speed / other.speed));
        let shared = ours[1].min(theirs[1]) - ours[0].max(theirs[0]);
        (1.0 + shared / (20.0 * errand.radius)).clamp(0.0, 1.0)
    }
}

/// Another flow, whose chart overlaps the one that is being drawn.
#[derive(Clone, Copy)]
pub(super) struct Rival<'a> {
    pub chart: &'a Chart,
    pub speed: f32,
    /// Whether it goes first through a narrow way.
    pub goes_first: bool,
}

pub(super) struct Tolls<'a> {
    window: &'a Window,
    pub census: &'a Census,
    rivals: &'a [Rival<'a>],
    timetable: Timetable<'a>,
    /// The part of the last toll that is kept.
    kept: f32,
}

impl<'a> Tolls<'a> {
    /// The last chart was drawn this many `seconds` ago.
    pub fn new(
        window: &'a Window,
        census: &'a Census,
        rivals: &'a [Rival<'a>],
        timetable: Timetable<'a>,
        seconds: f32,
    ) -> Self {
        let beats = seconds * timetable.flow.speed / timetable.flow.errand.radius;
        Self {
            window,
            census,
            rivals,
            timetable,
            kept: (RATES.memory / (RATES.memory + beats)).max(0.5),
        }
    }

    /// The tolls of traffic and of bodies that stand, for one who crosses the `cell` at `point` in
    /// a `direction`.
    #[inline]
    pub fn at(&self, cell: usize, point: Vec2, direction: Vec2) -> [f32; 2] {
        let cover = self.census.at(cell);
        let last =
            self.timetable.flow.chart().and_then(|chart| chart.cell_at(point)).unwrap_or_default();
        let mut toll = cover.slowed * (RATES.slowed[0] + RATES.slowed[1] * cover.slowed)
            + (cover.moving - RATES.dense).max(0.0)
            + (last.traffic() - RATES.foreseen).clamp(0.0, 2.0);
        let reach = RATES.keep_right * self.timetable.flow.errand.radius;
        if self.rivals.iter().any(|rival| rival.chart.treads_near([point; 2], reach)) {
            toll += (RATES.opposed + RATES.opposed_in_a_queue * toll)
                * self.opposition(cell, point, direction);
        }
        let traffic = last.toll() * self.kept + toll.min(100.0) * (1.0 - self.kept);
        [traffic, if cover.is_barred { RATES.barred } else { RATES.idle * cover.standing.min(1.0) }]
    }

    /// The cover of those who will be here at the same time, by how far they come head-on.
    fn opposition(&self, cell: usize, point: Vec2, direction: Vec2) -> f32 {
        let (radius, left) = (self.timetable.flow.errand.radius, direction.perp());
        let oncoming = |place: Vec2| {
            let covers = self.rivals.iter().filter_map(|&rival| {
                let cell = rival.chart.cell_at(place).filter(|cell| cell.traffic > 0)?;
                let against = (0.8 - cell.direction().dot(direction)).max(0.0) * (1.0 / 1.8);
                Some(against * cell.traffic().min(0.8) * self.timetable.meeting(point, rival, cell))
            });
            covers.sum::<f32>()
        };
        let aside = left * (RATES.keep_right * radius);
        let near = 0.5 * (oncoming(point) + oncoming(point - aside));
        if near == 0.0 && oncoming(point + aside) == 0.0 {
            return 0.0;
        }
        match self.window.sides(cell, direction, RATES.hall * radius) {
            Some([to_left, to_right])
                if to_left < to_right && to_left + to_right < RATES.hall * radius =>
            {
                near + (4.0 * oncoming(point + left * to_left)).min(0.8)
            }
            _ => near,
        }
    }
}
