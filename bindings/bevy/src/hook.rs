//! The user's system that sees contacts before they are solved.

use crate::Physics;
use crate::components::{from_engine, point_from_engine};
use crate::physics::entity_of;
use crate::refusals::Refusals;
use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::BoxedSystem;
use bevy_math::Vec2;

/// A collision that is about to be solved. The hook may change the last four fields, for one step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PendingContact {
    /// The two colliders.
    pub colliders: [Entity; 2],
    /// Their bodies, in the same order.
    pub bodies: [Entity; 2],
    /// The deepest point, in the world.
    pub point: Vec2,
    /// The unit normal from the first collider to the second.
    pub normal: Vec2,
    /// How far they overlap there, in units. It is negative while they are still apart.
    pub penetration: f32,
    /// The combined coefficient of friction, zero or more.
    pub friction: f32,
    /// The combined coefficient of restitution, zero or more.
    pub restitution: f32,
    /// The sum of the two surface speeds, in units a second.
    pub surface_speed: f32,
    /// What becomes of the contact.
    pub response: ContactResponse,
}

/// What becomes of a [`PendingContact`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ContactResponse {
    /// The colliders are solid to each other.
    Collide,
    /// They pass through each other in this step.
    Ignore,
    /// They pass through each other until they have parted, and the hook is not asked again.
    IgnoreUntilParted,
}

/// Adds [`set_contact_hook`](Self::set_contact_hook) to `App`.
pub trait ContactHookApp {
    /// Has each step run `hook` for every awake contact of a collider that has [`PreSolve`](crate::PreSolve), in a fixed
    /// order. The engine is busy then, so the hook cannot take [`Physics`] or a [`SpatialQuery`](crate::SpatialQuery).
    /// Its commands are applied after the step.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_skerry2d::prelude::*;
    /// #[derive(Component)]
    /// struct Ghost;
    ///
    /// App::new().set_contact_hook(|InMut(contact): InMut<PendingContact>, ghosts: Query<(), With<Ghost>>| {
    ///     if contact.bodies.iter().any(|&body| ghosts.contains(body)) {
    ///         contact.response = ContactResponse::Ignore;
    ///     }
    /// });
    /// ```
    fn set_contact_hook<M>(
        &mut self,
        hook: impl IntoSystem<InMut<'static, PendingContact>, (), M> + 'static,
    ) -> &mut Self;
}

impl ContactHookApp for App {
    fn set_contact_hook<M>(
        &mut self,
        hook: impl IntoSystem<InMut<'static, PendingContact>, (), M> + 'static,
    ) -> &mut Self {
        let mut system = Box::new(IntoSystem::into_system(hook));
        system.initialize(self.world_mut());
        self.insert_resource(ContactHook(system))
    }
}

#[derive(Resource)]
pub(crate) struct ContactHook(BoxedSystem<InMut<'static, PendingContact>>);

impl ContactHook {
    /// Steps the engine, with the app's hook if it has one.
    pub fn step(world: &mut World, physics: &mut Physics, dt: f32) -> skerry2d::Result<()> {
        let with_hook = |world: &mut World, mut hook: Mut<Self>| {
            physics.engine.step_with(dt, |contact| hook.ask(world, &physics.refusals, contact))
        };
        world.try_resource_scope(with_hook).unwrap_or_else(|| physics.engine.step(dt))
    }

    /// The commands may trigger observers, so they wait until [`Physics`] is back in the world.
    pub fn apply_commands(world: &mut World) {
        world.try_resource_scope(|world, mut hook: Mut<Self>| hook.0.apply_deferred(world));
    }

    fn ask(&mut self, world: &mut World, refusals: &Refusals, contact: &mut skerry2d::PreSolve) {
        let colliders = contact.shapes().map(|shape| entity_of(shape.user_data()));
        let mut pending = PendingContact {
            colliders,
            bodies: contact.bodies().map(|body| entity_of(body.user_data())),
            point: point_from_engine(contact.point()),
            normal: from_engine(contact.normal()),
            penetration: contact.penetration(),
            friction: contact.friction(),
            restitution: contact.restitution(),
            surface_speed: contact.surface_speed(),
            response: ContactResponse::Collide,
        };
        if let Err(error) = self.0.run_without_applying_deferred(&mut pending, world) {
            return refusals.of_world("the contact hook", error);
        }
        match pending.response {
            ContactResponse::Collide => {}
            ContactResponse::Ignore => contact.ignore(),
            ContactResponse::IgnoreUntilParted => contact.ignore_until_parted(),
        }
        let outcome = (contact.set_friction(pending.friction))
            .and(contact.set_restitution(pending.restitution))
            .and(contact.set_surface_speed(pending.surface_speed));
        if let Err(error) = outcome {
            let asker = colliders[usize::from(!contact.shapes()[0].has_pre_solve())];
            refusals.of_entity(world, asker, "PendingContact", error);
        }
    }
}
