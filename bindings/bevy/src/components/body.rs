//! Bodies, and what moves them.

use super::{SpawnOrder, Watched};
use bevy_derive::{Deref, DerefMut};
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use skerry2d::BodyType;

/// Makes an entity a body. Its shapes are the [`Collider`](crate::Collider)s on it and on its descendants.
///
/// Each step moves its `Transform` in x and y and turns it about z. To write the `Transform` teleports the body.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default)]
#[require(Transform, LinearVelocity, AngularVelocity, Watched, SpawnOrder)]
pub enum RigidBody {
    /// Forces, contacts and joints move it.
    #[default]
    Dynamic,
    /// It moves at the velocity that you give it, and nothing can push it.
    Kinematic,
    /// It stays where it is put.
    Static,
}

impl RigidBody {
    pub(crate) fn to_engine(self) -> BodyType {
        match self {
            Self::Dynamic => BodyType::Dynamic,
            Self::Kinematic => BodyType::Kinematic,
            Self::Static => BodyType::Static,
        }
    }
}

/// The velocity of a body's centre of mass in the world, in units a second. Each step updates it, and you may write it.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut)]
#[reflect(Component, Default)]
pub struct LinearVelocity(pub Vec2);

/// How fast a body turns counter-clockwise, in radians a second. Each step updates it, and you may write it.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut)]
#[reflect(Component, Default)]
pub struct AngularVelocity(pub f32);

/// Is on a body while it sleeps. Remove it to wake the body's island, and insert it to put that to sleep.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default)]
// A pile wakes at once, and that should not move each of its entities to another table.
#[component(storage = "SparseSet")]
// A clone is put somewhere else, where it may have nothing to rest on.
#[component(clone_behavior = Ignore)]
pub struct Sleeping;

/// Acts on a dynamic body in every step until you change it. Unless it is zero, it keeps the body awake.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
pub struct ExternalForce {
    /// In kilograms times units a second squared.
    pub force: Vec2,
    /// Counter-clockwise, in units times the unit of force.
    pub torque: f32,
    /// Where in the world the force acts. By default at the centre of mass.
    pub point: Option<Vec2>,
}

impl ExternalForce {
    /// A force on the centre of mass.
    pub fn new(force: Vec2) -> Self {
        Self { force, ..Self::default() }
    }
}

/// Acts on a dynamic body once, before the next step, and is then set to zero.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
pub struct ExternalImpulse {
    /// In kilograms times units a second.
    pub impulse: Vec2,
    /// Counter-clockwise, in kilograms times units squared a second.
    pub angular_impulse: f32,
    /// Where in the world the impulse acts. By default at the centre of mass.
    pub point: Option<Vec2>,
}

impl ExternalImpulse {
    /// An impulse on the centre of mass.
    pub fn new(impulse: Vec2) -> Self {
        Self { impulse, ..Self::default() }
    }
}

/// The acceleration of gravity, in units a second squared. It starts as 10 metres a second squared, down the y axis.
#[derive(Resource, Reflect, Clone, Copy, Debug, PartialEq, Deref, DerefMut)]
#[reflect(Resource)]
pub struct Gravity(pub Vec2);
