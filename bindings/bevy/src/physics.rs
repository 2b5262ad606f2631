//! The resource that holds the engine's world.

use crate::links::Links;
use crate::refusals::Refusals;
use bevy_ecs::prelude::*;
use skerry2d::{BodyId, BodyRef, JointRef, ShapeId, ShapeRef, Snapshot};
use std::collections::BTreeSet;

/// The engine's world, and the way between its ids and entities.
///
/// It is as the last run of [`PhysicsSystems`](crate::PhysicsSystems) left it, so it does not know yet of components
/// that changed since. The engine's vectors are of another version of glam: convert them with `to_array`.
#[derive(Resource)]
pub struct Physics {
    pub(crate) engine: Box<skerry2d::World>,
    pub(crate) links: Links,
    pub(crate) refusals: Refusals,
    /// The bodies that were edited since the last step's results were written to their components.
    pub(crate) edited: Vec<BodyId>,
    /// The characters that have no room for their new colliders.
    pub(crate) cramped: Vec<BodyId>,
    /// Whether the links were replaced, so that change detection does not tell where they differ.
    pub(crate) must_compare_all: bool,
    /// Whether a step has been taken whose results are still to be written.
    pub(crate) has_stepped: bool,
    empty: Box<Snapshot>,
}

impl Physics {
    pub(crate) fn new(engine: skerry2d::World) -> Self {
        Self {
            empty: Box::new(engine.snapshot()),
            engine: Box::new(engine),
            links: Links::default(),
            refusals: Refusals::default(),
            edited: Vec::new(),
            cramped: Vec::new(),
            must_compare_all: true,
            has_stepped: false,
        }
    }

    /// The engine's world, for its hash, its statistics and its contacts.
    pub fn world(&self) -> &skerry2d::World {
        &self.engine
    }

    /// The engine's world, for what has no component: explosions, carving, and interaction groups.
    ///
    /// Make the changes that have a component through that. Leave the user data alone, since it holds the entities.
    /// What you carve lasts until the shape is made anew from its `Collider`, as when that is scaled or comes back from `Disabled`.
    pub fn world_mut(&mut self) -> &mut skerry2d::World {
        &mut self.engine
    }

    /// The body of an entity that has a `RigidBody`, or of a `Collider` that belongs to none.
    pub fn body(&self, entity: Entity) -> Option<BodyRef<'_>> {
        self.engine.body(self.links.bodies.get(&entity)?.id).ok()
    }

    /// The shape of an entity that has a `Collider`.
    pub fn shape(&self, entity: Entity) -> Option<ShapeRef<'_>> {
        self.engine.shape(self.links.colliders.get(&entity)?.id).ok()
    }

    /// The joint of an entity that has a `Joint`.
    pub fn joint(&self, entity: Entity) -> Option<JointRef<'_>> {
        self.engine.joint(self.links.joints.get(&entity)?.id).ok()
    }

    /// The entity of a body, or `Entity::PLACEHOLDER` if it has none.
    pub fn body_entity(&self, id: BodyId) -> Entity {
        entity_of(self.engine.body_user_data(id).unwrap_or_default())
    }

    /// The entity of a shape, or `Entity::PLACEHOLDER` if it has none.
    pub fn collider_entity(&self, id: ShapeId) -> Entity {
        entity_of(self.engine.shape_user_data(id).unwrap_or_default())
    }

    /// The colliders that this collider touches, senses, is sensed by or shares a fluid with: those for which a
    /// [`CollisionStart`](crate::CollisionStart) has come, and no end.
    pub fn touching(&self, collider: Entity) -> impl Iterator<Item = Entity> {
        // A set, since a shape of many parts has an arbiter for each.
        let others = |shape: ShapeRef<'_>| -> BTreeSet<ShapeId> {
            shape.body().arbiters().filter_map(|arbiter| arbiter.other_shape(shape.id())).collect()
        };
        self.shape(collider).into_iter().flat_map(others).map(|other| self.collider_entity(other))
    }

    /// Forgets the world's history. The next step builds it afresh from the components, and so has the bits that it
    /// would have in an app that had just started. No events tell of the contacts that end.
    pub fn reset(&mut self) {
        self.engine.restore(&self.empty);
        self.replace_links(Links::default());
    }

    pub(crate) fn replace_links(&mut self, links: Links) {
        self.links = links;
        self.edited.clear();
        self.must_compare_all = true;
        self.has_stepped = false;
    }

    /// In square units.
    pub(crate) fn square_meter(&self) -> f32 {
        self.engine.units_per_meter() * self.engine.units_per_meter()
    }
}

pub(crate) fn entity_of(user_data: u64) -> Entity {
    Entity::try_from_bits(user_data).unwrap_or(Entity::PLACEHOLDER)
}
