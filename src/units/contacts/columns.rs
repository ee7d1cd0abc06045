//! What the contacts stage keeps from one step to the next.

use crate::agents::{Column, VectorColumn, columns};
use crate::codec::{Fault, require};
use crate::units::Felt;

columns! {
    /// What bodies and walls did to each unit at the end of the last step.
    struct Columns, ColumnsPart {
        felt: Column<Felt>,
        /// How far contacts moved it.
        pushed: VectorColumn<D>,
        /// The part of its step that a wall took away, if it felt one.
        slip: Column<f32>,
        /// The unit vector out of that wall.
        normal: VectorColumn<D>,
    }
}

impl<const D: usize> Columns<D> {
    pub(in crate::units) fn validate(&self, row: usize) -> Result<(), Fault> {
        require((0.0..=1.0).contains(&self.slip[row]), "`slip` is a part of a step")
    }
}
