//! Combine rules, rolling resistance and conveyors.

use crate::support::*;
use skerry2d::Combine::{self, *};

fn material(coefficient: f32, rule: Option<Combine>) -> Material {
    let mut material = Material::default();
    (material.friction, material.restitution) = (coefficient, coefficient);
    (material.friction_rule, material.restitution_rule) = (rule, rule);
    material
}

#[test]
fn coefficients_combine_by_the_later_rule() {
    let cases = [
        (None, None, [0.4, 0.8]),
        (Some(GeometricMean), None, [0.4; 2]),
        (None, Some(Average), [0.5; 2]),
        (Some(Min), Some(Average), [0.2; 2]),
        (Some(Min), Some(Multiply), [0.16; 2]),
        (Some(Max), Some(Multiply), [0.8; 2]),
    ];
    each(cases, |(floor, slider, [friction, restitution])| {
        let mut world = world();
        world.add(fixed(0.0, -0.5, Shape::rectangle(100.0, 1.0).material(material(0.2, floor))));
        let slider = world.add(body(0.0, 0.5, square().material(material(0.8, slider))).velocity([5.0, 0.0]));
        world.run(30);
        near!(world.arbiters().next().unwrap().restitution().unwrap(), restitution, 1e-6);
        near!(world.velocity(slider).x, 5.0 - 5.0 * friction, 0.02);
    });
}

#[test]
fn rolling_resistance_slows_a_disc_steadily() {
    each(pairs([0.0, 0.1, 0.3], [0.2, 1.0]), |(resistance, radius): (f32, f32)| {
        let (mut world, _) = grounded();
        let disc = body(0.0, radius.into(), Shape::circle(radius).rolling_resistance(resistance));
        let disc = world.add(disc.velocity([3.0, 0.0]).angular_velocity(-3.0 / radius));
        world.run(60);
        // A torque of `c m g r` against an inertia of `1.5 m r^2` about the contact.
        near!(world.velocity(disc).x, 3.0 - resistance * 10.0 / 1.5, 0.02);
        world.run(300);
        assert_eq!(world.get(disc).is_asleep(), resistance > 0.0);
    });
}

#[test]
fn a_conveyor_carries_at_its_speed_and_as_fast_as_friction_allows() {
    each(pairs([false, true], [1.0, -1.0]), |(belt_last, side): (bool, f32)| {
        let mut world = world_with(settings().gravity([0.0, -10.0 * side]));
        let belt = fixed(0.0, 0.0, Shape::rectangle(100.0, 1.0).surface_speed(4.0));
        let mut bodies = [belt, body(0.0, side.into(), square())];
        bodies.rotate_left(usize::from(belt_last));
        let parcel = bodies.map(|body| world.add(body))[usize::from(!belt_last)];
        world.run(30);
        near!(world.velocity(parcel).x, 3.0 * side, 0.03);
        world.run(60);
        near!(world.velocity(parcel).x, 4.0 * side, 0.001);
    });
}

#[test]
fn a_frictionless_box_on_a_conveyor_stays_put() {
    let mut world = world();
    world.add(fixed(0.0, -0.5, Shape::rectangle(100.0, 1.0).surface_speed(4.0)));
    let parcel = world.add(body(0.0, 0.5, square().friction(0.0)));
    world.run(300);
    near!(world.at(parcel).x, 0.0, 1e-5);
}

#[test]
fn a_conveyor_that_is_switched_on_wakes_its_load_however_slow_it_is() {
    each([2.0, 0.02], |speed| {
        let (mut world, belt) = grounded();
        let parcel = world.add(body(0.0, 0.5, square()));
        world.run(60);
        let mut running = Material::default();
        running.surface_speed = speed;
        world.edit_shape_of(belt).set_material(running).unwrap();
        world.run(180);
        near!(world.velocity(parcel).x, speed, 0.001);
    });
}
