//! Bad input gives an error that names its cause, and changes nothing.

use crate::support::*;
use skerry2d::{MassProperties, Result};

const NAN: f32 = f32::NAN;
const INFINITY: f32 = f32::INFINITY;

/// Makes the call on a world with a sleeping and a moving body. It gets the sleeper and the ground.
#[track_caller]
fn refused<T: std::fmt::Debug>(cause: &str, call: impl FnOnce(&mut World, [BodyId; 2]) -> Result<T>) {
    let (mut world, ground) = grounded();
    let sleeper = world.add(body(0.0, 0.5, square()));
    world.add(body(5.0, 9.0, square()));
    world.run(40);
    let mut untouched = world.clone();
    let message = call(&mut world, [sleeper, ground]).unwrap_err().to_string();
    assert!(message.contains(cause), "{message:?} does not name {cause:?}");
    // The ids that come next show that no slot was taken.
    let future = |world: &mut World| {
        let added = world.add(body(0.0, 9.0, square()));
        let bodies: Vec<_> = world.bodies().map(|body| body.description()).collect();
        (world.shape_of(added), added, bodies, world.joints().count(), world.run(90), world.state_hash())
    };
    assert_eq!(future(&mut world), future(&mut untouched));
}

#[test]
fn bad_shapes() {
    let bow_tie = [[0.0, 0.0], [1.0, 1.0], [1.0, 0.0], [0.0, 1.0]];
    let shapes = [
        ("radius", Shape::circle(0.0)),
        ("radius", Shape::circle(NAN)),
        ("radius", square().rounded(-0.1)),
        ("radius", Shape::capsule([0.0, 0.0], [1.0, 0.0], -1.0)),
        ("width", Shape::rectangle(-1.0, 1.0)),
        ("height", Shape::rectangle(1.0, INFINITY)),
        ("distinct", Shape::segment([1.0, 1.0], [1.0, 1.0])),
        ("distinct", Shape::chain([[1.0, 1.0]])),
        ("distinct", Shape::closed_chain([[0.0, 0.0], [1.0, 0.0]])),
        ("degenerate", Shape::polygon([[0.0, 0.0], [1.0, 1.0]])),
        ("degenerate", Shape::polygon([[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]])),
        ("point", Shape::polygon([[0.0, 0.0], [1.0, NAN], [2.0, 0.0]])),
        ("edges 0 and 2", Shape::polygon(bow_tie)),
        ("offset", square().offset([NAN, 0.0])),
        ("angle", square().angle(INFINITY)),
        ("density", square().density(-1.0)),
        ("friction", square().friction(-0.1)),
        ("restitution", square().restitution(NAN)),
        ("rolling_resistance", square().rolling_resistance(-1.0)),
        ("surface_speed", square().surface_speed(INFINITY)),
        ("fluid density", square().fluid(Fluid::new(-1.0, 1.0))),
        ("viscosity", square().fluid(Fluid::new(1.0, NAN))),
        ("fluid gravity", square().fluid(Fluid::default().gravity([0.0, NAN]))),
        ("one_way", square().one_way([0.0, 0.0])),
    ];
    each(shapes, |(cause, shape)| {
        refused(cause, |world, _| world.add_body(body(0.0, 0.5, square()).shape(shape.clone())));
        refused(cause, |world, [id, _]| world.add_shape(id, shape.clone()));
        refused(cause, |world, [_, id]| world.replace_shape(world.shape_of(id), shape));
    });
}

#[test]
fn bad_bodies() {
    let good = || body(0.0, 0.5, square());
    let bodies = [
        ("position", good().at([f64::NAN, 0.0])),
        ("position", good().at([0.0, 1e300])),
        ("angle", good().angle(INFINITY)),
        ("velocity", good().velocity([0.0, NAN])),
        ("angular_velocity", good().angular_velocity(NAN)),
        ("linear_damping", good().linear_damping(-1.0)),
        ("angular_damping", good().angular_damping(NAN)),
        ("gravity_scale", good().gravity_scale(INFINITY)),
        ("mass", good().mass(0.0)),
        ("inertia", good().mass_properties(MassProperties::new(1.0, [0.0, 0.0], -1.0))),
        ("center of mass", good().mass_properties(MassProperties::new(1.0, [NAN, 0.0], 1.0))),
        ("boost", good().boost(0)),
    ];
    each(bodies, |(cause, body)| refused(cause, |world, _| world.add_body(body)));
}

#[test]
fn bad_edits() {
    refused("position", |world, [id, _]| world.edit(id).set_position([f64::INFINITY, 0.0]));
    refused("angle", |world, [id, _]| world.edit(id).set_pose([3.0, 3.0], NAN));
    refused("velocity", |world, [id, _]| world.edit(id).set_velocity([NAN, 0.0]));
    refused("angular_velocity", |world, [id, _]| world.edit(id).set_angular_velocity(INFINITY));
    refused("force", |world, [id, _]| world.edit(id).apply_force([NAN, 0.0]));
    refused("point", |world, [id, _]| world.edit(id).apply_force_at([1.0, 0.0], [f64::NAN, 0.0]));
    refused("torque", |world, [id, _]| world.edit(id).apply_torque(NAN));
    refused("impulse", |world, [id, _]| world.edit(id).apply_impulse([0.0, INFINITY]));
    refused("angular impulse", |world, [id, _]| world.edit(id).apply_angular_impulse(NAN));
    refused("mass", |world, [id, _]| world.edit(id).set_mass(Some(-1.0)));
    refused("boost", |world, [id, _]| world.edit(id).set_boost(Some(65)));
    refused("linear_damping", |world, [id, _]| world.edit(id).set_linear_damping(-1.0));
    refused("gravity_scale", |world, [id, _]| world.edit(id).set_gravity_scale(NAN));
    refused("density", |world, [id, _]| world.edit_shape_of(id).set_density(-1.0));
    refused("viscosity", |world, [_, id]| world.edit_shape_of(id).set_fluid(Some(Fluid::new(1.0, -1.0))));
    refused("gravity", |world, _| world.set_gravity([0.0, NAN]));
}

