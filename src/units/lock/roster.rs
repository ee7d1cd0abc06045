//! A tree of boxes over the rows, which knows the teams and the kinds in each box. So a search
//! passes over friends without a look at any. It is only as tight as the order of the rows.

use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;

use crate::agents::{Column, JOB, VectorColumn};
use crate::exec::{Crew, Isa};
use crate::math::lanes::*;
use crate::math::{Point, Real, Space, Vector};
use crate::units::Crowd;

/// The rows of a leaf, and the children of any other node.
pub(super) const FAN: usize = MAX_LANES;

/// Boxes are widened by this part of their coordinates, which covers all rounding in a search.
const ROUNDING: f32 = 8.0 * f32::EPSILON;

/// A set of teams or of kinds. All those from the 32nd on share its last bit.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Few(u32);

impl Few {
    pub const ALL: Self = Self(u32::MAX);

    #[inline]
    pub fn of(numbers: impl IntoIterator<Item = u32>) -> Self {
        Self(numbers.into_iter().fold(0, |bits, number| bits | 1 << number.min(31)))
    }

    /// All but some.
    pub fn without(numbers: impl IntoIterator<Item = u32>) -> Self {
        Self(!Self::of(numbers).0 | 1 << 31)
    }

    #[inline]
    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// The lanes whose sets, from `place` on in a column of them, meet this one.
    #[inline(always)]
    pub fn meets_lanes<S: Simd>(self, simd: S, sets: &[u32], place: usize) -> Mask<S> {
        !(load_ints(simd, sets, place) & self.0 as i32).simd_eq(0)
    }

    /// Its one member, if that is known.
    pub fn only(self) -> Option<u32> {
        (self.0.is_power_of_two() && self.0 < 1 << 31).then(|| self.0.ilog2())
    }
}

#[derive(Clone, Copy)]
pub(super) struct Node<const D: usize> {
    pub centre: Point<D>,
    pub half: Point<D>,
    pub teams: Few,
    pub kinds: Few,
}

impl<const D: usize> Node<D> {
    #[inline]
    fn new(ends: [(f32, f32); D], space: &Space<D>, teams: Few, kinds: Few) -> Self {
        let half = |axis: usize| {
            let ((low, high), period) = (ends[axis], space.period[axis]);
            let size = if space.wraps() { period } else { low.abs() + high.abs() };
            0.5 * (high - low) + ROUNDING * size
        };
        let centre = Vector(ends.map(|(low, high)| 0.5 * (low + high)));
        Self { centre, half: Vector(std::array::from_fn(half)), teams, kinds }
    }

    #[inline]
    fn leaf(crowd: &Crowd<'_, D>, rows: Range<usize>) -> Self {
        let ends =
            crowd.position.axes().map(|axis| span(axis[rows.clone()].iter().map(|&x| (x, x))));
        let [teams, kinds] =
            [crowd.team, crowd.kind].map(|column| Few::of(column[rows.clone()].iter().copied()));
        Self::new(ends, crowd.space, teams, kinds)
    }

    fn over(children: &[Self], space: &Space<D>) -> Self {
        let ends = std::array::from_fn(|axis| {
            span(children.iter().map(|Self { centre, half, .. }| {
                (centre[axis] - half[axis], centre[axis] + half[axis])
            }))
        });
        let union =
            |pick: fn(&Self) -> Few| Few(children.iter().fold(0, |all, child| all | pick(child).0));
        Self::new(ends, space, union(|node| node.teams), union(|node| node.kinds))
    }

    /// No more than the square of the distance to it, from a box whose centre it lies `apart` from.
    #[inline]
    pub fn least_squared(&self, apart: Point<D>, half: Point<D>) -> f32 {
        least_squared(apart, self.half + half)
    }
}

/// No more than the square of the distance from a point to a box whose centre lies `apart` from it.
#[inline(always)]
pub(super) fn least_squared<T: Real, const D: usize>(
    mut apart: Vector<T, D>,
    half: Vector<T, D>,
) -> T {
    for axis in 0..D {
        apart[axis] = (apart[axis].abs() - half[axis]).at_least(half[axis].constant(0.0));
    }
    apart.length_squared() * 0.9999
}

/// The nodes at one height of the tree, as columns. The padding holds no team.
#[derive(Default)]
pub(super) struct Layer<const D: usize> {
    pub centre: VectorColumn<D>,
    pub half: VectorColumn<D>,
    pub teams: Column<u32>,
    pub kinds: Column<u32>,
    len: usize,
}

