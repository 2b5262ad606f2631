//! What the engine was last told of each entity, and what each entity was last told of the engine.
//!
//! Every call to the engine follows from a difference between a component and its link. Change detection only says
//! where to look. So it does no harm to look at more, and a rollback need only restore the links and look at everything.

use crate::components::{BodyOptions, ShapeOptions};
use crate::frame::{Frame, Pose};
use crate::{Character, Collider, Joint, PhysicsSettings, RigidBody};
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_transform::components::Transform;
use skerry2d::{BodyId, JointId, ShapeId};
use std::collections::BTreeSet;
use std::sync::Arc;

/// The way back, from an id to its entity, is the engine's user data. The order of these maps must reach no result.
#[derive(Clone, Debug, Default)]
pub(crate) struct Links {
    pub settings: PhysicsSettings,
    pub bodies: EntityHashMap<BodyLink>,
    pub colliders: EntityHashMap<ColliderLink>,
    pub joints: EntityHashMap<JointLink>,
    pub mirrors: Mirrors,
}

#[derive(Clone, Debug)]
pub(crate) struct BodyLink {
    pub id: BodyId,
    pub kind: RigidBody,
    pub options: BodyOptions,
    pub character: Option<Character>,
}

#[derive(Clone, Debug)]
pub(crate) struct ColliderLink {
    pub id: ShapeId,
    pub body: BodyId,
    /// Shared, since a rollback copies the links in every frame and an outline can be long.
    pub collider: Arc<Collider>,
    /// The collider's frame within its body's.
    pub frame: Frame,
    pub options: ShapeOptions,
}

#[derive(Clone, Debug)]
pub(crate) struct JointLink {
    pub id: JointId,
    pub bodies: [BodyId; 2],
    pub joint: Joint,
}

/// The mirrors by the index of their body, since each step visits those of all that moved.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mirrors {
    by_index: Vec<Option<Mirror>>,
    /// The bodies that have a [carrier](Mount::carrier). Their transforms change even while they lie still.
    pub carried: BTreeSet<BodyId>,
}

/// What a body's components held when the plugin last read or wrote them. One that holds anything else was written by
/// the user. Numbers are kept as bits, so that a NaN is seen once.
#[derive(Clone, Debug)]
pub(crate) struct Mirror {
    pub entity: Entity,
    pub id: BodyId,
    pub mount: Option<Box<Mount>>,
    pub transform: TransformBits,
    /// The pose in the world that the transform stands for.
    pub pose: Pose,
    pub velocity: [u32; 2],
    pub angular_velocity: u32,
    pub is_asleep: bool,
}

/// Where the parent of a body's entity is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Mount {
    /// The nearest ancestor whose transform the steps write.
    pub carrier: Option<Entity>,
    /// The parent's frame within the carrier's, or else in the world.
    pub frame: Frame,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TransformBits {
    pub translation: [u32; 2],
    pub rotation: [u32; 4],
    pub scale: [u32; 2],
}

pub(crate) fn bits_of(vector: Vec2) -> [u32; 2] {
    vector.to_array().map(f32::to_bits)
}

impl TransformBits {
    pub fn with_pose(self, pose: Pose) -> Self {
        let translation = pose.position.as_vec2().to_array().map(f32::to_bits);
        Self { translation, rotation: pose.quaternion().to_array().map(f32::to_bits), ..self }
    }

    pub fn of(transform: &Transform) -> Self {
        Self {
            translation: bits_of(transform.translation.truncate()),
            rotation: transform.rotation.to_array().map(f32::to_bits),
            scale: bits_of(transform.scale.truncate()),
        }
    }
}

impl Mirrors {
    pub fn get_mut(&mut self, id: BodyId) -> Option<&mut Mirror> {
        self.by_index.get_mut(id.index())?.as_mut().filter(|mirror| mirror.id == id)
    }

    pub fn insert(&mut self, mirror: Mirror) {
        let id = mirror.id;
        if mirror.mount.as_ref().is_some_and(|mount| mount.carrier.is_some()) {
            self.carried.insert(id);
        }
        if self.by_index.len() <= id.index() {
            self.by_index.resize(id.index() + 1, None);
        }
        self.by_index[id.index()] = Some(mirror);
    }

    pub fn remove(&mut self, id: BodyId) -> Option<Mirror> {
        self.carried.remove(&id);
        self.by_index.get_mut(id.index())?.take_if(|mirror| mirror.id == id)
    }
}

impl Links {
    /// The entities that have a link. Some are given twice.
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.bodies.keys().chain(self.colliders.keys()).chain(self.joints.keys()).copied()
    }
}
