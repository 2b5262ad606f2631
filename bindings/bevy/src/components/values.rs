//! The engine's small value types, in forms that Bevy can reflect.

use super::Fluid;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_reflect::prelude::*;

// Bevy and the engine use different versions of glam.

pub(crate) fn to_engine(vector: Vec2) -> skerry2d::Vec2 {
    vector.to_array().into()
}

pub(crate) fn from_engine(vector: skerry2d::Vec2) -> Vec2 {
    vector.to_array().into()
}

pub(crate) fn point_from_engine(point: skerry2d::DVec2) -> Vec2 {
    from_engine(point.as_vec2())
}

/// Lets generated code treat the setters that cannot fail like those that can.
pub(super) trait Outcome {
    fn outcome(self) -> skerry2d::Result<()>;
}

impl Outcome for () {
    fn outcome(self) -> skerry2d::Result<()> {
        Ok(())
    }
}

impl Outcome for skerry2d::Result<()> {
    fn outcome(self) -> Self {
        self
    }
}

/// How the coefficients of two colliders combine. If they name different rules, the later in this list wins.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Combine {
    /// `sqrt(a b)`, which friction uses unless told otherwise.
    GeometricMean,
    /// `(a + b) / 2`.
    Average,
    /// The lower.
    Min,
    /// `a b`.
    Multiply,
    /// The higher, which restitution uses unless told otherwise.
    Max,
}

impl Combine {
    pub(super) fn to_engine(self) -> skerry2d::Combine {
        match self {
            Self::GeometricMean => skerry2d::Combine::GeometricMean,
            Self::Average => skerry2d::Combine::Average,
            Self::Min => skerry2d::Combine::Min,
            Self::Multiply => skerry2d::Combine::Multiply,
            Self::Max => skerry2d::Combine::Max,
        }
    }
}

/// A body's mass, its centre and its inertia, whatever its colliders are. It overrides [`Mass`](crate::Mass).
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default)]
pub struct MassProperties {
    /// In kilograms, above zero.
    pub mass: f32,
    /// The centre of mass, in the body's frame.
    pub center: Vec2,
    /// About that centre, in kilograms times units squared. With zero the body cannot be turned.
    pub inertia: f32,
}

impl Default for MassProperties {
    fn default() -> Self {
        Self { mass: 1.0, center: Vec2::ZERO, inertia: 1.0 }
    }
}

impl MassProperties {
    pub(super) fn to_engine(self) -> skerry2d::MassProperties {
        skerry2d::MassProperties::new(self.mass, to_engine(self.center), self.inertia)
    }
}

/// Two colliders agree when each one's memberships share a bit with the other's filters.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Default)]
pub struct Layers {
    /// A bit for each layer that it is in. Default 1.
    pub memberships: u32,
    /// A bit for each layer that it interacts with. By default all.
    pub filters: u32,
}

impl Default for Layers {
    fn default() -> Self {
        Self { memberships: 1, filters: u32::MAX }
    }
}

/// Which other colliders this one collides with, senses and floats.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default)]
pub struct CollisionLayers {
    /// For collisions. A sensor or a fluid that has these is solid to what they accept and its own layers reject.
    pub collision: Option<Layers>,
    /// For sensing and being sensed.
    pub sensor: Layers,
    /// For floating and being floated in.
    pub fluid: Layers,
}

impl CollisionLayers {
    /// The same [`Layers`] for all three kinds of interaction.
    pub const fn new(memberships: u32, filters: u32) -> Self {
        let layers = Layers { memberships, filters };
        Self { collision: Some(layers), sensor: layers, fluid: layers }
    }

    pub(super) fn to_engine(self) -> skerry2d::InteractionFilter {
        let filter = skerry2d::InteractionFilter::default()
            .sensor(self.sensor.memberships, self.sensor.filters)
            .fluid(self.fluid.memberships, self.fluid.filters);
        self.collision.map_or(filter, |layers| filter.collision(layers.memberships, layers.filters))
    }
}

impl Fluid {
    /// A fluid of this density, in kilograms to a square metre, and this viscosity, per second.
    pub fn new(density: f32, viscosity: f32) -> Self {
        Self::default().density(density).viscosity(viscosity)
    }

    pub(super) fn to_engine(self, square_meter: f32) -> skerry2d::Fluid {
        self.describe(skerry2d::Fluid::default(), square_meter)
    }
}
