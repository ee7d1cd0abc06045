//! The settings of two published models, in which agents fly at their top speed and choose a heading.

use std::f32::consts::TAU;

use super::boids::{check_full_angle, check_range};
use crate::error::{Error, Result, check_amount};
use crate::math::Space;

/// The model of Vicsek et al. (1995): take the mean heading of all in range, one's own included,
/// and add noise.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Vicsek {
    /// How far agents of the same kind are seen.
    pub range: f32,
    /// The full width of the uniform noise on the heading, in radians up to 2π. In 3D it is that of
    /// a cone. Default: 0.
    pub noise: f32,
}

impl Vicsek {
    /// The model without noise.
    pub fn new(range: f32) -> Self {
        Self { range, noise: 0.0 }
    }

    setters! { noise: f32 }

    pub(super) fn check<const D: usize>(&self, space: &Space<D>) -> Result<()> {
        check_range("range", self.range, space).and(check_full_angle("noise", self.noise))
    }
}

/// The zones of Couzin et al. (2002): turn away from any that are too near, or else line up with
/// those in the next zone and draw toward those in the last.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Zones {
    /// The outer radius of the zone of repulsion, which has no blind angle.
    pub repulsion: f32,
    /// The outer radius of the zone of orientation.
    pub orientation: f32,
    /// The outer radius of the zone of attraction.
    pub attraction: f32,
    /// The full width of its view, in radians. Default: 2π.
    pub view: f32,
    /// The standard deviation of the noise on the wanted heading, in radians. Default: 0.
    pub noise: f32,
}

impl Zones {
    /// Zones with these outer radii, among agents of the same kind.
    pub fn new(repulsion: f32, orientation: f32, attraction: f32) -> Self {
        Self { repulsion, orientation, attraction, view: TAU, noise: 0.0 }
    }

    setters! { view: f32, noise: f32 }

    pub(super) fn check<const D: usize>(&self, space: &Space<D>) -> Result<()> {
        check_amount("repulsion", self.repulsion)
            .and(check_amount("orientation", self.orientation))?;
        check_range("attraction", self.attraction, space)?;
        for (setting, outer, inner) in [
            ("orientation", self.orientation, self.repulsion),
            ("attraction", self.attraction, self.orientation),
        ] {
            if outer < inner {
                return Err(Error::invalid(
                    setting,
                    outer,
                    format!(
                        "it is an outer radius, so give at least the {inner} of the zone inside"
                    ),
                ));
            }
        }
        check_full_angle("view", self.view).and(check_full_angle("noise", self.noise))
    }
}
