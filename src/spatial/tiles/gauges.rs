//! Ways to tell how near some rows may be to a tile, a register of them at a time.

use super::boxes::ROUNDING;
use crate::math::lanes::*;
use crate::math::{Point, Real, Space, Vector};
use crate::spatial::Scene;

pub(super) trait Gauge<S: Simd, const D: usize> {
    /// No more than the square of the distance to the tile from each of the `points` at `row`.
    fn squared(&self, simd: S, scene: Scene<'_, D>, row: usize, points: Vectors<S, D>)
    -> Floats<S>;
}

/// Measures to the tile's box. With `BODIES` it does so from the edge of each row's body.
pub(super) struct ToBox<S: Simd, const D: usize, const SEAM: bool, const BODIES: bool>(
    pub Probe<S, D>,
);

impl<S: Simd, const D: usize, const SEAM: bool, const BODIES: bool> Gauge<S, D>
    for ToBox<S, D, SEAM, BODIES>
{
    #[inline(always)]
    fn squared(
        &self,
        simd: S,
        scene: Scene<'_, D>,
        row: usize,
        points: Vectors<S, D>,
    ) -> Floats<S> {
        let mut grown = self.0;
        if BODIES && let Some(radii) = scene.radii {
            grown.half += Vector([Floats::load(simd, radii, row); D]);
        }
        grown.to_points::<SEAM>(points)
    }
}

/// Measures to the nearest of the tile's own rows, which passes a fifth to a third fewer.
///
/// From the centre of the tile, `|q - p|²` is `|q|² - 2 q·p + |p|²`, which takes one multiply-add an axis.
/// That may be fused, since a candidate more or less changes no result.
pub(super) struct ToLanes<const D: usize, const SEAM: bool> {
    centre: Point<D>,
    /// Each lane's `-2 p` and `|p|²`.
    factors: [[f32; MAX_LANES]; D],
    squares: [f32; MAX_LANES],
    rounding: f32,
}

impl<const D: usize> ToLanes<D, false> {
    /// For the tile at `row` with these bounds, unless it could `reach` a row both ways round the world.
    #[inline(always)]
    pub fn new<S: Simd>(
        simd: S,
        scene: Scene<'_, D>,
        row: usize,
        (centre, half): (Point<D>, Point<D>),
        reach: f32,
    ) -> Option<Self> {
        let (space, extent) = (scene.space, half.length() + reach);
        if (0..D).any(|axis| half[axis] + reach > 0.49 * space.period[axis]) {
            return None;
        }
        let own =
            space.between(Vectors::splat(simd, centre), Vectors::load(simd, &scene.positions, row));
        let (live, none) = (first_lanes(simd, scene.len - row), own[0].constant(f32::INFINITY));
        let rounding = if space.wraps() { space.period.length() * ROUNDING } else { 0.0 };
        let mut gauge =
            Self { centre, factors: [[0.0; MAX_LANES]; D], squares: [0.0; MAX_LANES], rounding };
        for axis in 0..D {
            (own[axis] * -2.0).masked(live).store(&mut gauge.factors[axis], 0);
        }
        let squares = own.length_squared() + extent * extent * (-16.0 * ROUNDING);
        Floats::select(live, squares, none).store(&mut gauge.squares, 0);
        Some(gauge)
    }

    /// A reach with room for the rounding at a seam.
    #[inline(always)]
    pub fn widened(&self, reach: f32) -> f32 {
        if reach < 0.0 { reach } else { reach + self.rounding }
    }

    #[inline(always)]
    pub fn across_seams(self) -> ToLanes<D, true> {
        let Self { centre, factors, squares, rounding } = self;
        ToLanes { centre, factors, squares, rounding }
    }
}

impl<S: Simd, const D: usize, const SEAM: bool> Gauge<S, D> for ToLanes<D, SEAM> {
    #[inline(always)]
    fn squared(&self, simd: S, scene: Scene<'_, D>, _: usize, points: Vectors<S, D>) -> Floats<S> {
        let mut apart = points - Vectors::splat(simd, self.centre);
        for axis in (0..D).filter(|_| SEAM) {
            apart[axis] = scene.space.shortest_on(axis, apart[axis]);
        }
        let mut least = [Floats::splat(simd, f32::INFINITY); 2];
        for lane in 0..width::<S>() {
            let mut sum = Floats::splat(simd, self.squares[lane]).0;
            for axis in 0..D {
                sum = apart[axis].0.mul_add(self.factors[axis][lane], sum);
            }
            least[lane % 2] = if lane < 2 { Floats(sum) } else { least[lane % 2].min(Floats(sum)) };
        }
        least[0].min(least[1]) + apart.length_squared()
    }
}

/// One box in every lane, which measures its squared distance to others.
#[derive(Clone, Copy)]
pub(super) struct Probe<S: Simd, const D: usize> {
    pub centre: Vectors<S, D>,
    pub half: Vectors<S, D>,
    pub period: Vectors<S, D>,
}

impl<S: Simd, const D: usize> Probe<S, D> {
    #[inline(always)]
    pub fn new(simd: S, space: &Space<D>, (centre, half): (Point<D>, Point<D>)) -> Self {
        Self {
            centre: Vectors::splat(simd, centre),
            half: Vectors::splat(simd, half),
            period: Vectors::splat(simd, space.period),
        }
    }

    #[inline(always)]
    fn to_points<const SEAM: bool>(self, points: Vectors<S, D>) -> Floats<S> {
        let mut gap = points - self.centre;
        for axis in 0..D {
            let mut apart = gap[axis].abs();
            if SEAM {
                apart = apart.min(self.period[axis] - apart);
            }
            gap[axis] = (apart - self.half[axis]).max(apart.constant(0.0));
        }
        gap.length_squared()
    }

    #[inline(always)]
    pub fn to_boxes<const SEAM: bool>(
        self,
        simd: S,
        centres: &[&[f32]; D],
        halves: &[&[f32]; D],
        first: usize,
    ) -> Floats<S> {
        let grown = Self { half: self.half + Vectors::load(simd, halves, first), ..self };
        grown.to_points::<SEAM>(Vectors::load(simd, centres, first))
    }
}
