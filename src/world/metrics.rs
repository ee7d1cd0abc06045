//! Measures of a whole flock.

use std::collections::BTreeMap;
use std::f64::consts::TAU;
use std::num::NonZero;

use super::{Agent, World};
use crate::agents::KindId;
use crate::error::{Result, check_amount};
use crate::exec::Call;
use crate::exec::Crew;
use crate::limits;
use crate::math::{Point, Space, Vector};
use crate::spatial::KdTree;

/// Measures of a flock. They are right across a wrap seam, and zero without agents.
#[derive(Debug, Clone, PartialEq, Default)]
#[non_exhaustive]
pub struct Metrics {
    /// The length of the mean heading: 1 when all face one way.
    pub polarisation: f64,
    /// The length of the mean of (unit offset from the centroid) × heading: 1 when all circle it.
    pub milling: f64,
    /// The mean speed.
    pub mean_speed: f64,
    /// The mean distance to the nearest other agent.
    pub nearest_neighbour: f64,
    /// The size of each group, the largest first. An agent on its own is a group of one.
    pub groups: Vec<usize>,
    /// How many agents were measured.
    pub agents: usize,
    /// Their mean position. In 2D its z is zero.
    pub centroid: [f64; 3],
    /// The unit vector along their mean heading, or zero if their headings cancel.
    pub direction: [f64; 3],
}

impl<const D: usize> World<D> {
    /// Measures the flock. Two agents are in one group if a chain of gaps no longer than
    /// `group_range` joins them. This builds a tree, and costs some tens of steps.
    pub fn metrics(&self, group_range: f32) -> Result<Metrics> {
        self.measure(self.agents(), group_range)
    }

    /// The same for the agents of one kind, as if there were no others.
    pub fn metrics_of(&self, kind: KindId, group_range: f32) -> Result<Metrics> {
        self.kind(kind)?;
        self.measure(self.agents().filter(|agent| agent.kind() == kind), group_range)
    }

    /// A `group_range` that suits the world: the longest range of a rule, or 4 radii for a body that
    /// has none. A kind that follows its nearest few counts twice the mean distance to the last of
    /// them, and a world with nothing else to go by does so for 6. That needs two agents, or it is `None`.
    pub fn usual_group_range(&self) -> Option<f32> {
        let _call = self.begin(Call::Queries);
        let (mut spacings, mut longest) = (BTreeMap::new(), 0.0_f32);
        let mut looks = Vec::new();
        for kind in &self.state.tunings {
            let formulas = kind.formulas.rules.iter().map(|rule| (rule.range, rule.nearest));
            let own = kind.rules.iter().map(|rule| (rule.range, 0)).chain(formulas);
            let mut own =
                Vec::from_iter(own.chain([(kind.range, kind.nearest)]).filter(|look| look.0 > 0.0));
            own.extend(
                (own.is_empty() && kind.body.radius > 0.0).then_some((4.0 * kind.body.radius, 0)),
            );
            looks.extend(
                own.into_iter()
                    .map(|(range, nearest)| (range, nearest, 3.0 * kind.separation_range)),
            );
        }
        looks.extend(looks.is_empty().then_some((f32::INFINITY, 6, 0.0)));
        for (range, nearest, least) in looks {
            let spaced = match nearest {
                0 => range,
                _ => 2.0 * (*spacings.entry(nearest).or_insert_with(|| self.spacing(nearest)))?,
            };
            longest = longest.max(spaced.max(least).min(range));
        }
        Some(longest.min(limits::MAGNITUDE))
    }

