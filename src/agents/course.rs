//! The columns that units under orders need in every step. The rest of their state is cold.

use super::column::{Bits, Column, JOB, VectorColumn};

#[derive(Default)]
pub(crate) struct Course<const D: usize> {
    /// What rounding has taken off the position, so that slow motion survives far from the origin.
    pub remainder: VectorColumn<D>,
    /// The velocity that its order asked of the last step, and the length of the way then left.
    pub wanted: VectorColumn<D>,
    pub remaining: Column<f32>,
    /// While it cruises: the point that it makes for, and the length of the way on from there.
    pub aim: VectorColumn<D>,
    pub beyond: Column<f32>,
    /// The cruise ends within this distance of the aim, or after this many more steps.
    pub leash: Column<f32>,
    pub credit: Column<f32>,
    /// The seconds of the cruise in which something hindered it.
    pub hindered: Column<f32>,
}

reusing_clone!([const D: usize] Course<D> {
    remainder, wanted, remaining, aim, beyond, leash, credit, hindered,
});

/// One job's part of a [`Course`].
pub(crate) struct CourseRows<'a, const D: usize> {
    pub remainder: [&'a mut [f32]; D],
    pub wanted: [&'a mut [f32]; D],
    pub remaining: &'a mut [f32],
    pub aim: [&'a mut [f32]; D],
    pub beyond: &'a mut [f32],
    pub leash: &'a mut [f32],
    pub credit: &'a mut [f32],
    pub hindered: &'a mut [f32],
}

impl<const D: usize> Course<D> {
    pub(super) fn columns(&mut self) -> impl Iterator<Item = Bits<'_>> {
        let numbers = [
            &mut self.remaining,
            &mut self.beyond,
            &mut self.leash,
            &mut self.credit,
            &mut self.hindered,
        ];
        [&mut self.remainder, &mut self.wanted, &mut self.aim]
            .into_iter()
            .flat_map(VectorColumn::columns)
            .chain(numbers.map(Column::bits_mut))
    }

    pub fn jobs(&mut self) -> impl Iterator<Item = CourseRows<'_, D>> {
        let mut numbers = [
            &mut self.remaining,
            &mut self.beyond,
            &mut self.leash,
            &mut self.credit,
            &mut self.hindered,
        ]
        .map(|column| column.chunks_mut(JOB));
        self.remainder.jobs().zip(self.wanted.jobs()).zip(self.aim.jobs()).map(
            move |((remainder, wanted), aim)| {
                let [remaining, beyond, leash, credit, hindered] =
                    numbers.each_mut().map(|jobs| jobs.next().unwrap_or_default());
                CourseRows { remainder, wanted, remaining, aim, beyond, leash, credit, hindered }
            },
        )
    }
}
