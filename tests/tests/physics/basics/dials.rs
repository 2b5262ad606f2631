//! Each setting that tunes the solver does what its closed form says.

use crate::support::*;
use std::f32::consts::TAU;

fn manual() -> Settings {
    settings().sleep(false).max_boost(1)
}

/// A ball whose bottom starts at this height over the ground.
fn ball(settings: Settings, height: f64, restitution: f32) -> (World, BodyId) {
    let mut world = world_with(settings);
    world.add(ground());
    let id = world.add(body(0.0, 0.5 + height, Shape::circle(0.5).restitution(restitution)));
    (world, id)
}

fn pinned(settings: Settings) -> (World, BodyId) {
    let mut world = world_with(settings);
    let (hook, id) = (world.add(Body::fixed()), world.add(body(0.0, 0.0, square())));
    world.join(Joint::revolute(hook, id));
    (world, id)
}

/// A weight sags by `g / w^2` on a spring.
fn sag(hertz: f32) -> f32 {
    10.0 / (TAU * hertz * TAU * hertz)
}

#[test]
fn stiffness_sets_the_sag() {
    each([2.0, 5.0, 10.0], |hertz| {
        let (mut world, id) = ball(manual().contact_hertz(hertz).contact_damping(1.0), 0.0, 0.0);
        world.run(600);
        // Contacts with the ground have twice the frequency.
        near!(0.5 - world.at(id).y, sag(2.0 * hertz), 0.05 * sag(2.0 * hertz));
        let (mut world, id) = pinned(manual().joint_hertz(hertz));
        world.run(600);
        near!(-world.at(id).y, sag(hertz), 0.05 * sag(hertz));
    });
}

/// Each substep of length `h` mends the share `(w h)^2 / (1 + w h (2 ratio + w h))` of an error, as an implicit step does from rest.
#[test]
fn damping_sets_how_fast_an_error_is_mended() {
    each([20.0, 60.0], |ratio: f32| {
        let turn = TAU * 10.0 * DT / 4.0;
        let left = 0.05 * libm::powf(1.0 - turn * turn / (1.0 + turn * (2.0 * ratio + turn)), 120.0);
        let still = || manual().gravity([0.0, 0.0]);
        let (mut world, id) = ball(still().contact_hertz(5.0).contact_damping(ratio), -0.05, 0.0);
        world.run(30);
        near!(0.5 - world.at(id).y, left, 0.05 * left);
        let (mut world, id) = pinned(still().joint_hertz(10.0).joint_damping(ratio));
        world.edit(id).set_position([0.05, 0.0]).unwrap();
        world.run(30);
        near!(world.at(id).x, left, 0.05 * left);
    });
}

#[test]
fn an_overlap_is_pushed_out_no_faster_than_allowed() {
    each([0.05, 0.3], |speed: f32| {
        let (mut world, id) = ball(manual().gravity([0.0, 0.0]).max_push_speed(speed), -0.2, 0.0);
        world.run(15);
        near!(world.at(id).y - 0.3, 0.25 * speed, 0.025 * speed);
    });
}

#[test]
fn only_what_lands_fast_enough_bounces() {
    each(pairs([0.2, 1.0, 5.0], [0.8, 1.2]), |(least, share): (f32, f32)| {
        let (mut world, id) = ball(manual().gravity([0.0, 0.0]).min_bounce_speed(least), 0.05, 1.0);
        world.edit(id).set_velocity([0.0, -share * least]).unwrap();
        world.run(60);
        near!(world.velocity(id).y / least, if share > 1.0 { share } else { 0.0 }, 0.05);
    });
}

#[test]
fn a_body_sleeps_when_it_has_been_slow_enough_for_long_enough() {
    each(pairs(pairs([0.01, 2.0], [0.1, 3.0]), [0.8, 1.2]), |((speed, time), share): ((f32, f32), f32)| {
        let mut world = world_with(settings().gravity([0.0, 0.0]).sleep_speed(speed).sleep_time(time));
        let id = world.add(body(0.0, 0.0, square()).velocity([share * speed, 0.0]));
        let awake = world.trace(240, |world| world.get(id).is_asleep()).iter().filter(|&&asleep| !asleep).count();
        near!(awake as f32 * DT, if share > 1.0 { 4.0 } else { time }, 2.0 * DT);
    });
}
