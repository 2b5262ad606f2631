//! The result of SAT, laid out as the vector kernel writes it.

use glam::Vec2;
use skerry2d_solver::lanes::Record;

/// What SAT found for a pair of parts, in the order of their key.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub(crate) struct Collision {
    /// The normal, plane and radius of a `Manifold`.
    pub plane: Record,
    /// Its two points.
    pub points: Record,
    /// The axis in the world from the first part to the second, the gap along it, and the smaller part's radius.
    pub bound: Record,
    /// The tags, how far the points can slide and stay on the face, the sum of the parts' radii, and the sure
    /// gap.
    pub rest: Record,
}

impl Collision {
    /// The direction of least overlap or greatest gap, in the world, from the first part to the second.
    #[inline]
    pub fn axis(&self) -> Vec2 {
        Vec2::new(self.bound[0], self.bound[1])
    }

    /// About the distance between the parts, negative if they overlap.
    #[inline]
    pub fn gap(&self) -> f32 {
        self.bound[2]
    }

    /// The smaller part's radius.
    #[inline]
    pub fn size(&self) -> f32 {
        self.bound[3]
    }

    /// The number of contact points: none if the parts are further apart than the margin.
    #[inline]
    pub fn count(&self) -> u32 {
        u32::from(self.tags()[2] & 3)
    }

    /// A lower bound on the separation of the whole parts along the axis. It allows for rounding, which for a shape
    /// kilometres long reaches millimetres.
    #[inline]
    pub fn sure_gap(&self) -> f32 {
        self.rest[3]
    }

    /// Whether neither part is rounded.
    #[inline]
    pub fn is_sharp(&self) -> bool {
        self.rest[2] == 0.0
    }

    /// Whether the parts are sure to meet if the first moves by `shift` against the second, closing the gap.
    #[inline]
    pub fn must_meet(&self, shift: Vec2) -> bool {
        let closing = self.axis().dot(shift);
        let across = self.axis().perp_dot(shift).abs();
        let [_, overhang, rounding, _] = self.rest;
        // The point comes down on the face, or the path runs into the disc that the roundings make.
        let to_disc = self.gap() + rounding;
        let ends_in_disc = Vec2::new(to_disc - closing, across).length_squared() < rounding * rounding;
        (across * self.gap() < overhang * closing) | ends_in_disc
    }

    /// The two points' features, then the number of points plus 4 if the second part is the reference.
    #[inline]
    fn tags(&self) -> [u8; 4] {
        self.rest[0].to_bits().to_le_bytes()
    }

    /// The manifold's geometry, with no material.
    #[inline]
    pub fn manifold(&self) -> skerry2d_solver::Manifold {
        let [x, y, plane, radius] = self.plane;
        let [x0, y0, x1, y1] = self.points;
        skerry2d_solver::Manifold {
            normal: Vec2::new(x, y),
            plane,
            radius,
            points: [Vec2::new(x0, y0), Vec2::new(x1, y1)],
            // Two convex shapes meet in a region no wider than the smaller of them.
            reach: 2.0 * self.size(),
            count: self.count() as u8,
            flipped: self.tags()[2] & 4 != 0,
            features: [self.tags()[0], self.tags()[1]],
            ..Default::default()
        }
    }
}
