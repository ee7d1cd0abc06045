//! What is solid to one agent, and the few questions that every pass asks of it. Tiles, obstacles
//! and the edges of a world are all convex pieces here.

mod room;
mod shadows;
mod slide;
mod steering;
mod vicinity;

use std::ops::ControlFlow::{self, Break, Continue};

use glam::{Vec2, Vec3};

pub(crate) use self::room::{Sides, Wall};
pub(super) use self::room::{about_as_near, distinct_sides};
pub(crate) use self::shadows::Shadows;
pub(super) use self::slide::is_short_step;
pub(crate) use self::vicinity::Vicinity;
use super::shapes::{Access, Bounds, Hit, ObstacleId, Piece, Solids, skin_at};
use super::tiles::Layer;
use crate::limits;
use crate::math::{Boundary, Point, Space};

/// A body fits where it has this part of its radius, which allows for rounding.
pub(super) const SNUG: f32 = 0.998;

/// A body that comes no nearer to a wall than this part of its radius slides past it.
const BRUSH: f32 = 0.9;

/// The shape of a world, without its number of dimensions.
#[derive(Clone, Copy, Default)]
pub(super) struct Arena {
    pub axes: usize,
    /// The size of a world that wraps, and of one that bounces.
    pub period: Option<Vec3>,
    pub enclosure: Option<Vec3>,
}

impl Arena {
    pub fn of<const D: usize>(space: &Space<D>) -> Self {
        let size =
            |boundary| space.size.filter(|_| space.boundary == boundary).map(|size| size.solid());
        Self { axes: D, period: size(Boundary::Wrap), enclosure: size(Boundary::Bounce) }
    }

    /// The shifts by which copies of `things` come to overlap `area`.
    #[inline]
    fn images(self, things: Bounds, area: Bounds) -> impl Iterator<Item = Vec3> {
        let period = self.period.unwrap_or(Vec3::ZERO);
        let count = if self.period.is_none() { 1 } else { 3_usize.pow(self.axes as u32) };
        let way = |digit: usize| [0.0, 1.0, -1.0][digit % 3];
        let shift = move |image: usize| match image {
            0 => Vec3::ZERO,
            _ => Vec3::new(way(image), way(image / 3), way(image / 9)) * period,
        };
        (0..count).map(shift).filter(move |&shift| things.shifted(shift).overlaps(area))
    }
}

/// A line with a margin round it, as boxes are tested against it.
#[derive(Clone, Copy)]
struct Sweep {
    area: Bounds,
    /// In the xy plane: its start, and a vector across it that is as long as it is.
    start: Vec2,
    across: Vec2,
    /// How far along that vector a box reaches for each unit of its size, and how far the margin does.
    spread: Vec2,
    slack: f32,
}

impl Sweep {
    #[inline]
    fn new(from: Vec3, to: Vec3, reach: f32) -> Self {
        let (reach, across) = (reach + skin_at(from), (to - from).truncate().perp());
        let area = Bounds { min: from.min(to), max: from.max(to) }.grown(reach);
        Self {
            area,
            start: from.truncate(),
            across,
            spread: across.abs() * 0.5001,
            slack: reach * across.length(),
        }
    }

