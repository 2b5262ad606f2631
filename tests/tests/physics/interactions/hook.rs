//! The pre-solve hook.

use crate::support::*;
use skerry2d::PreSolve;

fn hooked_floor() -> (World, BodyId) {
    let mut world = world();
    let floor = world.add(fixed(0.0, -0.5, Shape::rectangle(100.0, 1.0).pre_solve(true)));
    (world, floor)
}

fn run(world: &mut World, steps: usize, mut hook: impl FnMut(&mut PreSolve)) {
    (0..steps).for_each(|_| world.step_with(DT, &mut hook).unwrap());
}

#[test]
fn the_hook_sees_each_awake_contact_that_asks_once_a_step() {
    let (mut world, floor) = hooked_floor();
    let balls = [-3.0, 3.0].map(|x| world.add(body(x, 0.5, Shape::circle(0.5))));
    world.add(body(3.0, 1.5, Shape::circle(0.5)));
    let mut seen = Vec::new();
    run(&mut world, 10, |contact| {
        let [floor, ball] = contact.bodies();
        seen.push([floor.id(), ball.id()]);
        below!(contact.point().distance(DVec2::new(ball.precise_position().x, 0.0)), 0.002);
        below!(contact.normal().distance(Vec2::Y), 1e-5);
        near!(contact.penetration(), 0.5 - ball.position().y, 1e-5);
    });
    assert_eq!(seen, balls.map(|ball| [floor, ball]).repeat(10));
    world.run(60);
    run(&mut world, 10, |_| panic!("the contacts sleep"));
}

#[test]
fn a_hook_that_does_nothing_leaves_the_contact_solid() {
    let (mut world, _) = hooked_floor();
    let top = world.pyramid(5, [0.0, 1.0], 1.0);
    world.run(180);
    near!(world.at(top).y, 4.5, 0.01);
    assert!(world.get(top).is_asleep());
}

#[test]
fn ignoring_lasts_one_step() {
    let (mut world, _) = hooked_floor();
    let sinker = world.add(body(0.0, 0.5, square()));
    run(&mut world, 12, |contact| contact.ignore());
    near!(world.velocity(sinker).y, -2.0, 1e-4);
    let arbiter = world.arbiters().next().unwrap();
    assert!(arbiter.is_ignored() && arbiter.total_impulse(sinker).linear == Vec2::ZERO);
    world.run(90);
    near!(world.at(sinker).y, 0.5, 0.006);
}

#[test]
fn ignoring_until_parted_asks_once_for_each_meeting() {
    each([3.0, 12.0, 40.0, 55.0, 300.0], |speed| {
        let (mut world, _) = hooked_floor();
        let diver = world.add(body(0.0, 1.0, Shape::circle(0.5)).gravity_scale(0.0).velocity([0.0, -speed]));
        let mut asked = 0;
        run(&mut world, 60, |contact| {
            asked += 1;
            contact.ignore_until_parted();
        });
        assert_eq!((asked, world.velocity(diver).y), (1, -speed));
        world.edit(diver).set_velocity([0.0, speed]).unwrap();
        world.run(90);
        near!(world.at(diver).y, -1.5, 0.01);
    });
}

#[test]
fn the_hook_changes_friction_and_surface_speed_for_one_step() {
    let (mut world, _) = hooked_floor();
    let slider = world.add(body(0.0, 0.5, square()).velocity([5.0, 0.0]));
    run(&mut world, 30, |contact| contact.set_friction(0.1).unwrap());
    near!(world.velocity(slider).x, 4.5, 0.01);
    world.run(30);
    near!(world.velocity(slider).x, 1.5, 0.02);
    run(&mut world, 60, |contact| contact.set_surface_speed(-2.0).unwrap());
    near!(world.velocity(slider).x, -2.0, 0.001);
}

#[test]
fn the_hook_makes_a_trampoline_and_refuses_bad_numbers() {
    each([3.0, 100.0], |speed| {
        let (mut world, _) = hooked_floor();
        let ball = world.add(body(0.0, 2.0, Shape::circle(0.5)).gravity_scale(0.0).velocity([0.0, -speed]));
        run(&mut world, 60, |contact| {
            contact.set_restitution(1.5).unwrap();
            assert!(contact.set_restitution(-1.0).is_err() && contact.set_friction(f32::NAN).is_err());
        });
        near!(world.velocity(ball).y, 1.5 * speed, 0.01 * speed);
    });
}

#[test]
fn an_ignored_contact_does_not_wake_a_sleeper() {
    let (mut world, _) = grounded();
    let sleeper = world.add(body(0.0, 0.5, square()));
    world.run(60);
    let ghost = world.add(body(-2.0, 0.8, Shape::circle(0.2).pre_solve(true)).gravity_scale(0.0).velocity([2.0, 0.0]));
    for _ in 0..120 {
        run(&mut world, 1, |contact| contact.ignore());
        assert!(world.get(sleeper).is_asleep());
    }
    near!(world.at(ghost).x, 2.0, 1e-4);
}
