//! The way round bodies that stand and will not give way. Each hides a range of headings, and the
//! mover takes the nearer end of the run of such ranges that hides its goal.

use crate::math::{Point, Real};

/// A body in the way: where it is from the mover, and the sum of their radii.
#[derive(Clone, Copy)]
pub(super) struct Obstacle<const D: usize> {
    pub apart: Point<D>,
    pub width: f32,
}

/// The room that a mover leaves in passing, as a factor on the width.
const BERTH: f32 = 1.04;

/// The heading that clears `obstacles`, and the side that it is on: 1 for left and -1 for right.
/// A mover keeps to the `side` that it has chosen, unless that is 0. `None` if `course` is free,
/// or if no heading is.
pub(super) fn way_round<const D: usize>(
    course: Point<D>,
    side: i8,
    obstacles: impl Iterator<Item = Obstacle<D>> + Clone,
) -> Option<(Point<D>, i8)> {
    let edge = |side: i8| {
        free_edge(course, side.into(), obstacles.clone())
            .map(|(turn, heading)| (turn, heading, side))
    };
    let chosen = match side {
        0 => match (edge(1), edge(-1)) {
            // A tie goes right, as movers pass each other.
            (Some(left), Some(right)) => Some(if left.0 < right.0 - 0.01 { left } else { right }),
            (left, right) => left.or(right),
        },
        side => edge(side),
    };
    chosen.filter(|&(turn, ..)| turn > 0.0).map(|(_, heading, side)| (heading, side))
}

/// The first free heading on turning from `course` toward `side`, and how far round that is.
fn free_edge<const D: usize>(
    course: Point<D>,
    side: f32,
    obstacles: impl Iterator<Item = Obstacle<D>> + Clone,
) -> Option<(f32, Point<D>)> {
    let across = course.left() * side;
    let (mut turn, mut heading) = (0.0, [1.0, 0.0]);
    loop {
        let hidden = obstacles.clone().map(|obstacle| {
            shadow(obstacle.apart.dot(course), obstacle.apart.dot(across), obstacle.width * BERTH)
        });
        let hiding = hidden.filter(|&(start, end, _)| start <= turn && turn < end);
        let furthest = hiding.max_by(|a, b| {
            a.1.total_cmp(&b.1).then(a.2[0].total_cmp(&b.2[0])).then(a.2[1].total_cmp(&b.2[1]))
        });
        match furthest {
            Some((_, end, _)) if end > 2.5 => return None,
            Some((_, end, tangent)) => (turn, heading) = (end, tangent),
            None => {
                return Some((
                    turn,
                    (course * heading[0] + across * heading[1]).direction_or(course),
                ));
            }
        }
    }
}

/// The range of turns that a disc at `(x, y)` hides, and the direction of its far end.
fn shadow(x: f32, y: f32, radius: f32) -> (f32, f32, [f32; 2]) {
    let squared = x * x + y * y;
    // From within the berth it hides a little over half of all headings, which leads out again.
    let along = if squared > radius * radius {
        (squared - radius * radius).sqrt()
    } else {
        squared.sqrt() - radius
    };
    let tangent = |radius: f32| [x * along - y * radius, y * along + x * radius];
    let (start, end) = (quarter_turns(tangent(-radius)), quarter_turns(tangent(radius)));
    match start <= end {
        true => (start, end, tangent(radius)),
        false if y < 0.0 && end > 0.0 => (start - 4.0, end, tangent(radius)),
        false => (start, end + 4.0, tangent(radius)),
    }
}

/// Grows with a vector's angle, from -2 to 2, without trigonometry.
fn quarter_turns([x, y]: [f32; 2]) -> f32 {
    let turn = 1.0 - x / (x.abs() + y.abs()).at_least(1e-30);
    if y < 0.0 { -turn } else { turn }
}
