//! The ground at the end of a chart: the nearest to a point by walking distance, with room for all.

use glam::Vec2;

use super::census::Census;
use super::fast_marching::FastMarching;
use super::flow::{Ending, radius_of};
use super::party::{PACKING_AT_REST, Party};
use crate::level::Window;

/// Ground is taken once bodies that stand cover this part of it.
const TAKEN: f32 = 0.4;

/// A way that is wider than this many radii is no door.
const WIDEST_DOOR: f32 = 10.0;

/// How much longer a member would walk, to get one length further into the patch. The first march
/// straight in. Once some stand, the next go round them to the far side, so that it fills evenly.
/// The last few take the nearest ground that is free.
const TILT_OF_THE_FIRST: f32 = 1.1;
const TILT_OF_THE_NEXT: f32 = 2.5;
const TILT_OF_THE_LAST: f32 = 0.9;

/// On the way there, it is only just enough to lead on. More would draw a block to a point.
const TILT_ON_THE_WAY: f32 = 1.01;

/// The last few are those whose own patch would have this part of the whole one's radius.
const LAST_FEW: f32 = 0.35;

/// The middle of the ground that one party needs, and how much that is.
#[derive(Clone, Copy)]
pub(super) struct Claim {
    pub node: usize,
    pub room: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Plot {
    pub node: usize,
    /// How many cells it is from a claim's middle, by walking.
    depth: f32,
    is_free: bool,
}

pub(super) struct Patch<'a> {
    window: &'a Window,
    middle: Vec2,
    pub plots: Vec<Plot>,
}

impl<'a> Patch<'a> {
    /// The plots round the claims, until the free ones have the room that is claimed. Bodies that
    /// stand take up room, if there is a `census`. It is no smaller than the `last`, or the last
    /// members to come would chase its edge.
    pub fn new(
        window: &'a Window,
        claims: &[Claim],
        census: Option<&Census>,
        last: Ending,
        radius: f32,
    ) -> Self {
        let cell = window.grid.cell;
        let cells = |claim: &Claim| radius_of(claim.room) / cell;
        let widest = claims.iter().map(cells).fold(0.0, f32::max);
        let mut march = FastMarching::new(
            window,
            claims.iter().map(|claim| (claim.node, widest - cells(claim))),
        );
        // A crowd spills through a door only when the room that it is in is full.
        let size = widest.max(last.extent / cell);
        let door = size.min(WIDEST_DOOR * radius / cell) as usize;
        let mut is_door = vec![false; window.len()];

        let (mut plots, mut needed) =
            (Vec::new(), claims.iter().map(|claim| claim.room).sum::<f32>());
        loop {
            let next = march.next(|node, _, _| {
                is_door[node] = window.is_narrow(node, door);
                if is_door[node] { 1.0 + size.min(100.0) } else { 1.0 }
            });
            let Some(next) = next.filter(|next| needed > 0.0 || next.time * cell < last.depth)
            else {
                break;
            };
            // Nor does it stand in the mouth of one.
            let (node, width) = (next.node as usize, window.grid.size.x as usize);
            let beside = [node + 1, node.wrapping_sub(1), node + width, node.wrapping_sub(width)];
            if !plots.is_empty()
                && !is_door[node]
                && beside.iter().any(|&other| is_door.get(other) == Some(&true))
            {
                continue;
            }
            let cover = census.map_or(0.0, |census| census.at(window.cell_of(node)).standing);
            if cover < TAKEN && node < window.moves.len() {
                needed -= cell * cell * (1.0 - cover / PACKING_AT_REST);
            }
            plots.push(Plot { node, depth: next.time, is_free: cover < TAKEN });
        }
        Self { window, middle: window.point(claims[0].node), plots }
    }

    /// How far it goes from its middle as the crow flies.
    pub fn extent(&self) -> f32 {
        let distances =
            self.plots.iter().map(|plot| self.window.point(plot.node).distance(self.middle));
        distances.fold(0.0, f32::max)
    }

    /// The same by walking.
    pub fn depth(&self) -> f32 {
        self.plots.iter().map(|plot| plot.depth).fold(0.0, f32::max) * self.window.grid.cell
    }

    /// The free plots, with times that fall along the `entry` by which the party comes. So it marches
    /// abreast, and the first go to the far side. If it `is_last`, its lines close in or fan out to
    /// the width of the patch.
    pub fn seeds(&self, party: &Party, entry: Vec2, is_last: bool) -> Vec<(usize, f32)> {
        let (cell, count) = (self.window.grid.cell, self.plots.len() as f32);
        let radius = radius_of(count * cell * cell);
        let van = party.van(3.0 * radius);
        let far = van.positions().map(|at| at.distance(self.middle)).sum::<f32>()
            / van.members.len() as f32;
        let excess = van.half_width(entry) / (0.9 * radius) - 1.0;
        let curvature = if is_last { excess / far.max(1.3 * radius) } else { 0.0 };

        let taken = self.plots.iter().filter(|plot| !plot.is_free).count() as f32 / count;
        let tilt = match party.breadth < LAST_FEW * radius {
            _ if !is_last => TILT_ON_THE_WAY,
            true => TILT_OF_THE_LAST,
            false => {
                TILT_OF_THE_FIRST + (TILT_OF_THE_NEXT - TILT_OF_THE_FIRST) * (10.0 * taken).min(1.0)
            }
        };
        let time = |plot: &Plot| {
            let offset = self.window.point(plot.node) - self.middle;
            let (along, aside) = (offset.dot(entry), offset.perp_dot(entry));
            let from_all_sides = (1.0 - entry.length()).max(0.0) * plot.depth;
            tilt * (from_all_sides + (0.5 * curvature * aside * aside - along) / cell)
        };
        let free = self.plots.iter().filter(|plot| plot.is_free);
        let least = free.clone().map(time).fold(f32::INFINITY, f32::min);
        free.map(|plot| (plot.node, time(plot) - least)).collect()
    }
}
