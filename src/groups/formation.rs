//! Where each member of a group stands.

use glam::Vec2;

use crate::codec::by_name;
use crate::described::{AMOUNT, choices, settings};
use crate::math::angle;

/// The figure that a group forms.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Shape {
    /// No slots: they crowd round the goal.
    #[default]
    Gather,
    /// Ranks and files, about as wide as deep.
    Box,
    /// One rank, side by side.
    Line,
    /// As they stand now, relative to their middle.
    Keep,
}

names!(Shape as "formation" { Gather = "gather", Box = "box", Line = "line", Keep = "keep" });
by_name!(Shape);
choices!(Shape);

settings! {
    /// How a group travels, and how it stands at its goal. Slots lie in the xy plane.
    #[derive(Debug, Clone, Copy, PartialEq)]
    pub struct Formation {
        /// Default: [`Shape::Gather`].
        shape: Shape = Shape::Gather => Plain;
        /// The heading that the ranks are square to, and that the units turn to on arriving, in
        /// radians. Default: the ranks face the way they came, and nobody turns.
        facing: Option<f32> = None => Heading;
        /// The distance between slots. Default: 3 radii of the largest body, or 1 without bodies.
        spacing: Option<f32> = None => Length, AMOUNT;
        /// Whether all go at the slowest one's top speed. Default: no.
        match_speed: bool = false => Plain;
    }
}

impl Default for Formation {
    fn default() -> Self {
        Self::blank()
    }
}

impl Formation {
    /// A formation of this shape.
    pub fn new(shape: Shape) -> Self {
        Self { shape, ..Self::default() }
    }

    setters! { facing: f32, spacing: f32, match_speed: bool }

    /// Each member's slot relative to the goal, given where each starts relative to the goal.
    pub(crate) fn slots(&self, starts: &[Vec2], largest_radius: f32) -> Vec<Vec2> {
        let count = starts.len();
        let middle = mean(starts);
        let files = match self.shape {
            Shape::Gather => return vec![Vec2::ZERO; count],
            Shape::Keep => return starts.iter().map(|&start| start - middle).collect(),
            Shape::Box => (count as f64).sqrt().ceil() as usize,
            Shape::Line => count,
        };
        let ahead = self
            .facing
            .map_or((-middle).normalize_or(Vec2::X), |facing| angle::direction(facing).0.into());
        let spacing =
            self.spacing.unwrap_or(if largest_radius > 0.0 { 3.0 * largest_radius } else { 1.0 });

        // The foremost fill the front rank, and each rank keeps its order from left to right.
        let mut members: Vec<usize> = (0..count).collect();
        let sort_along = |members: &mut [usize], axis: Vec2| {
            members.sort_by(|&a, &b| starts[b].dot(axis).total_cmp(&starts[a].dot(axis)));
        };
        sort_along(&mut members, ahead);
        let mut slots = vec![Vec2::ZERO; count];
        for (rank, members) in members.chunks_mut(files.max(1)).enumerate() {
            sort_along(members, ahead.perp());
            for (file, &member) in members.iter().enumerate() {
                slots[member] = -(ahead * rank as f32
                    + ahead.perp() * (file as f32 - (members.len() - 1) as f32 / 2.0));
            }
        }
        let centre = mean(&slots);
        slots.iter_mut().for_each(|slot| *slot = (*slot - centre) * spacing);
        untangle(starts, middle, &mut slots);
        slots
    }
}

fn mean(points: &[Vec2]) -> Vec2 {
    let along = |axis: usize| {
        points.iter().map(|point| f64::from(point[axis])).sum::<f64>() / points.len() as f64
    };
    Vec2::new(along(0) as f32, along(1) as f32)
}

/// Swaps two members' slots while that lowers the sum of squared distances. Then no two members
/// must pass each other. The work is capped by a count, so a vast group keeps its sorted slots.
pub(crate) fn untangle(starts: &[Vec2], middle: Vec2, slots: &mut [Vec2]) {
    const MOST_COMPARISONS: usize = 4_000_000;
    for _ in 0..MOST_COMPARISONS / slots.len().saturating_pow(2).max(1) {
        let mut settled = true;
        for a in 0..slots.len() {
            for b in 0..a {
                if ((starts[a] - middle) - (starts[b] - middle)).dot(slots[a] - slots[b]) < 0.0 {
                    slots.swap(a, b);
                    settled = false;
                }
            }
        }
        if settled {
            return;
        }
    }
}
