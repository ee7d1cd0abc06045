//! The bodies in a window, as grids of the ground that they cover.

use std::f32::consts::PI;

use glam::{IVec2, Vec2};

use crate::level::Grid;

/// The part of a cell that is covered is summed as an integer, with this many to one.
const WHOLE: f32 = 4096.0;

/// The radii over which a body is spread to each side.
const SMOOTHING_OF_MOVERS: f32 = 5.0;
const SMOOTHING_OF_STANDERS: f32 = 3.0;

/// A body as one flow sees it.
#[derive(Clone, Copy)]
pub(crate) struct Presence {
    pub position: Vec2,
    pub radius: f32,
    pub stance: Stance,
}

#[derive(Clone, Copy)]
pub(crate) enum Stance {
    /// It is on its way, and gets on at this speed.
    Moving(f32),
    /// It stands, and would step aside.
    Idle,
    /// It stands, and must be gone round.
    Firm,
}

/// What covers one cell, smoothed over the cells round it. Each is a part of the ground.
#[derive(Clone, Copy, Default)]
pub(super) struct Cover {
    pub moving: f32,
    /// The same, weighted by how far they fall short of the flow's speed.
    pub slowed: f32,
    /// This is smoothed less, so that it shows where a crowd at rest ends.
    pub standing: f32,
    /// Whether a member at its centre would overlap a body that is firm.
    pub is_barred: bool,
}

pub(super) struct Census {
    /// For each cell: moving, slowed, standing, and barred.
    sums: Vec<[u16; 4]>,
}

impl Census {
    /// For members of this `radius` and `speed`. The order of the bodies does not matter.
    pub fn new(grid: &Grid, bodies: &[Presence], radius: f32, speed: f32) -> Self {
        let mut census = Self { sums: vec![[0; 4]; grid.len()] };
        for body in bodies {
            let size = radius.max(body.radius);
            match body.stance {
                Stance::Moving(pace) => {
                    let shortfall = (1.0 - pace / speed).clamp(0.0, 1.0);
                    census.spread(
                        grid,
                        body,
                        SMOOTHING_OF_MOVERS * size,
                        [1.0, shortfall, 0.0, 0.0],
                    );
                }
                Stance::Idle | Stance::Firm => {
                    census.spread(grid, body, SMOOTHING_OF_STANDERS * size, [0.0, 0.0, 1.0, 0.0])
                }
            }
            if matches!(body.stance, Stance::Firm) {
                // Two bodies that touch must bar every move between the centres on either side.
                census.bar(
                    grid,
                    body.position,
                    Vec2::new(0.95 * (body.radius + radius), 0.5 * grid.cell).length(),
                );
            }
        }
        census
    }

    /// Spreads a body's area over a tent that goes `reach` to each side.
    #[inline]
    fn spread(&mut self, grid: &Grid, body: &Presence, reach: f32, parts: [f32; 4]) {
        let reach = reach.max(grid.cell);
        let [first, last] = cells_round(grid, body.position, reach - 0.5 * grid.cell);
        let peak = PI * body.radius * body.radius / (reach * reach) * WHOLE;
        let (start, step) = ((grid.centre_of(first) - body.position) / reach, grid.cell / reach);
        for (y, row) in (first.y..=last.y).enumerate() {
            let height = peak * (1.0 - (start.y + y as f32 * step).abs()).max(0.0);
            let Some(left) = grid.number(first.with_y(row)).filter(|_| first.x <= last.x) else {
                continue;
            };
            for (x, sums) in
                self.sums[left..=left + (last.x - first.x) as usize].iter_mut().enumerate()
            {
                let height = height * (1.0 - (start.x + x as f32 * step).abs()).max(0.0);
                for part in 0..4 {
                    sums[part] = sums[part].saturating_add((height * parts[part] + 0.5) as u16);
                }
            }
        }
    }

    fn bar(&mut self, grid: &Grid, centre: Vec2, reach: f32) {
        let [first, last] = cells_round(grid, centre, reach);
        for cell in
            (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| IVec2::new(x, y)))
        {
            if let Some(number) =
                grid.number(cell).filter(|_| grid.centre_of(cell).distance(centre) < reach)
            {
                self.sums[number][3] = 1;
            }
        }
    }

    #[inline]
    pub fn at(&self, cell: usize) -> Cover {
        let [moving, slowed, standing, barred] =
            self.sums[cell].map(|sum| f32::from(sum) * (1.0 / WHOLE));
        Cover { moving, slowed, standing, is_barred: barred > 0.0 }
    }
}

/// The first and the last cell within `reach` of a point, along each axis.
#[inline]
fn cells_round(grid: &Grid, point: Vec2, reach: f32) -> [IVec2; 2] {
    [grid.cell_at(point - reach).max(IVec2::ZERO), grid.cell_at(point + reach).min(grid.size - 1)]
}
