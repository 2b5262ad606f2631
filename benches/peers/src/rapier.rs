//! A scene in Rapier.

use crate::scene::{self, BodyType, DT, FRICTION, Geometry, SUBSTEPS, Scene};
use crate::{Result, Run, ms_per_step};
use rapier2d::prelude::{
    ColliderBuilder, Group, InteractionGroups, InteractionTestMode, PhysicsWorld, RevoluteJointBuilder, RigidBody,
    RigidBodyBuilder, RigidBodyType, SharedShape, Vector,
};

/// Rapier's motor is a damper. One this stiff holds its speed as the other engines' motors do.
const MOTOR_DAMPING: f32 = 1e4;

pub fn run(scene: &Scene, threads: usize) -> Result<Run> {
    let mut world = PhysicsWorld::new();
    world.configure_thread_pool(threads)?;
    world.gravity = scene.gravity.into();
    world.integration_parameters.dt = DT;
    world.integration_parameters.num_solver_iterations = SUBSTEPS.into();
    let mut handles = Vec::new();
    for body in &scene.bodies {
        let handle = world.insert_body(rigid_body(body).can_sleep(scene.sleep).sleeping(body.asleep));
        for shape in &body.shapes {
            world.insert_collider(collider(shape)?, Some(handle));
        }
        handles.push(handle);
    }
    for joint in &scene.joints {
        world.insert_impulse_joint(handles[joint.a], handles[joint.b], revolute(joint));
    }
    let ms_per_step = ms_per_step(scene.steps, || world.step());
    Ok(Run { ms_per_step, poses: handles.iter().map(|&handle| pose(&world.bodies[handle])).collect() })
}

fn rigid_body(body: &scene::Body) -> RigidBodyBuilder {
    let body_type = match body.r#type {
        BodyType::Dynamic => RigidBodyType::Dynamic,
        BodyType::Kinematic => RigidBodyType::KinematicVelocityBased,
        BodyType::Static => RigidBodyType::Fixed,
    };
    RigidBodyBuilder::new(body_type)
        .translation(body.position.into())
        .linvel(body.velocity.into())
        .angvel(body.angular_velocity)
}

fn collider(shape: &scene::Shape) -> Result<ColliderBuilder> {
    let geometry = match shape.geometry {
        Geometry::Box { half: [x, y] } => SharedShape::cuboid(x, y),
        Geometry::Circle { radius } => SharedShape::ball(radius),
        Geometry::Capsule { ends: [a, b], radius } => SharedShape::capsule(a.into(), b.into(), radius),
        Geometry::Segment { ends: [a, b] } => SharedShape::segment(a.into(), b.into()),
        Geometry::Convex { ref corners } => {
            let corners: Vec<_> = corners.iter().copied().map(Vector::from).collect();
            SharedShape::convex_hull(&corners).ok_or("Rapier needs a polygon with an area")?
        }
    };
    let (group, mask) = (Group::from_bits_retain(shape.group), Group::from_bits_retain(shape.mask));
    Ok(ColliderBuilder::new(geometry)
        .translation(shape.offset.into())
        .density(shape.density)
        .friction(FRICTION)
        .collision_groups(InteractionGroups::new(group, mask, InteractionTestMode::And)))
}

fn revolute(joint: &scene::Joint) -> RevoluteJointBuilder {
    let pin = RevoluteJointBuilder::new()
        .local_anchor1(joint.anchor_a.into())
        .local_anchor2(joint.anchor_b.into())
        .contacts_enabled(false);
    let pin = joint.limits.map_or(pin, |limits| pin.limits(limits));
    joint.motor.map_or(pin, |motor| pin.motor_velocity(motor.speed, MOTOR_DAMPING).motor_max_force(motor.max_force))
}

fn pose(body: &RigidBody) -> scene::Pose {
    scene::Pose::new(body.translation().into(), [body.rotation().re, body.rotation().im])
}
