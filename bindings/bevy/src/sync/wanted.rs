//! Reads what the components ask for.

use crate::components::{BodyOptions, ShapeOptions, SpawnOrder, Watched};
use crate::frame::Frame;
use crate::links::Mount;
use crate::{Character, Collider, RigidBody};
use bevy_ecs::component::ComponentId;
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use std::cmp::Ordering;

/// The most ancestors that are followed. Bevy does not stop a cycle of parents from being made.
const MAX_DEPTH: usize = 1024;

pub(super) struct WantedBody<'w> {
    pub entity: EntityRef<'w>,
    pub kind: RigidBody,
    pub options: BodyOptions,
    pub character: Option<Character>,
    /// In the world.
    pub frame: Frame,
    pub mount: Option<Mount>,
}

pub(super) struct WantedCollider<'w> {
    pub entity: EntityRef<'w>,
    /// The entity of its body.
    pub owner: Entity,
    pub collider: &'w Collider,
    /// Within its body's.
    pub frame: Frame,
    pub options: ShapeOptions,
}

/// What the changed entities and their descendants should be in the engine.
#[derive(Default)]
pub(super) struct Wanted<'w> {
    /// All of them, even those that were despawned.
    pub entities: EntityHashSet,
    pub bodies: Vec<WantedBody<'w>>,
    pub colliders: Vec<WantedCollider<'w>>,
    /// The ancestors that are not watched yet.
    pub unwatched: Vec<Entity>,
}

impl<'w> Wanted<'w> {
    pub fn read(world: &'w World, mut changed: Vec<Entity>, disabling: &[ComponentId]) -> Self {
        let mut wanted = Self::default();
        let mut lineage = Vec::new();
        while let Some(entity) = changed.pop() {
            if !wanted.entities.insert(entity) {
                continue;
            }
            let children = world.get::<Children>(entity).into_iter().flatten();
            changed.extend(children.filter(|&&child| world.get::<Watched>(child).is_some()));
            lineage.clear();
            lineage.extend(ancestors(world, entity));
            lineage.reverse();
            wanted.unwatched.extend(lineage.iter().filter(|each| !each.contains::<Watched>()).map(EntityRef::id));
            if !lineage.iter().any(|&each| is_disabled(each, disabling)) {
                wanted.bodies.extend(body_of(&lineage));
                wanted.colliders.extend(collider_of(&lineage));
            }
        }
        wanted
    }
}

/// An entity, its parent, and so on.
pub(super) fn ancestors(world: &World, entity: Entity) -> impl Iterator<Item = EntityRef<'_>> {
    let parent_of = |child: &EntityRef| world.get_entity(child.get::<ChildOf>()?.parent()).ok();
    std::iter::successors(world.get_entity(entity).ok(), parent_of).take(MAX_DEPTH)
}

pub(super) fn is_disabled(entity: EntityRef, disabling: &[ComponentId]) -> bool {
    disabling.iter().any(|&id| entity.contains_id(id))
}

pub(super) fn transform_of(entity: EntityRef<'_>) -> &Transform {
    entity.get().unwrap_or(&Transform::IDENTITY)
}

fn frame_of(lineage: &[EntityRef]) -> Frame {
    lineage.iter().fold(Frame::IDENTITY, |frame, &entity| frame.then(transform_of(entity)))
}

/// A lineage runs from a root to the entity in question.
fn body_of<'w>(lineage: &[EntityRef<'w>]) -> Option<WantedBody<'w>> {
    let (&entity, above) = lineage.split_last()?;
    let is_lone_collider = || entity.contains::<Collider>() && !above.iter().any(EntityRef::contains::<RigidBody>);
    let kind = entity.get().copied().or_else(|| is_lone_collider().then_some(RigidBody::Static))?;
    Some(WantedBody {
        entity,
        kind,
        options: BodyOptions::of(entity),
        character: entity.get().copied().filter(|_| kind != RigidBody::Static),
        frame: frame_of(lineage),
        mount: (!above.is_empty()).then(|| mount_of(above)),
    })
}

fn mount_of(lineage: &[EntityRef]) -> Mount {
    lineage.iter().fold(Mount { carrier: None, frame: Frame::IDENTITY }, |mount, &entity| {
        let frame = mount.frame.then(transform_of(entity));
        // Steps write the transform of a body that moves, and of any body under that.
        let is_written = |&kind: &RigidBody| kind != RigidBody::Static || mount.carrier.is_some();
        if entity.get().is_some_and(is_written) {
            Mount { carrier: Some(entity.id()), frame: frame.without_pose() }
        } else {
            Mount { frame, ..mount }
        }
    })
}

fn collider_of<'w>(lineage: &[EntityRef<'w>]) -> Option<WantedCollider<'w>> {
    let &entity = lineage.last()?;
    let collider = entity.get()?;
    let owner = lineage.iter().rposition(EntityRef::contains::<RigidBody>).unwrap_or(lineage.len() - 1);
    let (to_owner, below) = lineage.split_at(owner + 1);
    let start = frame_of(to_owner).without_pose();
    let frame = below.iter().fold(start, |frame, &entity| frame.then_sheared(transform_of(entity)));
    Some(WantedCollider { entity, owner: lineage[owner].id(), collider, frame, options: ShapeOptions::of(entity) })
}

/// From the bottom up, then from left to right, and then in the order of spawning.
fn by_place(a: (&Frame, EntityRef), b: (&Frame, EntityRef)) -> Ordering {
    let by_y = a.0.origin.y.total_cmp(&b.0.origin.y);
    let by_x = a.0.origin.x.total_cmp(&b.0.origin.x);
    by_y.then(by_x).then_with(|| SpawnOrder::of(a.1).cmp(&SpawnOrder::of(b.1)))
}

impl WantedBody<'_> {
    /// The order in which bodies are created.
    pub fn order(&self, other: &Self) -> Ordering {
        by_place((&self.frame, self.entity), (&other.frame, other.entity))
    }
}

impl WantedCollider<'_> {
    /// The order in which the colliders of one body are created. The body's own is first, since a character walks on that.
    pub fn order(&self, other: &Self) -> Ordering {
        let is_child = |it: &Self| it.entity.id() != it.owner;
        let by_place = || by_place((&self.frame, self.entity), (&other.frame, other.entity));
        is_child(self).cmp(&is_child(other)).then_with(by_place)
    }

    /// The engine's description.
    pub fn shape(&self, square_meter: f32) -> skerry2d::Shape {
        let outline = self.collider.to_engine(&self.frame);
        self.options.describe(outline, square_meter).user_data(self.entity.id().to_bits())
    }
}
