//! SIMD registers as the kernels see them: one lane an agent, as wide as the processor is.

use std::ops::{Add, Div, Mul, Neg, Sub};

pub(crate) use fearless_simd::prelude::*;

use super::{Point, Real, Vector};

/// The narrowest register of any instruction set, in lanes.
pub(crate) const MIN_LANES: usize = 4;

/// The widest register of any instruction set, in lanes.
pub(crate) const MAX_LANES: usize = 16;

pub(crate) type Ints<S> = <S as Simd>::i32s;
pub(crate) type Mask<S> = <S as Simd>::mask32s;

/// One `f32` a lane.
#[derive(Clone, Copy)]
pub(crate) struct Floats<S: Simd>(pub S::f32s);

/// One vector a lane.
pub(crate) type Vectors<S, const D: usize> = Vector<Floats<S>, D>;

/// Lanes in a register, and so rows in a tile.
#[inline(always)]
pub(crate) const fn width<S: Simd>() -> usize {
    S::f32s::LEN
}

/// [`width`], where the token's type has no name.
#[inline(always)]
pub(crate) fn width_of<S: Simd>(_: S) -> usize {
    width::<S>()
}

#[inline(always)]
pub(crate) fn load_ints<S: Simd>(simd: S, column: &[u32], row: usize) -> Ints<S> {
    Ints::<S>::from_slice(simd, bytemuck::cast_slice(&column[row..row + width::<S>()]))
}

#[inline(always)]
pub(crate) fn store_ints<S: Simd>(_: S, ints: Ints<S>, column: &mut [u32], row: usize) {
    ints.store_slice(bytemuck::cast_slice_mut(&mut column[row..row + width::<S>()]));
}

/// The same columns, with the compiler shown that one bounds check serves them all.
#[inline(always)]
pub(crate) fn same_length<T, const D: usize>(mut columns: [&[T]; D]) -> [&[T]; D] {
    for axis in 1..D {
        columns[axis] = &columns[axis][..columns[0].len()];
    }
    columns
}

/// 0, 1, 2 and so on.
#[inline(always)]
pub(crate) fn lane_numbers<S: Simd>(simd: S) -> Ints<S> {
    const LANE: [u32; MAX_LANES] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
    load_ints(simd, &LANE, 0)
}

/// The first `count` lanes.
#[inline(always)]
pub(crate) fn first_lanes<S: Simd>(simd: S, count: usize) -> Mask<S> {
    lane_numbers(simd).simd_lt(count.min(MAX_LANES) as i32)
}

/// A number for each lane, picked from the entry of `table` that its kind names.
#[inline(always)]
pub(crate) fn by_kind<S: Simd, T>(
    simd: S,
    kinds: &[u32],
    table: &[T],
    pick: impl Fn(&T) -> f32,
) -> Floats<S> {
    let kinds = &kinds[..width::<S>()];
    if load_ints(simd, kinds, 0).simd_eq(kinds[0] as i32).all_true() {
        return Floats::splat(simd, pick(&table[kinds[0] as usize]));
    }
    let mut values = [0.0; MAX_LANES];
    for (value, &kind) in values.iter_mut().zip(kinds) {
        *value = pick(&table[kind as usize]);
    }
    Floats::load(simd, &values, 0)
}

/// The lanes whose bits are set.
#[inline(always)]
pub(crate) fn mask_of<S: Simd>(simd: S, lanes: u16) -> Mask<S> {
    Mask::<S>::from_bitmask(simd, lanes.into())
}

/// The numbers of the bits that are set.
#[inline(always)]
pub(crate) fn set_lanes(mut lanes: u16) -> impl ExactSizeIterator<Item = usize> + Clone {
    (0..lanes.count_ones()).map(move |_| {
        let lane = lanes.trailing_zeros() as usize;
        lanes &= lanes - 1;
        lane
    })
}

/// The same for any number of bits.
#[inline(always)]
pub(crate) fn set_bits(words: &[u64]) -> impl Iterator<Item = usize> {
    let (mut next, mut bits) = (0, 0_u64);
    std::iter::from_fn(move || {
        while bits == 0 {
            (bits, next) = (*words.get(next)?, next + 1);
        }
        let place = (next - 1) * 64 + bits.trailing_zeros() as usize;
        bits &= bits - 1;
        Some(place)
    })
}

