//! Adds, edits and removes the shapes of bodies that are in the world.

use super::Syncer;
use super::wanted::WantedCollider;
use crate::Physics;
use crate::links::ColliderLink;
use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use skerry2d::{BodyId, ShapeId, ShapeRef};
use std::sync::Arc;

impl WantedCollider<'_> {
    pub(super) fn link(&self, id: ShapeId, body: BodyId) -> ColliderLink {
        ColliderLink { id, body, collider: Arc::new(self.collider.clone()), frame: self.frame, options: self.options }
    }
}

impl Syncer<'_> {
    /// Removes those that are gone, or belong to another body now.
    pub(super) fn remove_colliders(&mut self, entities: &EntityHashSet, wanted: &[WantedCollider]) {
        let Physics { engine, links, .. } = &mut *self.physics;
        let owners: EntityHashMap<_> = wanted.iter().map(|collider| (collider.entity.id(), collider.owner)).collect();
        let mut ids = Vec::new();
        for entity in entities {
            let body = owners.get(entity).and_then(|owner| links.bodies.get(owner)).map(|link| link.id);
            if links.colliders.get(entity).is_some_and(|link| Some(link.body) != body) {
                ids.extend(links.colliders.remove(entity).map(|link| link.id));
            }
        }
        ids.sort_unstable();
        ids.into_iter().for_each(|id| _ = engine.remove_shape(id));
    }

    /// The colliders of each body must be in their order.
    pub(super) fn sync_colliders(&mut self, wanted: &[WantedCollider]) {
        let links = &self.physics.links.bodies;
        let mut colliders: Vec<_> = wanted.iter().filter_map(|it| Some((links.get(&it.owner)?.id, it))).collect();
        colliders.sort_by_key(|&(body, _)| body);
        for (body, collider) in colliders {
            let entity = collider.entity.id();
            let outcome = if self.physics.links.colliders.contains_key(&entity) {
                self.edit_options(collider);
                self.edit_outline(collider)
            } else {
                self.add_collider(body, collider)
            };
            if let Err(error) = outcome {
                self.refuse(entity, "Collider", error);
            }
        }
    }

    fn add_collider(&mut self, body: BodyId, wanted: &WantedCollider) -> skerry2d::Result<()> {
        let shape = wanted.shape(self.physics.square_meter());
        let id = self.physics.engine.add_shape(body, shape)?;
        self.physics.links.colliders.insert(wanted.entity.id(), wanted.link(id, body));
        self.physics.edited.push(body);
        Ok(())
    }

    fn edit_options(&mut self, wanted: &WantedCollider) {
        let entity = wanted.entity.id();
        let square_meter = self.physics.square_meter();
        let Physics { engine, links, refusals, .. } = &mut *self.physics;
        if let Some(link) = links.colliders.get_mut(&entity)
            && link.options != wanted.options
            && let Ok(mut shape) = engine.shape_mut(link.id)
        {
            let refuse = |what, error| refusals.of_entity(self.world, entity, what, error);
            link.options.edit(&wanted.options, &mut shape, square_meter, refuse);
        }
    }

    fn edit_outline(&mut self, wanted: &WantedCollider) -> skerry2d::Result<()> {
        let entity = wanted.entity.id();
        let square_meter = self.physics.square_meter();
        let Physics { engine, links, edited, cramped, .. } = &mut *self.physics;
        let Some(link) = links.colliders.get_mut(&entity) else { return Ok(()) };
        if *link.collider == *wanted.collider && link.frame == wanted.frame {
            return Ok(());
        }
        let outline = wanted.collider.to_engine(&wanted.frame);
        // To mirror a sprite often leaves its collider as it was.
        if outline != link.collider.to_engine(&link.frame) {
            let shape = link.options.describe(outline, square_meter).user_data(entity.to_bits());
            match engine.shape(link.id) {
                // The user has carved all of it away.
                Err(_) => link.id = engine.add_shape(link.body, shape)?,
                Ok(old) if !is_walked_on(engine, old) => {
                    let shape = old.group().into_iter().fold(shape, skerry2d::Shape::group);
                    link.id = engine.replace_shape(link.id, shape)?;
                }
                Ok(_) => {
                    if !engine.resize_character(link.body, &shape)? {
                        cramped.push(link.body);
                        self.retries.push(entity);
                        return Ok(());
                    }
                }
            }
            edited.push(link.body);
        }
        *link = ColliderLink { options: link.options, ..wanted.link(link.id, link.body) };
        Ok(())
    }
}

/// Whether it is the shape that an enabled character collides with.
fn is_walked_on(engine: &skerry2d::World, shape: ShapeRef) -> bool {
    let body = shape.body();
    let is_first = || body.shapes().find(|it| !it.is_sensor()).is_some_and(|first| first.id() == shape.id());
    engine.character(body.id()).is_ok() && body.is_enabled() && is_first()
}
