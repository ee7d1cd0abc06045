//! Finding one unit's best target in the roster. It opens the most promising box first, and none that
//! cannot beat what it has. So it casts few rays, and the order of the rows cannot reach its answer.

use glam::Vec2;

use super::Observer;
use super::roster::{FAN, Few, Layer, Node, TargetTree, least_squared};
use crate::agents::Priority;
use crate::exec::vectorised;
use crate::level::Shadows;
use crate::math::lanes::*;
use crate::math::{Point, Real};
use crate::units::{Crowd, Sight, View, choose};

/// Which of the candidates in view will do.
#[derive(Clone, Copy)]
pub(super) struct Terms<'a> {
    /// The furthest that its centre may be, and the least cosine of its bearing.
    pub range: f32,
    pub edge: f32,
    /// Whether the straight line to it must be one that the unit can walk.
    pub is_straight: bool,
    /// If there is one, the best is the nearest to this offset from the unit, whatever its priority.
    pub focus: Option<Vec2>,
    pub admits: &'a dyn Fn(Sight) -> bool,
}

pub(super) struct Search<'a, const D: usize> {
    crowd: &'a Crowd<'a, D>,
    roster: &'a TargetTree<D>,
    observer: &'a Observer<'a, D, &'a Crowd<'a, D>>,
    teams: Few,
    kinds: Few,
    /// What hides those that do not fly, and what the unit cannot walk through.
    screens: Shadows<'a>,
    pub barriers: Shadows<'a>,
    /// Whether it is after the least angle, and not the least distance.
    by_angle: bool,
    focus: Point<D>,
    best: Option<Sight>,
    /// The worst score that may yet matter.
    to_beat: f32,
    /// By angle, those that were nearly in line with the best when they were met.
    in_line: Vec<Sight>,
}

impl<'a, const D: usize> Search<'a, D> {
    pub fn new(
        crowd: &'a Crowd<'a, D>,
        roster: &'a TargetTree<D>,
        observer: &'a Observer<'a, D, &'a Crowd<'a, D>>,
    ) -> Self {
        let (kind, team, eye) =
            (crowd.kind[observer.row], crowd.team[observer.row], observer.position.solid());
        let targets = observer.settings.targets.as_ref();
        Self {
            crowd,
            roster,
            observer,
            teams: Few::without(crowd.teams.side_of(team)),
            kinds: targets
                .map_or(Few::ALL, |kinds| Few::of(kinds.iter().map(|kind| kind.0.into()))),
            screens: Shadows::new(crowd.level.sight(kind, team, kind), eye),
            barriers: Shadows::new(crowd.level.walls(kind, team), eye),
            by_angle: false,
            focus: Point::ZERO,
            best: None,
            to_beat: f32::MAX,
            in_line: Vec::new(),
        }
    }

    /// The one that [`choose`] would take, of those that meet the `terms`.
    pub fn best(&mut self, mut terms: Terms<'_>) -> Option<Sight> {
        let root = self.roster.levels.len() - 1;
        terms.range = terms.range.at_most(self.observer.settings.range);
        (self.best, self.to_beat) = (None, f32::MAX);
        self.focus = Point::of_plane(terms.focus.unwrap_or_default());
        self.by_angle = self.observer.settings.priority == Priority::Ahead && terms.focus.is_none();
        self.in_line.clear();
        self.open(root, 0, &terms);
        if self.by_angle { choose(&self.in_line, Priority::Ahead) } else { self.best }
    }

    #[inline]
    fn offset(&self, other: usize) -> Point<D> {
        self.crowd.space.between(self.observer.position, self.crowd.position.get(other))
    }

    /// Lower is better.
    #[inline]
    fn score(&self, sight: Sight) -> f32 {
        if self.by_angle {
            -sight.ahead
        } else {
            (self.offset(sight.row) - self.focus).length_squared()
        }
    }

    fn open(&mut self, level: usize, place: usize, terms: &Terms<'_>) {
        let (roster, first) = (self.roster, place * FAN);
        let below = level.checked_sub(1).map(|level| &roster.levels[level]);
        let mut rivals = Rivals { scores: [0.0; FAN], left: 0 };
        vectorised!(roster.isa, simd => for part in (0..FAN).step_by(width_of(simd)) {
            let (scores, counts) = match below {
                Some(layer) => self.bounds(simd, layer, first + part, terms),
                None => self.scores(simd, first + part, terms),
            };
            scores.store(&mut rivals.scores, part);
            rivals.left |= ((counts & scores.within(scores.constant(self.to_beat))).to_bitmask() as u16) << part;
        });
        while let Some(child) = rivals.take_least(self.to_beat) {
            match below {
                None => self.try_row(first + child, terms),
                Some(layer) if self.is_hidden(&layer.node(first + child), terms) => {}
                Some(_) => self.open(level - 1, first + child, terms),
            }
        }
    }

