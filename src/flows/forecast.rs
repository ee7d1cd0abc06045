//! Where a flow's members will pass, which it and other flows then plan by.

use glam::Vec2;

use super::chart::Cell;
use super::drawing::Drawing;
use super::fast_marching::Settled;
use super::party::corners_of;

/// The rounds of smoothing, where a cell is as wide as a body. Without them every way that rounds
/// a corner would be in one cell.
const SMOOTHING: f32 = 8.0;

impl Drawing<'_> {
    /// Sends each member's area down the chart, to find the traffic in each cell. Returns the mean
    /// direction to the `goal` from where they come home, if any have yet to.
    pub fn forecast(&mut self, goal: Vec2, radius: f32) -> Option<Vec2> {
        let (window, cells) = (self.window, &self.chart.cells.0);
        let has = |node: usize, flag: u8| cells[window.cell_of(node)].flags & flag != 0;
        let (mut loads, mut traffic) = (vec![0.0; window.len()], vec![0.0_f32; cells.len()]);
        self.starts.iter().for_each(|&(node, area)| loads[node] += area);
        let (per_area, mut entry, mut entering) =
            (1.0 / (window.grid.cell * self.chart.span), Vec2::ZERO, 0.0);
        for &Settled { node, onward, share, direction, length, .. } in self.settled.iter().rev() {
            let (node, load) = (node as usize, loads[node as usize]);
            if load == 0.0 || direction == Vec2::ZERO || has(node, Cell::YIELDS) {
                continue;
            }
            let cover = &mut traffic[window.cell_of(node)];
            *cover = cover.max(load * length * per_area);
            for (next, load) in
                [(onward[0] as usize, load * share), (onward[1] as usize, load * (1.0 - share))]
            {
                loads[next] += load;
                if has(next, Cell::HOME) && !has(node, Cell::HOME) {
                    entry += (goal - window.point(next)).normalize_or_zero() * load;
                    entering += load;
                }
            }
        }
        self.smooth(traffic, (SMOOTHING * (2.0 * radius / window.grid.cell).min(3.0)) as usize);
        // A front that is as wide as the patch still comes from one side.
        (entering > 0.0).then(|| entry / entry.length().max(0.6 * entering))
    }

    /// Evens out the `traffic` of the cells, but not through walls, and writes it to the chart.
    fn smooth(&mut self, mut traffic: Vec<f32>, rounds: usize) {
        let (moves, width) = (&self.window.moves, self.window.grid.size.x as usize);
        let rows = || (width..moves.len() - width).step_by(width);
        let mut next = traffic.clone();
        let used = Vec::from_iter(rows().filter_map(|row| {
            let cells = &traffic[row..row + width];
            Some((
                row / width,
                cells.iter().position(|&cover| cover > 0.0)?,
                cells.iter().rposition(|&cover| cover > 0.0)?,
            ))
        }));
        let mut spans = vec![(width, 0); moves.len() / width];
        for (y, first, last) in used {
            let near = y.saturating_sub(rounds).max(1)..(y + rounds + 1).min(spans.len() - 1);
            spans[near].iter_mut().for_each(|span| *span = (span.0.min(first), span.1.max(last)));
        }
        let spans = spans.into_iter().enumerate().filter(|(_, (first, last))| first <= last);
        let spans = Vec::from_iter(spans.map(|(y, (first, last))| {
            y * width + first.saturating_sub(rounds).max(1)
                ..y * width + (last + rounds + 1).min(width - 1)
        }));
        let grid = self.window.grid;
        let ends =
            spans.iter().flat_map(|span| [span.start, span.end].map(|cell| grid.centre(cell)));
        if !spans.is_empty() {
            let [low, high] = corners_of(ends);
            self.chart.traffic_bounds = [low - grid.cell, high + grid.cell];
        }
        for _ in 0..rounds {
            for span in &spans {
                let from =
                    |shift: isize| &traffic[span.start.wrapping_add_signed(shift)..][..span.len()];
                let (own, beside) = (from(0), [1, -1, width as isize, -(width as isize)].map(from));
                for (place, (next, moves)) in
                    next[span.clone()].iter_mut().zip(&moves[span.clone()]).enumerate()
                {
                    let side = |number: usize| {
                        if moves >> number & 1 == 1 { beside[number][place] } else { own[place] }
                    };
                    *next = (own[place] + side(0) + side(1) + side(2) + side(3)) * 0.2;
                }
            }
            std::mem::swap(&mut traffic, &mut next);
        }
        spans
            .into_iter()
            .flatten()
            .for_each(|cell| self.chart.cells.0[cell].set_traffic(traffic[cell]));
    }
}
