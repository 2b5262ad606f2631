//! What a [`Character`](crate::Character) is asked, and what it answers.

use bevy_derive::{Deref, DerefMut};
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_reflect::prelude::*;

/// The velocity at which a character tries to move over its ground, in units a second.
///
/// For a kinematic character, add gravity yourself. Each step takes away the fall that ground has ended, and the jump
/// that a ceiling has. A dynamic one feels the world's gravity: the upward part is a jump, and the step takes it away.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut)]
#[reflect(Component, Default)]
pub struct WalkVelocity(pub Vec2);

/// Lets a character fall through the one-way platform that it stands on, if there is one. The next step removes it.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default)]
#[component(storage = "SparseSet")]
pub struct DropThrough;

/// What came of a character's last step.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
#[non_exhaustive]
pub struct CharacterState {
    /// What it stands on.
    #[entities]
    pub ground: Option<Ground>,
    /// What stopped it or turned it aside, in order.
    #[entities]
    pub hits: Vec<Obstacle>,
    /// Whether it bumped its head.
    pub hit_ceiling: bool,
    /// Whether it is caught between things that leave it no room.
    pub is_crushed: bool,
    /// Whether there is no room yet for its new `Collider`, as when it tries to stand up under a low roof. It keeps the
    /// old shape until there is.
    pub is_cramped: bool,
}

/// What a character stands on.
#[derive(Reflect, bevy_ecs::entity::MapEntities, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ground {
    /// The collider.
    #[entities]
    pub entity: Entity,
    /// Its body.
    #[entities]
    pub body: Entity,
    /// The point that bears the character, in the world.
    pub point: Vec2,
    /// The unit normal of the surface.
    pub normal: Vec2,
    /// The velocity of the surface at that point, in units a second.
    pub velocity: Vec2,
    /// Whether the character can stand still, and does not slide down.
    pub is_firm: bool,
}

/// A surface that a character ran into.
#[derive(Reflect, bevy_ecs::entity::MapEntities, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Obstacle {
    /// The collider.
    #[entities]
    pub entity: Entity,
    /// Its body.
    #[entities]
    pub body: Entity,
    /// The point on its surface, in the world.
    pub point: Vec2,
    /// Its outward unit normal there.
    pub normal: Vec2,
}
