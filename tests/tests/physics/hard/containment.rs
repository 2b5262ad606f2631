//! Whatever moves a body, it does not cross level geometry.

use crate::support::*;
use std::f64::consts::TAU;

/// One of the ways to build a closed room with these corners, as shapes of one body.
fn room(dice: &mut Dice, corners: &[Vec2]) -> Vec<Shape> {
    let sides = (0..corners.len()).map(|k| [corners[k], corners[(k + 1) % corners.len()]]);
    match dice.below(4) {
        0 => sides.map(|[a, b]| Shape::segment(a, b)).collect(),
        1 => vec![Shape::closed_chain(corners.iter().copied())],
        2 => sides.map(|[a, b]| Shape::capsule(a, b, 0.01)).collect(),
        _ => sides.map(|[a, b]| Shape::polygon([a, 1.004 * a, 1.004 * b, b])).collect(),
    }
}

fn regular(sides: usize, radius: f64) -> Vec<Vec2> {
    (0..sides).map(|k| (radius * heading(TAU * (k as f64 + 0.5) / sides as f64)).as_vec2()).collect()
}

/// How far the furthest centre is outside a convex room, which is the first body.
fn furthest_out(world: &World, corners: &[Vec2]) -> f64 {
    let room = world.bodies().next().unwrap();
    let outside = |body: skerry2d::BodyRef| {
        let point = heading(-room.precise_angle()).rotate(body.center_of_mass() - room.precise_position()).as_vec2();
        let beyond =
            |k: usize| (point - corners[k]).perp_dot((corners[(k + 1) % corners.len()] - corners[k]).normalize());
        highest((0..corners.len()).map(beyond))
    };
    highest(world.bodies().skip(1).map(outside))
}

/// Shapes of 10 cm to 80 cm, thin and concave ones among them.
fn any_shape(dice: &mut Dice) -> Shape {
    let size = dice.spread(0.05, 0.4);
    let ell = [[-1.0, -1.0], [1.0, -1.0], [1.0, -0.3], [-0.3, -0.3], [-0.3, 1.0], [-1.0, 1.0]];
    match dice.below(9) {
        5 => Shape::rectangle(2.0 * size, 0.25 * size),
        6 => Shape::polygon([[size, 0.0], [-size, 0.3 * size], [-size, -0.3 * size]]),
        7 => Shape::polygon(ell.map(|corner| Vec2::from(corner) * size)),
        8 => ngon(3, size),
        solid => Solid::ALL[solid].shape(0.7 * size),
    }
}

#[test]
fn nothing_fast_leaves_a_cage_however_it_is_knocked_about() {
    family(6, |dice| {
        let speed = dice.spread(20.0, 200.0);
        let are_bullets = dice.chance(0.7);
        let corners = [[-5.0, -5.0], [5.0, -5.0], [5.0, 5.0], [-5.0, 5.0]].map(Vec2::from);
        let mut world = weightless();
        world.add(Body::fixed().shapes((0..4).map(|k| Shape::segment(corners[k], corners[(k + 1) % 4]))));
        let shapes = [0.05, 0.1, 0.4].map(Shape::circle);
        let shapes = [&shapes[..], &[Shape::rectangle(0.3, 0.3), Shape::rectangle(0.8, 0.1)]].concat();
        for (x, y) in pairs(-3..=3, -3..=3) {
            let shape = shapes[dice.below(shapes.len())].clone().restitution(0.9);
            let start = body(1.25 * f64::from(x), 1.25 * f64::from(y), shape);
            world.add(start.velocity(dice.vector(speed)).bullet(are_bullets));
        }
        below!(highest(world.trace(300, |world| furthest_out(world, &corners))), 0.0);
    });
}

#[test]
fn nothing_leaves_a_room_of_any_shape_whatever_it_weighs_or_is_tied_to() {
    family(16, |dice| {
        let corners = regular(dice.pick(&[3, 4, 5, 8, 40]), 6.0);
        let mut world = world_with(settings().gravity([0.0, -dice.pick(&[0.0, 10.0, 60.0])]));
        world.add(Body::fixed().angle(dice.pick(&[0.0, 0.3])).shapes(room(dice, &corners)));
        let speed = dice.spread(5.0, 600.0);
        let mut last = None;
        for (x, y) in pairs(-2..=2, -1..=2) {
            let shape = any_shape(dice).restitution(dice.pick(&[0.0, 0.5, 1.0])).density(dice.spread(0.1, 300.0));
            let start = body(0.8 * f64::from(x), 0.8 * f64::from(y) - 0.4, shape).bullet(dice.chance(0.4));
            let id = world.add(start.velocity(dice.vector(speed)).angular_velocity(dice.number(-60.0, 60.0)));
            if let Some(other) = last.replace(id).filter(|_| dice.chance(0.3)) {
                world.join(Joint::distance(other, id));
            }
        }
        below!(highest(world.trace(150, |world| furthest_out(world, &corners))), 0.0);
    });
}

