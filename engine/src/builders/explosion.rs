//! The description of an explosion.

use crate::error::{Result, check};
use crate::point::Point;
use glam::DVec2;

/// A blast for [`World::explode`](crate::World::explode), which checks it. Lengths are in world units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Explosion {
    pub(crate) center: DVec2,
    pub(crate) radius: f32,
    pub(crate) falloff: f32,
    pub(crate) impulse: f32,
}

impl Explosion {
    /// A blast that gives each body within `radius` of `center` an `impulse` for each unit of the width that it shows to
    /// the centre, in kilograms a second. A negative one pulls.
    pub fn new(center: impl Into<Point>, radius: f32, impulse: f32) -> Self {
        Self { center: center.into().0, radius, falloff: 0.0, impulse }
    }

    /// The distance beyond the radius over which the impulse falls evenly to nothing. Default 0.
    pub fn falloff(self, distance: f32) -> Self {
        Self { falloff: distance, ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check::point("center", self.center)?;
        check::non_negative("radius", self.radius)?;
        check::non_negative("falloff", self.falloff)?;
        check::finite("impulse", self.impulse)
    }

    /// The impulse for each unit of width, at a distance from the centre that is within reach.
    pub(crate) fn strength_at(&self, distance: f64) -> f64 {
        let beyond = distance - f64::from(self.radius);
        let share = if beyond > 0.0 && self.falloff > 0.0 { 1.0 - beyond / f64::from(self.falloff) } else { 1.0 };
        share * f64::from(self.impulse)
    }
}