    /// For the boxes from `place` on: no more than the score of any candidate in each, and whether
    /// it may have one.
    #[inline(always)]
    fn bounds<S: Simd>(
        &self,
        simd: S,
        layer: &Layer<D>,
        place: usize,
        terms: &Terms<'_>,
    ) -> (Floats<S>, Mask<S>) {
        let centre = Vectors::load(simd, &layer.centre.axes(), place);
        let (half, space) = (Vectors::load(simd, &layer.half.axes(), place), self.crowd.space);
        let apart = space.between(Vectors::splat(simd, self.observer.position), centre);
        let mut counts = self.teams.meets_lanes(simd, &layer.teams, place)
            & self.kinds.meets_lanes(simd, &layer.kinds, place)
            & least_squared(apart, half).within(Floats::splat(simd, terms.range * terms.range));
        if self.by_angle || terms.edge > -1.0 {
            let ahead = self.most_ahead(simd, centre, half);
            counts &= ahead.constant(terms.edge).within(ahead);
            if self.by_angle {
                return (-ahead, counts);
            }
        }
        (least_squared(space.between(Vectors::splat(simd, self.focus), apart), half), counts)
    }

    /// No less than the cosine of the bearing of any point in each box.
    #[inline(always)]
    fn most_ahead<S: Simd>(
        &self,
        simd: S,
        centre: Vectors<S, D>,
        half: Vectors<S, D>,
    ) -> Floats<S> {
        let (View { eye, facing }, space) = (self.observer.view, self.crowd.space);
        let (apart, (cos, sin)) =
            (space.between(Vectors::splat(simd, eye), centre), (facing[0], facing[1]));
        let (wide, high) = (apart[0].abs() + half[0], apart[1].abs() + half[1]);
        let (margin, one) = ((wide + high) * 1e-5, wide.constant(1.0));
        let aside = (apart[1] * cos - apart[0] * sin).abs()
            - (half[0] * sin.abs() + half[1] * cos.abs() + margin);
        let along =
            apart[0] * cos + apart[1] * sin + (half[0] * cos.abs() + half[1] * sin.abs() + margin);
        let may_wrap = (one * (0.499 * space.period[0])).within(wide)
            | (one * (0.499 * space.period[1])).within(high);
        let most = along.at_least(one * 0.0) / (along * along + aside * aside).sqrt();
        Floats::select(may_wrap | aside.below(one * 1e-9), one, most) + 1e-6
    }

    #[inline]
    fn is_hidden(&self, node: &Node<D>, terms: &Terms<'_>) -> bool {
        let (apart, half) = ((node.centre - self.observer.position).solid(), node.half.solid());
        (!node.kinds.meets(self.roster.fliers) && self.screens.are_known_to_hide(apart, half))
            || (terms.is_straight && self.barriers.are_known_to_hide(apart, half))
    }

    /// For the rows from `row` on: the score of each, and whether it is of another team and in view.
    #[inline(always)]
    fn scores<S: Simd>(&self, simd: S, row: usize, terms: &Terms<'_>) -> (Floats<S>, Mask<S>) {
        let (crowd, observer) = (self.crowd, self.observer);
        let there = Vectors::load(simd, &crowd.position.axes(), row);
        let view = View {
            eye: Vectors::splat(simd, observer.view.eye),
            facing: Vectors::splat(simd, observer.view.facing),
        };
        let apart = crowd.space.between(Vectors::splat(simd, observer.position), there);
        let ahead = view.ahead(crowd.space.between(view.eye, there));
        let counts = first_lanes(simd, self.roster.len.saturating_sub(row))
            & !load_ints(simd, crowd.team, row).simd_eq(crowd.team[observer.row] as i32)
            & apart.length_squared().within(ahead.constant(terms.range * terms.range))
            & ahead.constant(terms.edge).within(ahead);
        let squared = (apart - Vectors::splat(simd, self.focus)).length_squared();
        (if self.by_angle { -ahead } else { squared }, counts)
    }

    fn try_row(&mut self, other: usize, terms: &Terms<'_>) {
        let Some(sight) = self.observer.glimpse(other, terms.range, terms.edge) else { return };
        let score = self.score(sight);
        let is_better =
            self.best.is_none_or(|best| (score, sight.slot) < (self.score(best), best.slot));
        let is_nearer = |best: Sight| sight.distance_squared <= best.distance_squared;
        if (is_better || (self.by_angle && self.best.is_some_and(is_nearer)))
            && self.crowd.may_target(self.observer.row, other)
            && (terms.admits)(sight)
            && self.has_a_line_to(other, terms)
        {
            self.in_line.extend(self.by_angle.then_some(sight));
            if is_better {
                self.best = Some(sight);
                self.to_beat = if self.by_angle { -Sight::in_line(sight.ahead) } else { score };
            }
        }
    }

    fn has_a_line_to(&mut self, other: usize, terms: &Terms<'_>) -> bool {
        let crowd = self.crowd;
        let apart = self.offset(other).solid();
        let is_seen = match crowd.level.flies(crowd.kind[other]) {
            true => self.observer.sees(other),
            false => !self.screens.hide(apart),
        };
        is_seen && !(terms.is_straight && self.barriers.hide(apart))
    }
}

/// The children of one node, and a bit for each that is still to be tried.
struct Rivals {
    scores: [f32; FAN],
    left: u16,
}

impl Rivals {
    /// The one with the least score, if that is no more than `most`. It is struck out.
    #[inline]
    fn take_least(&mut self, most: f32) -> Option<usize> {
        let lesser = |a: usize, b: usize| if self.scores[b] < self.scores[a] { b } else { a };
        let least = set_lanes(self.left).reduce(lesser)?;
        self.left &= !(1 << least);
        (self.scores[least] <= most).then_some(least)
    }
}