/// One bit for each lane that is set.
#[inline(always)]
pub(crate) fn bits<S: Simd>(mask: Mask<S>) -> u16 {
    mask.to_bitmask() as u16
}

impl<S: Simd> Floats<S> {
    #[inline(always)]
    pub fn splat(simd: S, value: f32) -> Self {
        Self(S::f32s::splat(simd, value))
    }

    #[inline(always)]
    pub fn load(simd: S, column: &[f32], row: usize) -> Self {
        Self(S::f32s::from_slice(simd, &column[row..row + width::<S>()]))
    }

    #[inline(always)]
    pub fn store(self, column: &mut [f32], row: usize) {
        self.0.store_slice(&mut column[row..row + width::<S>()]);
    }

    /// The value of one `lane`, in every lane.
    #[inline(always)]
    pub fn spread(&self, lane: usize) -> Self {
        Self::splat(self.0.token(), self.0.as_slice()[lane])
    }

    #[inline(always)]
    pub fn from_ints(ints: Ints<S>) -> Self {
        Self(ints.to_float())
    }

    /// Rounds toward zero. Lanes that do not fit differ between targets, so mask them out.
    #[inline(always)]
    pub fn truncate(self) -> Ints<S> {
        self.0.to_int()
    }

    #[inline(always)]
    pub fn within(self, limit: Self) -> Mask<S> {
        self.0.simd_le(limit.0)
    }

    /// The hardware's minimum: for bounds, where the sign of a zero cannot reach a result.
    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self(self.0.min(other.0))
    }

    /// The hardware's maximum; see [`Self::min`].
    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }
}

impl<S: Simd, const D: usize> Vectors<S, D> {
    #[inline(always)]
    pub fn splat(simd: S, point: Point<D>) -> Self {
        let mut lanes = Self([Floats::splat(simd, 0.0); D]);
        for axis in 0..D {
            lanes[axis] = Floats::splat(simd, point[axis]);
        }
        lanes
    }

    #[inline(always)]
    pub fn load(simd: S, columns: &[impl AsRef<[f32]>; D], row: usize) -> Self {
        let mut lanes = Self([Floats::splat(simd, 0.0); D]);
        for axis in 0..D {
            lanes[axis] = Floats::load(simd, columns[axis].as_ref(), row);
        }
        lanes
    }

    /// One row's vector in every lane.
    #[inline(always)]
    pub fn broadcast(simd: S, columns: &[&[f32]; D], row: usize) -> Self {
        let mut lanes = Self([Floats::splat(simd, 0.0); D]);
        for axis in 0..D {
            lanes[axis] = Floats::splat(simd, columns[axis][row]);
        }
        lanes
    }

    #[inline(always)]
    pub fn store(self, columns: &mut [impl AsMut<[f32]>; D], row: usize) {
        for axis in 0..D {
            self[axis].store(columns[axis].as_mut(), row);
        }
    }
}

macro_rules! operator {
    ($name:ident, $method:ident) => {
        impl<S: Simd> $name for Floats<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        impl<S: Simd> $name<f32> for Floats<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                Self(self.0.$method(other))
            }
        }
    };
}

operator!(Add, add);
operator!(Sub, sub);
operator!(Mul, mul);
operator!(Div, div);

impl<S: Simd> Neg for Floats<S> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl<S: Simd> Real for Floats<S> {
    type Mask = Mask<S>;

    #[inline(always)]
    fn constant(self, value: f32) -> Self {
        Self::splat(self.0.token(), value)
    }
    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }
    #[inline(always)]
    fn abs(self) -> Self {
        Self(self.0.abs())
    }
    #[inline(always)]
    fn floor(self) -> Self {
        Self(self.0.floor())
    }
    #[inline(always)]
    fn below(self, other: Self) -> Mask<S> {
        self.0.simd_lt(other.0)
    }
    #[inline(always)]
    fn select(mask: Mask<S>, yes: Self, no: Self) -> Self {
        Self(mask.select(yes.0, no.0))
    }
    #[inline(always)]
    fn any(mask: Mask<S>) -> bool {
        mask.any_true()
    }
    #[inline(always)]
    fn masked(self, mask: Mask<S>) -> Self {
        Self((self.0.bitcast::<Ints<S>>() & mask.to_vector()).bitcast())
    }
}
