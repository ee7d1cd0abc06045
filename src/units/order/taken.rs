//! The ground that has been given out to stand on.

use std::collections::BTreeMap;

use glam::Vec2;

/// The distance between two places, as a multiple of that at which their bodies touch.
pub(super) const SPACING: f32 = 1.1;

/// The discs of ground that are taken, by the square that each lies in.
pub(super) struct Taken {
    side: f32,
    discs: BTreeMap<[i32; 2], Vec<(Vec2, f32)>>,
}

impl Taken {
    /// For discs no larger than the `widest` radius.
    pub fn new(widest: f32) -> Self {
        Self { side: (2.0 * SPACING * widest).max(1e-6), discs: BTreeMap::new() }
    }

    fn square(&self, point: Vec2) -> [i32; 2] {
        (point / self.side).as_ivec2().to_array()
    }

    pub fn add(&mut self, point: Vec2, radius: f32) {
        self.discs.entry(self.square(point)).or_default().push((point, radius));
    }

    pub fn is_free(&self, point: Vec2, radius: f32) -> bool {
        let [[left, low], [right, high]] =
            [point - self.side, point + self.side].map(|corner| self.square(corner));
        let mut near = (left..=right)
            .flat_map(|x| self.discs.range([x, low]..=[x, high]))
            .flat_map(|(_, discs)| discs);
        radius == 0.0
            || near.all(|&(other, theirs)| point.distance(other) >= SPACING * (radius + theirs))
    }
}
