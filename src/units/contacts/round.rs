//! One round of pushes. Every body gathers its push from where the last round left the others, so no
//! order of bodies or of contacts can reach the result.

use super::listed::{Listed, TileSet};
use super::pairs::{SHEET, Sheet};
use super::{MOVING, yielding};
use crate::agents::{JOB, VectorColumn};
use crate::math::lanes::*;
use crate::math::{List, Real, Vector};
use crate::units::tile::Tile;
use crate::units::{Crowd, Felt};

/// Several contacts that each gave their full push would together overshoot, so the sum is divided
/// by this part of their shares.
const DAMPING: f32 = 0.85;

/// Pushes are summed as whole numbers, with this many to a radius.
const GRAIN: f32 = (1 << 20) as f32;

/// Working memory for a round.
pub(super) struct Tally<const D: usize> {
    /// For each pair of a sheet: what the last round's pushes add to the way between the two,
    drift: [[f32; SHEET]; D],
    /// and what it asks for. Only the pairs in `pressing` ask for anything.
    push: [[u32; SHEET]; D],
    weight: [u32; SHEET],
    stress: [f32; SHEET],
    pressing: List,
    /// For each row, the sums of those and the worst stress. All are zero between rounds.
    pushes: [[f64; JOB]; D],
    weights: [f64; JOB],
    worst: [f32; JOB],
}

impl<const D: usize> Default for Tally<D> {
    fn default() -> Self {
        Self {
            drift: [[0.0; SHEET]; D],
            push: [[0; SHEET]; D],
            weight: [0; SHEET],
            stress: [0.0; SHEET],
            pressing: List::default(),
            pushes: [[0.0; JOB]; D],
            weights: [0.0; JOB],
            worst: [0.0; JOB],
        }
    }
}

/// What the jobs of a round share.
#[derive(Clone, Copy)]
pub(super) struct Round<'a, const D: usize> {
    pub crowd: &'a Crowd<'a, D>,
    pub number: u8,
    /// How far each row had been pushed after the round before.
    pub last: &'a VectorColumn<D>,
}

impl<const D: usize> Round<'_, D> {
    /// Takes the job that starts at row `first` through the round. `next` comes with the pushes from
    /// before the last one. Returns whether any bodies need another.
    #[inline(always)]
    pub fn run<S: Simd>(
        self,
        simd: S,
        first: usize,
        listed: &mut Listed<D>,
        tally: &mut Tally<D>,
        mut next: [&mut [f32]; D],
    ) -> bool {
        let (last, width) = (same_length(self.last.axes()), width::<S>());
        let (mut pressed, mut any) = (TileSet::default(), false);
        let mut unpaired = Some(0);
        while let Some(from) = unpaired {
            unpaired = listed.pair(simd, self.crowd, first, from);
            for sheet in listed.pairs.sheets() {
                tally.measure(simd, sheet, last);
                tally.add(sheet.rows()[0], width, &mut pressed);
            }
        }
        for tile in std::mem::replace(&mut listed.pressed, pressed).without(pressed).iter() {
            Vectors::load(simd, &last, first + tile * width).store(&mut next, tile * width);
        }
        for row in pressed.iter().map(|tile| tile * width) {
            let tile = Tile::new(simd, self.crowd, first + row);
            let (own, one) = (Vectors::load(simd, &last, tile.row), tile.radius.constant(1.0));
            let (total, weight, worst) = tally.take(simd, row);
            let rounds_left = tile.setting(|body| body.rounds) + -f32::from(self.number);
            let overlaps = (one * 0.0).below(worst) & (one * 0.0).below(rounds_left);
            let push = total * (tile.radius / (weight * DAMPING).max(worst * GRAIN).max(one));
            // One that stands wedged goes to and fro with each round, so it ends half way.
            let before = own - Vectors::load(simd, &next, row);
            let is_wedged =
                !tile.having(MOVING) & push.dot(before).below(push.length_squared() * -0.5);
            let push = push * Floats::select(is_wedged & rounds_left.within(one), one * 0.5, one);
            let push =
                off_the_wall(tile, (own + push).shortened(tile.setting(|body| body.most_push)));
            Vectors::select(overlaps, push, own).store(&mut next, row);
            any |= (overlaps & one.below(rounds_left)).any_true();
        }
        any
    }
}

