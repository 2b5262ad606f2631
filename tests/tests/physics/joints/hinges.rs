//! Pendulums and chains.

use crate::support::*;

/// The widest gap at any pin of a chain of 30 links that is let go level, with `weight` links' mass at its end.
pub fn widest_gap_in_chain(weight: f32) -> f64 {
    let mut world = world();
    let mut bodies = vec![world.add(Body::fixed().at([-0.5, 0.0]))];
    let link = Shape::rectangle(1.0, 0.25).filter(ghostly());
    bodies.extend((0..30).map(|k| world.add(body(f64::from(k) + 0.5, 0.0, link.clone()))));
    bodies.push(world.add(body(30.5, 0.0, square().density(0.25 * weight).filter(ghostly()))));
    for pair in bodies.windows(2) {
        world.join(Joint::revolute(pair[0], pair[1]).anchors([0.5, 0.0], [-0.5, 0.0]));
    }
    let gap = |world: &World, pair: &[BodyId]| {
        world.get(pair[0]).world_point([0.5, 0.0]).distance(world.get(pair[1]).world_point([-0.5, 0.0]))
    };
    highest(world.trace(600, |world| highest(bodies[1..].windows(2).map(|pair| gap(world, pair)))))
}

fn pinned(world: &mut World, body: Body, options: impl FnOnce(Joint) -> Joint) -> BodyId {
    let [frame, body] = [Body::fixed(), body].map(|body| world.add(body));
    world.join(options(Joint::revolute(frame, body).at([0.0, 0.0])));
    body
}

#[test]
fn pendulum_keeps_its_energy() {
    let mut world = sleepless();
    let bob = pinned(&mut world, body(2.0, 0.0, Shape::circle(0.25)), |joint| joint);
    let heights = world.trace(2000, |world| world.at(bob).y);
    below!(highest(heights[2000 - 210..].iter().copied()).abs() / 2.0, 0.005);
}

#[test]
fn chain_holds_together() {
    below!(widest_gap_in_chain(1.0), 0.07);
}

#[test]
fn limit_stops_a_small_flap() {
    let mut world = world();
    let flap = pinned(&mut world, body(0.035, 0.0, Shape::rectangle(0.07, 0.018)), |joint| joint.limits(-0.5, 0.5));
    near!(highest(world.trace(120, |world| -world.get(flap).angle())), 0.5, 0.035);
}

#[test]
fn motor_obeys_its_torque_cap() {
    let mut world = world();
    let rotor = pinned(&mut world, body(0.0, 0.0, square()), |joint| joint.motor(100.0, 1.0));
    world.run(60);
    near!(world.get(rotor).angular_velocity(), 6.0, 0.05);
}

#[test]
fn moving_anchor_wakes_its_load() {
    let mut world = world();
    let [hook, load] = [Body::kinematic(), body(0.0, -1.0, Shape::circle(0.2))].map(|body| world.add(body));
    world.join(Joint::revolute(hook, load).anchors([0.0, 0.0], [0.0, 1.0]));
    world.run(120);
    assert!(world.get(load).is_asleep());
    world.edit(hook).set_velocity([1.0, 0.0]).unwrap();
    world.run(120);
    near!(world.at(hook).distance(world.at(load)), 1.0, 0.01);
    world.edit(hook).set_velocity([0.0, 0.0]).unwrap();
    world.edit(load).set_linear_damping(5.0).unwrap();
    world.run(300);
    assert!(world.get(load).is_asleep());
    world.edit(hook).set_position([2.0, 0.5]).unwrap();
    world.run(60);
    near!(world.at(hook).distance(world.at(load)), 1.0, 0.01);
}

#[test]
fn a_slow_motor_never_falls_asleep() {
    let mut world = world();
    let rotor = pinned(&mut world, body(0.0, 0.0, square()), |joint| joint.motor(0.001, 10.0));
    world.run(600);
    near!(world.get(rotor).angle(), 0.01, 1e-4);
}

#[test]
fn limits_may_span_several_turns() {
    let mut world = world();
    let winch = pinned(&mut world, body(0.0, 0.0, square()), |joint| joint.limits(-1.0, 15.0).motor(10.0, 5.0));
    world.run(180);
    near!(world.get(winch).angle(), 15.0, 0.01);
}

#[test]
fn a_hub_holds_more_joints_than_there_are_colours() {
    let mut world = weightless();
    let hub = world.add(body(0.0, 0.0, Shape::circle(1.0)).mass(100.0).angular_velocity(1.0));
    for along in (0..100).map(|k| heading(std::f64::consts::TAU * f64::from(k) / 100.0)) {
        let spoke = Body::dynamic().at(2.0 * along).shape(Shape::circle(0.05)).mass(0.1);
        let spoke = world.add(spoke.velocity(2.0 * along.perp().as_vec2()).angular_velocity(1.0));
        world.join(Joint::revolute(hub, spoke).at(along));
    }
    world.run(120);
    below!(highest(world.joints().map(|joint| joint.error())), 0.002);
    near!(world.get(hub).angular_velocity(), 1.0, 0.01);
}
