//! The description of a body.

use super::shape::Shape;
use crate::error::{Result, check};
use crate::ids::{CompoundId, GroupId};
use crate::point::Point;
use crate::settings::check_boost;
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
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum MassSource {
    Shapes,
    /// The shapes give the distribution, scaled to this mass.
    Total(f32),
    Given(MassProperties),
}

/// What a body keeps of its description, besides its pose, velocity, user data and [`BodyProps`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct BodyOptions {
    pub kind: BodyType,
    pub enabled: bool,
    pub bullet: bool,
    pub fixed_rotation: bool,
    pub fixed_position: bool,
    pub boost: Option<u8>,
    pub mass: MassSource,
    pub group: Option<GroupId>,
    pub compound: Option<CompoundId>,
}

impl BodyOptions {
    pub fn check(&self) -> Result<()> {
        self.boost.map_or(Ok(()), |boost| check_boost("boost", boost.into()))?;
        match self.mass {
            MassSource::Shapes => Ok(()),
            MassSource::Total(mass) => check::positive("mass", mass),
            MassSource::Given(MassProperties { mass, center, inertia }) => {
                check::positive("mass", mass)?;
                check::vector("center of mass", center)?;
                check::non_negative("inertia", inertia)
            }
        }
    }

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
        let options = BodyOptions {
            kind,
            enabled: true,
            bullet: false,
            fixed_rotation: false,
            fixed_position: false,
            boost: None,
            mass: MassSource::Shapes,
            group: None,
            compound: None,
        };
        let props = BodyProps { gravity_scale: 1.0, sleepiness: 1.0, ..BodyProps::default() };
        Self {
            options,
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

    /// The position of the body's origin in the world.
    pub fn at(mut self, position: impl Into<Point>) -> Self {
        self.position = position.into().0;
        self
    }

    /// The angle in radians, counter-clockwise.
    pub fn angle(mut self, radians: impl Into<f64>) -> Self {
        self.angle = radians.into();
        self
    }

    /// The velocity of the centre of mass, in units a second. A static body ignores it.
    pub fn velocity(mut self, velocity: impl Into<Vec2>) -> Self {
        self.velocity = velocity.into();
        self
    }

    /// The angular velocity in radians a second. A static body ignores it.
    pub fn angular_velocity(mut self, radians_per_second: f32) -> Self {
        self.angular_velocity = radians_per_second;
        self
    }

    /// The rate at which velocity decays, per second. Default 0.
    pub fn linear_damping(mut self, rate: f32) -> Self {
        self.props.linear_damping = rate;
        self
    }

    /// The rate at which angular velocity decays, per second. Default 0.
    pub fn angular_damping(mut self, rate: f32) -> Self {
        self.props.angular_damping = rate;
        self
    }

    /// The multiple of gravity that the body feels. Default 1.
    pub fn gravity_scale(mut self, scale: f32) -> Self {
        self.props.gravity_scale = scale;
        self
    }

    /// The mass in kilograms, spread as the shapes' densities say. By default the densities give the mass too.
    pub fn mass(mut self, kilograms: f32) -> Self {
        self.options.mass = MassSource::Total(kilograms);
        self
    }

    /// The mass, its centre and the inertia, whatever the shapes are.
    pub fn mass_properties(mut self, properties: MassProperties) -> Self {
        self.options.mass = MassSource::Given(properties);
        self
    }

    /// Whether no torque can turn the body. A dynamic body then has no angular velocity.
    pub fn fixed_rotation(mut self, fixed: bool) -> Self {
        self.options.fixed_rotation = fixed;
        self
    }

    /// Whether no force can move the centre of mass. A dynamic body then has no velocity.
    pub fn fixed_position(mut self, fixed: bool) -> Self {
        self.options.fixed_position = fixed;
        self
    }

    /// Whether the body's impacts with dynamic bodies are as exact as those with walls. No fast body passes through another
    /// either way, but an ordinary one may sink in before it is stopped.
    pub fn bullet(mut self, bullet: bool) -> Self {
        self.options.bullet = bullet;
        self
    }

    /// Whether a dynamic body starts asleep, as an island of one. A body that is given a velocity starts awake.
    pub fn asleep(mut self, asleep: bool) -> Self {
        self.asleep = asleep;
        self
    }

    /// Whether the body lets its island sleep. Default `true`.
    pub fn can_sleep(mut self, can_sleep: bool) -> Self {
        self.props.sleepiness = f32::from(can_sleep);
        self
    }

    /// Whether the body takes part in the simulation and in queries. Default `true`.
    pub fn enabled(mut self, enabled: bool) -> Self {
        self.options.enabled = enabled;
        self
    }

    /// The factor, from 1 to 64, by which this body asks its island to multiply substeps and stiffness. It takes
    /// the place of what the body's weight would ask for, so 1 makes a heavy body ask for nothing.
    pub fn boost(mut self, factor: u8) -> Self {
        self.options.boost = Some(factor);
        self
    }

    /// The interaction group of the shapes that have none of their own.
    pub fn group(mut self, group: GroupId) -> Self {
        self.options.group = Some(group);
        self
    }

    /// The compound that owns the body.
    pub fn compound(mut self, compound: CompoundId) -> Self {
        self.options.compound = Some(compound);
        self
    }

    /// A number of your own. Default 0.
    pub fn user_data(mut self, data: u64) -> Self {
        self.user_data = data;
        self
    }

    /// Checks the numbers, but not the shapes or the ids.
    pub(crate) fn check(&self) -> Result<()> {
        check::point("position", self.position)?;
        check::finite("angle", self.angle)?;
        check::vector("velocity", self.velocity)?;
        check::finite("angular_velocity", self.angular_velocity)?;
        check::finite("gravity_scale", self.props.gravity_scale)?;
        check::non_negative("linear_damping", self.props.linear_damping)?;
        check::non_negative("angular_damping", self.props.angular_damping)?;
        self.options.check()
    }
}
