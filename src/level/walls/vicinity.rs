//! Ruling obstacles out for many agents at once. Rows lie in the order of the index, so one walk of
//! the tree serves a run of them. This only saves time, and changes no result.

use std::ops::ControlFlow::{Break, Continue};
use std::ops::Range;

use glam::Vec3;

use super::Walls;
use crate::level::shapes::{Bounds, skin_at};

/// With more pieces than this near a run of rows, each agent does better to walk the tree.
const MOST_PIECES: usize = 48;

/// The boxes of the pieces that are near some agents.
#[derive(Default)]
pub(crate) struct Vicinity {
    boxes: Vec<Bounds>,
}

impl Vicinity {
    /// Lists the pieces of `walls`' obstacles that overlap an `area`. Returns whether there are any.
    pub fn survey(&mut self, walls: &Walls<'_>, area: Bounds) -> bool {
        self.boxes.clear();
        let Some(solids) = walls.solids else { return false };
        let area = area.grown(4.0 * (skin_at(area.min) + skin_at(area.max)));
        // An agent that has crossed a seam has been outside the box round its two ends.
        let area = if walls.arena.period.is_some_and(|period| area.size().cmpgt(0.5 * period).any())
        {
            Bounds::at(Vec3::ZERO).grown(f32::MAX)
        } else {
            area
        };
        for shift in walls.arena.images(solids.bounds(), area) {
            let near = area.shifted(-shift);
            let listed = solids.visit(None, &|bounds| bounds.overlaps(near), |piece, _| {
                self.boxes.push(piece.bounds().shifted(shift));
                if self.boxes.len() > MOST_PIECES { Break(()) } else { Continue(()) }
            });
            if listed.is_break() {
                self.boxes = vec![area];
                break;
            }
        }
        !self.boxes.is_empty()
    }

    /// `walls` for a point of that area, without the obstacles if none is within `reach` of it.
    #[inline]
    pub fn narrow<'a>(&self, walls: Walls<'a>, point: Vec3, reach: f32) -> Walls<'a> {
        let area = Bounds::at(point).grown(reach + 2.0 * skin_at(point));
        let is_near = self.boxes.iter().fold(false, |any, bounds| any | bounds.overlaps(area));
        if is_near { walls } else { walls.without_obstacles() }
    }
}

impl Walls<'_> {
    /// Whether the box round some piece of an obstacle overlaps `area`.
    pub fn are_in(&self, area: Bounds) -> bool {
        let area = area.grown(4.0 * (skin_at(area.min) + skin_at(area.max)));
        self.solids.is_some_and(|solids| {
            self.arena.images(solids.bounds(), area).any(|shift| {
                let near = area.shifted(-shift);
                solids.visit(None, &|bounds| bounds.overlaps(near), |_, _| Break(())).is_break()
            })
        })
    }

    /// Whether no wall of a 2D world touches a square.
    pub(in crate::level) fn are_clear_of(&self, square: Bounds) -> bool {
        let (middle, reach) = (square.centre(), 0.5 * square.size().x);
        self.tiles.is_none_or(|tiles| tiles.clearance(middle) >= reach)
            && self.without_tiles().along([middle; 2], reach, |_, _| Break(())).is_continue()
    }

    /// A distance from `point` within which there is no wall. It looks no further than `reach`.
    pub fn clearance(&self, point: Vec3, reach: f32) -> f32 {
        let to_tile = self.tiles.map_or(reach, |tiles| tiles.clearance(point).min(reach));
        let to_obstacle =
            self.without_tiles().nearest(point, to_tile.min(crate::limits::MAGNITUDE));
        to_obstacle.map_or(to_tile, |hit| hit.distance - skin_at(point)).max(0.0)
    }
}

impl Bounds {
    /// The box round some rows of a vector column.
    pub fn of_columns(axes: &[impl AsRef<[f32]>], rows: Range<usize>) -> Self {
        let mut bounds = Self::at(Vec3::ZERO);
        for (axis, values) in axes.iter().enumerate() {
            (bounds.min[axis], bounds.max[axis]) = range_of(&values.as_ref()[rows.clone()]);
        }
        bounds
    }
}

/// The least and the greatest, by a loop that the compiler can vectorise.
fn range_of(values: &[f32]) -> (f32, f32) {
    let least = |a: f32, b: f32| if b < a { b } else { a };
    let most = |a: f32, b: f32| if b > a { b } else { a };
    let (runs, rest) = values.as_chunks::<8>();
    let (mut low, mut high) = ([f32::INFINITY; 8], [f32::NEG_INFINITY; 8]);
    for run in runs {
        for lane in 0..8 {
            (low[lane], high[lane]) = (least(low[lane], run[lane]), most(high[lane], run[lane]));
        }
    }
    let rest = rest.iter().copied();
    (
        low.into_iter().chain(rest.clone()).fold(f32::INFINITY, least),
        high.into_iter().chain(rest).fold(f32::NEG_INFINITY, most),
    )
}
