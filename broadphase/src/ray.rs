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
    /// The box around the whole motion.
    pub(crate) whole: Aabb,
}

impl BoxCast {
    /// A box centred on `origin` that moves by `translation`.
    #[inline]
    pub fn new(origin: DVec2, translation: DVec2, half_size: DVec2) -> Self {
        let invert = |length: f64| if length.abs() < TINY { HUGE } else { 1.0 / length };
        let inverse = DVec2::new(invert(translation.x), invert(translation.y));
        let cast = Self { origin, translation, half_size: half_size + SKIN, inverse, whole: Aabb::EMPTY };
        Self { whole: cast.bounds(0.0, 1.0), ..cast }
    }

    /// Whether the box touches `aabb` by the fraction `limit` of its translation.
    #[inline]
    pub fn touches(&self, aabb: &Aabb, limit: f64) -> bool {
        // The slab test: the boxes overlap while they do on both axes.
        let low = (aabb.min.as_dvec2() - self.half_size - self.origin) * self.inverse;
        let high = (aabb.max.as_dvec2() + self.half_size - self.origin) * self.inverse;
        let enter = low.min(high).max(DVec2::ZERO).max_element();
        let leave = low.max(high).min(DVec2::splat(limit)).min_element();
        enter <= leave
    }

    /// The fractions between which the box touches the band from `bottom` to `top`, clamped to `0..=1`.
    #[inline]
    pub(crate) fn time_in_band(&self, bottom: f64, top: f64) -> [f64; 2] {
        let times = (DVec2::new(bottom - self.half_size.y, top + self.half_size.y) - self.origin.y) * self.inverse.y;
        [times.min_element().clamp(0.0, 1.0), times.max_element().clamp(0.0, 1.0)]
    }

    /// The box around the motion between two fractions.
    #[inline]
    pub(crate) fn bounds(&self, from: f64, to: f64) -> Aabb {
        let start = self.origin + self.translation * from;
        let end = self.origin + self.translation * to;
        Aabb::rounded_outward(start.min(end) - self.half_size, start.max(end) + self.half_size)
    }
}
