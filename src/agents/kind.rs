//! The settings that agents of one kind share.

use super::Boids;
use crate::error::{Error, Result, check_amount, check_limit};
use crate::math::Space;

/// A kind of one world, from [`World::add_kind`](crate::World::add_kind).
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct KindId(pub(crate) u16);

impl KindId {
    /// How many kinds were added before this one.
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// How a kind of agent moves. Lengths are in world units, times in seconds and angles in radians.
///
/// ```
/// use throng::{Boids, Kind};
///
/// let bird: Kind<2> = Kind::new().max_speed(8.0).boids(Boids::new(4.0).cohesion(0.5));
/// assert_eq!(bird.max_speed, 8.0);
/// ```
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Kind<const D: usize> {
    /// What reports and files call it. It has no effect on a run.
    pub name: String,
    /// The top speed. Default: no limit.
    pub max_speed: f32,
    /// The lowest speed. An agent with one can never rest. Default: 0.
    pub min_speed: f32,
    /// The greatest acceleration. Default: no limit.
    pub max_accel: f32,
    /// Speed decays by `exp(-drag)` each second. Default: 0.
    pub drag: f32,
    /// The fastest turn, in radians a second. Default: no limit.
    pub turn_rate: f32,
    /// The tightest circle. Default: 0, which turns on the spot.
    pub turn_radius: f32,
    /// The flock rules. Default: none, so the agent coasts.
    pub boids: Option<Boids<D>>,
}

impl<const D: usize> Default for Kind<D> {
    fn default() -> Self {
        Self {
            name: String::new(),
            max_speed: f32::INFINITY,
            min_speed: 0.0,
            max_accel: f32::INFINITY,
            drag: 0.0,
            turn_rate: f32::INFINITY,
            turn_radius: 0.0,
            boids: None,
        }
    }
}

impl<const D: usize> Kind<D> {
    /// A kind with no limits and no rules.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        name: &str,
        max_speed: f32,
        min_speed: f32,
        max_accel: f32,
        drag: f32,
        turn_rate: f32,
        turn_radius: f32,
        boids: Boids<D>,
    }

    pub(crate) fn check(&self, dt: f32, space: &Space<D>) -> Result<()> {
        check_limit("max_speed", self.max_speed)?;
        check_amount("min_speed", self.min_speed)?;
        check_limit("max_accel", self.max_accel)?;
        check_amount("drag", self.drag)?;
        check_limit("turn_rate", self.turn_rate)?;
        check_amount("turn_radius", self.turn_radius)?;
        if self.min_speed > self.max_speed {
            let remedy = format!("keep it at or below the `max_speed` of {}", self.max_speed);
            return Err(Error::invalid("min_speed", self.min_speed, remedy));
        }
        self.boids.as_ref().map_or(Ok(()), |boids| boids.check(dt, space))
    }
}
