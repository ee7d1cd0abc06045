//! The obstacles near one place, listed once for many questions. Rows lie in the order of the index,
//! so one list serves a run of them. This only saves time, and changes no result.

use std::ops::ControlFlow::{Break, Continue};
use std::ops::Range;

use glam::{Vec3, Vec4};

use super::Walls;
use crate::level::shapes::{Bounds, ObstacleId, Piece, skin_at};

/// With more pieces than this, it is quicker to walk the tree.
const MOST_PIECES: usize = 40;

/// Every piece whose box overlaps an area.
pub(crate) struct Vicinity {
    area: Bounds,
    boxes: Vec<Bounds>,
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
        for shift in walls.arena.images(solids.bounds(), self.area) {
            let near = self.area.shifted(-shift);
            let listed =
                solids.visit(None, &|bounds| bounds.overlaps(near), |bounds, piece, id| {
                    self.boxes.push(bounds.shifted(shift));
                    self.pieces.push((piece.shifted(shift), id));
                    if self.boxes.len() > MOST_PIECES { Break(()) } else { Continue(()) }
                });
            if listed.is_break() {
                self.area = Bounds::EMPTY;
                return true;
            }
        }
        !self.boxes.is_empty()
    }

    /// One bit for each piece whose box is `wanted`, if it has all that overlap `area`.
    #[inline]
    pub(super) fn sieve(&self, area: Bounds, wanted: impl Fn(Bounds) -> bool) -> Option<u64> {
        let bits = || {
            self.boxes.iter().rev().fold(0, |bits, &bounds| bits << 1 | u64::from(wanted(bounds)))
        };
        (self.area.holds(area.min) & self.area.holds(area.max)).then(bits)
    }

    #[inline]
    pub(super) fn piece(&self, place: u32) -> (Piece, ObstacleId) {
        self.pieces[place as usize]
    }

    /// Whether it is sure that no obstacle is within `reach` of `point`.
    #[inline]
    pub fn is_clear(&self, point: Vec3, reach: f32) -> bool {
        let area = Bounds::at(point).grown(reach + 2.0 * skin_at(point));
        self.sieve(area, |bounds| bounds.overlaps(area)) == Some(0)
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
