//! The description of a shape.

use super::filter::InteractionFilter;
use super::material::{Combine, Fluid, Material};
use crate::error::{Result, check};
use crate::events::InteractionKind;
use crate::ids::GroupId;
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
}

/// Everything about a shape but its geometry and user data.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ShapeProps {
    pub material: Material,
    pub filter: InteractionFilter,
    pub density: f32,
    pub sensor: bool,
    pub pre_solve: bool,
    pub group: Option<GroupId>,
    pub fluid: Option<Fluid>,
    /// The solid side's direction in the body's frame, of any length.
    pub one_way: Option<Vec2>,
}

impl Default for ShapeProps {
    fn default() -> Self {
        let (material, filter) = Default::default();
        Self {
            material,
            filter,
            density: 1.0,
            sensor: false,
            pre_solve: false,
            group: None,
            fluid: None,
            one_way: None,
        }
    }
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

    pub fn check(&self) -> Result<()> {
        check::non_negative("density", self.density)?;
        self.material.check()?;
        self.fluid.map_or(Ok(()), |fluid| fluid.check())?;
        self.one_way.map_or(Ok(()), |direction| check::direction("one_way", direction))
    }
}

/// A shape to be given to a body. Its points are in the body's frame, in world units.
///
/// It is checked when it is added. Sizes and radii must be from 1e-9 to 1e9, and an outline may have 65,536 points.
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

    /// Moves the shape in the body's frame, after turning it.
    pub fn offset(mut self, offset: impl Into<Vec2>) -> Self {
        self.offset = offset.into();
        self
    }

    /// Turns the shape about its own origin, in radians counter-clockwise.
    pub fn angle(mut self, radians: f32) -> Self {
        self.angle = radians;
        self
    }

    /// Kilograms to a square unit. Sensors and fluids weigh too. Default 1.
    pub fn density(mut self, density: f32) -> Self {
        self.props.density = density;
        self
    }

    /// Sets the whole material.
    pub fn material(mut self, material: Material) -> Self {
        self.props.material = material;
        self
    }

    /// Sets [`Material::friction`](field@Material::friction).
    pub fn friction(mut self, coefficient: f32) -> Self {
        self.props.material.friction = coefficient;
        self
    }

    /// Sets [`Material::restitution`](field@Material::restitution).
    pub fn restitution(mut self, coefficient: f32) -> Self {
        self.props.material.restitution = coefficient;
        self
    }

    /// Sets [`Material::rolling_resistance`](field@Material::rolling_resistance).
    pub fn rolling_resistance(mut self, coefficient: f32) -> Self {
        self.props.material.rolling_resistance = coefficient;
        self
    }

    /// Sets [`Material::surface_speed`](field@Material::surface_speed).
    pub fn surface_speed(mut self, speed: f32) -> Self {
        self.props.material.surface_speed = speed;
        self
    }

    /// Sets [`Material::friction_rule`](field@Material::friction_rule).
    pub fn friction_rule(mut self, rule: Combine) -> Self {
        self.props.material.friction_rule = Some(rule);
        self
    }

    /// Sets [`Material::restitution_rule`](field@Material::restitution_rule).
    pub fn restitution_rule(mut self, rule: Combine) -> Self {
        self.props.material.restitution_rule = Some(rule);
        self
    }

    /// Which other shapes this one collides with, senses and floats.
    pub fn filter(mut self, filter: InteractionFilter) -> Self {
        self.props.filter = filter;
        self
    }

    /// Whether the shape reports overlaps instead of colliding.
    pub fn sensor(mut self, sensor: bool) -> Self {
        self.props.sensor = sensor;
        self
    }

    /// Fills the shape with a fluid.
    pub fn fluid(mut self, fluid: Fluid) -> Self {
        self.props.fluid = Some(fluid);
        self
    }

    /// Makes a one-way platform, solid only to what comes from `direction`, in the body's frame. `[0.0, 1.0]` can be
    /// jumped through from below and stood on.
    pub fn one_way(mut self, direction: impl Into<Vec2>) -> Self {
        self.props.one_way = Some(direction.into());
        self
    }

    /// Whether the shape's contacts go through the hook of [`World::step_with`](crate::World::step_with).
    pub fn pre_solve(mut self, wanted: bool) -> Self {
        self.props.pre_solve = wanted;
        self
    }

    /// The shape's interaction group, in place of its body's.
    pub fn group(mut self, group: GroupId) -> Self {
        self.props.group = Some(group);
        self
    }

    /// A number of your own. Default 0.
    pub fn user_data(mut self, data: u64) -> Self {
        self.user_data = data;
        self
    }
}
