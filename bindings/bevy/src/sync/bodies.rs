//! Adds, edits and removes bodies.

use super::Syncer;
use super::wanted::{WantedBody, WantedCollider, transform_of};
use crate::components::to_engine;
use crate::frame::Pose;
use crate::links::{BodyLink, Mirror, TransformBits, bits_of};
use crate::physics::entity_of;
use crate::{AngularVelocity, LinearVelocity, Physics, Sleeping};
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use skerry2d::geometry::PlacedShape;
use skerry2d::{Body, BodyId, DVec2};
use std::f64::consts::TAU;

impl BodyLink {
    /// Whether edits are enough. The engine makes a body a character only as it adds it, so any other is built anew.
    fn can_become(&self, wanted: &WantedBody) -> bool {
        self.character.map(|_| self.kind) == wanted.character.map(|_| wanted.kind)
    }
}

impl Syncer<'_> {
    pub(super) fn remove_bodies(&mut self, entities: &EntityHashSet, wanted: &[WantedBody]) {
        let kept: EntityHashSet = wanted.iter().map(|body| body.entity.id()).collect();
        let links = &mut self.physics.links.bodies;
        let unwanted = entities.iter().filter(|&entity| !kept.contains(entity));
        let mut removed: Vec<_> = unwanted.filter_map(|entity| Some((links.remove(entity)?.id, *entity))).collect();
        removed.sort_unstable_by_key(|&(id, _)| id);
        for (id, entity) in removed {
            self.remove_body(id);
            // If it comes back, what it rested on may be gone.
            self.change_entity(entity, |mut entity| _ = entity.remove::<Sleeping>());
        }
    }

    /// Its shapes and joints go with it.
    fn remove_body(&mut self, id: BodyId) {
        let Physics { engine, links, .. } = &mut *self.physics;
        links.mirrors.remove(id);
        // The user may have removed it through the engine.
        let Ok(body) = engine.body(id) else { return };
        for shape in body.shapes() {
            links.colliders.remove(&entity_of(shape.user_data()));
        }
        self.loose_joints.extend(body.joints().map(|joint| entity_of(joint.user_data())));
        _ = engine.remove_body(id);
    }

    /// `colliders` is sorted by owner.
    pub(super) fn sync_bodies(&mut self, bodies: &[WantedBody], colliders: &[WantedCollider]) {
        let links = &self.physics.links.bodies;
        let link_of = |body: &WantedBody| links.get(&body.entity.id());
        let mut edits: Vec<_> = bodies.iter().filter_map(|body| Some((link_of(body)?.id, body))).collect();
        let mut builds: Vec<_> =
            bodies.iter().filter(|body| !link_of(body).is_some_and(|it| it.can_become(body))).collect();
        edits.sort_unstable_by_key(|&(id, _)| id);
        for (id, body) in edits {
            self.edit_body(id, body);
            self.teleport(id, body);
        }
        builds.sort_by(|a, b| a.order(b));
        for body in builds {
            let owner = body.entity.id();
            let start = colliders.partition_point(|collider| collider.owner < owner);
            self.build_body(body, colliders[start..].iter().take_while(|collider| collider.owner == owner).collect());
        }
    }

    fn build_body(&mut self, wanted: &WantedBody, mut colliders: Vec<&WantedCollider>) {
        let entity = wanted.entity.id();
        let mut added = self.add_body(wanted, &colliders);
        if added.is_err() {
            // A bad collider should not keep its body out of the world. The phase for colliders reports it.
            let square_meter = self.physics.square_meter();
            colliders.retain(|collider| PlacedShape::new(&collider.shape(square_meter), DVec2::ZERO, 0.0).is_ok());
            added = self.add_body(wanted, &colliders);
        }
        let id = match added {
            Ok(id) => id,
            Err(error) => {
                self.refuse(entity, if wanted.character.is_some() { "Character" } else { "RigidBody" }, error);
                return self.retries.push(entity);
            }
        };
        let link = BodyLink { id, kind: wanted.kind, options: wanted.options, character: wanted.character };
        if let Some(old) = self.physics.links.bodies.insert(entity, link) {
            self.remove_body(old.id);
        }
        let Physics { engine, links, edited, .. } = &mut *self.physics;
        let Ok(body) = engine.body(id) else { return };
        for (collider, shape) in colliders.iter().zip(body.shapes()) {
            links.colliders.insert(collider.entity.id(), collider.link(shape.id(), id));
        }
        let (velocity, angular_velocity) = velocities_of(wanted.entity);
        links.mirrors.insert(Mirror {
            entity,
            id,
            mount: wanted.mount.map(Box::new),
            transform: TransformBits::of(transform_of(wanted.entity)),
            pose: Pose::of(body),
            velocity: bits_of(velocity.0),
            angular_velocity: angular_velocity.to_bits(),
            is_asleep: wanted.entity.contains::<Sleeping>(),
        });
        edited.push(id);
    }

    /// A body is added with its shapes, as its centre of mass must be known before its velocity means anything.
    fn add_body(&mut self, wanted: &WantedBody, colliders: &[&WantedCollider]) -> skerry2d::Result<BodyId> {
        let square_meter = self.physics.square_meter();
        let (velocity, angular_velocity) = velocities_of(wanted.entity);
        let body = (wanted.options.describe(Body::new(wanted.kind.to_engine())))
            .at(wanted.frame.origin)
            .angle(wanted.frame.angle)
            .velocity(to_engine(velocity.0))
            .angular_velocity(angular_velocity.0)
            .asleep(wanted.entity.contains::<Sleeping>())
            .user_data(wanted.entity.id().to_bits())
            .shapes(colliders.iter().map(|collider| collider.shape(square_meter)));
        match wanted.character {
            Some(character) => self.physics.engine.add_character(body, character.describe(Default::default())),
            None => self.physics.engine.add_body(body),
        }
    }

    fn edit_body(&mut self, id: BodyId, wanted: &WantedBody) {
        let entity = wanted.entity.id();
        let Physics { engine, links, refusals, edited, .. } = &mut *self.physics;
        let (Some(link), Ok(mut body)) = (links.bodies.get_mut(&entity), engine.body_mut(id)) else { return };
        if (link.kind, link.options, link.character) == (wanted.kind, wanted.options, wanted.character) {
            return;
        }
        edited.push(id);
        let refuse = |what, error| refusals.of_entity(self.world, entity, what, error);
        link.options.edit(&wanted.options, &mut body, refuse);
        if !link.can_become(wanted) {
            return;
        }
        if link.kind != wanted.kind {
            body.set_body_type(wanted.kind.to_engine());
            link.kind = wanted.kind;
        }
        if let Some(character) = wanted.character.filter(|_| link.character != wanted.character) {
            match engine.set_character(id, character.describe(Default::default())) {
                Ok(()) => link.character = wanted.character,
                Err(error) => refuse("Character", error),
            }
        }
    }

    /// Only the part of the pose that was written is taken from the transform, since the engine has the other in double
    /// precision.
    fn teleport(&mut self, id: BodyId, wanted: &WantedBody) {
        let Physics { engine, links, refusals, edited, .. } = &mut *self.physics;
        let (Some(mut mirror), Ok(mut body)) = (links.mirrors.remove(id), engine.body_mut(id)) else { return };
        let transform = TransformBits::of(transform_of(wanted.entity));
        let is_remounted = match (mirror.mount.as_deref(), &wanted.mount) {
            // Nothing about a carrier moves the body, not even its scale.
            (Some(old), Some(new)) if new.carrier.is_some() => old.carrier != new.carrier,
            (old, new) => old != new.as_ref(),
        };
        mirror.mount = wanted.mount.map(Box::new);
        let is_moved = is_remounted || transform.translation != mirror.transform.translation;
        let is_turned = is_remounted || transform.rotation != mirror.transform.rotation;
        mirror.transform = transform;
        if is_moved || is_turned {
            let position = if is_moved { wanted.frame.origin } else { body.get().precise_position() };
            // A quaternion has lost the whole turns, which gears and springs count.
            let old_angle = body.get().precise_angle();
            let turns = ((old_angle - wanted.frame.angle) / TAU).round();
            let angle = if is_turned { wanted.frame.angle + turns * TAU } else { old_angle };
            mirror.pose = match body.set_pose(position, angle) {
                Ok(()) => Pose::of(body.get()),
                Err(error) => {
                    refusals.of_entity(self.world, mirror.entity, "Transform", error);
                    Pose::UNKNOWN
                }
            };
            edited.push(id);
        }
        links.mirrors.insert(mirror);
    }
}

fn velocities_of(entity: EntityRef) -> (LinearVelocity, AngularVelocity) {
    (entity.get().copied().unwrap_or_default(), entity.get().copied().unwrap_or_default())
}
