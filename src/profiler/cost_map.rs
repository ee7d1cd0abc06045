//! Where in the world the cost lies.

use glam::Vec2;
use serde::Serialize;

use crate::{KindId, StepProfile, World};

/// Cells along the longer side of the map.
const CELLS: usize = 64;

/// At most this many agents a step are put on it.
const MOST_PLACED: usize = 40_000;

/// Half of a cost lies in a hot spot if that is no more than this part of the map.
const HOT_SPOT_AREA: f64 = 0.2;

/// The cost in each cell of the xy plane. Each kind has its measured share of the step, which is
/// divided among its agents as [`AgentCost`](crate::AgentCost) says.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct CostMap {
    /// The lowest corner, as files give places.
    pub origin: [f64; 2],
    /// The side of a cell.
    pub cell: f64,
    /// Milliseconds a step, row by row from the lowest y.
    pub ms: Vec<Vec<f64>>,
}

/// The smallest square of the map that holds half of a cost.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Place {
    /// The middle of the cost in it, as files give places.
    pub centre: [f64; 2],
    /// Its side.
    pub width: f64,
    /// The part of the map that it covers.
    pub area: f64,
}

struct Placed {
    at: Vec2,
    kind: KindId,
    seconds: f32,
}

/// Where agents stood in the steps that were profiled in detail.
#[derive(Default)]
pub(super) struct Places {
    placed: Vec<Placed>,
    /// The corners of the world or of its level.
    ground: Option<[Vec2; 2]>,
    origin: [f64; 2],
}

/// Sums over the cells of a map.
struct Grid {
    corner: Vec2,
    cell: f32,
    sums: Vec<Vec<f64>>,
}

impl Places {
    /// `turn` chooses who is placed, if not all are.
    pub fn add<const D: usize>(&mut self, world: &World<D>, profile: &StepProfile, turn: usize) {
        let flat = |point: [f32; D]| Vec2::new(point[0], point[1]);
        let (settings, stride) = (world.settings(), world.len().div_ceil(MOST_PLACED).max(1));
        let ground = settings.size.map(|size| [[0.0; D], size]).or(world.level_bounds());
        self.ground = ground.map(|corners| corners.map(flat));
        self.origin = [settings.origin[0], settings.origin[1]];
        let agents = world.agents().zip(profile.agents()).skip(turn % stride).step_by(stride);
        self.placed.extend(agents.map(|(agent, cost)| Placed {
            at: flat(agent.vectors()[0].0),
            kind: agent.kind(),
            seconds: cost.seconds * stride as f32,
        }));
    }

    /// What the map covers: the agents but for a few strays, and the ground unless it would dwarf them.
    fn bounds(&self) -> [Vec2; 2] {
        let ends = [0, 1].map(|axis| {
            let mut values = Vec::from_iter(self.placed.iter().map(|placed| placed.at[axis]));
            values.sort_unstable_by(f32::total_cmp);
            let (strays, at) =
                (values.len() / 200, |place| values.get(place).copied().unwrap_or(0.0));
            let last = values.len().saturating_sub(1);
            [at(0), at(strays), at(last - strays), at(last)]
        });
        let [least, low, high, most] =
            [0, 1, 2, 3].map(|end| Vec2::new(ends[0][end], ends[1][end]));
        let span = (high - low).max_element();
        let crowd = [least.max(low - span), most.min(high + span)];
        let ground = self.ground.filter(|[min, max]| (*max - *min).max_element() < 12.0 * span);
        ground.map_or(crowd, |[min, max]| [min.min(crowd[0]), max.max(crowd[1])])
    }

    fn grid(&self, weight: impl Fn(&Placed) -> f64) -> Grid {
        let [corner, far] = self.bounds();
        let cell = ((far - corner).max_element() / CELLS as f32).max(1e-3);
        let [columns, rows] =
            ((far - corner) / cell).ceil().to_array().map(|cells| (cells as usize).clamp(1, CELLS));
        let mut sums = vec![vec![0.0; columns]; rows];
        for placed in &self.placed {
            let at = (placed.at - corner) / cell;
            sums[(at.y as usize).min(rows - 1)][(at.x as usize).min(columns - 1)] += weight(placed);
        }
        Grid { corner, cell, sums }
    }

    fn in_file(&self, point: Vec2) -> [f64; 2] {
        [0, 1].map(|axis| self.origin[axis] + f64::from(point[axis]))
    }

    /// The map of a step of `step_ms`, given the measured share of some sets of kinds.
    pub fn map(&self, shares: &[(&[KindId], f64)], step_ms: f64) -> CostMap {
        let kinds = self.placed.iter().map(|placed| placed.kind.index() + 1).max().unwrap_or(0);
        let mut seconds = vec![0.0; kinds];
        self.placed
            .iter()
            .for_each(|placed| seconds[placed.kind.index()] += f64::from(placed.seconds));
        let mut rates = vec![0.0; kinds];
        for (ids, share) in shares {
            let places = ids.iter().map(|id| id.index()).filter(|&place| place < kinds);
            let attributed = places.clone().map(|place| seconds[place]).sum::<f64>().max(1e-15);
            // A kind whose cost is lost in the noise still shows where it is.
            places.for_each(|place| rates[place] = share.max(1e-3) / attributed);
        }
        let Grid { corner, cell, mut sums } =
            self.grid(|placed| f64::from(placed.seconds) * rates[placed.kind.index()]);
        let total = sums.iter().flatten().sum::<f64>().max(1e-15);
        sums.iter_mut().flatten().for_each(|sum| *sum *= step_ms / total);
        CostMap { origin: self.in_file(corner), cell: cell.into(), ms: sums }
    }

    /// Where the cost of some `kinds` lies, or that of all, unless it is spread out.
    pub fn hot_spot(&self, kinds: Option<&[KindId]>) -> Option<Place> {
        let counts = |placed: &Placed| kinds.is_none_or(|kinds| kinds.contains(&placed.kind));
        let Grid { corner, cell, sums } =
            self.grid(|placed| if counts(placed) { placed.seconds.into() } else { 0.0 });
        let (columns, rows, total) =
            (sums[0].len(), sums.len(), sums.iter().flatten().sum::<f64>());
        let cells = |side: usize, [x, y]: [usize; 2]| {
            (y..rows.min(y + side))
                .flat_map(move |y| (x..columns.min(x + side)).map(move |x| [x, y]))
        };
        let area =
            |side: usize| (side.min(columns) * side.min(rows)) as f64 / (columns * rows) as f64;
        let (side, first, held) =
            (1..).take_while(|&side| area(side) <= HOT_SPOT_AREA).find_map(|side| {
                let held = |first| cells(side, first).map(|[x, y]| sums[y][x]).sum::<f64>();
                let squares = cells(CELLS, [0, 0]).map(|first| (side, first, held(first)));
                squares.max_by(|a, b| a.2.total_cmp(&b.2)).filter(|best| best.2 > 0.5 * total)
            })?;
        let middle =
            |[x, y]: [usize; 2]| (Vec2::new(x as f32, y as f32) + 0.5) * (sums[y][x] / held) as f32;
        let centre = corner + cell * cells(side, first).map(middle).sum::<Vec2>();
        Some(Place {
            centre: self.in_file(centre),
            width: f64::from(cell) * side as f64,
            area: area(side),
        })
    }
}
