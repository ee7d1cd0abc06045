//! What the host has done to one body, which few have.

use crate::agents::{Body, Scale};
use crate::codec::record;
use crate::math::{Point, Real};

/// The seconds in which a knock-back falls to 1/e of its speed.
const KNOCK_TIME: f32 = 0.25;

#[derive(Debug, Clone, Default)]
pub(crate) struct Effects<const D: usize> {
    pub scale: Scale,
    /// The velocity of a knock-back, and how far it carried the body in the last step.
    pub knock: Point<D>,
    pub carried: Point<D>,
}

record!([const D: usize] Effects<D> { scale, knock, carried } check |effects| Ok(effects.scale.check()?));

#[inline]
pub(crate) fn scale_of<const D: usize>(effects: &Option<Box<Effects<D>>>) -> Scale {
    effects.as_ref().map_or_else(Scale::default, |effects| effects.scale)
}

impl<const D: usize> Effects<D> {
    /// How far the knock-back carries the body in this step.
    pub(super) fn knock_back(&mut self, dt: f32, body: &Body) -> Point<D> {
        let before = self.knock;
        self.knock = before * libm::expf(-dt / KNOCK_TIME);
        if self.knock.length() * KNOCK_TIME < (0.01 * body.radius).at_least(1e-4) {
            self.knock = Point::ZERO;
        }
        self.carried = (before - self.knock) * KNOCK_TIME;
        self.carried
    }
}
