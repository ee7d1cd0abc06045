//! Columns of plain numbers, aligned and padded so that SIMD can read whole tiles.

use std::array;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};

use crate::exec::Crew;
use crate::math::Point;
use crate::math::lanes::MAX_LANES;

/// Rows in one parallel job: a whole number of tiles at every width, and small enough that a
/// job's columns stay in cache from one pass to the next.
pub(crate) const JOB: usize = 1024;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u32; MAX_LANES]);

/// One 32-bit value a row. As a slice it includes the padding after the last row, which holds
/// stale values that no result may depend on.
#[derive(Default)]
pub(crate) struct Column<T> {
    lines: Vec<CacheLine>,
    element: PhantomData<T>,
}

reusing_clone!([T] Column<T> { lines, element });

impl<T: Pod> Column<T> {
    /// Has exactly `rows` rows and their padding.
    pub fn fit(&mut self, rows: usize) {
        const { assert!(size_of::<T>() == size_of::<u32>()) };
        self.make_room(rows);
        self.lines.resize(rows.div_ceil(MAX_LANES), CacheLine::zeroed());
    }

    pub(super) fn make_room(&mut self, rows: usize) {
        let lines = rows.div_ceil(MAX_LANES);
        if lines > self.lines.capacity() {
            // Doubling would leave up to half of every column unused.
            self.lines.reserve_exact(lines.max(self.lines.len() * 9 / 8) - self.lines.len());
        }
    }

    /// Becomes a copy of some `rows` of another column.
    pub fn pick(&mut self, from: &[T], rows: &[u32]) {
        self.fit(rows.len());
        self.iter_mut().zip(rows).for_each(|(value, &row)| *value = from[row as usize]);
    }

    /// Moves row `order[i]` to row `i`. The rows are gathered into `spare`, which changes places
    /// with this column.
    pub(super) fn gather(&mut self, order: &[u32], spare: &mut Column<u32>, crew: Crew) {
        gather(bytemuck::cast_slice(&self.lines), order, spare, crew);
        std::mem::swap(&mut self.lines, &mut spare.lines);
    }
}

fn gather(old: &[u32], order: &[u32], new: &mut Column<u32>, crew: Crew) {
    const GATHER: usize = 8 * JOB;
    new.fit(order.len());
    crew.for_each(new.chunks_mut(GATHER).zip(order.chunks(GATHER)), |(new, order)| {
        new.iter_mut().zip(order).for_each(|(new, &from)| *new = old[from as usize]);
    });
    // Padding must still name a kind that exists.
    new[order.len()..].fill(0);
}

impl<T: Pod> Deref for Column<T> {
    type Target = [T];
    #[inline(always)]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.lines)
    }
}

impl<T: Pod> DerefMut for Column<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.lines)
    }
}

/// One vector a row, as one column an axis.
pub(crate) struct VectorColumn<const D: usize, T = f32>(pub [Column<T>; D]);

reusing_clone!([const D: usize, T] VectorColumn<D, T> { 0 });

impl<const D: usize, T: Default> Default for VectorColumn<D, T> {
    fn default() -> Self {
        Self(array::from_fn(|_| Column::default()))
    }
}

impl<const D: usize, T: Pod> VectorColumn<D, T> {
    pub fn fit(&mut self, rows: usize) {
        self.0.iter_mut().for_each(|column| column.fit(rows));
    }

    pub fn pick(&mut self, from: [&[T]; D], rows: &[u32]) {
        self.0.iter_mut().zip(from).for_each(|(axis, from)| axis.pick(from, rows));
    }

    #[inline(always)]
    pub fn axes(&self) -> [&[T]; D] {
        let mut axes = [&*self.0[0]; D];
        for axis in 1..D {
            axes[axis] = &*self.0[axis];
        }
        axes
    }

    /// The rows, a job at a time.
    pub fn jobs(&mut self) -> impl Iterator<Item = [&mut [T]; D]> {
        self.chunks(JOB)
    }

    pub fn chunks(&mut self, size: usize) -> impl Iterator<Item = [&mut [T]; D]> {
        let count = self.0[0].len().div_ceil(size);
        let mut axes = self.0.each_mut().map(|column| column.chunks_mut(size));
        (0..count).map(move |_| axes.each_mut().map(|jobs| jobs.next().unwrap_or_default()))
    }
}

impl<const D: usize> VectorColumn<D> {
    #[inline(always)]
    pub fn get(&self, row: usize) -> Point<D> {
        point_at(&self.axes(), row)
    }

    #[inline(always)]
    pub fn set(&mut self, row: usize, value: Point<D>) {
        for axis in 0..D {
            self.0[axis][row] = value[axis];
        }
    }
}

#[inline(always)]
pub(crate) fn point_at<const D: usize>(axes: &[impl AsRef<[f32]>; D], row: usize) -> Point<D> {
    let mut point = Point::ZERO;
    for axis in 0..D {
        point[axis] = axes[axis].as_ref()[row];
    }
    point
}

#[inline(always)]
pub(crate) fn set_point<const D: usize>(axes: &mut [&mut [f32]; D], row: usize, value: Point<D>) {
    for axis in 0..D {
        axes[axis][row] = value[axis];
    }
}
