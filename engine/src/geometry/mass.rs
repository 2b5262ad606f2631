//! The area, centroid and inertia of a hull.

use super::boundary::Moments;
use super::convex::Convex;
use super::hull::Hull;
use glam::DVec2;
use std::f64::consts::PI;

/// A coordinate of the centroid below this share of the hull's size is the rounding of zero.
const CENTROID_NOISE: f64 = 1e-13;

/// How a hull of unit density weighs, in its own frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct HullMass {
    pub area: f64,
    pub centroid: DVec2,
    /// About the centroid.
    pub inertia: f64,
}

impl HullMass {
    /// From the moments about the origin, by the parallel axis theorem. `None` if there is no area.
    pub(super) fn of(Moments { area, first, second }: Moments) -> Option<Self> {
        let centroid = first / area;
        (area > 0.0).then(|| Self { area, centroid, inertia: second - area * centroid.length_squared() })
    }
}

impl Hull {
    /// Exact for every hull. A segment has no area, and its centroid is its middle.
    pub fn mass(&self) -> HullMass {
        let first = self.corners[0].vertex.as_dvec2();
        if self.count == 1 {
            let square = f64::from(self.radius) * f64::from(self.radius);
            return HullMass { area: PI * square, centroid: first, inertia: 0.5 * PI * square * square };
        }
        let mut sum = Moments::default();
        if self.radius > 0.0 {
            Convex::posed(self, DVec2::ZERO, DVec2::X).refined().trace(|curve| {
                sum += Moments::triangle(curve.start, curve.end);
                sum += curve.bulge();
            });
        } else {
            for index in 0..self.count as usize {
                let [start, end] = self.edge(index);
                sum += Moments::triangle(start.as_dvec2(), end.as_dvec2());
            }
        }
        let Some(mass) = HullMass::of(sum) else {
            return HullMass { area: 0.0, centroid: 0.5 * (first + self.corners[1].vertex.as_dvec2()), inertia: 0.0 };
        };
        // Rounding must not move the centre of a symmetric shape off its origin.
        let noise = DVec2::splat(CENTROID_NOISE * f64::from(self.outer_radius));
        HullMass { centroid: DVec2::select(mass.centroid.abs().cmple(noise), DVec2::ZERO, mass.centroid), ..mass }
    }
}
