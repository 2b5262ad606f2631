//! The description of a body.

use super::{BodyOptions, Shape};
use crate::error::{Result, check};
use glam::{DVec2, Vec2};
use skerry2d_solver::BodyProps;

/// What moves a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BodyType {
    /// Nothing, though it can be teleported.
    Static,
    /// The velocity that you give it. Nothing can push it.
    Kinematic,
    /// Forces, contacts and joints.
    Dynamic,
}

/// How a body resists being moved.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MassProperties {
    /// The mass, in kilograms.
    pub mass: f32,
    /// The centre of mass, in the body's frame.
    pub center: Vec2,
    /// The moment of inertia about the centre of mass, in kilograms times units squared.
    pub inertia: f32,
}

impl MassProperties {
    /// A mass above zero, its centre in the body's frame, and its inertia about that centre. With no inertia, the
    /// body cannot be turned.
    pub fn new(mass: f32, center: impl Into<Vec2>, inertia: f32) -> Self {
        Self { mass, center: center.into(), inertia }
    }

    pub(super) fn check(self) -> Result<()> {
        check::positive("mass", self.mass)?;
        check::vector("center of mass", self.center)?;
        check::non_negative("inertia", self.inertia)
    }

    pub(super) fn without_negative_zeros(self) -> Self {
        Self::new(self.mass, self.center + 0.0, self.inertia + 0.0)
    }
}

impl BodyOptions {
    /// Whether a force or a torque can move the body.
    pub fn yields(&self) -> bool {
        self.kind == BodyType::Dynamic && !(self.fixed_position && self.fixed_rotation)
    }
}

/// A body to be added with [`World::add_body`](crate::World::add_body), which checks it. Lengths are in world
/// units.
///
/// ```
/// # use skerry2d::prelude::*;
/// let crate_on_ice = Body::dynamic().at([0.0, 2.0]).shape(Shape::rectangle(1.0, 1.0).friction(0.0));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Body {
    pub(crate) options: BodyOptions,
    pub(crate) props: BodyProps,
    pub(crate) position: DVec2,
    pub(crate) angle: f64,
    pub(crate) velocity: Vec2,
    pub(crate) angular_velocity: f32,
    pub(crate) asleep: bool,
    pub(crate) user_data: u64,
    pub(crate) shapes: Vec<Shape>,
}

impl Body {
    /// A body of the given type, at the origin and at rest, with no shapes.
    pub fn new(kind: BodyType) -> Self {
        let props = BodyProps { gravity_scale: 1.0, sleepiness: 1.0, ..BodyProps::default() };
        Self {
            options: BodyOptions { kind, ..BodyOptions::DEFAULT },
            user_data: 0,
            props,
            position: DVec2::ZERO,
            angle: 0.0,
            velocity: Vec2::ZERO,
            angular_velocity: 0.0,
            asleep: false,
            shapes: Vec::new(),
        }
    }

    /// A [static](BodyType::Static) body.
    pub fn fixed() -> Self {
        Self::new(BodyType::Static)
    }

    /// A [kinematic](BodyType::Kinematic) body.
    pub fn kinematic() -> Self {
        Self::new(BodyType::Kinematic)
    }

    /// A [dynamic](BodyType::Dynamic) body. If its shapes weigh nothing, it has a mass of 1 kg.
    pub fn dynamic() -> Self {
        Self::new(BodyType::Dynamic)
    }

    /// Adds a shape.
    pub fn shape(mut self, shape: Shape) -> Self {
        self.shapes.push(shape);
        self
    }

    /// Adds several shapes.
    pub fn shapes(mut self, shapes: impl IntoIterator<Item = Shape>) -> Self {
        self.shapes.extend(shapes);
        self
    }
}
