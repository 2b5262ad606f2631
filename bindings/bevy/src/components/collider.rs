//! Colliders, and the engine's shapes that they become under a transform.

use super::{SpawnOrder, Watched, to_engine};
use crate::frame::{Frame, rotation_of};
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_math::primitives::{Capsule2d, Circle, Rectangle, Segment2d, Triangle2d};
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use skerry2d::{DVec2, Shape};
use std::f64::consts::PI;

/// The edges in each half of a circle that is scaled unevenly. The polygon then lies within 0.5% of the ellipse.
const HALF_CIRCLE_EDGES: u32 = 16;

/// A shape of the nearest [`RigidBody`](crate::RigidBody) on this entity or above it. With none, it is static.
///
/// It is moved, turned and scaled by the transforms in between. A circle or a capsule that is scaled unevenly becomes a
/// polygon.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default)]
#[require(Transform, Watched, SpawnOrder)]
pub struct Collider {
    /// The outline, in the entity's own frame.
    pub shape: ColliderShape,
    /// How far the outline is grown in every direction, which rounds its corners. It takes the smaller of two scales.
    pub rounding: f32,
}

/// The outline of a [`Collider`], in units.
#[derive(Reflect, Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are the parameters of the constructors")]
pub enum ColliderShape {
    /// See [`Collider::circle`].
    Circle { radius: f32 },
    /// See [`Collider::rectangle`].
    Rectangle { size: Vec2 },
    /// See [`Collider::capsule_between`].
    Capsule { ends: [Vec2; 2], radius: f32 },
    /// See [`Collider::segment`].
    Segment { ends: [Vec2; 2] },
    /// See [`Collider::polygon`].
    Polygon { points: Vec<Vec2> },
    /// See [`Collider::outlines`].
    Outlines { outlines: Vec<Vec<Vec2>> },
    /// See [`Collider::chain`] and [`Collider::closed_chain`].
    Chain { points: Vec<Vec2>, closed: bool },
}

impl Collider {
    /// A circle around the origin.
    pub fn circle(radius: f32) -> Self {
        ColliderShape::Circle { radius }.into()
    }

    /// A rectangle of this full width and height, around the origin.
    pub fn rectangle(width: f32, height: f32) -> Self {
        ColliderShape::Rectangle { size: Vec2::new(width, height) }.into()
    }

    /// An upright capsule around the origin. `length` leaves out the round ends.
    pub fn capsule(radius: f32, length: f32) -> Self {
        Self::capsule_between(Vec2::new(0.0, -length / 2.0), Vec2::new(0.0, length / 2.0), radius)
    }

    /// The points within `radius` of the line from `start` to `end`.
    pub fn capsule_between(start: Vec2, end: Vec2, radius: f32) -> Self {
        ColliderShape::Capsule { ends: [start, end], radius }.into()
    }

    /// A line with no thickness and no mass.
    pub fn segment(start: Vec2, end: Vec2) -> Self {
        ColliderShape::Segment { ends: [start, end] }.into()
    }

    /// A polygon in either winding. It may be concave, but may not cross itself.
    pub fn polygon(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        ColliderShape::Polygon { points: collected(points) }.into()
    }

    /// A polygon with holes, or several: all that lies within an odd number of the outlines.
    pub fn outlines(outlines: impl IntoIterator<Item = impl IntoIterator<Item = impl Into<Vec2>>>) -> Self {
        ColliderShape::Outlines { outlines: outlines.into_iter().map(collected).collect() }.into()
    }

    /// Segments from each point to the next, solid from both sides, whose inner vertices catch nothing.
    pub fn chain(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        ColliderShape::Chain { points: collected(points), closed: false }.into()
    }

    /// A [`chain`](Self::chain) that also runs from its last point to its first.
    pub fn closed_chain(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        ColliderShape::Chain { points: collected(points), closed: true }.into()
    }

    /// Sets the [`rounding`](Self::rounding).
    #[must_use]
    pub fn rounded(self, rounding: f32) -> Self {
        Self { rounding, ..self }
    }

