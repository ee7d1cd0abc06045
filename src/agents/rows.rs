//! The hot state of every agent, as structure-of-arrays. The index decides the order of the rows.

use super::Status;
use super::column::{Bits, Column, JOB, VectorColumn};
use super::course::Course;
use crate::exec::Crew;
use crate::math::Point;

/// What a new row starts with.
#[derive(Clone, Copy)]
pub(crate) struct Row<const D: usize> {
    pub position: Point<D>,
    pub velocity: Point<D>,
    pub heading: Point<D>,
    pub kind: u32,
    pub team: u32,
}

#[derive(Default)]
pub(crate) struct Rows<const D: usize> {
    len: usize,
    pub position: VectorColumn<D>,
    /// The position before the step: what neighbours read during it, and what is blended from after.
    pub previous: VectorColumn<D>,
    pub velocity: VectorColumn<D>,
    pub heading: VectorColumn<D>,
    pub kind: Column<u32>,
    pub team: Column<u32>,
    /// The agent's place in the registry. Slots are in id order, so they break ties as ids do.
    pub slot: Column<u32>,
    /// Whether the columns from here to `pushed` exist. A plain flock does without them.
    extended: bool,
    pub status: Column<Status>,
    pub radius: Column<f32>,
    /// A digest of the goal that it is making for or has settled at, or zero.
    pub site: Column<u32>,
    pub course: Course<D>,
    /// What avoidance adds to the wanted velocity, and the part of the speed that it takes off.
    pub swerve: VectorColumn<D>,
    pub slowing: Column<f32>,
    /// How far contacts and knock-back moved it in the last step.
    pub pushed: VectorColumn<D>,
}

reusing_clone!([const D: usize] Rows<D> {
    len, position, previous, velocity, heading, kind, team, slot, extended, status, radius, site,
    course, swerve, slowing, pushed,
});

impl<const D: usize> Rows<D> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_extended(&self) -> bool {
        self.extended
    }

    pub fn extend(&mut self) {
        self.extended = true;
        self.resize(self.len);
    }

    fn columns(&mut self) -> impl Iterator<Item = Bits<'_>> {
        let basic = [&mut self.position, &mut self.previous, &mut self.velocity, &mut self.heading]
            .into_iter()
            .flat_map(VectorColumn::columns);
        let extension = [&mut self.swerve, &mut self.pushed]
            .into_iter()
            .flat_map(VectorColumn::columns)
            .chain([&mut self.radius, &mut self.slowing].map(Column::bits_mut))
            .chain([self.status.bits_mut(), self.site.bits_mut()])
            .chain(self.course.columns());
        basic
            .chain([&mut self.kind, &mut self.team, &mut self.slot].map(Column::bits_mut))
            .chain(self.extended.then_some(extension).into_iter().flatten())
    }

    fn resize(&mut self, len: usize) {
        self.len = len;
        self.columns().for_each(|mut column| column.fit(len));
    }

    pub fn push(&mut self, new: Row<D>, slot: u32) {
        let row = self.len;
        if row == self.slot.len() {
            self.resize(row + 1);
        }
        self.len = row + 1;
        if self.extended {
            self.columns().for_each(|mut column| column.values()[row] = 0);
        }
        self.position.set(row, new.position);
        self.previous.set(row, new.position);
        self.velocity.set(row, new.velocity);
        self.heading.set(row, new.heading);
        self.kind[row] = new.kind;
        self.team[row] = new.team;
        self.slot[row] = slot;
    }

    pub fn get(&self, row: usize) -> Row<D> {
        let [position, velocity, heading] =
            [&self.position, &self.velocity, &self.heading].map(|column| column.get(row));
        Row { position, velocity, heading, kind: self.kind[row], team: self.team[row] }
    }

    /// Removes `row` by moving the last row into its place.
    pub fn swap_remove(&mut self, row: usize) {
        let last = self.len - 1;
        self.columns().for_each(|mut column| column.values().swap(row, last));
        self.resize(last);
    }

    /// Moves row `order[i]` to row `i`. Each column is gathered into `spare`, and changes places with it.
    pub fn reorder(&mut self, order: &[u32], spare: &mut Column<u32>, crew: Crew) {
        const GATHER: usize = 8 * JOB;
        debug_assert_eq!(order.len(), self.len);
        spare.fit(self.len);
        for mut column in self.columns() {
            let old: &[u32] = column.values();
            crew.for_each(spare.chunks_mut(GATHER).zip(order.chunks(GATHER)), |(new, order)| {
                new.iter_mut().zip(order).for_each(|(new, &from)| *new = old[from as usize]);
            });
            // Padding must still name a kind that exists.
            spare[order.len()..].fill(0);
            column.swap_with(spare);
        }
    }
}