#[test]
fn bad_time_steps() {
    each([0.0, -DT, NAN, INFINITY, 11.0], |dt| refused("time step", |world, _| world.step(dt)));
}

#[test]
fn bad_joints() {
    type Make = fn(BodyId, BodyId) -> Joint;
    let joints: [(&str, Make); 15] = [
        ("to itself", |a, _| Joint::revolute(a, a)),
        ("not in this world", |a, _| Joint::weld(a, BodyId::from_bits(99))),
        ("anchor", |a, b| Joint::revolute(a, b).at([f64::NAN, 0.0])),
        ("lower limit", |a, b| Joint::revolute(a, b).limits(1.0, -1.0)),
        ("max_force", |a, b| Joint::revolute(a, b).motor(1.0, -1.0)),
        ("hertz", |a, b| Joint::distance(a, b).spring(0.0, 1.0)),
        ("damping_ratio", |a, b| Joint::distance(a, b).spring(1.0, NAN)),
        ("length", |a, b| Joint::distance(a, b).limits(-1.0, 1.0)),
        ("axis", |a, b| Joint::prismatic(a, b, [0.0, 0.0])),
        ("gear ratio", |a, b| Joint::gear(a, b, 0.0)),
        ("pulley ratio", |a, b| Joint::pulley(a, b, [[0.0, 1.0], [1.0, 1.0]], -1.0)),
        ("target", |a, _| Joint::target(a, [f64::INFINITY, 0.0])),
        ("break_force", |a, b| Joint::weld(a, b).break_force(-1.0)),
        ("no limits", |a, b| Joint::weld(a, b).limits(0.0, 1.0)),
        ("no motor", |a, b| Joint::weld(a, b).motor(1.0, 1.0)),
    ];
    each(joints, |(cause, make)| refused(cause, |world, [a, b]| world.add_joint(make(a, b))));
}

#[test]
fn bad_settings() {
    let cases = [
        ("gravity", settings().gravity([NAN, 0.0])),
        ("substeps", settings().substeps(0)),
        ("units_per_meter", settings().units_per_meter(0.0)),
        ("hit_speed", settings().hit_speed(-1.0)),
        ("max_speed", settings().max_speed(NAN)),
        ("max_boost", settings().max_boost(0)),
        ("max_strain", settings().max_strain(0.0)),
        ("contact_hertz", settings().contact_hertz(0.0)),
        ("contact_damping", settings().contact_damping(-1.0)),
        ("joint_hertz", settings().joint_hertz(f32::INFINITY)),
        ("joint_damping", settings().joint_damping(f32::NAN)),
        ("max_push_speed", settings().max_push_speed(-1.0)),
        ("min_bounce_speed", settings().min_bounce_speed(f32::NAN)),
        ("sleep_speed", settings().sleep_speed(-1.0)),
        ("sleep_time", settings().sleep_time(0.0)),
        ("threads", settings().threads(0)),
    ];
    each(cases, |(cause, settings)| assert!(World::new(settings).unwrap_err().to_string().contains(cause)));
}

#[test]
fn a_stale_id_never_names_what_took_its_place() {
    let (mut world, ground) = grounded();
    let make = |world: &mut World| {
        let group = world.add_group(InteractionGroup::default().ignore(true)).unwrap();
        let compound = world.add_compound(Compound::default()).unwrap();
        let id = world.add(body(0.0, 2.0, square()).compound(compound));
        (id, world.shape_of(id), world.join(Joint::weld(ground, id)), group, compound)
    };
    let (id, shape, joint, group, compound) = make(&mut world);
    world.remove_compound(compound).unwrap();
    world.remove_group(group).unwrap();
    assert_eq!(make(&mut world).0.index(), id.index());
    assert_eq!(world.body(id).unwrap_err(), Error::StaleBody(id));
    assert_eq!(world.remove_body(id), Err(Error::StaleBody(id)));
    assert_eq!(world.add_shape(id, square()), Err(Error::StaleBody(id)));
    assert_eq!(world.remove_shape(shape), Err(Error::StaleShape(shape)));
    assert_eq!(world.remove_joint(joint), Err(Error::StaleJoint(joint)));
    assert_eq!(world.add_body(Body::fixed().shape(square().group(group))), Err(Error::StaleGroup(group)));
    assert_eq!(world.edit(ground).set_compound(Some(compound)), Err(Error::StaleCompound(compound)));
    assert_eq!((world.body_count(), world.joints().count()), (2, 1));
}

#[test]
fn a_crowd_is_refused_until_it_is_thinned() {
    let mut world = world_with(settings().pair_budget(100, 0));
    let crowd: Vec<_> = (0..30).map(|_| world.add(body(7.0, 8.0, square()))).collect();
    let before = world.state_hash();
    let message = world.step(DT).unwrap_err().to_string();
    assert!(message.contains("100 pairs") && message.contains("(7.000, 8.000)"), "{message}");
    assert_eq!((world.state_hash(), world.step_count()), (before, 0));
    crowd[10..].iter().for_each(|&id| world.remove_body(id).unwrap());
    world.run(1);
    assert_eq!(world.arbiters().count(), 45);
}
