//! Machines that move, or that press on things.

use crate::support::*;

#[test]
fn motors_with_torque_to_spare_reach_their_speeds_in_one_step() {
    family(20, |dice| {
        let mut world = weightless();
        let trunk = world.add(body(0.0, 0.0, square()).mass(dice.spread(1.0, 500.0)));
        let links =
            bars(&mut world, trunk, &line(DVec2::X, DVec2::X * 0.5, 2 + dice.below(5) as u32), 0.2, Joint::revolute);
        for _ in 0..6 {
            let speeds: Vec<f32> = links.iter().map(|_| dice.number(1.0, 5.0) * dice.pick(&[-1.0, 1.0])).collect();
            links.iter().zip(&speeds).for_each(|(link, &speed)| world.edit_link(link.1).set_motor(speed, 1e5).unwrap());
            world.run(1);
            let mut before = trunk;
            for (&(link, _), speed) in links.iter().zip(speeds) {
                near!((world.get(link).angular_velocity() - world.get(before).angular_velocity()) / speed, 1.0, 0.05);
                before = link;
            }
        }
    });
}

/// A bar of 1 kg on a hinge at the origin, level, which collides.
fn lever(world: &mut World, joint: impl Fn(Joint) -> Joint) -> (BodyId, JointId) {
    let wall = world.add(Body::fixed());
    let arm = world.add(body(0.5, 0.0, Shape::rectangle(1.0, 0.1)).mass(1.0));
    (arm, world.join(joint(Joint::revolute(wall, arm).at([0.0, 0.0]))))
}

#[test]
fn a_motor_of_any_strength_stalls_at_a_limit_or_a_wall_and_sleeps_and_comes_back_at_once() {
    each(pairs([20.0, 1e3, 1e5], [false, true]), |(torque, has_wall)| {
        let mut world = world();
        let limit = if has_wall { 3.0 } else { std::f32::consts::FRAC_PI_2 };
        let (arm, hinge) = lever(&mut world, |joint| joint.limits(-1.0, limit).motor(2.0, torque));
        if has_wall {
            world.add(wall(-0.55, 1.2, 1.0, 1.0));
        }
        world.run(150);
        near!(world.get(arm).angle(), std::f32::consts::FRAC_PI_2, 0.01);
        assert!(world.get(arm).is_asleep());
        world.edit_link(hinge).set_motor(-0.5, torque).unwrap();
        world.run(2);
        near!(world.get(arm).angular_velocity(), -0.5, 0.05);
    });
}

#[test]
fn a_stalled_motor_goes_on_when_its_way_is_cleared() {
    let mut world = world();
    let (arm, _) = lever(&mut world, |joint| joint.motor(1.0, 100.0));
    let stop = world.add(wall(1.0, 0.6, 1.0, 1.0));
    world.run(120);
    assert!(world.get(arm).is_asleep());
    world.remove_body(stop).unwrap();
    // In the lanes any start, even from a fresh joint, is over a hundredth off in its second step.
    for tolerance in [0.05, 0.01] {
        world.run(2);
        near!(world.get(arm).angular_velocity(), 1.0, tolerance);
    }
}

#[test]
fn a_slow_motor_never_sleeps() {
    each([1e-4, 1e-3, -0.02], |speed| {
        let mut world = world();
        let (arm, _) = lever(&mut world, |joint| joint.motor(speed, 100.0));
        world.run(60);
        let start = world.get(arm).angle();
        world.run(600);
        assert!(!world.get(arm).is_asleep());
        near!((world.get(arm).angle() - start) / (10.0 * speed), 1.0, 0.05);
    });
}

#[test]
fn a_fast_crank_keeps_its_pins_shut_even_on_a_moving_base() {
    family(12, |dice| {
        let (speed, piston, drift) = (dice.spread(5.0, 60.0), dice.spread(1.0, 100.0), dice.pick(&[0.0, 4.0]));
        let mut world = world();
        let base = world.add(Body::kinematic().velocity([drift, 0.0]));
        let points = [0.0, 0.4, 1.6, 2.0].map(|x| DVec2::new(x, 0.0));
        let links = bars(&mut world, base, &points, 1.0, Joint::revolute);
        links.iter().for_each(|link| world.edit(link.0).set_velocity([drift, 0.0]).unwrap());
        world.edit(links[2].0).set_mass(Some(piston)).unwrap();
        world.join(Joint::prismatic(base, links[2].0, [1.0, 0.0]).at(points[2]));
        world.edit_link(links[0].1).set_motor(speed, 1e7).unwrap();
        below!(highest(world.trace(120, worst_joint)), 0.02);
        near!(world.get(links[0].0).angle() / (2.0 * speed), 1.0, 0.01);
    });
}

