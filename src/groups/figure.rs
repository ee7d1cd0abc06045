//! Laying out a formation's slots, and giving each member one.

use std::collections::BTreeMap;

use glam::Vec2;

use super::{Formation, Shape};

/// Slots are this many radii apart.
const PITCH: f32 = 3.0;

/// Two bodies share a rank if neither is this many times as wide as the other.
const ALIKE: f32 = 1.5;

/// A member that needs a slot.
#[derive(Clone, Copy)]
pub(crate) struct FormationMember {
    pub start: Vec2,
    pub radius: f32,
    /// The shorter this is, the further forward it stands.
    pub range: f32,
}

impl FormationMember {
    /// Equal for those that can change places.
    fn class(&self) -> [u32; 2] {
        [self.range.to_bits(), self.radius.to_bits()]
    }
}

/// A formation with its members. The host may have `given` the slots, with x ahead and y to the left.
#[derive(Clone, Copy)]
pub(crate) struct Figure<'a> {
    pub formation: Formation,
    pub given: &'a [Vec2],
    pub recruits: &'a [FormationMember],
}

impl Figure<'_> {
    pub fn middle(&self) -> Vec2 {
        mean(self.recruits.iter().map(|recruit| recruit.start))
    }

    /// The width of ground that each member takes up.
    pub fn pitches(&self) -> Vec<f32> {
        let radii = || self.recruits.iter().map(|recruit| recruit.radius);
        let least = radii().filter(|&radius| radius > 0.0).reduce(f32::min).unwrap_or(1.0 / PITCH);
        radii().map(|radius| self.formation.spacing.unwrap_or(PITCH * radius.max(least))).collect()
    }

    /// Each member's slot, from the middle of a formation that faces `ahead`.
    pub fn slots(&self, ahead: Vec2) -> Vec<Vec2> {
        let (middle, mut slots) = (self.middle(), vec![Vec2::ZERO; self.recruits.len()]);
        let mut members = self.front_to_back(ahead);
        match self.formation.shape {
            _ if !self.given.is_empty() => {
                let mut given = self.given[..members.len()].to_vec();
                given.sort_by(|a, b| b.x.total_cmp(&a.x));
                members
                    .iter()
                    .zip(given)
                    .for_each(|(&member, slot)| slots[member] = ahead.rotate(slot));
            }
            Shape::Gather => return slots,
            Shape::Keep => {
                return self.recruits.iter().map(|recruit| recruit.start - middle).collect();
            }
            Shape::Box | Shape::Line | Shape::Wedge | Shape::Column => {
                self.fill_ranks(&mut members, ahead, &mut slots);
                let centre = mean(slots.iter().copied());
                slots.iter_mut().for_each(|slot| *slot -= centre);
            }
        }
        self.untangle(&mut slots);
        slots
    }

    /// Short ranges come first. Otherwise each class, and each member in it, stays as far forward as it is.
    fn front_to_back(&self, ahead: Vec2) -> Vec<usize> {
        let mut classes = Vec::from_iter(self.classes().into_iter().map(|mut class| {
            let lead = |member: usize| self.recruits[member].start.dot(ahead);
            class.sort_by(|&a, &b| lead(b).total_cmp(&lead(a)));
            (self.recruits[class[0]].range, lead(class[class.len() / 2]), class)
        }));
        classes.sort_by(|a, b| a.0.total_cmp(&b.0).then(b.1.total_cmp(&a.1)));
        classes.into_iter().flat_map(|(.., class)| class).collect()
    }

    fn classes(&self) -> Vec<Vec<usize>> {
        let mut classes = BTreeMap::<_, Vec<usize>>::new();
        for (member, recruit) in self.recruits.iter().enumerate() {
            classes.entry(recruit.class()).or_default().push(member);
        }
        classes.into_values().collect()
    }

    /// Each rank keeps its order from left to right.
    fn fill_ranks(&self, mut members: &mut [usize], ahead: Vec2, slots: &mut [Vec2]) {
        let pitches = self.pitches();
        let side =
            pitches.iter().map(|&pitch| f64::from(pitch) * f64::from(pitch)).sum::<f64>().sqrt();
        let (mut back, mut rank) = (0.0, &mut [][..]);
        while let Some(&first) = members.first() {
            let (pitch, last_width) = (pitches[first], width(rank, &pitches));
            let files = match self.formation.shape {
                Shape::Line => members.len(),
                Shape::Column => 2,
                Shape::Wedge => (last_width / pitch + 1.5) as usize,
                _ if pitch == 0.0 => members.len(),
                _ => (side / f64::from(pitch) - 1e-4).ceil() as usize,
            };
            let is_alike = |&&other: &&usize| {
                self.formation.shape == Shape::Line
                    || pitches[other].max(pitch) <= ALIKE * pitches[other].min(pitch)
            };
            let count = members.iter().take(files.max(1)).take_while(is_alike).count();
            (rank, members) = members.split_at_mut(count);
            let lean = |member: usize| self.recruits[member].start.dot(ahead.perp());
            rank.sort_by(|&a, &b| lean(b).total_cmp(&lean(a)));
            let depth = rank.iter().map(|&member| pitches[member]).fold(0.0, f32::max);
            let mut left = 0.5 * f64::from(width(rank, &pitches));
            for &member in &*rank {
                let aside = left as f32 - 0.5 * pitches[member];
                slots[member] = ahead.rotate(Vec2::new(-back - 0.5 * depth, aside));
                left -= f64::from(pitches[member]);
            }
            back += depth;
        }
    }

    /// Has the members of each class change slots, until none must pass another.
    pub fn untangle(&self, slots: &mut [Vec2]) {
        let middle = self.middle();
        for class in self.classes() {
            let starts = Vec::from_iter(class.iter().map(|&member| self.recruits[member].start));
            let mut own = Vec::from_iter(class.iter().map(|&member| slots[member]));
            untangle(&starts, middle, &mut own);
            class.into_iter().zip(own).for_each(|(member, slot)| slots[member] = slot);
        }
    }

    /// The way that its members face if they already stand in it, within a quarter turn of `ahead`.
    pub fn present_facing(&self, ahead: Vec2) -> Option<Vec2> {
        let (first, others) = self.recruits.split_first()?;
        let offsets = others.iter().map(|other| other.start - first.start);
        let side =
            offsets.min_by_key(|offset| offset.length_squared().to_bits())?.try_normalize()?;
        let mut ways = [side, side.perp(), -side, -side.perp()];
        ways.sort_by(|a, b| b.dot(ahead).total_cmp(&a.dot(ahead)));
        let (middle, pitches) = (self.middle(), self.pitches());
        ways.into_iter().filter(|way| way.dot(ahead) > -0.1).find(|&way| {
            let mut errors = self.slots(way).into_iter().zip(self.recruits).zip(&pitches);
            errors.all(|((slot, recruit), pitch)| {
                recruit.start.distance(middle + slot) < 0.25 * pitch
            })
        })
    }
}

fn width(rank: &[usize], pitches: &[f32]) -> f32 {
    rank.iter().map(|&member| f64::from(pitches[member])).sum::<f64>() as f32
}

fn mean(points: impl ExactSizeIterator<Item = Vec2>) -> Vec2 {
    let count = points.len() as f64;
    let sum =
        points.fold([0.0; 2], |[x, y], point| [x + f64::from(point.x), y + f64::from(point.y)]);
    Vec2::from(sum.map(|part| (part / count) as f32))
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
