//! The scene under the other plugins.

use crate::{Role, Runner, count, headless_app, scene};
use bevy::prelude::*;

pub fn avian() -> Runner {
    use avian2d::prelude::*;
    let mut app = headless_app();
    app.add_plugins(PhysicsPlugins::default());
    for (role, transform, size) in scene() {
        let collider =
            if role == Role::Circle { Collider::circle(size.x / 2.0) } else { Collider::rectangle(size.x, size.y) };
        let mut entity = app.world_mut().spawn((transform, collider));
        match role {
            Role::Wall => entity.insert(RigidBody::Static),
            Role::Paddle => entity.insert((RigidBody::Kinematic, AngularVelocity(1.0))),
            _ => entity.insert(RigidBody::Dynamic),
        };
    }
    Runner { name: "avian2d", app, count_sleepers: count::<Sleeping> }
}

pub fn rapier() -> Runner {
    use bevy_rapier2d::prelude::*;
    let mut app = headless_app();
    app.add_plugins(RapierPhysicsPlugin::<NoUserData>::default());
    for (role, transform, size) in scene() {
        let half = size / 2.0;
        let collider = if role == Role::Circle { Collider::ball(half.x) } else { Collider::cuboid(half.x, half.y) };
        let mut entity = app.world_mut().spawn((transform, collider));
        match role {
            Role::Wall => entity.insert(RigidBody::Fixed),
            Role::Paddle => entity.insert((RigidBody::KinematicVelocityBased, Velocity::angular(1.0))),
            _ => entity.insert(RigidBody::Dynamic),
        };
    }
    let count_sleepers = |world: &mut World| {
        let mut sets = world.query::<&RapierRigidBodySet>();
        sets.iter(world).flat_map(|set| set.bodies.iter()).filter(|(_, it)| it.is_dynamic() && it.is_sleeping()).count()
    };
    Runner { name: "bevy_rapier2d", app, count_sleepers }
}
