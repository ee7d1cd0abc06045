//! The `index` pass: follows the agents to where they are, and reorders the rows when asked.

use super::State;
use crate::exec::{Crew, Isa};
use crate::spatial::{Scene, SpatialIndex};

/// The shortest distance within which some kind looks for neighbours, if any does.
pub(super) fn typical_reach<const D: usize>(state: &State<D>) -> Option<f32> {
    let flocks = state.present().filter(|kind| kind.flocks());
    flocks.map(|kind| kind.range.max(kind.separation_range)).reduce(f32::min)
}

/// Returns whether the rows were reordered.
pub(super) fn update<const D: usize>(
    index: &mut SpatialIndex<D>,
    state: &mut State<D>,
    reach: f32,
    isa: Isa,
    crew: Crew,
) -> bool {
    let State { rows, registry, space, .. } = state;
    let mut reordered = false;
    loop {
        let scene = Scene { positions: rows.position.axes(), len: rows.len(), space, isa };
        let Some(order) = index.update(scene, reach, crew) else { return reordered };
        rows.reorder(order, crew);
        registry.place(0, &rows.slot[..rows.len()]);
        reordered = true;
    }
}
