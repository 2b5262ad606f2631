//! Bodies.

use crate::reply::List;
use skerry2d::{Body, BodyId, BodyType, CompoundId, DVec2, GroupId, MassProperties, Vec2};

calls! {
    simulation, world, request;
    add_body(body: Body) => world.add_body(body)?;
    bodies() => List(world.bodies().map(|body| body.id()));
    moved_bodies() => List(world.moved_bodies().map(|body| body.id()));
    body_count() => world.body_count();
    body_exists(id: BodyId) => world.body(id).is_ok();
    body_remove(id: BodyId) => world.remove_body(id)?;
    body_name(id: BodyId) => simulation.scene.as_ref().and_then(|scene| scene.script.name(id));

    body_type(id: BodyId) => world.body(id)?.body_type();
    body_position(id: BodyId) => world.body(id)?.precise_position();
    body_angle(id: BodyId) => world.body(id)?.precise_angle();
    body_center_of_mass(id: BodyId) => world.body(id)?.center_of_mass();
    body_velocity(id: BodyId) => world.body(id)?.velocity();
    body_angular_velocity(id: BodyId) => world.body(id)?.angular_velocity();
    body_force(id: BodyId) => world.body(id)?.force();
    body_torque(id: BodyId) => world.body(id)?.torque();
    body_mass(id: BodyId) => world.body(id)?.mass();
    body_mass_properties(id: BodyId) => world.body(id)?.mass_properties();
    body_linear_damping(id: BodyId) => world.body(id)?.linear_damping();
    body_angular_damping(id: BodyId) => world.body(id)?.angular_damping();
    body_gravity_scale(id: BodyId) => world.body(id)?.gravity_scale();
    body_asleep(id: BodyId) => world.body(id)?.is_asleep();
    body_enabled(id: BodyId) => world.body(id)?.is_enabled();
    body_bullet(id: BodyId) => world.body(id)?.is_bullet();
    body_fixed_rotation(id: BodyId) => world.body(id)?.has_fixed_rotation();
    body_fixed_position(id: BodyId) => world.body(id)?.has_fixed_position();
    body_can_sleep(id: BodyId) => world.body(id)?.can_sleep();
    body_boost(id: BodyId) => world.body(id)?.boost();
    body_group(id: BodyId) => world.body(id)?.group();
    body_compound(id: BodyId) => world.body(id)?.compound();
    body_user_data(id: BodyId) => world.body_user_data(id)?;
    body_aabb(id: BodyId) => world.body(id)?.aabb();
    body_shapes(id: BodyId) => List(world.body(id)?.shapes().map(|shape| shape.id()));
    body_joints(id: BodyId) => List(world.body(id)?.joints().map(|joint| joint.id()));
    body_arbiters(id: BodyId) => List(world.body(id)?.arbiters());
    body_velocity_at(id: BodyId, point: DVec2) => world.body(id)?.velocity_at(point);
    body_world_point(id: BodyId, local: Vec2) => world.body(id)?.world_point(local);
    body_local_point(id: BodyId, point: DVec2) => world.body(id)?.local_point(point);

    body_set_type(id: BodyId, body_type: BodyType) => world.body_mut(id)?.set_body_type(body_type);
    body_set_position(id: BodyId, position: DVec2) => world.body_mut(id)?.set_position(position)?;
    body_set_angle(id: BodyId, angle: f64) => world.body_mut(id)?.set_angle(angle)?;
    body_set_pose(id: BodyId, position: DVec2, angle: f64) => world.body_mut(id)?.set_pose(position, angle)?;
    body_set_target_pose(id: BodyId, position: DVec2, angle: f64, dt: f32) =>
        world.body_mut(id)?.set_target_pose(position, angle, dt)?;
    body_set_velocity(id: BodyId, velocity: Vec2) => world.body_mut(id)?.set_velocity(velocity)?;
    body_set_angular_velocity(id: BodyId, speed: f32) => world.body_mut(id)?.set_angular_velocity(speed)?;
    body_set_mass(id: BodyId, mass: Option<f32>) => world.body_mut(id)?.set_mass(mass)?;
    body_set_mass_properties(id: BodyId, mass: MassProperties) => world.body_mut(id)?.set_mass_properties(mass)?;
    body_set_linear_damping(id: BodyId, rate: f32) => world.body_mut(id)?.set_linear_damping(rate)?;
    body_set_angular_damping(id: BodyId, rate: f32) => world.body_mut(id)?.set_angular_damping(rate)?;
    body_set_gravity_scale(id: BodyId, scale: f32) => world.body_mut(id)?.set_gravity_scale(scale)?;
    body_set_enabled(id: BodyId, enabled: bool) => world.body_mut(id)?.set_enabled(enabled);
    body_set_bullet(id: BodyId, bullet: bool) => world.body_mut(id)?.set_bullet(bullet);
    body_set_fixed_rotation(id: BodyId, fixed: bool) => world.body_mut(id)?.set_fixed_rotation(fixed);
    body_set_fixed_position(id: BodyId, fixed: bool) => world.body_mut(id)?.set_fixed_position(fixed);
    body_set_can_sleep(id: BodyId, can_sleep: bool) => world.body_mut(id)?.set_can_sleep(can_sleep);
    body_set_boost(id: BodyId, factor: Option<u8>) => world.body_mut(id)?.set_boost(factor)?;
    body_set_group(id: BodyId, group: Option<GroupId>) => world.body_mut(id)?.set_group(group)?;
    body_set_compound(id: BodyId, compound: Option<CompoundId>) => world.body_mut(id)?.set_compound(compound)?;
    body_set_user_data(id: BodyId, data: u64) => world.body_mut(id)?.set_user_data(data);
    body_wake(id: BodyId) => world.body_mut(id)?.wake();
    body_sleep(id: BodyId) => world.body_mut(id)?.sleep()?;

    body_apply_force(id: BodyId, force: Vec2, point: Option<DVec2>) => match point {
        Some(point) => world.body_mut(id)?.apply_force_at(force, point)?,
        None => world.body_mut(id)?.apply_force(force)?,
    };
    body_apply_impulse(id: BodyId, impulse: Vec2, point: Option<DVec2>) => match point {
        Some(point) => world.body_mut(id)?.apply_impulse_at(impulse, point)?,
        None => world.body_mut(id)?.apply_impulse(impulse)?,
    };
    body_apply_force_without_waking(id: BodyId, force: Vec2) => world.body_mut(id)?.apply_force_without_waking(force)?;
    body_apply_torque(id: BodyId, torque: f32) => world.body_mut(id)?.apply_torque(torque)?;
    body_apply_angular_impulse(id: BodyId, impulse: f32) => world.body_mut(id)?.apply_angular_impulse(impulse)?;
}

#[wasm_bindgen::prelude::wasm_bindgen]
pub fn named_body(simulation: &mut crate::Simulation, name: &str) -> Vec<f64> {
    crate::reply::reply(simulation.scene.as_ref().and_then(|scene| scene.script.body(name)))
}