/// A trunk on two light legs whose motors hold, with its feet at zero.
fn biped(world: &mut World, mass: f32) -> BodyId {
    let trunk = world.add(body(0.0, 1.1, Shape::rectangle(1.0, 0.4)).mass(mass));
    for side in [-1.0, 1.0] {
        let points = [[0.4, 1.1], [0.9, 0.6], [0.8, 0.1]].map(|[x, y]| DVec2::new(side * x, y));
        let shin = bars(world, trunk, &points, 0.2, |a, b| Joint::revolute(a, b).motor(0.0, 1e7))[1].0;
        let foot = world.add(body(points[2].x, 0.1, Shape::rectangle(0.3, 0.2).friction(0.8)).mass(0.1));
        world.join(Joint::weld(shin, foot).at(points[2]));
    }
    trunk
}

#[test]
fn light_feet_carry_a_heavy_robot_and_grip_as_coulomb_says() {
    each(pairs([20.0, 5000.0], [0.0, 0.3, 0.5]), |(mass, slope)| {
        // Gravity leans in place of the ground.
        let mut world = world_with(settings().gravity([10.0 * slope, -10.0]));
        world.add(fixed(0.0, -1.0, Shape::rectangle(200.0, 2.0).friction(0.2)));
        let trunk = biped(&mut world, mass);
        world.run(120);
        near!(world.at(trunk).y, 1.1, 0.003);
        let friction = (0.8_f32 * 0.2).sqrt();
        near!(world.at(trunk).x, 0.5 * (10.0 * (slope - friction)).clamp(0.0, 10.0) * 4.0, 0.02);
        assert_eq!(world.get(trunk).is_asleep(), slope < friction);
    });
}

#[test]
fn light_fingers_hold_a_heavy_box_by_friction_if_they_squeeze_hard_enough() {
    each(pairs([10.0, 1000.0], [0.8, 1.3]), |(mass, share)| {
        let mut world = world();
        let hand = world.add(Body::fixed());
        let load = world.add(body(0.0, 0.0, Shape::rectangle(1.0, 4.0).friction(0.5)).mass(mass));
        for side in [-1.0, 1.0] {
            let finger =
                world.add(body(0.55 * f64::from(side), 0.0, Shape::rectangle(0.1, 0.5).friction(0.5)).mass(0.05));
            world.join(
                Joint::prismatic(hand, finger, [-side, 0.0]).at(world.at(finger)).motor(0.1, share * 10.0 * mass),
            );
        }
        world.run(30);
        near!(world.velocity(load).y, -5.0 * (1.0 - share).clamp(0.0, 1.0), 0.05);
    });
}

#[test]
fn a_bridge_of_light_planks_catches_a_dropped_load() {
    family(10, |dice| {
        let mut world = world();
        let bank = world.add(Body::fixed());
        let count = 8 + dice.below(20) as u32;
        let last = (0..count).map(f64::from).fold(bank, |previous, x| {
            let plank = world.add(body(x + 0.5, 0.0, Shape::rectangle(1.0, 0.2)).mass(1.0));
            world.join(Joint::revolute(previous, plank).at([x, 0.0]));
            plank
        });
        world.join(Joint::revolute(last, bank).at([f64::from(count), 0.0]));
        let place = DVec2::new(f64::from(count) * f64::from(dice.number(0.3, 0.7)), dice.number(0.8, 3.0).into());
        let load = world.add(body(place.x, place.y, dice.pick(&Solid::ALL).shape(0.6)).mass(dice.spread(20.0, 2000.0)));
        let trace = world.trace(240, |world| (worst_joint(world), -world.at(load).y));
        below!(highest(trace.iter().map(|step| step.0)), 0.05);
        below!(highest(trace.iter().map(|step| step.1)), 0.05 * f64::from(count));
    });
}
