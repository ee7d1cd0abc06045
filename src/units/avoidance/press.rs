//! How much movers slow for the bodies that they are against, and what they hear of their queues.

use super::rule::{self, Encounter};
use crate::agents::Status;
use crate::math::Real;
use crate::math::lanes::*;
use crate::units::tile::{Nearby, Tile};

/// A queue has stopped when nobody in it has got on for this many beats.
const BEATS_TO_WEDGE: f32 = 5.0;

/// One that is wedged makes less than this part of its speed.
const CRAWL: f32 = 0.3;

/// As parts of the sum of two radii: the gap that two who are wedged may have, and how far ahead one
/// may be that is still at the side.
const WEDGE_GAP: f32 = 0.08;
const BESIDE: f32 = 0.85;

/// The part of its speed that each lane keeps among the bodies that are `close`, and the least wait
/// of those that are on their way.
#[inline(always)]
pub(super) fn press<S: Simd, const D: usize>(
    tile: Tile<'_, S, D>,
    per_speed: Floats<S>,
    close: &[Nearby],
) -> (Floats<S>, Floats<S>) {
    let (simd, crowd) = (tile.simd, tile.crowd);
    let positions = same_length(crowd.position.axes());
    let heading = Vectors::load(simd, &crowd.heading.axes(), tile.row);
    let (site, remaining) =
        (load_ints(simd, crowd.site, tile.row), Floats::load(simd, crowd.remaining, tile.row));
    let is_wedged = tile
        .setting(|body| BEATS_TO_WEDGE * body.beat)
        .below(Floats::load(simd, crowd.wait, tile.row));
    // One that cruises notes its progress seldom, so a long wait alone is no proof.
    let step =
        crowd.space.between(Vectors::load(simd, &crowd.previous.axes(), tile.row), tile.position);
    let is_wedged =
        is_wedged & (step.length() * per_speed).below(per_speed.constant(CRAWL * crowd.dt));
    let slack = per_speed.constant(WEDGE_GAP).masked(is_wedged) + 1.0;
    let slot = load_ints(simd, crowd.slot, tile.row);
    let (mut pace, mut queue) = (per_speed.constant(1.0), per_speed.constant(f32::INFINITY));
    for &nearby in close {
        let (other, lanes) = (nearby.row as usize, tile.minding(nearby));
        let (apart, width) = (tile.apart(&positions, other), tile.radius + crowd.radius[other]);
        // Movers keep a little apart, so two who are wedged may not be pressed together.
        let pressed = lanes & rule::is_pressed(apart, width * slack);
        if pressed.any_true() {
            // Of two side by side in a queue, only the one that has further to go eases off. If
            // they wedge in a door all the same, that one stops.
            let (queues, theirs) =
                (site.simd_eq(crowd.queue_of(other)), remaining.constant(crowd.remaining[other]));
            let wins_a_tie = is_wedged
                & slot.simd_lt(crowd.slot[other] as i32)
                & remaining.below(theirs + tile.radius);
            let is_first = (remaining + tile.radius).below(theirs) | wins_a_tie;
            let goes_first = queues & is_first & heading.dot(apart).below(width * BESIDE);
            let encounter =
                Encounter { apart, velocity: Vectors::splat(simd, crowd.motion(other)), width };
            let kept = encounter.pace(per_speed, heading).masked(!(queues & is_wedged & !is_first));
            pace = Floats::select(pressed & !goes_first, kept.at_most(pace), pace);
        }
        // One that only goes back to its place has no site, and is no sign that the queue moves.
        // Nor is one that stands aside, but to its own group.
        if crowd.status[other].has(Status::GOING) && crowd.site[other] != 0 {
            let is_still = crowd.wanted.get(other).is_tiny();
            let told =
                if is_still { lanes & site.simd_eq(crowd.site[other] as i32) } else { lanes };
            queue = Floats::select(told, queue.min(queue.constant(crowd.wait[other])), queue);
        }
    }
    (pace, queue)
}
