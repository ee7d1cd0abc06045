//! One round of pushes. Every body gathers its push from where the last round left the others, so no
//! order of bodies or of contacts can reach the result.

use super::{MOVING, yielding};
use crate::agents::{JOB, VectorColumn};
use crate::math::Real;
use crate::math::exact_sum::{ExactSum, RUN};
use crate::math::lanes::*;
use crate::units::tile::{Nearby, Tile};
use crate::units::worklist::Contact;
use crate::units::{Crowd, Felt, Worklist};

/// An overlap beyond the slop starts a push only if it is this deep, so most pairs need one round.
const NEGLIGIBLE: f32 = 0.004;

/// Several contacts that each gave their full push would together overshoot, so the sum is divided
/// by this part of their shares.
const DAMPING: f32 = 0.85;

/// The overlap that is let be, as a part of the smaller body's width, by how many of the two are on
/// their way. Two movers keep a little apart, and a crowd that has stopped has slack to stay still.
const SLOP: [f32; 3] = [0.025, 0.002, -0.05];

/// To a mover, a contact counts by its depth in radii and this much more, up to 1. To a body that
/// stands all count alike, which lets it come to rest.
const LEAST_STRESS: f32 = 0.3;

/// Pushes are summed as integers, with this many to a radius.
const GRAIN: f32 = (1 << 20) as f32;

#[derive(Default)]
pub(super) struct Round<const D: usize> {
    pub push: VectorColumn<D>,
    /// For each tile, the lanes that the round pushed.
    pub pressed: Vec<u16>,
}

impl<const D: usize> Round<D> {
    pub fn jobs(&mut self, width: usize) -> impl Iterator<Item = ([&mut [f32]; D], &mut [u16])> {
        self.push.jobs().zip(self.pressed.chunks_mut(JOB / width))
    }
}

