//! Which way along the line a unit in a battle should go. If each took the nearest enemy, two armies
//! that do not meet squarely would each turn the other's flank, and wheel round each other. So each
//! takes the enemy who stands in that army where it stands in its own.

use std::ops::ControlFlow::Continue;

use glam::Vec2;

use super::roster::{Node, TargetTree};
use crate::math::{Point, Real};
use crate::units::Crowd;

/// The furthest that it looks, in radii.
const FURTHEST: f32 = 96.0;

/// With fewer fighters than this on either side there is no line.
const FEWEST: i32 = 12;

/// Offsets are summed as integers, with this many to the range.
const GRAIN: f32 = 1024.0;

/// How far the middle of the enemies round a unit lies to one side of the middle of its friends, as it
/// looks `toward` the nearest enemy.
pub(super) fn lean<const D: usize>(
    crowd: &Crowd<'_, D>,
    roster: &TargetTree<D>,
    row: usize,
    toward: Vec2,
) -> Option<Vec2> {
    let (here, toward) = (crowd.position.get(row), toward.try_normalize()?);
    let left = toward.perp();
    let range = crowd.tuning(row).lock.as_ref()?.range.at_most(FURTHEST * crowd.radius[row]);
    let is_near = |node: &Node<D>| {
        node.least_squared(crowd.space.between(here, node.centre), Point::ZERO) < range * range
    };
    let (mut sides, axes) =
        ([([0_i64; 2], 0); 2], [toward, left].map(|axis| axis * (GRAIN / range)));
    let _ = roster.visit(&is_near, &mut |rows| {
        for other in rows {
            let apart = crowd.space.between(here, crowd.position.get(other));
            let is_friend = crowd.team[other] == crowd.team[row];
            if apart.length_squared() < range * range
                && if is_friend { crowd.reach[other] >= 0.0 } else { crowd.may_target(row, other) }
            {
                let (sum, count) = &mut sides[usize::from(is_friend)];
                *count += 1;
                (0..2).for_each(|axis| sum[axis] += apart.xy().dot(axes[axis]) as i64);
            }
        }
        Continue(())
    });
    let [enemies, friends] = sides.map(|(sum, count)| {
        (count >= FEWEST).then(|| Vec2::from(sum.map(|part| part as f32)) / count as f32)
    });
    // One that looks along the line is on a flank, and has gone far enough.
    let apart = (enemies? - friends?) * (range / GRAIN);
    Some(if apart.y.abs() < apart.x { left * apart.y } else { Vec2::ZERO })
}
