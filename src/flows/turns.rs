//! Taking turns where a way is too narrow for two lanes. The flow that gives way backs out, and
//! waits beside the stream of the other.

use glam::Vec2;

use super::census::Census;
use super::chart::{Cell, Chart};
use super::drawing::Drawing;
use super::flow::Precedence;
use super::tolls::{Rival, Timetable};

/// A way is too narrow below this part of a party's breadth, within these numbers of radii.
const NARROW: f32 = 0.6;
const ALWAYS_NARROW: f32 = 6.0;
const NEVER_NARROW: f32 = 16.0;

/// Lanes have failed when those in a way of twice that width have lost this part of their speed.
const WEDGED: f32 = 0.68;

/// Members wait within this many radii of such a way, and this many breadths more. That holds
/// them all, so that none pushes the others in.
const FORECOURT_RADII: f32 = 12.0;
const FORECOURT_BREADTHS: f32 = 2.5;

/// A forecast with less cover than this is no stream.
const STREAM: f32 = 0.04;

impl Drawing<'_> {
    /// Stops a party of this `breadth` before each narrow way that a rival who goes first is coming
    /// through. Returns its own precedence.
    pub fn take_turns(
        &mut self,
        rivals: &[Rival<'_>],
        timetable: Timetable<'_>,
        census: &Census,
        breadth: f32,
    ) -> Precedence {
        let (window, flow) = (self.window, timetable.flow);
        let [least, most] = [ALWAYS_NARROW, NEVER_NARROW].map(|radii| radii * flow.errand.radius);
        let narrow = ((NARROW * breadth).clamp(least, most) / window.grid.cell).max(1.0) as usize;
        let within = |width: usize| {
            self.starts
                .iter()
                .map(|start| start.0)
                .filter(move |&node| window.is_narrow(node, width))
        };
        let inside = within(narrow).count() as u32;
        let first = Vec::from_iter(rivals.iter().copied().filter(|rival| rival.goes_first));
        if first.is_empty() {
            return Precedence { goes_on: true, inside };
        }
        let covers = within(2 * narrow).map(|node| census.at(window.cell_of(node)));
        let (count, slowed, moving) = covers.fold((0, 0.0, 0.0), |sums, cover| {
            (sums.0 + 1, sums.1 + cover.slowed, sums.2 + cover.moving)
        });
        let is_wedged = 4 * count > self.starts.len() && slowed > WEDGED * moving;
        let narrow = if is_wedged || !flow.precedence.goes_on { 2 * narrow } else { narrow };
        let forecourt = FORECOURT_RADII * flow.errand.radius + FORECOURT_BREADTHS * breadth;
        Precedence { goes_on: !self.give_way(&first, timetable, narrow, forecourt), inside }
    }

    /// Returns whether there is any way of no more than `narrow` cells that it must wait for.
    fn give_way(
        &mut self,
        first: &[Rival<'_>],
        timetable: Timetable<'_>,
        narrow: usize,
        forecourt: f32,
    ) -> bool {
        let (window, mut gives_way) = (self.window, false);
        // For each node, the length of its way to such a place.
        let mut until = vec![f32::INFINITY; window.len()];
        for settled in &self.settled {
            let (node, point) = (settled.node as usize, window.point(settled.node as usize));
            let stream = first
                .iter()
                .filter(|rival| rival.chart.treads_near([point; 2], 0.0))
                .find_map(|&rival| {
                    Some((
                        rival,
                        rival.chart.cell_at(point).filter(|cell| cell.traffic() > STREAM)?,
                    ))
                });
            let is_contested = stream.is_some_and(|(rival, cell)| {
                cell.direction().dot(settled.direction) < -0.5
                    && timetable.meeting(point, rival, cell) > 0.0
                    && window.is_narrow(node, narrow)
            });
            until[node] = if is_contested {
                0.0
            } else {
                until[settled.main()] + settled.length * window.grid.cell
            };
            if until[node] < forecourt {
                let cell = &mut self.chart.cells.0[window.cell_of(node)];
                cell.set_direction(match stream {
                    Some((_, cell)) if is_contested => cell.direction(),
                    Some((rival, cell)) => out_of_the_stream(rival.chart, cell, point),
                    None => Vec2::ZERO,
                });
                (cell.flags, gives_way) = (cell.flags | Cell::YIELDS, true);
            }
        }
        gives_way
    }
}

/// The direction in which to go with a stream, and over to its nearer edge.
fn out_of_the_stream(stream: &Chart, cell: Cell, point: Vec2) -> Vec2 {
    let (along, left) = (cell.direction(), cell.direction().perp());
    let traffic = |side: Vec2| {
        stream.cell_at(point + side * stream.grid.cell).map_or(u16::MAX, |cell| cell.traffic)
    };
    (along + if traffic(left) <= traffic(-left) { left } else { -left }).normalize_or_zero()
}
