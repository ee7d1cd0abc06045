//! The obstacles near one place, listed once for many questions. Rows lie in the order of the index,
//! so one list serves a run of them. This only saves time, and changes no result.

use std::ops::ControlFlow::{Break, Continue};
use std::ops::Range;

use glam::{Vec3, Vec4};

use super::{Sweep, Walls};
use crate::level::shapes::{Bounds, ObstacleId, Piece, skin_at};

/// With more pieces than this, it is quicker to walk the tree.
const MOST_PIECES: usize = 60;

/// Every piece whose box overlaps an area.
pub(crate) struct Vicinity {
    area: Bounds,
    /// The lowest and the highest corners of the pieces' boxes, by axis, four pieces at a time.
    boxes: Vec<[[Vec4; 3]; 2]>,
    pieces: Vec<(Piece, ObstacleId)>,
}

impl Default for Vicinity {
    fn default() -> Self {
        Self { area: Bounds::EMPTY, boxes: Vec::new(), pieces: Vec::new() }
    }
}

impl Vicinity {
    /// Lists the pieces of `walls`' obstacles that overlap an `area`. Returns whether there are any.
    pub fn survey(&mut self, walls: &Walls<'_>, area: Bounds) -> bool {
        self.area = area.grown(4.0 * (skin_at(area.min) + skin_at(area.max)));
        self.boxes.clear();
        self.pieces.clear();
        let Some(solids) = walls.solids else { return false };
        self.boxes.reserve(MOST_PIECES / 4 + 1);
        self.pieces.reserve(MOST_PIECES / 4);
        for shift in walls.arena.images(solids.bounds(), self.area) {
            let near = self.area.shifted(-shift);
            let listed =
                solids.visit(None, &|bounds| bounds.overlaps(near), |bounds, piece, id| {
                    self.add(bounds.shifted(shift), piece.shifted(shift), id);
                    if self.pieces.len() > MOST_PIECES { Break(()) } else { Continue(()) }
                });
            if listed.is_break() {
                self.area = Bounds::EMPTY;
                return true;
            }
        }
        !self.boxes.is_empty()
    }

    #[inline]
    fn add(&mut self, bounds: Bounds, piece: Piece, id: ObstacleId) {
        let place = self.pieces.len();
        if place.is_multiple_of(4) {
            self.boxes.push([[Vec4::INFINITY; 3], [Vec4::NEG_INFINITY; 3]]);
        }
        let [min, max] = &mut self.boxes[place / 4];
        for axis in 0..3 {
            (min[axis][place % 4], max[axis][place % 4]) = (bounds.min[axis], bounds.max[axis]);
        }
        self.pieces.push((piece, id));
    }

    /// One bit for each piece whose box overlaps the area of a `sweep` and may be in its way, if it
    /// has all such pieces.
    #[inline]
    pub(super) fn sieve(&self, sweep: &Sweep) -> Option<u64> {
        let Sweep { area, start, across, spread, slack } = *sweep;
        let four = |[min, max]: &[[Vec4; 3]; 2]| {
            let overlaps = |axis: usize| {
                min[axis].cmple(Vec4::splat(area.max[axis]))
                    & max[axis].cmpge(Vec4::splat(area.min[axis]))
            };
            let aside = |axis: usize| ((min[axis] + max[axis]) * 0.5 - start[axis]) * across[axis];
            let room = (max[0] - min[0]) * spread.x + (max[1] - min[1]) * spread.y + slack;
            (overlaps(0) & overlaps(1) & overlaps(2) & (aside(0) + aside(1)).abs().cmple(room))
                .bitmask()
        };
        let bits =
            || self.boxes.iter().rev().fold(0, |bits, boxes| bits << 4 | u64::from(four(boxes)));
        (self.area.holds(area.min) & self.area.holds(area.max)).then(bits)
    }

    #[inline]
    pub(super) fn piece(&self, place: u32) -> (Piece, ObstacleId) {
        self.pieces[place as usize]
    }

    /// Whether it is sure that no obstacle is within `reach` of `point`.
    #[inline]
    pub fn is_clear(&self, point: Vec3, reach: f32) -> bool {
        self.sieve(&Sweep::new(point, point, reach + skin_at(point))) == Some(0)
    }
}

impl<'a> Walls<'a> {
    /// The same walls, which answer sooner within a `vicinity`.
    #[inline]
    pub fn within(self, vicinity: &'a Vicinity) -> Self {
        Self { vicinity: Some(vicinity), ..self }
    }

    /// Whether no wall of a 2D world touches a square.
    pub(in crate::level) fn are_clear_of(&self, square: Bounds) -> bool {
        let (middle, reach) = (square.centre(), 0.5 * square.size().x);
        self.tiles.is_none_or(|tiles| tiles.clearance(middle.truncate()) >= reach)
            && self.without_tiles().along([middle; 2], reach, |_, _| Break(())).is_continue()
    }

    /// What lies within `reach` of `point`, or `None` if nothing does.
    pub fn outlook(&self, point: Vec3, reach: f32) -> Option<Outlook> {
        let (nearest, skin) = (self.nearest(point, reach)?, skin_at(point));
        let (normal, mut clear) = (nearest.normal, reach);
        let depth = (nearest.distance - 2.0 * skin).max(0.0);
        let _ = self.along([point; 2], reach, |piece, _| {
            if depth == 0.0 || piece.furthest_along(normal, point) > -depth - skin {
                clear = clear.min(piece.gap(point).distance - skin);
            }
            Continue(())
        });
        Some(Outlook { normal, depth, clear: clear.max(0.0) })
    }
}

/// No wall lies nearer to a point than `clear`, unless it is more than `depth` behind the point, as
/// seen along `normal`.
pub(crate) struct Outlook {
    pub normal: Vec3,
    pub depth: f32,
    pub clear: f32,
}

impl Bounds {
    /// The box round some rows of a vector column.
    #[inline]
    pub fn of_columns(axes: &[impl AsRef<[f32]>], rows: Range<usize>) -> Self {
        let mut bounds = Self::at(Vec3::ZERO);
        for (axis, values) in axes.iter().enumerate() {
            (bounds.min[axis], bounds.max[axis]) = range_of(&values.as_ref()[rows.clone()]);
        }
        bounds
    }
}

/// The least and the greatest.
#[inline]
fn range_of(values: &[f32]) -> (f32, f32) {
    let least = |a: f32, b: f32| if b < a { b } else { a };
    let most = |a: f32, b: f32| if b > a { b } else { a };
    let (runs, rest) = values.as_chunks::<4>();
    let (low, high) =
        runs.iter().fold((Vec4::INFINITY, Vec4::NEG_INFINITY), |(low, high), &run| {
            (low.min(run.into()), high.max(run.into()))
        });
    let rest = rest.iter().copied();
    (rest.clone().fold(low.min_element(), least), rest.fold(high.max_element(), most))
}
