//! The step's events, as messages and for observers.

use crate::components::{from_engine, point_from_engine};
use crate::physics::entity_of;
use crate::{Joint, Physics, RigidBodyDisabled};
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use skerry2d::{Event as EngineEvent, Interaction, InteractionKind};
use std::collections::BTreeMap;

macro_rules! pair_event {
    ($(#[$meta:meta])* $name:ident { $($(#[$field_meta:meta])* $field:ident: $type:ty,)* }) => {
        $(#[$meta])*
        ///
        /// There is one message for the pair. Observers are triggered once for each side, with that side as `entity`.
        #[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct $name {
            /// One collider.
            pub entity: Entity,
            /// The other collider.
            pub other: Entity,
            /// The body of `entity`.
            pub body: Entity,
            /// The body of `other`.
            pub other_body: Entity,
            $($(#[$field_meta])* pub $field: $type,)*
        }

        impl $name {
            fn with_sides_swapped(self) -> Self {
                Self { entity: self.other, other: self.entity, body: self.other_body, other_body: self.body, ..self }
            }
        }
    };
}

pair_event! {
    /// Two colliders began to touch, or one entered a sensor or a fluid.
    CollisionStart {
        /// Which of those it is.
        kind: InteractionKind,
    }
}

pair_event! {
    /// Two colliders that had a [`CollisionStart`] parted, or one was removed. So its entity may be gone. Sleep ends nothing.
    CollisionEnd {
        /// The kind that the start had.
        kind: InteractionKind,
    }
}

pair_event! {
    /// Two colliders met faster than the [`hit_speed`](crate::PhysicsSettings#structfield.hit_speed).
    CollisionHit {
        /// Where they met, in the world.
        point: Vec2,
        /// The unit normal from `entity` to `other`.
        normal: Vec2,
        /// How fast they approached along the normal, in units a second.
        speed: f32,
    }
}

/// A joint passed a breaking limit. Its [`Joint`] component has been removed. It is a message, and triggers observers too.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointBreak {
    /// The entity that had the joint.
    pub entity: Entity,
    /// The bodies that it linked.
    pub bodies: [Entity; 2],
}

#[derive(Clone, Copy)]
enum Named {
    Start(CollisionStart),
    End(CollisionEnd),
    Hit(CollisionHit),
    Break(JointBreak),
    Diverged(Entity),
}

pub(crate) fn send_events(world: &mut World) {
    let physics = world.resource::<Physics>();
    if !physics.has_stepped {
        return;
    }
    let events = named_events(physics);
    let mut starts = Vec::new();
    let mut ends = Vec::new();
    let mut hits = Vec::new();
    let mut breaks = Vec::new();
    for &event in &events {
        match event {
            Named::Start(start) => starts.push(start),
            Named::End(end) => ends.push(end),
            Named::Hit(hit) => hits.push(hit),
            Named::Break(broken) => {
                world.resource_mut::<Physics>().links.joints.remove(&broken.entity);
                _ = world.get_entity_mut(broken.entity).map(|mut entity| _ = entity.remove::<Joint>());
                breaks.push(broken);
            }
            Named::Diverged(entity) => disable_diverged(world, entity),
        }
    }
    world.write_message_batch(starts);
    world.write_message_batch(ends);
    world.write_message_batch(hits);
    world.write_message_batch(breaks);
    trigger_observers(world, events);
}

/// The engine has disabled the body, and the component says so until the user removes it.
fn disable_diverged(world: &mut World, entity: Entity) {
    if let Some(link) = world.resource_mut::<Physics>().links.bodies.get_mut(&entity) {
        link.options.enabled = false;
    }
    let cause = "its motion stopped being finite, so it was given RigidBodyDisabled";
    world.resource::<Physics>().refusals.of_entity(world, entity, "RigidBody", cause);
    _ = world.get_entity_mut(entity).map(|mut entity| _ = entity.insert(RigidBodyDisabled));
}

fn trigger_observers(world: &mut World, events: Vec<Named>) {
    // A pile has thousands of events in a step, and most games observe few kinds or none.
    fn is_observed<E: Event>(world: &World) -> bool {
        let observers = world.event_key::<E>().and_then(|key| world.observers().try_get_observers(key));
        observers.is_some_and(|it| !(it.global_observers().is_empty() && it.entity_observers().is_empty()))
    }
    let [starts, ends, hits] =
        [is_observed::<CollisionStart>(world), is_observed::<CollisionEnd>(world), is_observed::<CollisionHit>(world)];
    // Each observer's commands are applied before the next event, so a coin that despawns itself is taken once.
    fn trigger<E: for<'a> Event<Trigger<'a>: Default>>(world: &mut World, sides: impl IntoIterator<Item = E>) {
        for side in sides {
            world.trigger(side);
            world.flush();
        }
    }
    for event in events {
        match event {
            Named::Start(start) if starts => trigger(world, [start, start.with_sides_swapped()]),
            Named::End(end) if ends => trigger(world, [end, end.with_sides_swapped()]),
            Named::Hit(hit) if hits => {
                trigger(world, [hit, CollisionHit { normal: -hit.normal, ..hit.with_sides_swapped() }]);
            }
            Named::Break(broken) => trigger(world, [broken]),
            _ => {}
        }
    }
}

/// The engine's events in their order, with entities for ids.
///
/// A collider that changes its outline is a new shape to the engine, which ends the old one's contacts and begins them
/// again. Such an end and its beginning are both left out.
fn named_events(physics: &Physics) -> Vec<Named> {
    let sides = |shapes: [_; 2], bodies: [_; 2]| {
        (shapes.map(|id| physics.collider_entity(id)), bodies.map(|id| physics.body_entity(id)))
    };
    let key = |a: [Entity; 2], b: [Entity; 2], kind| (a.min(b), a.max(b), kind);
    let mut ends_of_removed = BTreeMap::new();
    let mut events = Vec::with_capacity(physics.engine.events().len());
    for event in physics.engine.events() {
        let named = match *event {
            EngineEvent::Begin(Interaction { kind, shapes, bodies, .. }) => {
                let ([entity, other], [body, other_body]) = sides(shapes, bodies);
                if let Some(end) = ends_of_removed.remove(&key([entity, body], [other, other_body], kind)) {
                    events[end] = None;
                    continue;
                }
                Named::Start(CollisionStart { entity, other, body, other_body, kind })
            }
            EngineEvent::End(Interaction { kind, shapes, bodies, .. }) => {
                let ([entity, other], [body, other_body]) = sides(shapes, bodies);
                if shapes.iter().any(|&id| physics.engine.shape(id).is_err()) {
                    ends_of_removed.insert(key([entity, body], [other, other_body], kind), events.len());
                }
                Named::End(CollisionEnd { entity, other, body, other_body, kind })
            }
            EngineEvent::Hit(hit) => {
                let ([entity, other], [body, other_body]) = sides(hit.shapes, hit.bodies);
                let (point, normal) = (point_from_engine(hit.point), from_engine(hit.normal));
                Named::Hit(CollisionHit { entity, other, body, other_body, point, normal, speed: hit.speed })
            }
            EngineEvent::JointBroke { user_data, bodies, .. } => Named::Break(JointBreak {
                entity: entity_of(user_data),
                bodies: bodies.map(|id| physics.body_entity(id)),
            }),
            EngineEvent::Diverged(id) => Named::Diverged(physics.body_entity(id)),
            _ => continue,
        };
        events.push(Some(named));
    }
    events.into_iter().flatten().collect()
}
