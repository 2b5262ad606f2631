//! The axis-aligned box.

use glam::{DVec2, Vec2, Vec4};

/// An axis-aligned box, in world units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    /// The lower left corner.
    pub min: Vec2,
    /// The upper right corner.
    pub max: Vec2,
}

impl Aabb {
    /// The box that overlaps no finite box, and changes nothing in a [`union`](Self::union).
    pub const EMPTY: Self = Self { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };

    /// The box from its lower left corner to its upper right one.
    pub fn new(min: impl Into<Vec2>, max: impl Into<Vec2>) -> Self {
        Self { min: min.into(), max: max.into() }
    }

    /// The smallest single-precision box that holds the given double-precision one.
    #[doc(hidden)]
    #[inline]
    pub fn rounded_outward(min: DVec2, max: DVec2) -> Self {
        Self {
            min: Vec2::new(round_down(min.x), round_down(min.y)),
            max: -Vec2::new(round_down(-max.x), round_down(-max.y)),
        }
    }

    /// Whether the boxes share a point. Touching counts.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        Vec4::from((self.min, other.min)).cmple(Vec4::from((other.max, self.max))).all()
    }

    /// Whether all of `other` lies in this box.
    #[inline]
    pub fn contains(&self, other: &Self) -> bool {
        self.min.cmple(other.min).all() && other.max.cmple(self.max).all()
    }

    /// The smallest box around both.
    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The width and the height.
    #[inline]
    pub fn size(&self) -> Vec2 {
        self.max - self.min
    }

    /// The middle.
    #[inline]
    pub fn center(&self) -> Vec2 {
        // Halving first keeps the sum from overflowing.
        0.5 * self.min + 0.5 * self.max
    }

    #[inline]
    pub(crate) fn half_perimeter(&self) -> f32 {
        self.size().element_sum()
    }
}

/// The greatest `f32` that is at most `value`.
#[inline]
fn round_down(value: f64) -> f32 {
    let nearest = value as f32;
    // Which way `nearest` rounded is a coin toss, so step the bits without a branch.
    let too_high = u32::from(f64::from(nearest) > value);
    let bits = nearest.to_bits();
    f32::from_bits(if nearest.is_sign_negative() { bits + too_high } else { bits - too_high })
}
