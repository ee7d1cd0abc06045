//! Regular arrangements of a counted spawn, and goals that follow from where agents start.

use std::collections::BTreeSet;
use std::f64::consts::TAU;

use crate::math::random::{Purpose, Random};
use crate::{AgentId, KindId, World};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    /// A square or a cube, filled along x first.
    Lattice,
    /// A circle in the xy plane.
    Ring,
    /// At random in a disc or a sphere.
    Ball,
}

/// `None` stands for [`nearest_tiles`].
pub(super) const LAYOUTS: &[(&str, Option<Layout>)] = &[
    ("lattice", Some(Layout::Lattice)),
    ("ring", Some(Layout::Ring)),
    ("ball", Some(Layout::Ball)),
    ("tiles", None),
];

impl Layout {
    /// `count` points round `centre`. `spacing` is from each to the next, or a ball's radius.
    pub fn points<const D: usize>(
        self,
        count: usize,
        centre: [f32; D],
        spacing: f32,
        key: u64,
    ) -> impl Iterator<Item = [f32; D]> {
        let side = (1..).find(|side: &usize| side.pow(D as u32) >= count).unwrap_or(1);
        (0..count).map(move |number| {
            let (sin, cos) = libm::sincos(TAU * number as f64 / count as f64);
            let mut random = Random::keyed(key, number as u64);
            let inside = std::iter::repeat_with(|| random.in_cube::<D>())
                .find(|point| point.length_squared() <= 1.0)
                .unwrap_or_default();
            std::array::from_fn(|axis| {
                let steps = match self {
                    Self::Lattice => {
                        (number / side.pow(axis as u32) % side) as f64 - (side - 1) as f64 / 2.0
                    }
                    Self::Ball => inside[axis].into(),
                    Self::Ring => [cos, sin, 0.0][axis] * count as f64 / TAU,
                };
                centre[axis] + (steps * f64::from(spacing)) as f32
            })
        })
    }
}

/// The middles of the `count` free tiles nearest to `centre` that an agent of `kind` can reach from
/// it, or of all that there are.
pub(super) fn nearest_tiles(
    world: &World<2>,
    kind: KindId,
    count: usize,
    centre: [f32; 2],
) -> Vec<[f32; 2]> {
    let (Some(map), Ok(Some(start))) = (world.map(), world.free_spot(kind, centre)) else {
        return Vec::new();
    };
    let taken: BTreeSet<_> =
        world.agents().filter_map(|agent| map.tile_at(agent.position())).collect();
    let (Some(middle), [columns, rows]) = (map.tile_at(centre).or(map.tile_at(start)), map.size())
    else {
        return Vec::new();
    };
    let distance =
        |tile: &[u32; 2]| tile[0].abs_diff(middle[0]).pow(2) + tile[1].abs_diff(middle[1]).pow(2);
    let mut reach = 4 + count.isqrt() as u32;
    loop {
        let along = |axis: usize, side: u32| {
            middle[axis].saturating_sub(reach)..side.min(middle[axis] + reach + 1)
        };
        let near =
            along(1, rows).flat_map(|row| along(0, columns).map(move |column| [column, row]));
        let free = |tile: &[u32; 2]| {
            !taken.contains(tile) && world.can_reach(kind, start, map.centre_of(*tile)) == Ok(true)
        };
        let mut tiles: Vec<_> =
            near.filter(|tile| distance(tile) <= reach * reach).filter(free).collect();
        if tiles.len() >= count || reach > columns + rows {
            tiles.sort_by_key(distance);
            return tiles.into_iter().take(count).map(|tile| map.centre_of(tile).into()).collect();
        }
        reach *= 2;
    }
}

#[derive(Clone, Copy)]
pub(super) enum Goals {
    /// The point across the spawn's middle.
    Opposite,
    /// A random point in the box that the spawn fills.
    Random,
}

pub(super) const GOALS: &[(&str, Goals)] =
    &[("opposite", Goals::Opposite), ("random", Goals::Random)];

impl Goals {
    /// Goals for a random `share` of the agents, which stand at `starts`.
    pub fn draw<const D: usize>(
        self,
        starts: &[(AgentId, [f32; D])],
        share: f32,
        seed: u64,
    ) -> Vec<(AgentId, [f32; D])> {
        let along = |axis: usize| starts.iter().map(move |(_, start)| start[axis]);
        let low: [f32; D] = std::array::from_fn(|axis| along(axis).fold(f32::INFINITY, f32::min));
        let high: [f32; D] =
            std::array::from_fn(|axis| along(axis).fold(f32::NEG_INFINITY, f32::max));
        let mean: [f64; D] = std::array::from_fn(|axis| {
            along(axis).map(f64::from).sum::<f64>() / starts.len() as f64
        });
        let goal = |&(id, start): &(AgentId, [f32; D])| {
            let mut random = Random::new(seed, Purpose::Goal, id.number());
            let chosen = random.unit() < share;
            chosen.then(|| {
                (
                    id,
                    std::array::from_fn(|axis| match self {
                        Self::Opposite => (2.0 * mean[axis] - f64::from(start[axis])) as f32,
                        Self::Random => {
                            (low[axis] + (high[axis] - low[axis]) * random.unit()).min(high[axis])
                        }
                    }),
                )
            })
        };
        starts.iter().filter_map(goal).collect()
    }
}