    #[inline]
    fn may_meet(&self, bounds: Bounds) -> bool {
        let aside = self.across.dot(bounds.centre().truncate() - self.start).abs();
        bounds.overlaps(self.area)
            & (aside <= self.spread.dot(bounds.size().truncate()) + self.slack)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Walls<'a> {
    pub(super) tiles: Option<&'a Layer>,
    pub(super) solids: Option<&'a Solids>,
    pub(super) vicinity: Option<&'a Vicinity>,
    /// `None` if no obstacle opens to it.
    pub(super) pass: Option<Access>,
    pub(super) arena: Arena,
    /// That of the body which meets them.
    pub radius: f32,
}

impl Walls<'_> {
    /// Shows `meet` each piece that may be within `reach` of a line, in no fixed order.
    #[inline]
    pub(super) fn along(
        &self,
        line: [Vec3; 2],
        reach: f32,
        mut meet: impl FnMut(Piece, Option<ObstacleId>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if let Some(tiles) = self.tiles {
            tiles
                .along(line[0].truncate(), line[1].truncate(), reach, |piece| meet(piece, None))?;
        }
        if self.solids.is_some() { self.along_solids(line, reach, &mut meet) } else { Continue(()) }
    }

    fn along_solids(
        &self,
        [from, to]: [Vec3; 2],
        reach: f32,
        meet: &mut dyn FnMut(Piece, Option<ObstacleId>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let Some(solids) = self.solids else { return Continue(()) };
        let sweep = Sweep::new(from, to, reach);
        let listed = self.vicinity.and_then(|near| Some((near, near.sieve(&sweep)?)));
        if let Some((vicinity, mut bits)) = listed {
            while bits != 0 {
                let (piece, id) = vicinity.piece(bits.trailing_zeros());
                bits &= bits - 1;
                if !solids.admits(id, self.pass) {
                    meet(piece, Some(id))?;
                }
            }
        } else {
            for shift in self.arena.images(solids.bounds(), sweep.area) {
                let sweep = Sweep {
                    area: sweep.area.shifted(-shift),
                    start: (from - shift).truncate(),
                    ..sweep
                };
                let wanted = |bounds| sweep.may_meet(bounds);
                solids.visit(self.pass, &wanted, |_, piece, id| {
                    meet(piece.shifted(shift), Some(id))
                })?;
            }
        }
        if self.arena.enclosure.is_none() {
            return Continue(());
        }
        self.edges()
            .filter(|edge| edge.bounds().overlaps(sweep.area))
            .try_for_each(|edge| meet(edge, None))
    }

    /// In a world that bounces, the blocks that keep the body's centre inside.
    fn edges(&self) -> impl Iterator<Item = Piece> {
        let (everywhere, axes) =
            (Bounds::at(Vec3::ZERO).grown(8.0 * limits::MAGNITUDE), self.arena.axes);
        self.arena.enclosure.into_iter().flat_map(move |size| {
            let radius = self.least_gap(size);
            (0..axes).flat_map(move |axis| {
                let (mut below, mut above) = (everywhere, everywhere);
                (below.max[axis], above.min[axis]) = (-radius, size[axis] + radius);
                [below, above].map(Piece::Block)
            })
        })
    }

    /// The nearest piece to `point`, if there is one within `reach`.
    #[inline]
    pub fn nearest(&self, point: Vec3, reach: f32) -> Option<Hit> {
        if self.is_plainly_clear(point, reach) {
            return None;
        }
        let mut nearest = None;
        let _ = self.along([point; 2], reach, |piece, _| {
            nearest =
                Hit::nearer(nearest, Some(piece.gap(point)).filter(|gap| gap.distance < reach));
            Continue(())
        });
        nearest
    }

    /// The nearest piece within `reach` of `point` on the side that `left` points to, and the
    /// nearest on the other.
    #[inline]
    pub fn flanks(&self, point: Vec3, left: Vec3, reach: f32) -> [Option<Hit>; 2] {
        let mut flanks = [None; 2];
        if !self.is_plainly_clear(point, reach) {
            let _ = self.along([point; 2], reach, |piece, _| {
                let gap = piece.gap(point);
                let side = &mut flanks[usize::from(gap.normal.dot(left) > 0.0)];
                *side = Hit::nearer(*side, Some(gap).filter(|gap| gap.distance < reach));
                Continue(())
            });
        }
        flanks
    }

    /// Whether one glance shows that nothing is within `reach` of `point`.
    #[inline]
    pub fn is_plainly_clear(&self, point: Vec3, reach: f32) -> bool {
        self.solids.is_none()
            && self.tiles.is_none_or(|tiles| tiles.clearance(point.truncate()) >= reach)
    }

    /// Where a ball of radius `margin` that goes along the unit vector `direction` first touches
    /// a piece, and that piece.
    fn cast(&self, from: Vec3, direction: Vec3, length: f32, margin: f32) -> Option<(Hit, Piece)> {
        let mut first: Option<(Hit, Piece)> = None;
        let _ = self.along([from, from + direction * length], margin, |piece, _| {
            if let Some(hit) = piece.cast(from, direction, length, margin)
                && first.is_none_or(|(first, _)| hit.is_before(first))
            {
                first = Some((hit, piece));
            }
            Continue(())
        });
        first
    }

    /// Where the line from `from` by `apart` first meets a wall.
    pub fn ray(&self, from: Vec3, apart: Vec3) -> Option<Hit> {
        let (length, direction) = (apart.length(), apart.normalize_or(Vec3::X));
        let tile = self.tiles.and_then(|tiles| tiles.ray(from, direction, length));
        let solid =
            self.solids.and_then(|_| self.without_tiles().cast(from, direction, length, 0.0));
        Hit::nearer(tile, solid.map(|(hit, _)| hit))
    }

    /// Whether none of them lies between two points.
    pub fn sees<const D: usize>(&self, from: Point<D>, to: Point<D>, space: &Space<D>) -> bool {
        let is_open = self.tiles.is_none() && self.solids.is_none();
        is_open || self.ray(from.solid(), space.between(from, to).solid()).is_none()
    }

    /// Whether the body can go straight from one point of a 2D world to another. It may brush a
    /// wall on one side, if it has that much to spare on the other.
    pub(super) fn passes(&self, from: Vec2, to: Vec2) -> bool {
        let line = [from.extend(0.0), to.extend(0.0)];
        if self.tiles.is_some_and(|tiles| tiles.is_wall(from) || tiles.is_wall(to)) {
            return false;
        }
        let radius = self.radius.max(0.5 * skin_at(line[0]));
        let reach = (2.0 - BRUSH) * radius;
        let mut room = [reach; 2];
        let blocked = self.along(line, reach, |piece, _| {
            let beside = piece.beside(from, to);
            let side = &mut room[usize::from(beside < 0.0)];
            *side = side.min(beside.abs());
            let fits = *side >= BRUSH * radius && room[0] + room[1] >= 2.0 * SNUG * radius;
            if fits { Continue(()) } else { Break(()) }
        });
        blocked.is_continue()
    }

    /// The least room that a body at `point` needs round its centre.
    pub(super) fn tightest(&self, point: Vec2) -> f32 {
        BRUSH * self.radius.max(0.5 * skin_at(point.extend(0.0)))
    }

    /// The obstacles within `reach` of `point`, some more than once, and how far each is.
    pub fn obstacles_near(&self, point: Vec3, reach: f32, mut meet: impl FnMut(ObstacleId, f32)) {
        let _ = self.along_solids([point; 2], reach, &mut |piece, id| {
            let distance = piece.gap(point).distance;
            id.filter(|_| distance <= reach).into_iter().for_each(|id| meet(id, distance));
            Continue(())
        });
    }

    /// The same walls for a body that may not brush them.
    pub(super) fn without_brushing(&self) -> Self {
        Self { radius: self.radius * (SNUG / BRUSH), ..*self }
    }

    /// Whether `point` is inside something solid, or on its very surface.
    pub fn covers(&self, point: Vec3) -> bool {
        self.tiles.is_some_and(|tiles| tiles.is_wall(point.truncate()))
            || self.obstacle_at(point).is_some()
            || self.edges().any(|edge| edge.gap(point).distance < 0.0)
    }

    /// The newest obstacle that covers `point`.
    pub fn obstacle_at(&self, point: Vec3) -> Option<ObstacleId> {
        let solids = self.solids?;
        let images = self
            .arena
            .images(solids.bounds(), Bounds::at(point))
            .filter(|&shift| shift != Vec3::ZERO);
        let mut newest = images
            .chain([Vec3::ZERO])
            .filter_map(|shift| solids.fill_at(point - shift, self.pass))
            .max();
        let _ = self.along_solids([point; 2], 0.0, &mut |piece, id| {
            newest = newest.max(id.filter(|_| piece.gap(point).distance <= 0.0));
            Continue(())
        });
        newest
    }

    #[inline]
    pub(super) fn without_tiles(&self) -> Self {
        Self { tiles: None, ..*self }
    }

    /// The same without the obstacles.
    #[inline]
    pub fn without_obstacles(&self) -> Self {
        Self { solids: None, ..*self }
    }

    /// The same without the edges of a world that bounces.
    #[inline]
    pub fn without_edges(&self) -> Self {
        Self { arena: Arena { enclosure: None, ..self.arena }, ..*self }
    }
}
