//! Bodies that have been put down in a heap. The contacts of a heap grow with the square of its
//! size, and mostly cancel. So a body that is deep in one lists none, and moves off along a line of
//! its own until the heap has thinned.

use super::tile::{Nearby, Tile};
use super::{Shared, Worklist};
use crate::agents::{Rows, Status, VectorColumn};
use crate::math::Real;
use crate::math::lanes::*;
use crate::math::random::parting_point;

/// A body is in a pile if it may touch more than this many that are at least half its size. No
/// crush comes near that.
const MOST_TOUCHED: usize = 256;

/// Takes the lanes that are in a pile out of the tile's list, from `start` on, and returns them.
#[inline(always)]
pub(super) fn sift<S: Simd, const D: usize>(
    tile: Tile<'_, S, D>,
    nearby: &mut Vec<Nearby>,
    start: usize,
) -> u16 {
    if nearby.len() - start <= MOST_TOUCHED {
        return 0;
    }
    let mut touched = Ints::<S>::splat(tile.simd, 0);
    for &Nearby { lanes, row } in &nearby[start..] {
        let twice = tile.radius.constant(2.0 * tile.crowd.radius[row as usize]);
        touched -= (tile.mask(lanes) & tile.radius.within(twice)).to_vector();
    }
    let (piled, mut kept) = (bits::<S>(touched.simd_gt(MOST_TOUCHED as i32)), start);
    for place in start..nearby.len() {
        nearby[kept] = Nearby { lanes: nearby[place].lanes & !piled, ..nearby[place] };
        kept += usize::from(nearby[kept].lanes != 0);
    }
    nearby.truncate(kept);
    piled
}

/// Moves each body that is in a pile, by no more than contacts could.
pub(super) fn scatter<const D: usize>(
    shared: Shared<'_, D>,
    worklists: &[Worklist],
    rows: &mut Rows<D>,
    status: &mut [Status],
    pushed: &mut VectorColumn<D>,
) {
    let tiles = worklists.iter().flat_map(|worklist| &worklist.piled);
    for row in tiles.flat_map(|&(first, lanes)| set_lanes(lanes).map(move |lane| first + lane)) {
        if !status[row].has(Status::UNYIELDING) {
            let most = shared.tunings[rows.kind[row] as usize].body.most_push;
            let id = shared.registry.id(rows.slot[row]).number();
            let push = (parting_point(shared.seed, id) * most).shortened(most);
            rows.position.set(row, shared.space.confine(rows.position.get(row) + push).0);
            pushed.set(row, pushed.get(row) + push);
            status[row] =
                (status[row] | Status::MOVED | Status::DISTURBED).with(Status::ASLEEP, false);
        }
    }
}