impl<const D: usize> Layer<D> {
    fn new(nodes: &[Node<D>]) -> Self {
        let mut layer = Self { len: nodes.len(), ..Self::default() };
        layer.centre.fit(nodes.len());
        layer.half.fit(nodes.len());
        layer.teams.fit(nodes.len());
        layer.kinds.fit(nodes.len());
        for (place, node) in nodes.iter().enumerate() {
            layer.centre.set(place, node.centre);
            layer.half.set(place, node.half);
            (layer.teams[place], layer.kinds[place]) = (node.teams.0, node.kinds.0);
        }
        layer
    }

    #[inline]
    pub fn node(&self, place: usize) -> Node<D> {
        Node {
            centre: self.centre.get(place),
            half: self.half.get(place),
            teams: Few(self.teams[place]),
            kinds: Few(self.kinds[place]),
        }
    }
}

#[inline]
fn span(ends: impl Iterator<Item = (f32, f32)>) -> (f32, f32) {
    ends.fold((f32::INFINITY, f32::NEG_INFINITY), |(low, high), (from, to)| {
        (low.at_most(from), high.at_least(to))
    })
}

pub(super) struct TargetTree<const D: usize> {
    /// The leaves first, and the root last.
    pub levels: Vec<Layer<D>>,
    pub len: usize,
    pub isa: Isa,
    /// The kinds that fly, which not every wall hides.
    pub fliers: Few,
    /// The largest radius of any kind.
    pub widest: f32,
}

impl<const D: usize> TargetTree<D> {
    /// Over the first `len` rows, of which there are some.
    pub fn new(crowd: &Crowd<'_, D>, len: usize, isa: Isa, crew: Crew) -> Self {
        const BATCH: usize = 8 * JOB;
        let leaves = crew.for_work(len / 8).map((0..len).step_by(BATCH), |first| {
            let starts = (first..len.min(first + BATCH)).step_by(FAN);
            Vec::from_iter(starts.map(|start| Node::leaf(crowd, start..len.min(start + FAN))))
        });
        let mut nodes = leaves.concat();
        let mut levels = vec![Layer::new(&nodes)];
        while nodes.len() > 1 || levels.len() < 2 {
            nodes = nodes.chunks(FAN).map(|children| Node::over(children, crowd.space)).collect();
            levels.push(Layer::new(&nodes));
        }
        let kinds = 0..crowd.tunings.len() as u32;
        let widest = crowd.tunings.iter().map(|kind| kind.body.radius).fold(0.0, f32::max);
        Self {
            levels,
            len,
            isa,
            widest,
            fliers: Few::of(kinds.filter(|&kind| crowd.level.flies(kind))),
        }
    }

    /// Whether any row of a job may have an enemy within `range`.
    pub fn may_have_enemies(&self, crowd: &Crowd<'_, D>, job: usize, range: f32) -> bool {
        const NODES: usize = JOB / (FAN * FAN);
        let parts = (job * NODES..self.levels[1].len).take(NODES);
        let own = Node::over(&Vec::from_iter(parts.map(|at| self.levels[1].node(at))), crowd.space);
        let enemies =
            own.teams.only().map_or(Few::ALL, |team| Few::without(crowd.teams.side_of(team)));
        let is_near = |node: &Node<D>| {
            node.teams.meets(enemies)
                && node.least_squared(crowd.space.between(own.centre, node.centre), own.half)
                    <= range * range
        };
        self.visit(&is_near, &mut |_| Break(())).is_break()
    }

    /// Shows `meet` the rows of each leaf that is `wanted`, and lies in nodes that are.
    pub fn visit(
        &self,
        wanted: &impl Fn(&Node<D>) -> bool,
        meet: &mut impl FnMut(Range<usize>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.descend([self.levels.len() - 1, 0], wanted, meet)
    }

    fn descend(
        &self,
        [level, place]: [usize; 2],
        wanted: &impl Fn(&Node<D>) -> bool,
        meet: &mut impl FnMut(Range<usize>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if !wanted(&self.levels[level].node(place)) {
            return Continue(());
        }
        if level == 0 {
            return meet(place * FAN..self.len.min((place + 1) * FAN));
        }
        (place * FAN..self.levels[level - 1].len)
            .take(FAN)
            .try_for_each(|child| self.descend([level - 1, child], wanted, meet))
    }
}
