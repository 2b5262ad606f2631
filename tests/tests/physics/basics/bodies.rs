//! Mass, forces, damping and locks, and edits to a body between steps.

use crate::support::*;
use skerry2d::MassProperties;
use std::f32::consts::PI;

#[test]
fn free_fall() {
    let mut world = world();
    let ball = world.add(body(0.0, 0.0, Shape::circle(0.5)));
    world.run(120);
    near!(world.at(ball).y, -20.0, 0.05);
}

#[test]
fn slow_platform_keeps_moving() {
    let mut world = world();
    let platform = world.add(Body::kinematic().shape(square()).velocity([0.001, 0.0]));
    world.run(3600);
    near!(world.at(platform).x, 0.06, 0.0001);
}

#[test]
fn mass_follows_from_density() {
    // Two half discs, each moved to the end of a 2 by 1 box.
    let capsule = 2.0 * 5.0 / 12.0 + PI / 4.0 * (0.125 + 1.0 + 4.0 / (3.0 * PI));
    let cases = [
        (Shape::rectangle(2.0, 1.0), 2.0, Vec2::ZERO, 2.0 * 5.0 / 12.0),
        (Shape::circle(0.5).offset([1.0, 2.0]), PI / 4.0, Vec2::new(1.0, 2.0), PI / 32.0),
        (Shape::capsule([-1.0, 0.0], [1.0, 0.0], 0.5), 2.0 + PI / 4.0, Vec2::ZERO, capsule),
        (Shape::polygon([[0.0, 0.0], [3.0, 0.0], [0.0, 3.0]]), 4.5, Vec2::ONE, 4.5),
    ];
    each(cases, |(shape, area, center, inertia)| {
        let mut world = world();
        let id = world.add(body(5.0, 5.0, shape.density(3.0)));
        let found = world.get(id).mass_properties();
        near!(found.mass, 3.0 * area, 1e-4);
        below!(found.center.distance(center), 1e-5);
        near!(found.inertia, 3.0 * inertia, 1e-4);
    });
}

#[test]
fn mass_follows_the_shapes_and_can_be_set_by_hand() {
    let mut world = weightless();
    let id = world.add(body(0.0, 0.0, square()));
    let expect = |world: &World, mass: f32, x: f32, inertia: f32| {
        let found = world.get(id).mass_properties();
        near!(found.mass, mass, 1e-5);
        near!(found.center.x, x, 1e-5);
        near!(found.inertia, inertia, 1e-5);
        below!(world.at(id).length(), 1e-6);
    };
    let added = world.add_shape(id, square().offset([4.0, 0.0]).density(3.0)).unwrap();
    expect(&world, 4.0, 3.0, 4.0 / 6.0 + 12.0);
    world.edit(id).set_mass(Some(2.0)).unwrap();
    expect(&world, 2.0, 3.0, 2.0 / 6.0 + 6.0);
    world.edit(id).set_mass_properties(MassProperties::new(7.0, [-1.0, 0.0], 5.0)).unwrap();
    expect(&world, 7.0, -1.0, 5.0);
    world.remove_shape(added).unwrap();
    expect(&world, 7.0, -1.0, 5.0);
    world.edit(id).set_mass(None).unwrap();
    expect(&world, 1.0, 0.0, 1.0 / 6.0);
    world.edit_shape_of(id).set_density(6.0).unwrap();
    expect(&world, 6.0, 0.0, 1.0);
}

#[test]
fn a_body_whose_shapes_weigh_nothing_has_a_kilogram() {
    each([None, Some(square().density(0.0)), Some(Shape::segment([0.0, 0.0], [1.0, 0.0]))], |shape| {
        let mut world = world();
        let id = world.add(Body::dynamic().shapes(shape));
        world.run(60);
        assert_eq!(world.get(id).mass(), 1.0);
        near!(world.velocity(id).y, -10.0, 1e-3);
    });
}

#[test]
fn forces_add_up_and_last_one_step() {
    let mut world = weightless();
    let id = world.add(body(3.0, 0.0, square().density(2.0)));
    world.edit(id).apply_force([120.0, 0.0]).unwrap();
    world.edit(id).apply_force_at([0.0, 240.0], [3.5, 0.0]).unwrap();
    world.edit(id).apply_torque(-60.0).unwrap();
    world.run(10);
    below!(world.velocity(id).distance(Vec2::new(1.0, 2.0)), 1e-5);
    near!(world.get(id).angular_velocity(), 3.0, 1e-5);
}

#[test]
fn impulses_act_at_once_about_the_centre_of_mass() {
    let mut world = weightless();
    let id = world.add(body(0.0, 0.0, square().density(6.0).offset([2.0, 0.0])));
    world.edit(id).apply_impulse([6.0, 0.0]).unwrap();
    world.edit(id).apply_impulse_at([0.0, 3.0], [0.0, 0.0]).unwrap();
    world.edit(id).apply_angular_impulse(2.0).unwrap();
    below!(world.velocity(id).distance(Vec2::new(1.0, 0.5)), 1e-5);
    near!(world.get(id).angular_velocity(), -4.0, 1e-5);
    world.run(60);
    below!(world.get(id).center_of_mass().distance(DVec2::new(3.0, 0.5)), 1e-4);
    below!(world.at(id).distance(DVec2::new(3.0, 0.5) - 2.0 * heading(-4.0)), 1e-4);
}

