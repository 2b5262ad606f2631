//! The description of a shape.

use super::ShapeProps;
use crate::events::InteractionKind;
use glam::Vec2;

/// A shape's core, before it is rounded, turned and offset.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Outline {
    Circle,
    Capsule([Vec2; 2]),
    Segment([Vec2; 2]),
    Rectangle(Vec2),
    Polygon(Vec<Vec2>),
    Chain { points: Vec<Vec2>, closed: bool },
    Outlines(Vec<Vec<Vec2>>),
}

impl ShapeProps {
    fn is_sensor_or_fluid(&self) -> bool {
        self.sensor || self.fluid.is_some()
    }

    /// Whether the two collide, if they do not interact in another way.
    #[inline]
    pub fn collides_with(&self, other: &Self) -> bool {
        let may_be_solid = |props: &Self| props.filter.has_collision_filter || !props.is_sensor_or_fluid();
        self.filter.agrees(&other.filter, InteractionKind::Collision) && may_be_solid(self) && may_be_solid(other)
    }

    /// What the properties mean in scene format 1 and in snapshot formats 1 and 2, where a sensor or a fluid always has a
    /// collision filter.
    pub fn with_implied_collision_filter(mut self) -> Self {
        self.filter.has_collision_filter = self.is_sensor_or_fluid() || !self.filter.has_default_collision_bits();
        self
    }
}

/// A shape to be given to a body. Its points are in the body's frame, in world units.
///
/// It is checked when it is added. Sizes and radii must be from 1e-9 to 1e9, and a polygon or a chain may have
/// 65,536 points.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Shape {
    pub(crate) outline: Outline,
    pub(crate) radius: f32,
    pub(crate) offset: Vec2,
    pub(crate) angle: f32,
    pub(crate) props: ShapeProps,
    pub(crate) user_data: u64,
}

impl Shape {
    pub(crate) fn new(outline: Outline, radius: f32) -> Self {
        Self { outline, radius, offset: Vec2::ZERO, angle: 0.0, props: ShapeProps::default(), user_data: 0 }
    }

    /// A circle around the body's origin.
    pub fn circle(radius: f32) -> Self {
        Self::new(Outline::Circle, radius)
    }

    /// A rectangle of this full width and height, around the body's origin.
    pub fn rectangle(width: f32, height: f32) -> Self {
        Self::new(Outline::Rectangle(Vec2::new(width, height)), 0.0)
    }

    /// The points within `radius` of the line from `start` to `end`.
    pub fn capsule(start: impl Into<Vec2>, end: impl Into<Vec2>, radius: f32) -> Self {
        Self::new(Outline::Capsule([start.into(), end.into()]), radius)
    }

    /// A line with no thickness and no mass, solid from both sides.
    pub fn segment(start: impl Into<Vec2>, end: impl Into<Vec2>) -> Self {
        Self::new(Outline::Segment([start.into(), end.into()]), 0.0)
    }

    /// A polygon in either winding. If it is concave, or has more than 8 points, it is split exactly into convex
    /// parts. It may not cross or touch itself.
    pub fn polygon(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        Self::new(Outline::Polygon(points.into_iter().map(Into::into).collect()), 0.0)
    }

    /// A polygon with holes, or several: all that lies within an odd number of the outlines. So an outline inside another is a
    /// hole, and one inside that is an island. They may have either winding and may touch, but not cross. Together they may have
    /// 1,048,576 points.
    ///
    /// ```
    /// # use skerry2d::prelude::*;
    /// let square = |half: f32| [[-half, -half], [half, -half], [half, half], [-half, half]];
    /// let mut world = World::new(Settings::default())?;
    /// let (_, [frame]) = world.add_body_with_shapes(Body::dynamic(), [Shape::outlines([square(2.0), square(1.0)])])?;
    /// assert_eq!(world.shape(frame)?.area(), 12.0);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn outlines(outlines: impl IntoIterator<Item = impl IntoIterator<Item = impl Into<Vec2>>>) -> Self {
        let outlines = outlines.into_iter().map(|outline| outline.into_iter().map(Into::into).collect());
        Self::new(Outline::Outlines(outlines.collect()), 0.0)
    }

    /// Segments from each point to the next, solid from both sides, whose inner vertices catch nothing.
    pub fn chain(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        Self::new(Outline::Chain { points: points.into_iter().map(Into::into).collect(), closed: false }, 0.0)
    }

    /// A [`chain`](Self::chain) that also runs from its last point to its first.
    pub fn closed_chain(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        Self::new(Outline::Chain { points: points.into_iter().map(Into::into).collect(), closed: true }, 0.0)
    }

    /// Grows the shape by `radius` in every direction, which rounds its corners. For a circle or a capsule, this
    /// replaces the radius.
    pub fn rounded(mut self, radius: f32) -> Self {
        self.radius = radius;
        self
    }
}