impl<const D: usize> Tally<D> {
    /// Works out what each pair of a `sheet` asks for, after the `last` pushes.
    #[inline(always)]
    fn measure<S: Simd>(&mut self, simd: S, sheet: Sheet<'_, D>, last: [&[f32]; D]) {
        let [own, others] = sheet.rows();
        for (pair, (&own, &other)) in (0..SHEET).zip(own.iter().zip(others)) {
            for axis in 0..D {
                self.drift[axis][pair] = last[axis][other as usize] - last[axis][own as usize];
            }
        }
        let mut masks = [(0, 0); SHEET / MIN_LANES];
        let masks = &mut masks[..sheet.len.div_ceil(width::<S>())];
        for (first, mask) in (0..).step_by(width::<S>()).zip(&mut *masks) {
            sheet.look_ahead(first);
            let pair = sheet.get(simd, first);
            let apart = pair.apart + Vectors::load(simd, &self.drift, first);
            let (distance, one) = (apart.length(), pair.rest.constant(1.0));
            let (depth, per_distance) = (pair.rest - distance, one / distance);
            let pressing = first_lanes(simd, sheet.len - first)
                & pair.least_depth.below(depth)
                & !apart.is_tiny();
            let alike = yielding::behind(pair.headings, apart) * per_distance + 0.5;
            // The deepest overlaps count most, so that a crush is spread evenly.
            let stress = (depth * pair.per_radius + pair.least_stress).min(one);
            let share = Floats::select(pair.share.below(one * 0.0), alike, pair.share) * stress;
            let amount = (depth * (share * (pair.per_radius * GRAIN))).min(one * (4.0 * GRAIN))
                * per_distance;
            for axis in 0..D {
                store_ints(simd, (apart[axis] * amount).truncate(), &mut self.push[axis], first);
            }
            store_ints(simd, (share * GRAIN).truncate(), &mut self.weight, first);
            stress.store(&mut self.stress, first);
            *mask = (first as u32, bits::<S>(pressing));
        }
        self.pressing.len = 0;
        self.pressing.extend_lanes(simd, masks.iter().copied());
    }

    /// Adds that to the `rows` of the bodies, and notes the tiles that are `pressed`.
    #[inline(always)]
    fn add(&mut self, rows: &[u32], width: usize, pressed: &mut TileSet) {
        for &pair in self.pressing.as_slice() {
            let (pair, row) = (pair as usize, rows[pair as usize] as usize % JOB);
            for axis in 0..D {
                self.pushes[axis][row] -= f64::from(self.push[axis][pair] as i32);
            }
            self.weights[row] += f64::from(self.weight[pair] as i32);
            self.worst[row] = self.worst[row].at_least(self.stress[pair]);
            pressed.insert(row / width);
        }
    }

    /// Takes out the push, the weight and the worst stress of the tile at `row`.
    #[inline(always)]
    fn take<S: Simd>(&mut self, simd: S, row: usize) -> (Vectors<S, D>, Floats<S>, Floats<S>) {
        let worst = Floats::load(simd, &self.worst, row);
        worst.constant(0.0).store(&mut self.worst, row);
        let mut push = Vector([worst; D]);
        for axis in 0..D {
            push[axis] = take_sums(simd, &mut self.pushes[axis][row..]);
        }
        (push, take_sums(simd, &mut self.weights[row..]), worst)
    }
}

#[inline(always)]
fn take_sums<S: Simd>(simd: S, sums: &mut [f64]) -> Floats<S> {
    let mut rounded = [0.0; MAX_LANES];
    for (rounded, sum) in rounded.iter_mut().zip(&mut sums[..width::<S>()]) {
        *rounded = std::mem::take(sum) as f32;
    }
    Floats::load(simd, &rounded, 0)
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
