//! The ground that a marching formation covers. Each rank follows the one middle line, so the
//! formation wheels at bends. Where there is less room its files close in, and its ranks are
//! staggered and drawn out, so that it flows through as water does through a pipe.

use glam::Vec2;

use crate::codec::{record, require};
use crate::level::Footing;
use crate::limits;
use crate::math::Real;

const MOST_POINTS: f32 = 1024.0;

/// How often the line is eased in a round, after which its points are spaced afresh.
const EASINGS: usize = 12;
const ROUNDS: usize = 4;

/// It is kept this many half-widths from walls, where it can be.
const BERTH: f32 = 1.3;

/// The width that it gains or loses on each side, for each length that it goes.
const TAPER: f32 = 0.4;

/// Its inner file comes no nearer to the middle of a bend than this part of that bend's radius.
const INNERMOST: f32 = 0.4;

/// Its ranks are fully staggered once it has lost this part of its width.
const STAGGERED: f32 = 0.2;

/// A cut across the track.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Section {
    pub middle: Vec2,
    pub ahead: Vec2,
    /// The part of its width that the formation has here.
    pub squeeze: f32,
    /// How far along it lies: on the ground, and in depth of formation, which is less where that is drawn out.
    pub length: f32,
    pub depth: f32,
    /// How many times as fast as the formation its fastest member goes here.
    pub haste: f32,
}

/// At least two sections, in order.
#[derive(Debug)]
pub(crate) struct Track {
    sections: Vec<Section>,
}

record!([] Section { middle, ahead, squeeze, length, depth, haste });
record!([] Track { sections } check |track| {
    let is_sound = |Section { middle, ahead, squeeze, length, depth, haste }: &Section| {
        let parts = [middle.x, middle.y, ahead.x, ahead.y, *squeeze, *length, *depth];
        parts.iter().all(|part| part.abs() <= 1e4 * limits::MAGNITUDE) && *haste >= 1.0
    };
    require(track.sections.len() >= 2 && track.sections.iter().all(is_sound), "a section is impossible")
});

/// What a track must have room for.
#[derive(Clone, Copy)]
pub(crate) struct Gauge<'a> {
    /// From the middle line to the centres of the outer files.
    pub half_width: f32,
    pub pitch: f32,
    /// That of the widest member, where there are walls.
    pub footing: Option<Footing<'a>>,
}

impl Section {
    pub fn stagger(self) -> f32 {
        ((1.0 - self.squeeze) / STAGGERED).at_most(1.0)
    }
}

impl Track {
    /// Along a route with these `corners`, which has some length.
    pub fn new(corners: &[Vec2], gauge: Gauge<'_>) -> Self {
        let Gauge { half_width, pitch, .. } = gauge;
        let spacing = (0.5 * pitch).max(0.25 * half_width);
        let mut line = spaced(corners, if gauge.footing.is_some() { spacing } else { f32::MAX });
        for _ in 0..gauge.footing.map_or(0, |_| ROUNDS) {
            (0..EASINGS).for_each(|_| gauge.ease(&mut line));
            line = spaced(&line, spacing);
        }
        let bends = Vec::from_iter((0..line.len()).map(|place| curvature(&line, place)));
        let rooms = gauge.rooms(&line, half_width).into_iter().zip(&bends);
        let mut widths = Vec::from_iter(
            rooms.map(|([left, right], bend)| left.min(right).at_most((1.0 - INNERMOST) / bend)),
        );
        taper(&line, &mut widths, |width| width);

        let mut sections: Vec<Section> = Vec::with_capacity(line.len());
        for (place, (&width, bend)) in widths.iter().zip(bends).enumerate() {
            let squeeze = if half_width > 0.0 { width / half_width } else { 1.0 };
            let (middle, ahead) = (line[place], direction(&line, place));
            let mut section =
                Section { middle, ahead, squeeze, length: 0.0, depth: 0.0, haste: 1.0 };
            let narrowing = (2.0 * half_width + pitch) / (2.0 * width + pitch);
            let stretch = (narrowing * (1.0 + 0.1 * section.stagger())).at_least(1.0)
                * (0.8 / (1.0 - bend * width)).at_least(1.0);
            section.haste = stretch * (1.0 + bend * width);
            if let Some(last) = sections.last() {
                let length = last.middle.distance(middle);
                (section.length, section.depth) =
                    (last.length + length, last.depth + length / stretch);
            }
            sections.push(section);
        }
        Self { sections }
    }

    pub fn start(&self) -> Section {
        self.sections[0]
    }

    pub fn end(&self) -> Section {
        self.sections[self.sections.len() - 1]
    }

