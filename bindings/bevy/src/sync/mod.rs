//! Makes the engine's world agree with the components.
//!
//! Ids, and through them results, depend on the order of the calls to the engine. So no call is made in the order in which
//! Bevy gives entities. Each phase sorts its work: what exists by its id, and what is new by its place.

mod bodies;
mod changes;
mod colliders;
mod joints;
mod motion;
mod wanted;

pub(crate) use changes::Noted;

use crate::components::{Watched, to_engine};
use crate::interpolation::undo_interpolation;
use crate::{Gravity, Physics, PhysicsSettings};
use bevy_ecs::component::ComponentId;
use bevy_ecs::prelude::*;
use bevy_ecs::world::CommandQueue;
use changes::{Changes, Found};
use std::fmt::Display;
use wanted::Wanted;

/// One pass over what changed.
struct Syncer<'a> {
    world: &'a World,
    physics: &'a mut Physics,
    disabling: &'a [ComponentId],
    /// Writes to components. They wait until the resource is back in the world, where users' observers can read it.
    commands: CommandQueue,
    /// The entities whose joints must be looked at, because a body of theirs was removed.
    loose_joints: Vec<Entity>,
    /// The entities that may succeed later with no change of their own, such as a joint that waits for its bodies.
    retries: Vec<Entity>,
}

pub(crate) fn sync(world: &mut World, mut changes: Local<Changes>, watched: &mut QueryState<Entity, With<Watched>>) {
    // This is done already, unless the user has run the schedule by hand.
    undo_interpolation(world);
    let mut found = changes.take(world);
    let (mut commands, mut retries) = world.resource_scope(|world, physics: Mut<Physics>| {
        let physics = physics.into_inner();
        if std::mem::take(&mut physics.must_compare_all) {
            found.changed.extend(watched.iter(world).chain(physics.links.entities()));
        }
        let mut syncer = Syncer {
            world,
            physics,
            disabling: &changes.disabling,
            commands: CommandQueue::default(),
            loose_joints: Vec::new(),
            retries: Vec::new(),
        };
        syncer.run(found);
        (syncer.commands, syncer.retries)
    });
    world.resource_mut::<Noted>().entities.append(&mut retries);
    commands.apply(world);
}

impl Syncer<'_> {
    fn run(&mut self, Found { changed, mut driven }: Found) {
        self.physics.cramped.clear();
        self.sync_settings();
        let Wanted { entities, bodies, mut colliders, unwatched } = Wanted::read(self.world, changed, self.disabling);
        for entity in unwatched {
            self.change_entity(entity, |mut entity| _ = entity.insert(Watched));
        }
        for &entity in entities.iter().filter(|&&entity| self.world.get_entity(entity).is_err()) {
            self.physics.refusals.forget(entity);
        }
        self.remove_bodies(&entities, &bodies);
        self.remove_colliders(&entities, &colliders);
        colliders.sort_by(|a, b| a.owner.cmp(&b.owner).then_with(|| a.order(b)));
        self.sync_bodies(&bodies, &colliders);
        self.sync_colliders(&colliders);
        self.sync_joints(&entities);
        driven.extend(bodies.iter().map(|body| body.entity.id()));
        self.sync_motions(driven);
    }

    fn sync_settings(&mut self) {
        let Physics { engine, links, refusals, .. } = &mut *self.physics;
        if let Some(settings) = self.world.get_resource::<PhysicsSettings>() {
            links.settings.edit(settings, engine, |what, error| refusals.of_world(what, error));
        }
        if let Some(&Gravity(gravity)) = self.world.get_resource()
            && to_engine(gravity) != engine.gravity()
            && let Err(error) = engine.set_gravity(to_engine(gravity))
        {
            refusals.of_world("Gravity", error);
        }
    }

    fn refuse(&self, entity: Entity, what: &'static str, cause: impl Display) {
        self.physics.refusals.of_entity(self.world, entity, what, cause);
    }

    /// Changes an entity after the pass, unless an observer has despawned it by then.
    fn change_entity(&mut self, entity: Entity, change: impl FnOnce(EntityWorldMut) + Send + 'static) {
        self.commands.push(move |world: &mut World| _ = world.get_entity_mut(entity).map(change));
    }
}
