//! What users put on entities.

mod body;
mod character;
mod collider;
mod fields;
mod joint;
mod values;

pub use body::{AngularVelocity, ExternalForce, ExternalImpulse, Gravity, LinearVelocity, RigidBody, Sleeping};
pub use character::{CharacterState, DropThrough, Ground, Obstacle, WalkVelocity};
pub use collider::{Collider, ColliderShape};
pub use fields::*;
pub use joint::{Joint, JointKind};
pub use values::{CollisionLayers, Combine, Layers, MassProperties};
pub(crate) use values::{from_engine, point_from_engine, to_engine};

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_reflect::GetTypeRegistration;
use std::sync::atomic::{AtomicU64, Ordering};

/// Something to do for each type of component.
pub(crate) trait Visitor {
    fn visit<T: Component<Mutability = Mutable> + Clone + GetTypeRegistration>(&mut self);
}

/// Visits the components that say what an entity is.
pub(crate) fn visit_descriptions(visitor: &mut impl Visitor) {
    visitor.visit::<RigidBody>();
    visitor.visit::<Collider>();
    visitor.visit::<Joint>();
    visitor.visit::<Character>();
    visit_options(visitor);
}

/// Visits the components that say how a body moves.
pub(crate) fn visit_motions(visitor: &mut impl Visitor) {
    visitor.visit::<LinearVelocity>();
    visitor.visit::<AngularVelocity>();
    visitor.visit::<ExternalImpulse>();
    visitor.visit::<Sleeping>();
}

/// Visits every public component.
pub(crate) fn visit_all(visitor: &mut impl Visitor) {
    visit_descriptions(visitor);
    visit_motions(visitor);
    visitor.visit::<ExternalForce>();
    visitor.visit::<WalkVelocity>();
    visitor.visit::<DropThrough>();
    visitor.visit::<CharacterState>();
}

/// Marks the bodies, colliders and joints, and their ancestors. No other entity is searched for changes.
#[derive(Component, Default)]
pub(crate) struct Watched;

/// Rises in the order in which entities become bodies, colliders or joints. Unlike the order of `Entity`, that does
/// not depend on what else an app has spawned. Only comparisons reach the results, so apps can share the counter.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[component(clone_behavior = Ignore)]
pub(crate) struct SpawnOrder(u64);

impl Default for SpawnOrder {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

impl SpawnOrder {
    pub fn of(entity: EntityRef) -> Self {
        entity.get().copied().unwrap_or(Self(u64::MAX))
    }
}
