//! Plane vectors and rotations, one a lane.

use super::Float;
use crate::tolerances::SHORTEST_DIRECTION;
use std::ops::{Add, Mul, Neg, Sub};

/// One plane vector a lane. A unit vector also stands for the rotation that takes the x axis to it.
#[derive(Clone, Copy, Debug)]
pub struct Vec2Wide<F> {
    /// The x components.
    pub x: F,
    /// The y components.
    pub y: F,
}

impl<F: Float> Vec2Wide<F> {
    /// The vector of two components.
    #[inline(always)]
    pub fn new(x: F, y: F) -> Self {
        Self { x, y }
    }

    /// The two vectors in a gathered record.
    #[inline(always)]
    pub fn pair([x0, y0, x1, y1]: [F; 4]) -> [Self; 2] {
        [Self::new(x0, y0), Self::new(x1, y1)]
    }

    /// The dot product.
    #[inline(always)]
    pub fn dot(self, other: Self) -> F {
        self.x * other.x + self.y * other.y
    }

    /// The cross product's z component.
    #[inline(always)]
    pub fn cross(self, other: Self) -> F {
        self.x * other.y - self.y * other.x
    }

    /// A quarter turn counter-clockwise.
    #[inline(always)]
    pub fn perp(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// `other` turned by this rotation.
    #[inline(always)]
    pub fn rotate(self, other: Self) -> Self {
        Self::new(self.x * other.x - self.y * other.y, self.y * other.x + self.x * other.y)
    }

    /// `other` turned back by this rotation.
    #[inline(always)]
    pub fn unrotate(self, other: Self) -> Self {
        Self::new(self.dot(other), self.cross(other))
    }

    /// The length, and the direction: `fallback` where there is none.
    #[inline(always)]
    pub fn length_and_direction(self, fallback: Self) -> (F, Self) {
        let length = self.dot(self).sqrt();
        let has_direction = length.greater(length.constant(SHORTEST_DIRECTION));
        (length, Self::select(has_direction, self * (length.constant(1.0) / length), fallback))
    }

    /// `if mask { yes } else { no }`.
    #[inline(always)]
    pub fn select(mask: F::Mask, yes: Self, no: Self) -> Self {
        Self::new(F::select(mask, yes.x, no.x), F::select(mask, yes.y, no.y))
    }
}

impl<F: Float> Add for Vec2Wide<F> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl<F: Float> Sub for Vec2Wide<F> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl<F: Float> Mul<F> for Vec2Wide<F> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, scale: F) -> Self {
        Self::new(self.x * scale, self.y * scale)
    }
}

impl<F: Float> Neg for Vec2Wide<F> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

/// The cosine and sine of an angle of up to some thousand radians, to within 2e-7 in the first turn.
///
/// It takes away whole half turns, then sums the Taylor series on the quarter turn either side of zero.
#[inline(always)]
pub fn rotation<F: Float>(angle: F) -> Vec2Wide<F> {
    // Pi in two parts. The first has so few bits that its multiples are exact.
    const PI_HIGH: f32 = 3.140_625;
    const PI_LOW: f32 = (std::f64::consts::PI - PI_HIGH as f64) as f32;
    let half_turns = round(angle * std::f32::consts::FRAC_1_PI);
    let x = angle - half_turns * PI_HIGH - half_turns * PI_LOW;
    // An odd number of half turns negates both.
    let sign = (half_turns - round(half_turns * 0.5) * 2.0).abs() * -2.0 + 1.0;
    let x2 = x * x;
    let sine =
        (((x2 * (-1.0 / 39_916_800.0) + 1.0 / 362_880.0) * x2 - 1.0 / 5040.0) * x2 + 1.0 / 120.0) * x2 - 1.0 / 6.0;
    let cosine =
        (((x2 * (1.0 / 479_001_600.0) - 1.0 / 3_628_800.0) * x2 + 1.0 / 40320.0) * x2 - 1.0 / 720.0) * x2 + 1.0 / 24.0;
    Vec2Wide::new((cosine * x2 - 0.5) * x2 + 1.0, sine * x2 * x + x) * sign
}

/// Rounds to the nearest integer by pushing the fraction out of the mantissa.
#[inline(always)]
fn round<F: Float>(value: F) -> F {
    // 1.5 * 2^23: numbers near it are one apart.
    const ROUNDER: f32 = 12_582_912.0;
    value + ROUNDER - ROUNDER
}

#[cfg(test)]
mod tests {
    #[test]
    fn rotation_matches_libm() {
        for angle in (-7000..=7000).map(|k| k as f32 * 1e-3) {
            let got = super::rotation(angle);
            let (sine, cosine) = libm::sincos(f64::from(angle));
            assert!((f64::from(got.x) - cosine).abs() < 2e-7 && (f64::from(got.y) - sine).abs() < 2e-7, "{angle}");
        }
    }
}
