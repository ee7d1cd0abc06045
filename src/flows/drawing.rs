//! A chart while it is drawn: the march from its seeds to its members, and the lengths of its ways.

use glam::Vec2;

use super::chart::{Cell, Cells, Chart, Via};
use super::deferred::pause;
use super::fast_marching::{FastMarching, Settled};
use super::party::corners_of;
use super::tolls::Tolls;
use crate::level::{Window, by_place};

/// What a cell costs if no way through it is worth looking at. The march then hardly spreads there,
/// but can still cross it if it must.
const ASTRAY: f32 = 30.0;

/// The march pauses after this many cells, which take about a millisecond.
pub(super) const PIECE: usize = 8000;

pub(super) struct Drawing<'a> {
    pub window: &'a Window,
    pub chart: Chart,
    /// The node that each member stands at, and its area.
    pub starts: Vec<(usize, f32)>,
    /// From the seeds outward.
    pub settled: Vec<Settled>,
}

impl<'a> Drawing<'a> {
    pub fn new(window: &'a Window, starts: Vec<(usize, f32)>, gathers: bool) -> Self {
        let mut cells = vec![Cell::default(); window.moves.len()];
        for (cell, &is_tight) in cells.iter_mut().zip(&window.tight) {
            cell.flags = if is_tight { Cell::TIGHT } else { 0 };
        }
        let (grid, cells) = (window.grid, Cells(cells));
        let chart = Chart {
            grid,
            cells,
            vias: Vec::new(),
            lead: 0.0,
            span: grid.cell,
            gathers,
            traffic_bounds: [grid.origin; 2],
        };
        Self { window, chart, starts, settled: Vec::with_capacity(window.len() / 2) }
    }

    /// The cell that a node lies in.
    #[inline]
    pub fn cell(&mut self, node: usize) -> &mut Cell {
        &mut self.chart.cells.0[self.window.cell_of(node)]
    }

    /// Marches from the seeds until it is a length `beyond` every member. It gives up on ways that
    /// would take longer than `longest`, as a length of plain ground. Returns how long the hindmost takes.
    pub async fn march(
        &mut self,
        seeds: Vec<(usize, f32)>,
        tolls: &Tolls<'_>,
        beyond: f32,
        longest: f32,
    ) -> f32 {
        let (window, cells) = (self.window, &mut self.chart.cells.0);
        let mut is_awaited = vec![false; window.len()];
        let is_new = |start: &&(usize, f32)| !std::mem::replace(&mut is_awaited[start.0], true);
        let (mut awaited, mut enough) = (self.starts.iter().filter(is_new).count(), f32::INFINITY);
        let [low, high] = corners_of(self.starts.iter().map(|start| window.point(start.0)));
        let mut cost = |node: usize, direction: Vec2, time: f32| {
            let (cell, point) = (window.cell_of(node), window.point(node));
            let spare = longest - time * window.grid.cell;
            if spare > 0.0 && point.distance_squared(point.max(low).min(high)) > spare * spare {
                return ASTRAY;
            }
            let [traffic, standing] = tolls.at(cell, point, direction);
            cells[cell].set_tolls(traffic, standing);
            cells[cell].flags |= if tolls.census.at(cell).is_barred { Cell::BARRED } else { 0 };
            window.weights.get(cell).unwrap_or(&1.0) + traffic + standing
        };
        let mut march = FastMarching::new(window, seeds);
        while let Some(next) = march.next(&mut cost).filter(|next| next.time <= enough) {
            self.settled.push(next);
            if is_awaited[next.node as usize] {
                awaited -= 1;
                enough =
                    if awaited == 0 { next.time + 4.0 + beyond / window.grid.cell } else { enough };
            }
            if self.settled.len().is_multiple_of(PIECE) {
                pause().await;
            }
        }
        self.settled.last().map_or(0.0, |last| last.time * window.grid.cell)
    }

    /// Writes each node's direction and the length of its way, given the length that is `left_at`
    /// a seed. The members take at least `least_span` to pass. Returns how much further the hindmost
    /// could have gone, in the time that the crowd costs it.
    pub fn measure(&mut self, left_at: impl Fn(Vec2) -> f32, least_span: f32) -> f32 {
        let (window, side, Chart { cells: Cells(cells), vias, .. }) =
            (self.window, self.window.grid.cell, &mut self.chart);
        // For each node, the length of its way and its time.
        let mut ways = vec![None::<Vec2>; window.len()];
        for settled in &self.settled {
            let (node, Settled { share, direction, .. }) = (settled.node as usize, *settled);
            let left = match settled.onward.map(|next| ways[next as usize].map(|way| way.x)) {
                [Some(first), Some(second)] => {
                    first * share + second * (1.0 - share) + settled.length * side
                }
                [Some(first), None] => first + side * direction.x.abs(),
                [None, Some(second)] => second + side * direction.y.abs(),
                [None, None] => left_at(window.point(node)),
            };
            ways[node] = Some(Vec2::new(left, settled.time * side));
            if settled.is_linked || node >= cells.len() {
                vias.push(Via { at: window.point(node), next: window.point(settled.main()), left });
            }
            cells[window.cell_of(node)].flags |=
                cells[window.cell_of(settled.main())].flags & Cell::BARRED;
            if let Some(cell) = cells.get_mut(node) {
                (cell.left, cell.flags) = (left, cell.flags | Cell::REACHED);
                cell.flags |=
                    if window.has_a_corner_toward(node, direction) { Cell::CORNER } else { 0 };
                cell.set_direction(window.clear_of_corners(node, direction));
            }
        }
        vias.sort_by(|a, b| by_place(a.at, b.at));

        let [least, most] = corners_of(self.starts.iter().filter_map(|start| ways[start.0]));
        let Some(end) = self
            .settled
            .first()
            .and_then(|first| ways[first.node as usize])
            .filter(|_| least.x <= most.x)
        else {
            return 0.0;
        };
        (self.chart.lead, self.chart.span) = (least.x, (most.x - least.x).max(least_span));
        (most.y - (most.x - end.x)).max(0.0)
    }
}