    fn place_after(&self, depth: f32) -> usize {
        self.sections
            .partition_point(|section| section.depth <= depth)
            .clamp(1, self.sections.len() - 1)
    }

    /// The section at this `depth`. Beyond its ends the track goes straight on.
    pub fn at(&self, depth: f32) -> Section {
        let place = self.place_after(depth);
        let (from, to) = (self.sections[place - 1], self.sections[place]);
        let within = depth.at_least(from.depth).at_most(to.depth);
        let part = ((within - from.depth) / (to.depth - from.depth)).at_least(0.0).at_most(1.0);
        let (mix, ahead) = (
            |a: f32, b: f32| a + (b - a) * part,
            from.ahead.lerp(to.ahead, part).normalize_or(to.ahead),
        );
        Section {
            middle: from.middle.lerp(to.middle, part) + ahead * (depth - within),
            ahead,
            squeeze: mix(from.squeeze, to.squeeze),
            length: mix(from.length, to.length) + (depth - within),
            depth,
            haste: to.haste,
        }
    }

    /// The most haste between two depths.
    pub fn haste(&self, [from, to]: [f32; 2]) -> f32 {
        let places = self.place_after(from) - 1..=self.place_after(to.at_least(from));
        self.sections
            .get(places)
            .into_iter()
            .flatten()
            .map(|section| section.haste)
            .fold(1.0, f32::max)
    }
}

impl Gauge<'_> {
    /// The room to the left and to the right of each point, up to `most`.
    fn rooms(&self, line: &[Vec2], most: f32) -> Vec<[f32; 2]> {
        let room = |(place, &point): (usize, &Vec2)| {
            self.footing.map_or([most; 2], |footing| {
                footing.room_beside(point, direction(line, place), most)
            })
        };
        let mut rooms = Vec::from_iter(line.iter().enumerate().map(room));
        (0..2).for_each(|side| taper(line, &mut rooms, |room| &mut room[side]));
        rooms
    }

    /// Moves each point toward its neighbours, and away from the nearer wall.
    fn ease(&self, line: &mut [Vec2]) {
        let rooms = self.rooms(line, BERTH * self.half_width);
        for place in 1..line.len() - 1 {
            let ([before, after], [left, right]) =
                ([line[place - 1], line[place + 1]], rooms[place]);
            let push = (after - before).normalize_or_zero().perp() * 0.15 * (left - right);
            let eased = line[place].lerp(before.midpoint(after), 0.8)
                + push.clamp_length_max(0.15 * before.distance(after));
            let is_clear = |footing: Footing<'_>| {
                footing.passes(before, eased) && footing.passes(eased, after)
            };
            if self.footing.is_some_and(is_clear) {
                line[place] = eased;
            }
        }
    }
}

/// Lowers some widths along a line, until none differs from the next by more than the taper.
fn taper<T>(line: &[Vec2], items: &mut [T], width: impl Fn(&mut T) -> &mut f32) {
    let pairs = (1..line.len()).map(|place| (place - 1, place));
    for (from, to) in pairs.clone().chain(pairs.rev().map(|(from, to)| (to, from))) {
        let most = *width(&mut items[from]) + TAPER * line[from].distance(line[to]);
        let width = width(&mut items[to]);
        *width = width.at_most(most);
    }
}

/// A line through the same corners, whose points are about `spacing` apart or nearer.
fn spaced(corners: &[Vec2], spacing: f32) -> Vec<Vec2> {
    let length = corners.windows(2).map(|pair| pair[0].distance(pair[1])).sum::<f32>();
    let spacing = length / libm::ceilf(length / spacing).at_least(1.0).at_most(MOST_POINTS);
    let (mut line, mut due) = (Vec::new(), 0.0);
    for pair in corners.windows(2) {
        let length = pair[0].distance(pair[1]);
        while due < length && line.len() as f32 <= MOST_POINTS {
            line.push(pair[0].lerp(pair[1], due / length));
            due += spacing;
        }
        due -= length;
    }
    let last = corners[corners.len() - 1];
    line.truncate(line.len() - usize::from(line.len() > 1 && due > 0.5 * spacing));
    line.extend(line.is_empty().then_some(corners[0]));
    line.push(last);
    line
}

fn direction(line: &[Vec2], place: usize) -> Vec2 {
    (line[(place + 1).min(line.len() - 1)] - line[place.saturating_sub(1)]).normalize_or(Vec2::X)
}

/// One over the radius of the bend at a point.
fn curvature(line: &[Vec2], place: usize) -> f32 {
    let [before, after] = [place.saturating_sub(1), (place + 1).min(line.len() - 1)];
    let turn = direction(line, before).distance(direction(line, after));
    (turn / line[before].distance(line[after])).at_least(1e-20).at_most(1e20)
}
