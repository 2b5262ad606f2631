//! Worlds that are far from the origin, or not measured in metres.

use crate::support::*;

#[test]
fn slow_motion_far_from_origin() {
    let mut world = weightless();
    let drifter = world.add(body(1e5, 1e5, square()).velocity([0.1, 0.0]));
    world.run(600);
    near!(world.at(drifter).x - 1e5, 1.0, 0.001);
}

#[test]
fn pyramid_far_from_origin() {
    let mut world = world();
    world.add(wall(1e5, 1e5 - 1.0, 200.0, 2.0));
    let top = world.pyramid(20, [1e5 - 10.0, 1e5], 1.0);
    world.run(120);
    near!(world.at(top).y - 1e5, 19.5, 0.035);
    assert!(world.get(top).is_asleep());
}

#[test]
fn pixel_units() {
    let mut world = world_with(settings().gravity([0.0, -500.0]).units_per_meter(50.0));
    world.add(wall(0.0, -50.0, 9000.0, 100.0));
    let top = world.pyramid(10, [-250.0, 0.0], 50.0);
    world.run(120);
    near!(world.at(top).y, 475.0, 1.0);
    assert!(world.get(top).is_asleep());
}

/// A power of two scales every number exactly, so any difference is a tolerance that did not scale.
#[test]
fn units_change_nothing_but_the_numbers() {
    let path = |units: f32| {
        let (mut world, scale) =
            (world_with(settings().gravity([0.0, -10.0 * units]).units_per_meter(units)), f64::from(units));
        world.add(wall(0.0, -scale, 200.0 * units, 2.0 * units));
        let shape = Solid::Hexagon.shape(0.3 * units).restitution(0.4);
        let thrown = world.add(body(0.0, 4.0 * scale, shape).angle(0.3).velocity([2.0 * units, -20.0 * units]));
        world.trace(400, |world| (world.at(thrown) / scale, world.get(thrown).is_asleep()))
    };
    each([64.0, 1.0 / 64.0], |units| {
        for ((scaled, slept), (plain, sleeps)) in path(units).into_iter().zip(path(1.0)) {
            below!(scaled.distance(plain), 1e-3);
            assert_eq!(slept, sleeps);
        }
    });
}

#[test]
fn other_time_steps_and_substeps_hold_a_stack() {
    each([(30_u8, 4), (30, 8), (120, 2), (240, 1), (144, 4)], |(rate, substeps)| {
        let mut world = world_with(settings().substeps(substeps));
        world.add(ground());
        let top = world.pyramid(6, [-3.0, 0.0], 1.0);
        for _ in 0..3 * u32::from(rate) {
            world.step(1.0 / f32::from(rate)).unwrap();
        }
        below!(world.at(top).distance(DVec2::new(0.0, 5.5)), 0.02);
        assert!(world.get(top).is_asleep());
    });
}
