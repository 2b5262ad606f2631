//! What the public API shows of a world, as JSON that is kept beside a snapshot's fixture.

use crate::DT;
use serde_json::{Value, json};
use skerry2d::prelude::*;
use skerry2d::scene::Scene;
use skerry2d::{Arbiter, BodyRef, JointRef};

/// The world as a scene file has it, and all that a scene file leaves out.
///
/// # Panics
/// If the world is too large for a scene file.
pub fn of(world: &World) -> Value {
    let scene = Scene::from_world(world, DT, 0).unwrap();
    let mut scene: Value = serde_json::from_str(scene.as_json()).unwrap();
    // That is the version of scene files, and says nothing of the world.
    scene.as_object_mut().unwrap().remove("version");
    json!({
        "scene": scene,
        "step_count": world.step_count(),
        "groups": world.groups().map(|(id, _)| id.to_bits()).collect::<Value>(),
        "compounds": world.compounds().map(|(id, _)| id.to_bits()).collect::<Value>(),
        "bodies": world.bodies().map(body).collect::<Value>(),
        "joints": world.joints().map(joint).collect::<Value>(),
        "arbiters": world.arbiters().map(arbiter).collect::<Value>(),
    })
}

fn body(body: BodyRef) -> Value {
    json!({
        "id": body.id().to_bits(),
        "shapes": body.shapes().map(|shape| shape.id().to_bits()).collect::<Value>(),
        "mass": body.mass(),
        "inertia": body.mass_properties().inertia,
        "center": body.center_of_mass().to_array(),
    })
}

fn joint(joint: JointRef) -> Value {
    json!({
        "id": joint.id().to_bits(),
        "force": joint.force().to_array(),
        "torque": joint.torque(),
        "error": joint.error(),
    })
}

fn arbiter(arbiter: Arbiter) -> Value {
    let contacts = arbiter.contacts().map(|contact| {
        json!({"point": contact.point.to_array(), "penetration": contact.penetration, "fresh": contact.fresh})
    });
    let impulse = arbiter.total_impulse(arbiter.bodies()[0]);
    json!({
        "shapes": arbiter.shapes().map(ShapeId::to_bits),
        "collides": arbiter.kind() == InteractionKind::Collision,
        "asleep": arbiter.is_asleep(),
        "ignored": arbiter.is_ignored(),
        "normal": arbiter.normal().map(|normal| normal.to_array()),
        "friction": arbiter.friction(),
        "restitution": arbiter.restitution(),
        "contacts": contacts.collect::<Value>(),
        "fluid": arbiter.fluid().map(|overlap| json!({"area": overlap.area, "centroid": overlap.centroid.to_array()})),
        "impulse": [impulse.linear.x, impulse.linear.y, impulse.angular],
    })
}

/// The path to the first place in which two portraits differ, and what each has there.
///
/// Some numbers are worked out from the stored ones, so a later release may round them differently.
pub fn difference(recorded: &Value, found: &Value) -> Option<String> {
    let within = |place: &dyn std::fmt::Display, difference: Option<String>| Some(format!("/{place}{}", difference?));
    match (recorded, found) {
        (Value::Object(old), Value::Object(new)) if old.keys().eq(new.keys()) => {
            old.iter().find_map(|(key, value)| within(key, difference(value, &new[key])))
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            (0..old.len()).find_map(|index| within(&index, difference(&old[index], &new[index])))
        }
        _ if recorded.is_f64() && found.is_f64() && is_close(recorded.as_f64()?, found.as_f64()?) => None,
        _ => (recorded != found).then(|| format!(" was {recorded}, and is {found}")),
    }
}

fn is_close(recorded: f64, found: f64) -> bool {
    (recorded - found).abs() <= 1e-6 * (1.0 + recorded.abs())
}
