//! The places on a layer where a body of one width fits, and how they join.
//!
//! A body `width` tiles across stands on a square of that many open tiles. A node is the middle of
//! such a square: of a tile when the width is odd, and the corner beyond it when it is even.

use glam::{IVec2, Vec2};

use super::layer::{Grid, Layer, floor, tile_of};
use super::map::Patch;

/// The straight moves, then the diagonal ones. A move and its opposite differ in the lowest bit.
pub(super) const MOVES: [IVec2; 8] = [
    IVec2::new(1, 0),
    IVec2::new(-1, 0),
    IVec2::new(0, 1),
    IVec2::new(0, -1),
    IVec2::new(1, 1),
    IVec2::new(-1, -1),
    IVec2::new(1, -1),
    IVec2::new(-1, 1),
];

#[derive(Clone)]
pub(super) struct NavGrid {
    pub layer: usize,
    pub width: u8,
    /// One bit for each of [`MOVES`] that can be made from a node.
    pub moves: Grid,
    /// For each row, its unbroken runs of nodes.
    runs: Vec<Vec<Run>>,
}

#[derive(Clone, Copy)]
struct Run {
    first: i32,
    last: i32,
    /// Equal for two runs if there is a way between them.
    region: u32,
}

impl NavGrid {
    pub fn width_for(radius: f32) -> u8 {
        (floor(2.0 * radius - 1e-3) + 1).max(1) as u8
    }

    pub fn new(number: usize, layer: &Layer, width: u8) -> Self {
        let size = layer.room.size;
        let mut grid = Self {
            layer: number,
            width,
            moves: Grid::new(size),
            runs: vec![Vec::new(); size.y as usize],
        };
        grid.update(layer, Patch { min: IVec2::ZERO, max: size - 1 });
        grid
    }

    /// The nodes whose moves an edit of `patch` can change.
    pub fn around(&self, patch: Patch) -> Patch {
        patch.grown(i32::from(self.width) / 2 + 2, self.moves.size)
    }

    pub fn update(&mut self, layer: &Layer, patch: Patch) {
        let (patch, columns) = (self.around(patch), self.moves.size.x);
        let fitting = |row: i32| -> Vec<bool> {
            (-1..=columns).map(|x| self.fits(layer, IVec2::new(x, row))).collect()
        };
        let rows: Vec<_> = (patch.min.y - 1..=patch.max.y + 1).map(fitting).collect();
        for (row, near) in (patch.min.y..).zip(rows.windows(3)) {
            for x in patch.min.x..=patch.max.x {
                let open = |step: IVec2| near[(1 + step.y) as usize][(1 + x + step.x) as usize];
                // A diagonal needs both nodes beside it, so no corner is cut.
                let can = |step: IVec2| {
                    open(IVec2::ZERO) & open(step) & open(step * IVec2::X) & open(step * IVec2::Y)
                };
                let place = self.moves.place(IVec2::new(x, row));
                self.moves.cells[place] =
                    MOVES.iter().rev().fold(0, |bits, &step| bits << 1 | u8::from(can(step)));
            }
            let (runs, mut x) = (&mut self.runs[row as usize], -1);
            runs.clear();
            for run in near[1].chunk_by(|a, b| a == b) {
                runs.extend(run[0].then_some(Run {
                    first: x,
                    last: x + run.len() as i32 - 1,
                    region: 0,
                }));
                x += run.len() as i32;
            }
        }
        self.join_runs();
    }

    /// Numbers the regions, by union-find over the runs.
    fn join_runs(&mut self) {
        fn root(parents: &mut [u32], mut run: u32) -> u32 {
            while parents[run as usize] != run {
                parents[run as usize] = parents[parents[run as usize] as usize];
                run = parents[run as usize];
            }
            run
        }
        let mut parents = Vec::new();
        for run in self.runs.iter_mut().flatten() {
            run.region = parents.len() as u32;
            parents.push(run.region);
        }
        for rows in self.runs.windows(2) {
            let (mut below, mut above) = (&rows[0][..], &rows[1][..]);
            while let (Some(a), Some(b)) = (below.first(), above.first()) {
                if a.first <= b.last && b.first <= a.last {
                    let (a, b) = (root(&mut parents, a.region), root(&mut parents, b.region));
                    parents[a.max(b) as usize] = a.min(b);
                }
                if a.last < b.last { below = &below[1..] } else { above = &above[1..] }
            }
        }
        self.runs.iter_mut().flatten().for_each(|run| run.region = root(&mut parents, run.region));
    }

    #[inline]
    pub fn fits(&self, layer: &Layer, node: IVec2) -> bool {
        let roomy = |step: IVec2| layer.room.get(node + step) >= self.width.div_ceil(2);
        roomy(IVec2::ZERO)
            && (self.width % 2 == 1 || (roomy(IVec2::X) && roomy(IVec2::Y) && roomy(IVec2::ONE)))
    }

    #[inline]
    fn inset(&self) -> f32 {
        if self.width % 2 == 1 { 0.5 } else { 1.0 }
    }

    #[inline]
    pub fn point(&self, node: IVec2) -> Vec2 {
        node.as_vec2() + self.inset()
    }

    /// The region of a node that fits.
    pub fn region(&self, node: IVec2) -> u32 {
        let runs = &self.runs[node.y as usize];
        runs[runs.partition_point(|run| run.last < node.x)].region
    }

    /// The node that a body at `point` belongs to.
    #[inline]
    pub fn node_at(&self, layer: &Layer, point: Vec2) -> Option<IVec2> {
        let node = tile_of(point + (0.5 - self.inset()));
        if self.fits(layer, node) { Some(node) } else { self.nearest(point, None) }
    }

    /// The nearest node to `point`, of one region or of any.
    pub fn nearest(&self, point: Vec2, region: Option<u32>) -> Option<IVec2> {
        let size = self.moves.size;
        let point = point.clamp(Vec2::splat(-1e4), Vec2::splat(2e4));
        let start = tile_of(point + (0.5 - self.inset())).clamp(IVec2::ZERO, size - 1);
        let (mut least, mut nearest) = (f32::INFINITY, None);
        for away in 0..size.y {
            if (away - 1) as f32 * (away - 1) as f32 > least {
                break;
            }
            for y in
                [start.y - away, start.y + away].into_iter().filter(|y| (0..size.y).contains(y))
            {
                for run in self.runs[y as usize]
                    .iter()
                    .filter(|run| region.is_none_or(|region| region == run.region))
                {
                    let node = IVec2::new(start.x.clamp(run.first, run.last), y);
                    let distance = self.point(node).distance_squared(point);
                    if distance < least {
                        (least, nearest) = (distance, Some(node));
                    }
                }
            }
        }
        nearest
    }
}