#[test]
fn damping_is_exponential_and_never_reverses() {
    let mut world = weightless();
    let moving = |y: f64| body(0.0, y, square()).velocity([10.0, 0.0]).angular_velocity(10.0);
    let (light, heavy) = (world.add(moving(0.0).linear_damping(1.0).angular_damping(2.0)), world.add(moving(5.0)));
    world.edit(heavy).set_linear_damping(1e6).unwrap();
    world.run(60);
    near!(world.velocity(light).x, 10.0 * libm::exp(-1.0), 0.02);
    near!(world.get(light).angular_velocity(), 10.0 * libm::exp(-2.0), 0.02);
    near!(world.at(heavy).x, 0.5e-4, 0.5e-4);
}

#[test]
fn gravity_is_scaled_for_each_body() {
    each([0.0, 0.5, -2.0], |scale: f32| {
        let mut world = world();
        let id = world.add(body(0.0, 0.0, square()).gravity_scale(scale));
        world.run(60);
        near!(world.velocity(id).y, -10.0 * scale, 1e-3);
    });
}

#[test]
fn fixed_rotation_stands_on_a_corner_until_it_is_freed() {
    let (mut world, _) = grounded();
    let id = world.add(body(0.0, 1.0, square()).angle(0.5).angular_velocity(3.0).fixed_rotation(true));
    world.edit(id).apply_angular_impulse(1.0).unwrap();
    world.run(120);
    assert_eq!(world.get(id).precise_angle(), 0.5);
    near!(world.at(id).y, 0.5 * heading(0.5).element_sum(), 0.006);
    world.edit(id).set_fixed_rotation(false);
    world.run(120);
    near!(world.get(id).angle(), 0.0, 0.01);
}

#[test]
fn fixed_position_turns_when_struck() {
    let mut world = world();
    let paddle = world.add(body(0.0, 0.0, Shape::rectangle(4.0, 0.2)).fixed_position(true));
    world.add(body(1.5, 1.0, Shape::circle(0.2)));
    world.run(60);
    assert_eq!(world.at(paddle), DVec2::ZERO);
    below!(world.get(paddle).angle(), -0.1);
}

#[test]
fn nothing_pushes_a_static_or_kinematic_body() {
    each([BodyType::Static, BodyType::Kinematic], |kind| {
        let mut world = world();
        let id = world.add(Body::new(kind).shape(square()));
        world.add(body(0.2, 3.0, square().density(100.0)));
        world.edit(id).apply_impulse([5.0, 5.0]).unwrap();
        world.edit(id).apply_torque(50.0).unwrap();
        world.run(90);
        assert_eq!((world.at(id), world.get(id).angle(), world.get(id).mass()), (DVec2::ZERO, 0.0, 0.0));
    });
}

#[test]
fn a_kinematic_platform_carries_its_load() {
    each([[1.0, 0.0], [0.0, 1.0], [0.0, -0.01], [0.01, 0.0]], |velocity: [f32; 2]| {
        let mut world = world();
        let platform = world.add(Body::kinematic().shape(Shape::rectangle(4.0, 1.0)).velocity(velocity));
        let load = world.add(body(0.0, 1.0, square()).velocity(velocity));
        world.run(300);
        below!((world.at(load) - world.at(platform)).distance(DVec2::Y), 0.006);
    });
}

#[test]
fn a_body_changes_its_type() {
    let (mut world, _) = grounded();
    let id = world.add(fixed(0.0, 10.0, square()));
    world.run(5);
    world.edit(id).set_body_type(BodyType::Dynamic);
    world.run(30);
    world.edit(id).set_body_type(BodyType::Kinematic);
    world.run(30);
    near!(world.velocity(id).y, -5.0, 1e-3);
    world.edit(id).set_body_type(BodyType::Static);
    world.run(30);
    near!(world.at(id).y, 10.0 - 1.25 - 2.5, 0.02);
    world.edit(id).set_body_type(BodyType::Dynamic);
    assert_eq!(world.velocity(id), Vec2::ZERO);
    world.run(120);
    near!(world.at(id).y, 0.5, 0.006);
}

#[test]
fn a_disabled_body_neither_moves_nor_collides() {
    let (mut world, _) = grounded();
    let absent = world.add(body(0.0, 3.0, square()).enabled(false));
    let other = world.add(body(0.0, 5.0, square()));
    world.run(120);
    assert_eq!(world.at(absent).y, 3.0);
    near!(world.at(other).y, 0.5, 0.006);
    world.edit(absent).set_enabled(true);
    world.run(120);
    near!(world.at(absent).y, 1.5, 0.01);
}

#[test]
fn a_teleport_hits_nothing_on_the_way_and_keeps_the_velocity() {
    let mut world = weightless();
    world.add(wall(5.0, 0.0, 1.0, 10.0));
    let id = world.add(body(0.0, 0.0, square().offset([0.5, 0.0])).velocity([0.0, 1.0]));
    world.run(5);
    world.edit(id).set_pose([10.0, 0.0], 1.0).unwrap();
    assert_eq!(world.run(60), []);
    below!(world.at(id).distance(DVec2::new(10.0, 1.0)), 1e-5);
}

#[test]
fn speed_is_capped() {
    let mut world = world_with(settings().max_speed(20.0));
    let id = world.add(body(0.0, 0.0, square()).velocity([300.0, 0.0]));
    world.run(1);
    near!(world.velocity(id).length(), 20.0, 1e-4);
}

#[test]
fn a_diverged_body_is_contained() {
    let (mut world, _) = grounded();
    let bystander = world.add(body(5.0, 0.5, square()));
    let wild = world.add(body(0.0, 5.0, square()).mass(1e-30));
    world.edit(wild).apply_force([1e15, 0.0]).unwrap();
    assert!(world.run(60).contains(&Event::Diverged(wild)));
    assert_eq!((world.at(wild), world.get(wild).is_enabled()), (DVec2::new(0.0, 5.0), false));
    below!(world.at(bystander).distance(DVec2::new(5.0, 0.5)), 0.006);
}
