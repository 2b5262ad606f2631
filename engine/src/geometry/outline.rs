//! A shape's geometry, read back.

use super::hull::rotation_of;
use crate::builders::{Outline, Shape};
use glam::Vec2;

/// What a shape looks like in its body's frame, with its offset and angle applied. Lengths are in world units.
///
/// A `radius` grows the points in every direction, and is zero unless the shape is [rounded](Shape::rounded).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Geometry {
    /// A disc.
    #[non_exhaustive]
    Circle {
        /// Its centre.
        center: Vec2,
        /// Its radius.
        radius: f32,
    },
    /// The points within a radius of a line.
    #[non_exhaustive]
    Capsule {
        /// The ends of the line.
        ends: [Vec2; 2],
        /// The radius.
        radius: f32,
    },
    /// A line with no thickness.
    #[non_exhaustive]
    Segment {
        /// Its ends.
        ends: [Vec2; 2],
    },
    /// A rectangle or any other polygon, whole even if it was split into convex parts.
    #[non_exhaustive]
    Polygon {
        /// Its corners, counter-clockwise.
        points: Vec<Vec2>,
        /// Its rounding.
        radius: f32,
    },
    /// Segments from each point to the next.
    #[non_exhaustive]
    Chain {
        /// Its points, in order.
        points: Vec<Vec2>,
        /// Whether the last point leads back to the first.
        closed: bool,
        /// Its rounding.
        radius: f32,
    },
    /// A polygon with holes, or several: see [`Shape::outlines`]. A shape that was carved or filled is this too, unless it is
    /// one convex part.
    #[non_exhaustive]
    Outlines {
        /// The corners of each outline. The shape is all that lies within an odd number of them.
        outlines: Vec<Vec<Vec2>>,
        /// Its rounding.
        radius: f32,
    },
}

impl Shape {
    /// The shape's geometry in its body's frame.
    pub fn geometry(&self) -> Geometry {
        let rotation = rotation_of(self.angle.into());
        let place = |point: Vec2| if self.angle == 0.0 { point } else { rotation.rotate(point) } + self.offset;
        let place_all = |points: &[Vec2]| points.iter().copied().map(place).collect::<Vec<_>>();
        let radius = self.radius;
        match &self.outline {
            Outline::Circle => Geometry::Circle { center: self.offset, radius },
            Outline::Segment(ends) if radius == 0.0 => Geometry::Segment { ends: ends.map(place) },
            Outline::Capsule(ends) | Outline::Segment(ends) => Geometry::Capsule { ends: ends.map(place), radius },
            Outline::Rectangle(size) => {
                let corners = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];
                Geometry::Polygon { points: place_all(&corners.map(|corner| Vec2::from(corner) * *size)), radius }
            }
            Outline::Polygon(points) => {
                Geometry::Polygon { points: place_all(&counter_clockwise(points.clone())), radius }
            }
            Outline::Chain { points, closed } => Geometry::Chain { points: place_all(points), closed: *closed, radius },
            Outline::Outlines(outlines) => {
                Geometry::Outlines { outlines: outlines.iter().map(|outline| place_all(outline)).collect(), radius }
            }
        }
    }
}

/// The same outline, reversed if it runs clockwise.
pub(super) fn counter_clockwise(mut points: Vec<Vec2>) -> Vec<Vec2> {
    let fan = |pair: &[Vec2]| super::ring::turn(points[0].into(), pair[0].into(), pair[1].into());
    if points.windows(2).map(fan).sum::<f64>() < 0.0 {
        points.reverse();
    }
    points
}
