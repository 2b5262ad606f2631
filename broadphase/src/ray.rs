//! A box moving along a line, which is how rays and shape casts look to the broadphase.

use crate::aabb::Aabb;
use glam::DVec2;

/// A finite stand-in for 1/0, which keeps 0 * infinity out of the slab test, and the length below which it is used.
const HUGE: f64 = 1e100;
const TINY: f64 = 1e-100;
/// The box is grown by this, so that one which runs exactly along another's side touches it.
const SKIN: f64 = 1e-9;

/// A box that moves along a line. A ray is one with no size.
#[derive(Clone, Copy, Debug)]
pub struct BoxCast {
    pub(crate) origin: DVec2,
    pub(crate) translation: DVec2,
    pub(crate) half_size: DVec2,
    /// The reciprocal of each component of `translation`.
    inverse: DVec2,
}

impl BoxCast {
    /// A box centred on `origin` that moves by `translation`.
    pub fn new(origin: DVec2, translation: DVec2, half_size: DVec2) -> Self {
        let invert = |length: f64| if length.abs() < TINY { HUGE } else { 1.0 / length };
        let inverse = DVec2::new(invert(translation.x), invert(translation.y));
        Self { origin, translation, half_size: half_size + SKIN, inverse }
    }

    /// The fraction of the translation at which the box first touches `aabb`, if that is at most `limit`.
    #[inline]
    pub(crate) fn entry(&self, aabb: &Aabb, limit: f64) -> Option<f64> {
        // The slab test: the boxes overlap while they do on both axes.
        let low = (aabb.min.as_dvec2() - self.half_size - self.origin) * self.inverse;
        let high = (aabb.max.as_dvec2() + self.half_size - self.origin) * self.inverse;
        let enter = low.min(high).max(DVec2::ZERO).max_element();
        let leave = low.max(high).min(DVec2::splat(limit)).min_element();
        (enter <= leave).then_some(enter)
    }

    /// The fractions between which the box touches the band from `bottom` to `top`, clamped to `0..=limit`.
    pub(crate) fn time_in_band(&self, bottom: f64, top: f64, limit: f64) -> [f64; 2] {
        let times = (DVec2::new(bottom - self.half_size.y, top + self.half_size.y) - self.origin.y) * self.inverse.y;
        [times.min_element(), times.max_element()].map(|time| time.clamp(0.0, limit))
    }

    /// The box around the motion between two fractions.
    #[inline]
    pub(crate) fn bounds(&self, from: f64, to: f64) -> Aabb {
        let start = self.origin + self.translation * from;
        let end = self.origin + self.translation * to;
        Aabb::rounded_outward(start.min(end) - self.half_size, start.max(end) + self.half_size)
    }
}