    /// The engine's shape, given this entity's frame within its body's.
    pub(crate) fn to_engine(&self, frame: &Frame) -> Shape {
        let stretch = |point: &Vec2| (frame.stretch * to_engine(*point).as_dvec2()).as_vec2();
        let scale = frame.scale();
        let rounding = self.rounding * scale.min_element();
        let shape = match &self.shape {
            ColliderShape::Circle { radius } if frame.is_even() => Shape::circle(radius * scale.x + rounding),
            ColliderShape::Capsule { ends: [start, end], radius } if frame.is_even() => {
                Shape::capsule(stretch(start), stretch(end), radius * scale.x + rounding)
            }
            ColliderShape::Circle { radius } => stretched_capsule([Vec2::ZERO; 2], radius + self.rounding, frame),
            ColliderShape::Capsule { ends, radius } => stretched_capsule(*ends, radius + self.rounding, frame),
            ColliderShape::Rectangle { size } if frame.is_unsheared() => {
                Shape::rectangle(size.x * scale.x, size.y * scale.y).rounded(rounding)
            }
            ColliderShape::Rectangle { size } => {
                let corners = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];
                Shape::polygon(corners.map(|corner| stretch(&(Vec2::from(corner) * size)))).rounded(rounding)
            }
            ColliderShape::Segment { ends: [start, end] } => {
                Shape::segment(stretch(start), stretch(end)).rounded(rounding)
            }
            ColliderShape::Polygon { points } => Shape::polygon(points.iter().map(stretch)).rounded(rounding),
            ColliderShape::Outlines { outlines } => {
                Shape::outlines(outlines.iter().map(|outline| outline.iter().map(stretch))).rounded(rounding)
            }
            ColliderShape::Chain { points, closed: false } => {
                Shape::chain(points.iter().map(stretch)).rounded(rounding)
            }
            ColliderShape::Chain { points, closed: true } => {
                Shape::closed_chain(points.iter().map(stretch)).rounded(rounding)
            }
        };
        shape.offset(frame.origin.as_vec2()).angle(frame.angle as f32)
    }
}

fn collected(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Vec<Vec2> {
    points.into_iter().map(Into::into).collect()
}

/// A capsule under an uneven scale, as a polygon with a half circle around each end.
fn stretched_capsule(ends: [Vec2; 2], radius: f32, frame: &Frame) -> Shape {
    if radius <= 0.0 {
        // A negative radius would give a good polygon. The engine refuses this, and says why.
        return Shape::circle(radius);
    }
    let [start, end] = ends.map(|end| to_engine(end).as_dvec2());
    let across = (end - start).normalize_or(DVec2::X).perp() * f64::from(radius);
    // The halves of a circle share their ends.
    let corners = HALF_CIRCLE_EDGES + u32::from(start != end);
    let half = |center: DVec2, from: DVec2| {
        let turn = |corner| rotation_of(PI * f64::from(corner) / f64::from(HALF_CIRCLE_EDGES));
        (0..corners).map(move |corner| (frame.stretch * (center + turn(corner).rotate(from))).as_vec2())
    };
    Shape::polygon(half(start, across).chain(half(end, -across)))
}

impl Default for Collider {
    fn default() -> Self {
        Self::circle(0.5)
    }
}

impl From<ColliderShape> for Collider {
    fn from(shape: ColliderShape) -> Self {
        Self { shape, rounding: 0.0 }
    }
}

impl From<Circle> for Collider {
    fn from(circle: Circle) -> Self {
        Self::circle(circle.radius)
    }
}

impl From<Rectangle> for Collider {
    fn from(rectangle: Rectangle) -> Self {
        ColliderShape::Rectangle { size: rectangle.size() }.into()
    }
}

impl From<Capsule2d> for Collider {
    fn from(capsule: Capsule2d) -> Self {
        Self::capsule(capsule.radius, 2.0 * capsule.half_length)
    }
}

impl From<Segment2d> for Collider {
    fn from(segment: Segment2d) -> Self {
        ColliderShape::Segment { ends: segment.vertices }.into()
    }
}

impl From<Triangle2d> for Collider {
    fn from(triangle: Triangle2d) -> Self {
        Self::polygon(triangle.vertices)
    }
}
