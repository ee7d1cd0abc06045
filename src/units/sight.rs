//! Lock-on: a unit's state, its view, and the rule for the best target.

use crate::agents::{AgentId, Priority};
use crate::codec::{by_name, record, wrapper};
use crate::math::{Real, Vector};

/// A view cone's own position and direction, in place of the unit's. Range still counts from the unit.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Camera<const D: usize>(pub(crate) View<f32, D>);

impl<const D: usize> Camera<D> {
    /// A camera at `position` that looks along `direction`.
    pub fn new(position: impl Into<[f32; D]>, direction: impl Into<[f32; D]>) -> Self {
        Self(View { eye: Vector(position.into()), facing: Vector(direction.into()) })
    }
}

/// A way to move a lock to the next target.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cycle {
    /// To the next greater bearing.
    Left,
    /// To the next smaller bearing.
    Right,
}

names!(Cycle as "cycle" { Left = "left", Right = "right" });
by_name!(Cycle);

/// Turns a held stick into one [`Cycle`].
///
/// ```
/// use throng::{Cycle, Latch};
///
/// let mut latch = Latch::default();
/// let cycles = [0.9, 1.0, 0.45, 0.8, 0.0, 0.7].map(|stick| latch.update(stick));
/// assert_eq!(cycles, [Some(Cycle::Right), None, None, None, None, Some(Cycle::Right)]);
/// ```
#[derive(Debug, Clone, Default)]
pub struct Latch {
    held: Option<Cycle>,
}

impl Latch {
    /// Takes the stick's position, from -1 at the left to 1 at the right. It fires on passing 0.5,
    /// and not again that way until the stick is back within 0.25.
    pub fn update(&mut self, stick: f32) -> Option<Cycle> {
        let side = if stick > 0.0 { Cycle::Right } else { Cycle::Left };
        if stick.abs() < 0.25 {
            self.held = None;
        }
        (stick.abs() > 0.5 && self.held.replace(side) != Some(side)).then_some(side)
    }
}

/// A unit's lock.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Lock<const D: usize> {
    pub target: Option<AgentId>,
    /// Steps for which the target has been out of view. `None` for one that the host chose out of
    /// view, which is held until it has been seen.
    pub unseen: Option<u32>,
    pub camera: Option<Camera<D>>,
    /// Whether the host chose the target, so that the unit does not switch to a better one.
    pub is_given: bool,
    /// Whether the unit took it for want of one that it can get to.
    pub is_fallback: bool,
}

record!([const D: usize] Lock<D> { target, unseen, camera, is_given, is_fallback });
wrapper!([const D: usize] Camera<D>);
record!([const D: usize] View<f32, D> { eye, facing });

impl<const D: usize> Lock<D> {
    /// Changes the target. One that is not `seen` is held until it has been.
    pub fn set(&mut self, target: Option<AgentId>, seen: bool) {
        (self.target, self.unseen) = (target, (seen && target.is_some()).then_some(0));
        (self.is_given, self.is_fallback) = (false, false);
    }
}

/// Where a view cone starts and where it points.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct View<T, const D: usize> {
    pub eye: Vector<T, D>,
    pub facing: Vector<T, D>,
}

impl<T: Real, const D: usize> View<T, D> {
    /// The same view, facing along a unit vector in the xy plane.
    #[inline(always)]
    pub fn levelled(self) -> Self {
        let mut east = Vector([self.eye[0].constant(0.0); D]);
        east[0] = east[0].constant(1.0);
        Self { facing: (-self.facing.left().left()).direction_or(east), ..self }
    }

    /// The cosine of the bearing of what lies at `offset` from the eye of a levelled view.
    #[inline(always)]
    pub fn ahead(self, offset: Vector<T, D>) -> T {
        let (flat, facing) =
            (Vector([offset[0], offset[1]]), Vector([self.facing[0], self.facing[1]]));
        T::select(flat.is_tiny(), flat[0].constant(1.0), flat.dot(facing) / flat.length())
    }
}

/// A target in view.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Sight {
    pub row: usize,
    pub slot: u32,
    /// The cosine of its bearing.
    pub ahead: f32,
    pub distance_squared: f32,
}

impl Sight {
    /// The cosine below which a target is not in line with one whose cosine is `best`.
    #[inline(always)]
    pub fn in_line<T: Real>(best: T) -> T {
        const COS: f32 = 0.999_961_9;
        const SIN: f32 = 0.008_726_535;
        let sin = (-(best * best) + 1.0).at_least(best.constant(0.0)).sqrt();
        T::select(best.below(best.constant(-COS)), best.constant(-2.0), best * COS - sin * SIN)
    }
}

/// The best of `sights`. Being nearly in line is not transitive, so this finds the smallest angle
/// first, and then the nearest within a margin of that.
pub(crate) fn choose(sights: &[Sight], priority: Priority) -> Option<Sight> {
    let least = match priority {
        Priority::Ahead => Sight::in_line(sights.iter().map(|sight| sight.ahead).reduce(f32::max)?),
        Priority::Nearest => f32::NEG_INFINITY,
    };
    let in_line = sights.iter().filter(|sight| sight.ahead >= least);
    in_line
        .min_by(|a, b| a.distance_squared.total_cmp(&b.distance_squared).then(a.slot.cmp(&b.slot)))
        .copied()
}
