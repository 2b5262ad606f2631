//! Bodies.

use crate::reply::List;
use skerry2d::{Body, BodyId, DVec2, Vec2};

reads! {
    simulation, world, request;
    bodies() => List(world.bodies().map(|body| body.id()));
    moved_bodies() => List(world.moved_bodies().map(|body| body.id()));
    body_count() => world.body_count();
    body_by_index(index: usize) => world.body_by_index(index).map(|body| body.id());
    body_exists(id: BodyId) => world.body(id).is_ok();
    body_name(id: BodyId) => simulation.scene.as_ref().and_then(|scene| scene.script.name(id));
    body_center_of_mass(id: BodyId) => world.body(id)?.center_of_mass();
    body_force(id: BodyId) => world.body(id)?.force();
    body_torque(id: BodyId) => world.body(id)?.torque();
    body_aabb(id: BodyId) => world.body(id)?.aabb();
    body_shapes(id: BodyId) => List(world.body(id)?.shapes().map(|shape| shape.id()));
    body_joints(id: BodyId) => List(world.body(id)?.joints().map(|joint| joint.id()));
    body_arbiters(id: BodyId) => List(world.body(id)?.arbiters());
    body_is_touching(id: BodyId, other: Option<BodyId>) => {
        other.map(|other| world.body(other)).transpose()?;
        world.body(id)?.is_touching(other)
    };
    body_velocity_at(id: BodyId, point: DVec2) => world.body(id)?.velocity_at(point);
    body_world_point(id: BodyId, local: Vec2) => world.body(id)?.world_point(local);
    body_local_point(id: BodyId, point: DVec2) => world.body(id)?.local_point(point);
}

edits! {
    simulation, world, request;
    add_body(body: Body) => world.add_body(body)?;
    body_remove(id: BodyId) => world.remove_body(id)?;
    body_set_pose(id: BodyId, position: DVec2, angle: f64) => world.body_mut(id)?.set_pose(position, angle)?;
    body_set_target_pose(id: BodyId, position: DVec2, angle: f64, dt: f32) =>
        world.body_mut(id)?.set_target_pose(position, angle, dt)?;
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
pub fn named_body(simulation: &crate::Simulation, name: &str) -> Result<Vec<f64>, crate::Failure> {
    Ok(crate::reply::reply(simulation.read()?.scene.as_ref().and_then(|scene| scene.script.body(name))))
}