    /// The mean distance from an agent to the last of its `nearest` few, by a sample.
    fn spacing(&self, nearest: usize) -> Option<f32> {
        let sample = self.agents().step_by(self.len().div_ceil(256).max(1));
        let last = |agent: Agent<'_, D>| {
            Some(self.query().k_nearest(agent.point().0, nearest + 1).ok()?.pop()?.distance)
        };
        let distances = Vec::from_iter(sample.filter_map(last));
        (self.len() > 1).then(|| distances.iter().sum::<f32>() / distances.len() as f32)
    }

    fn measure<'w>(
        &self,
        agents: impl Iterator<Item = Agent<'w, D>>,
        group_range: f32,
    ) -> Result<Metrics> {
        let _call = self.begin(Call::Queries);
        check_amount("group_range", group_range)?;
        let agents: Vec<[Point<D>; 3]> = agents.map(|agent| agent.vectors()).collect();
        let (space, count) = (&self.state.space, agents.len().max(1) as f64);
        let points: Vec<Point<D>> = agents.iter().map(|[position, ..]| *position).collect();
        let middle = centroid(&points, space);
        let spins = agents.iter().map(|&[position, _, heading]| {
            let [out, heading] =
                [space.between(middle, position).direction_or(Point::ZERO), heading]
                    .map(|vector| glam::Vec3::from(vector.padded()));
            out.cross(heading).to_array()
        });
        let (nearest, groups) = self
            .pipeline
            .workers
            .run(self.len(), None, |crew| survey(&points, space, group_range, crew));
        let heading = sum(agents.iter().map(|[.., heading]| heading.padded()));
        Ok(Metrics {
            polarisation: length(heading) / count,
            milling: length(sum(spins)) / count,
            mean_speed: agents
                .iter()
                .fold(0.0, |sum, [_, velocity, _]| sum + f64::from(velocity.length()))
                / count,
            nearest_neighbour: nearest / count,
            groups,
            agents: agents.len(),
            centroid: middle.padded().map(f64::from),
            direction: heading.map(|part| part / length(heading).max(f64::MIN_POSITIVE)),
        })
    }
}

fn sum(vectors: impl Iterator<Item = [f32; 3]>) -> [f64; 3] {
    vectors.fold([0.0; 3], |sum, vector| {
        std::array::from_fn(|axis| sum[axis] + f64::from(vector[axis]))
    })
}

fn length(vector: [f64; 3]) -> f64 {
    vector.iter().map(|part| part * part).sum::<f64>().sqrt()
}

/// In a wrapped world, offsets are taken from the mean of the positions as angles round each axis.
fn centroid<const D: usize>(points: &[Point<D>], space: &Space<D>) -> Point<D> {
    space.wrapped(Vector(std::array::from_fn(|axis| {
        let (values, period) =
            (points.iter().map(|point| f64::from(point[axis])), f64::from(space.period[axis]));
        if !space.wraps() {
            return (values.sum::<f64>() / points.len().max(1) as f64) as f32;
        }
        let (sin, cos) = values
            .clone()
            .map(|value| libm::sincos(value / period * TAU))
            .fold((0.0, 0.0), |sum, one| (sum.0 + one.0, sum.1 + one.1));
        let anchor = libm::atan2(sin, cos) / TAU * period;
        (anchor
            + values.map(|value| libm::remainder(value - anchor, period)).sum::<f64>()
                / points.len().max(1) as f64) as f32
    })))
}

/// The sum of the distances to nearest neighbours, and the sizes of the groups.
fn survey<const D: usize>(
    points: &[Point<D>],
    space: &Space<D>,
    range: f32,
    crew: Crew,
) -> (f64, Vec<usize>) {
    const BATCH: usize = 4096;
    let tree = KdTree::new(points.iter().copied(), crew);
    let distance = |from: usize, to: u32| space.between(points[from], points[to as usize]).length();
    let nearest = |agent: usize| {
        let mut least = f32::INFINITY;
        let radius = tree.radius_holding(points[agent], NonZero::<usize>::MIN.saturating_add(1));
        tree.around(space, points[agent], radius, |other| {
            least = if other as usize == agent { least } else { least.min(distance(agent, other)) }
        });
        if least.is_finite() { f64::from(least) } else { 0.0 }
    };
    let sums = crew.map((0..points.len()).step_by(BATCH), |first| {
        (first..points.len().min(first + BATCH)).map(nearest).sum::<f64>()
    });

    let (mut placed, mut groups, mut edge) = (vec![false; points.len()], Vec::new(), Vec::new());
    let mut left = points.len();
    for first in 0..points.len() {
        let before = left;
        if !std::mem::replace(&mut placed[first], true) {
            edge.push(first);
            left -= 1;
        }
        while let Some(agent) = edge.pop().filter(|_| left > 0) {
            tree.around(space, points[agent], range, |other| {
                if !placed[other as usize] && distance(agent, other) <= range {
                    placed[other as usize] = true;
                    edge.push(other as usize);
                    left -= 1;
                }
            });
        }
        groups.extend((before > left).then_some(before - left));
    }
    groups.sort_unstable_by(|a, b| b.cmp(a));
    (sums.into_iter().fold(0.0, |sum, part| sum + part), groups)
}