/// Takes the round with this `number`. Returns whether any bodies need another.
#[inline(always)]
pub(super) fn relax<S: Simd, const D: usize>(
    simd: S,
    crowd: &Crowd<'_, D>,
    worklist: &Worklist,
    number: u8,
    last: &Round<D>,
    (mut next, pressed): ([&mut [f32]; D], &mut [u16]),
) -> bool {
    let (zero, width) = (Ints::<S>::splat(simd, 0), width::<S>());
    let positions = same_length(crowd.position.axes());
    let pushes = same_length(last.push.axes().map(|axis| &axis[..positions[0].len()]));
    let (radii, statuses) =
        (&crowd.radius[..positions[0].len()], &crowd.status[..positions[0].len()]);
    let (mut any, mut live) = (false, [0_u16; RUN]);
    for (local, contacts) in worklist.contacts.iter() {
        let row = worklist.first + local;
        let stale = if number == 0 { u16::MAX } else { last.pressed[row / width] };
        // Two bodies that the last round left alone still do not overlap.
        let is_live = |Contact { other: Nearby { lanes, row }, .. }: Contact| {
            (lanes & stale) | (last.pressed[row as usize / width] >> (row as usize % width) & 1)
                != 0
        };
        if stale == 0 && !contacts.iter().copied().any(is_live) {
            Vectors::load(simd, &pushes, row).store(&mut next, local);
            pressed[local / width] = 0;
            continue;
        }
        let tile = Tile::new(simd, crowd, worklist.first + local);
        let (own, one, moving) = (
            Vectors::load(simd, &pushes, tile.row),
            tile.radius.constant(1.0),
            tile.having(MOVING),
        );
        let slops = [
            Floats::select(moving, one * SLOP[1], one * SLOP[0]) * 2.0,
            Floats::select(moving, one * SLOP[2], one * SLOP[1]) * 2.0,
        ];
        let headings = same_length(crowd.heading.axes().map(|axis| &axis[..radii.len()]));
        let heading = Vectors::load(simd, &headings, tile.row);
        let (per_radius, mut worst) = (one / tile.radius, one * 0.0);
        let least_stress = Floats::select(moving, one * LEAST_STRESS, one);
        let grain = per_radius * GRAIN;
        let (mut total, mut weights, mut overlaps) =
            (ExactSum::new(simd), ExactSum::<S, 1>::new(simd), zero.simd_lt(0));
        for run in contacts.chunks(RUN) {
            let mut count = 0;
            for (place, &contact) in run.iter().enumerate() {
                live[count] = place as u16;
                count += usize::from(is_live(contact));
            }
            let (mut sum, mut weight) = ([zero; D], zero);
            for &place in &live[..count] {
                let contact = &run[usize::from(place)];
                let other = contact.other.row as usize;
                let apart = tile.apart(&positions, other)
                    + (Vectors::broadcast(simd, &pushes, other) - own);
                let (radius, distance) = (one.constant(radii[other]), apart.length());
                let (smaller, per_distance) = (tile.radius.min(radius), one / distance);
                let depth = tile.radius + radius
                    - smaller * slops[usize::from(statuses[other].has(MOVING))]
                    - distance;
                let pressing = tile.mask(contact.other.lanes)
                    & (smaller * (2.0 * NEGLIGIBLE)).below(depth)
                    & !apart.is_tiny();
                let behind =
                    yielding::behind([heading, Vectors::broadcast(simd, &headings, other)], apart);
                let mut share = behind * per_distance + 0.5;
                if contact.shares != Contact::ALIKE {
                    let own = Floats::load(simd, &worklist.shares, contact.shares as usize);
                    share = Floats::select(own.below(one * 0.0), share, own);
                }
                // The deepest overlaps count most, so that a crush is spread evenly.
                let stress = (depth * per_radius + least_stress).min(one).masked(pressing);
                let share = share * stress;
                worst = worst.max(stress);
                let amount =
                    (depth * (share * grain)).min(one.constant(4.0 * GRAIN)) * per_distance;
                for axis in 0..D {
                    sum[axis] -= (apart[axis] * amount).masked(pressing).truncate();
                }
                weight += (share * GRAIN).masked(pressing).truncate();
                overlaps |= pressing;
            }
            total.add(sum);
            weights.add([weight]);
        }
        let rounds_left = tile.setting(|body| body.rounds) + -f32::from(number);
        overlaps &= (one * 0.0).below(rounds_left);
        pressed[local / width] = bits::<S>(overlaps);
        if overlaps.any_true() {
            let push = total.total()
                * (tile.radius / (weights.total()[0] * DAMPING).max(worst * GRAIN).max(one));
            // One that stands wedged goes to and fro with each round, so it ends half way.
            let before = own - Vectors::load(simd, &next, local);
            let is_wedged = !moving & push.dot(before).below(push.length_squared() * -0.5);
            let push = push * Floats::select(is_wedged & rounds_left.within(one), one * 0.5, one);
            let push =
                off_the_wall(tile, (own + push).shortened(tile.setting(|body| body.most_push)));
            Vectors::select(overlaps, push, own).store(&mut next, local);
            any |= (overlaps & one.below(rounds_left)).any_true();
        } else {
            own.store(&mut next, local);
        }
    }
    any
}

/// A mover that is against a wall cannot make room by going into it, so the others must. This is
/// its `push` with that taken out, but for a trace by which it goes on feeling the wall.
#[inline(always)]
fn off_the_wall<S: Simd, const D: usize>(
    tile: Tile<'_, S, D>,
    push: Vectors<S, D>,
) -> Vectors<S, D> {
    let Tile { simd, crowd, row, .. } = tile;
    let walled = Felt::lanes(simd, crowd.felt, row, Felt::WALLED) & tile.having(MOVING);
    if !walled.any_true() {
        return push;
    }
    let normal = Vectors::load(simd, &crowd.normal.axes(), row);
    let step =
        crowd.space.between(Vectors::load(simd, &crowd.previous.axes(), row), tile.position) + push;
    let depth = -step.dot(normal) - tile.radius * 0.01;
    Vectors::select(walled & depth.constant(0.0).below(depth), push + normal * depth, push)
}
