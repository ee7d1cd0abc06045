//! The way round bodies that stand and will not give way. Each hides a range of headings, and the
//! mover takes the nearer end of the run of such ranges that hides its goal.

use crate::agents::Status;
use crate::math::{Point, Real};
use crate::units::Crowd;

/// The room that a mover leaves in passing, as a factor on the width.
const BERTH: f32 = 1.04;

/// The range of turns that a body hides, in quarter turns, and the direction of its far end.
type Shadow = (f32, f32, [f32; 2]);

/// The heading that takes the mover in `row` round those `standing` between it and its goal, and
/// the side that is on: 1 for left and -1 for right. It keeps to a `side` that it has chosen. `None`
/// if its course is free, or if no heading is.
#[inline(never)]
pub(super) fn way_round<const D: usize>(
    crowd: &Crowd<'_, D>,
    row: usize,
    side: i8,
    standing: impl Iterator<Item = usize> + Clone,
) -> Option<(Point<D>, i8)> {
    let remaining = crowd.remaining[row];
    let (here, course) = (crowd.position.get(row), crowd.wanted.get(row).direction_or(Point::ZERO));
    let across = course.left().direction_or(Point::flat(0.0, 1.0));
    let discs =
        standing.filter_map(|other| {
            let (apart, width) = (
                crowd.space.between(here, crowd.position.get(other)),
                crowd.radius[row] + crowd.radius[other],
            );
            let (x, y) = (apart.dot(course), apart.dot(across));
            let stands = crowd.status[other].has(Status::UNYIELDING)
                || crowd.teams.hostile(crowd.team[row], crowd.team[other]);
            // One that covers the goal is walked up to. A chaser's goal is anywhere round its target.
            let covers = !crowd.status[row].has(Status::CHASING)
                && (apart - course * remaining).length() < width * BERTH;
            let in_plane = D == 2 || apart.length_squared() - x * x - y * y < width * width;
            (stands && in_plane && !covers && apart.length() - width * 0.98 < remaining)
                .then_some([x, y, width * BERTH])
        });
    if !discs.clone().any(|[x, y, radius]| y.abs() < radius && x > -0.1 * radius) {
        return None;
    }
    let edge = |side: i8| {
        let shadows: Vec<Shadow> =
            discs.clone().map(|[x, y, radius]| shadow(x, y * f32::from(side), radius)).collect();
        free_edge(&shadows).map(|(turn, [x, y])| {
            (turn, (course * x + across * (y * f32::from(side))).direction_or(course), side)
        })
    };
    let chosen = match side {
        0 => match (edge(1), edge(-1)) {
            (Some(left), Some(right)) => {
                Some(if left.0 < right.0 + leaning(crowd, row) { left } else { right })
            }
            (left, right) => left.or(right),
        },
        side => edge(side),
    };
    chosen.filter(|&(turn, ..)| turn > 0.0).map(|(_, heading, side)| (heading, side))
}

/// How much further it would turn to the left than to the right, in quarter turns. A tie goes right,
/// as movers pass each other. Every other chaser goes left, so that a battle has no side to wheel to.
fn leaning<const D: usize>(crowd: &Crowd<'_, D>, row: usize) -> f32 {
    let left = crowd.status[row].has(Status::CHASING) && crowd.id(row).number() % 2 == 1;
    if left { 0.01 } else { -0.01 }
}

/// The least turn that no shadow hides, and its direction.
fn free_edge(shadows: &[Shadow]) -> Option<(f32, [f32; 2])> {
    let mut free = (0.0, [1.0, 0.0]);
    loop {
        let hiding = shadows.iter().filter(|&&(start, end, _)| start <= free.0 && free.0 < end);
        match hiding.max_by(|a, b| {
            a.1.total_cmp(&b.1).then(a.2[0].total_cmp(&b.2[0])).then(a.2[1].total_cmp(&b.2[1]))
        }) {
            Some(&(_, end, _)) if end > 2.5 => return None,
            Some(&(_, end, tangent)) => free = (end, tangent),
            None => return Some(free),
        }
    }
}

fn shadow(x: f32, y: f32, radius: f32) -> Shadow {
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
