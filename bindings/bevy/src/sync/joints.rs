//! Adds, edits and removes joints.

use super::Syncer;
use super::wanted::{ancestors, is_disabled};
use crate::components::{SpawnOrder, from_engine};
use crate::links::JointLink;
use crate::{Joint, JointKind, Physics, RigidBody};
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use skerry2d::{BodyId, JointId};
use std::mem::discriminant;

impl Syncer<'_> {
    pub(super) fn sync_joints(&mut self, changed: &EntityHashSet) {
        let mut entities = std::mem::take(&mut self.loose_joints);
        let is_joint = |&entity: &Entity| {
            self.world.get::<Joint>(entity).is_some() || self.physics.links.joints.contains_key(&entity)
        };
        entities.extend(changed.iter().copied().filter(is_joint));
        entities.sort_unstable();
        entities.dedup();

        let (mut removals, mut wanted) = (Vec::new(), Vec::new());
        for entity in entities {
            match self.wanted_joint(entity) {
                Some((joint, bodies)) => {
                    wanted.push((bodies, SpawnOrder::of(self.world.entity(entity)), entity, joint))
                }
                None => removals.extend(self.physics.links.joints.remove(&entity).map(|link| link.id)),
            }
        }
        removals.sort_unstable();
        // Some have gone with their bodies.
        removals.into_iter().for_each(|id| _ = self.physics.engine.remove_joint(id));
        wanted.sort_by_key(|&(bodies, order, ..)| (bodies, order));
        for (bodies, _, entity, joint) in wanted {
            if let Err(error) = self.sync_joint(entity, joint, bodies) {
                self.refuse(entity, "Joint", error);
            }
        }
    }

    /// An entity's joint, if it and both its bodies are in the game.
    fn wanted_joint(&mut self, entity: Entity) -> Option<(Joint, [BodyId; 2])> {
        let world = self.world;
        let is_out = |entity| ancestors(world, entity).any(|each| is_disabled(each, self.disabling));
        let joint = *world.get::<Joint>(entity).filter(|_| !is_out(entity))?;
        let links = &self.physics.links;
        let ids = joint.bodies.map(|body| links.bodies.get(&body).map(|link| link.id));
        if let [Some(a), Some(b)] = ids {
            return Some((joint, [a, b]));
        }
        if joint.bodies.contains(&Entity::PLACEHOLDER) {
            self.refuse(entity, "Joint", "one of its bodies is Entity::PLACEHOLDER, which does not exist");
            return None;
        }
        if joint.bodies.into_iter().any(|body| is_despawned(world, body)) {
            self.change_entity(entity, |mut entity| _ = entity.remove::<Joint>());
            return None;
        }
        let is_no_body = |body: &Entity| !links.bodies.contains_key(body) && world.get::<RigidBody>(*body).is_none();
        if let Some(body) = joint.bodies.into_iter().filter(is_no_body).find(|&body| !is_out(body)) {
            self.refuse(entity, "Joint", format_args!("entity {body} has no RigidBody, and the joint waits for one"));
        }
        self.retries.push(entity);
        None
    }

    fn sync_joint(&mut self, entity: Entity, joint: Joint, bodies: [BodyId; 2]) -> skerry2d::Result<()> {
        let Physics { engine, links, .. } = &mut *self.physics;
        let description = joint.to_engine(bodies).user_data(entity.to_bits());
        let link = links.joints.get(&entity);
        let id = match link {
            Some(link) if link.bodies == bodies && link.joint == joint => return Ok(()),
            Some(link) if link.bodies == bodies && discriminant(&link.joint.kind) == discriminant(&joint.kind) => {
                let mut own = engine.joint_mut(link.id)?;
                match joint.options.motor {
                    // Games drive motors in every frame, and the engine has a quick way for that.
                    Some([speed, force]) if link.joint.motor(speed, force) == joint => own.set_motor(speed, force)?,
                    _ => own.edit(|_| description)?,
                }
                link.id
            }
            _ => {
                let id = engine.add_joint(description)?;
                if let Some(link) = link {
                    _ = engine.remove_joint(link.id);
                }
                id
            }
        };
        let resolved = self.resolved(id, joint)?;
        self.physics.links.joints.insert(entity, JointLink { id, bodies, joint: resolved });
        if resolved != joint {
            self.change_entity(entity, move |mut entity| _ = entity.get_mut().map(|mut own| *own = resolved));
        }
        Ok(())
    }

    /// The joint with what the engine took from the bodies' poses, so that a later edit does not take that anew.
    fn resolved(&self, id: JointId, joint: Joint) -> skerry2d::Result<Joint> {
        let own = self.physics.engine.joint(id)?;
        let [a, b] = own.local_anchors().map(from_engine);
        let joint = joint.anchors(a, b).reference_angle(own.reference_angle());
        // An axis lock's rest follows each teleport.
        Ok(if matches!(joint.kind, JointKind::AxisLock { .. }) { joint } else { joint.rest(own.rest()) })
    }
}

fn is_despawned(world: &World, entity: Entity) -> bool {
    // bevy_ggrs hides an entity until the frame is confirmed, which each peer learns at another time.
    #[cfg(feature = "ggrs")]
    if world.get::<bevy_ggrs::RollbackDespawned>(entity).is_some() {
        return true;
    }
    world.get_entity(entity).is_err()
}