fn check_moving_cage(dice: &mut Dice) {
    let corners = regular(dice.pick(&[4, 6, 24]), 4.0);
    let mut world = world();
    let speed = dice.spread(1.0, 100.0);
    let cage = Body::kinematic().shapes(room(dice, &corners));
    world.add(cage.velocity(dice.vector(speed)).angular_velocity(dice.number(-6.0, 6.0)));
    for (x, y) in pairs(-1..=1, -1..=1) {
        let shape = any_shape(dice).restitution(dice.pick(&[0.0, 0.8]));
        world.add(body(f64::from(x), f64::from(y), shape).asleep(dice.chance(0.3)).bullet(dice.chance(0.3)));
    }
    below!(highest(world.trace(120, |world| furthest_out(world, &corners))), 0.0);
}

#[test]
fn nothing_leaves_a_cage_that_moves_and_turns() {
    family(16, check_moving_cage);
}

/// This seed flings a small triangle into a corner, under bullets that strike it in every step.
#[test]
fn bullets_do_not_work_a_cornered_body_through_a_wall() {
    check_moving_cage(&mut Dice::new(1402));
}

#[test]
fn a_bullet_is_not_shoved_through_a_wall() {
    let mut world = weightless();
    world.add(wall(0.0, -0.05, 30.0, 0.1));
    world.add(body(0.0, 1.41, Shape::circle(0.5)).velocity([0.0, -60.0]));
    let shot = world.add(body(-0.61, 0.09, Shape::circle(0.05)).velocity([40.0, 0.0]).bullet(true));
    below!(highest(world.trace(6, |world| -world.at(shot).y)), 0.0);
}

/// Floors of little or no thickness, whose top is at zero.
fn thin_floor(dice: &mut Dice) -> Vec<Shape> {
    let places = (-200..=200_i16).map(|k| 0.5 * f32::from(k));
    match dice.below(4) {
        0 => vec![Shape::segment([-99.0, 0.0], [99.0, 0.0])],
        1 => vec![Shape::chain(places.map(|x| [x, 0.0]))],
        2 => vec![Shape::rectangle(200.0, 0.02).offset([0.0, -0.01])],
        _ => places.map(|x| Shape::rectangle(0.5, 0.05).offset([x, -0.025])).collect(),
    }
}

/// How far below the floor any of the bodies' centres is.
fn deepest(world: &World, bodies: &[BodyId]) -> f64 {
    highest(
        bodies
            .iter()
            .map(|&id| world.get(id).center_of_mass())
            .filter(|at| at.x.abs() < 98.0)
            .map(|at| -at.y)
            .chain([-1.0]),
    )
}

#[test]
fn a_press_pushes_nothing_through_a_floor_and_all_comes_up_again() {
    family(24, |dice| {
        let half = dice.spread(0.05, 0.5);
        let speed = dice.spread(1.0, 8.0);
        let squeeze = dice.number(0.6, 1.2);
        let down = ((60.0 * (2.0 * half * squeeze + 0.1) / speed).round() as usize).max(2);
        let mut world = world();
        world.add(Body::fixed().shapes(thin_floor(dice)));
        let height = 0.5 + 2.0 * half * (1.0 - squeeze) + down as f32 * speed / 60.0;
        let press = Body::kinematic().at([0.0, height]).shape(Shape::rectangle(40.0, 1.0));
        let press = world.add(press.velocity([0.0, -speed]));
        let wedge = Shape::polygon([[0.0, -half], [half, half], [-half, half]]);
        let shapes = Solid::ALL.map(|solid| solid.shape(half)).into_iter().chain([wedge]);
        let pressed: Vec<_> =
            (-3..).zip(shapes).map(|(k, shape)| world.add(body(5.0 * f64::from(k), half.into(), shape))).collect();
        for (steps, velocity) in [(down, 0.0), (19, speed), (down + 120, speed)] {
            below!(highest(world.trace(steps, |world| deepest(world, &pressed))), 0.0);
            world.edit(press).set_velocity([0.0, velocity]).unwrap();
        }
        // Some are still tumbling, and dip as they land. One that is stuck stays down.
        for id in pressed {
            below!(-highest(world.trace(10, |world| world.get(id).aabb().unwrap().min.y)), 0.01);
        }
    });
}

#[test]
fn neither_a_load_nor_a_force_nor_a_joint_drags_a_body_through_a_floor() {
    family(18, |dice| {
        let mut world = world_with(settings().max_boost(1));
        let floor = world.add(Body::fixed().shapes(thin_floor(dice)));
        let victim = world.add(body(0.0, 0.6, any_shape(dice)).angle(dice.number(0.0, 6.0)));
        let mut force = Vec2::ZERO;
        match dice.below(3) {
            0 => _ = world.add(body(0.0, 2.0, Shape::rectangle(6.0, 1.0)).mass(dice.spread(1e2, 1e5))),
            1 => force = Vec2::new(dice.number(-0.2, 0.2), -1.0) * world.get(victim).mass() * dice.spread(1e3, 1e6),
            _ => {
                _ = world.join(Joint::distance(floor, victim).anchors([0.0, -5.0], [0.0, 0.0]).rest(1.0).interact(true))
            }
        }
        for _ in 0..240 {
            world.edit(victim).apply_force(force).unwrap();
            world.run(1);
            below!(deepest(&world, &[victim]), 0.0);
            // What skids off the floor's end may drift back under it, and has crossed nothing.
            if world.get(victim).center_of_mass().x.abs() >= 98.0 {
                world.edit(victim).set_position([0.0, 0.6]).unwrap();
                world.edit(victim).set_velocity(Vec2::ZERO).unwrap();
            }
        }
    });
}
