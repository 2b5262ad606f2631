//! What keeps a pile firm, or lets it sleep, changes nothing for a body that has no part in it.

use crate::support::*;

#[test]
fn a_spring_without_damping_keeps_its_swing() {
    family(10, |dice| {
        let (mut world, hertz) = (weightless(), dice.spread(0.5, 5.0));
        let anchor = world.add(Body::fixed());
        let weight = world.add(body(2.0, 0.0, Shape::circle(0.2)).velocity([3.0 * hertz, 0.0]));
        world.join(Joint::distance(anchor, weight).spring(hertz, 0.0));
        world.run((540.0 / hertz) as usize);
        let tenth_swing = highest(world.trace((60.0 / hertz) as usize, |world| (world.at(weight).x - 2.0).abs()));
        // The first is the speed over `2 pi hertz`.
        near!(tenth_swing * std::f64::consts::TAU / 3.0, 0.85, 0.17);
    });
}

#[test]
fn a_spring_swings_alike_beside_a_heavy_load() {
    family(10, |dice| {
        let (hertz, anvil) = (dice.spread(0.7, 3.0), dice.spread(50.0, 500.0));
        let sixth_swing = |has_load: bool| {
            let (mut world, _) = grounded();
            let table = world.add(body(0.0, 0.5, Shape::rectangle(10.0, 1.0)).mass(5000.0));
            let weight = world.add(body(-3.0, 2.0, Shape::circle(0.2)).mass(200.0).velocity([0.0, hertz]));
            world.join(Joint::prismatic(table, weight, [0.0, 1.0]).at([-3.0, 2.0]).spring(hertz, 0.02));
            for (y, mass) in [(1.25, 1.0), (1.75, anvil)].into_iter().filter(|_| has_load) {
                world.add(body(3.0, y, Shape::rectangle(0.5, 0.5)).mass(mass));
            }
            world.run((300.0 / hertz) as usize);
            let heights = world.trace((60.0 / hertz) as usize, |world| world.at(weight).y);
            highest(heights.iter().copied()) + highest(heights.iter().map(|y| -y))
        };
        near!(sixth_swing(true) / sixth_swing(false), 1.0, 0.2);
    });
}

#[test]
fn a_slow_marble_rolls_as_far_over_loose_crates_as_it_should() {
    family(10, |dice| {
        let ((mut world, _), speed, tilt) = (grounded(), dice.spread(0.2, 0.6), dice.spread(0.02, 0.08));
        let slope = heading(tilt.into());
        let rise = 10.0 * (slope.y / slope.x) as f32;
        (0..10).for_each(|k| _ = world.add(body(f64::from(k) - 4.5, 0.25, Shape::rectangle(0.9, 0.5))));
        world.add(body(0.0, 0.5, Shape::polygon([[-5.0, 0.0], [5.0, 0.0], [5.0, 0.2 + rise], [-5.0, 0.2]])));
        world.run(20);
        let marble = body(0.0, 0.7 + f64::from(rise) / 2.0 + 0.2 / slope.x, Shape::circle(0.2));
        let marble = world.add(marble.velocity(slope.as_vec2() * speed).angular_velocity(-speed / 0.2));
        // A disc that rolls is slowed by two thirds of gravity's share.
        let slowing = 2.0 / 3.0 * 10.0 * slope.y;
        let went = highest(world.trace((60.0 * f64::from(speed) / slowing) as usize + 30, |world| world.at(marble).x));
        near!(went / (f64::from(speed * speed) / (2.0 * slowing)), 1.0, 0.1);
    });
}

#[test]
fn a_pile_does_not_sleep_while_a_marble_still_rolls_over_it() {
    let (mut world, _) = grounded();
    (0..10).for_each(|k| _ = world.add(body(f64::from(k) - 4.5, 0.25, Shape::rectangle(0.9, 0.5))));
    world.add(body(0.0, 0.6, Shape::rectangle(10.0, 0.2)));
    let marble = world.add(body(-1.0, 0.9, Shape::circle(0.2)).velocity([0.05, 0.0]).angular_velocity(-0.25));
    world.run(1200);
    near!(world.at(marble).x, 0.0, 0.1);
}

/// Ballast under the cargo's heavy pieces must not slow the cart.
#[test]
fn a_sledge_of_rubble_obeys_newtons_law() {
    family(3, |dice| {
        let mut world = world();
        world.add(fixed(0.0, -1.0, Shape::rectangle(200.0, 2.0).friction(0.0)));
        let sides = [-2.1, 2.1].map(|x| Shape::rectangle(0.2, 6.0).offset([x, 3.0]));
        let sledge = world.add(body(0.0, 0.1, Shape::rectangle(4.4, 0.2)).shapes(sides).fixed_rotation(true));
        for (row, column) in pairs(0..12, 0..8) {
            let size = dice.spread(0.04, 0.45);
            world.add(body(
                0.5 * f64::from(column) - 1.75,
                0.5 * f64::from(row) + 0.5,
                Shape::rectangle(size, size).density(10.0),
            ));
        }
        world.run(180);
        let mass: f32 = world.bodies().map(|body| body.mass()).sum();
        for _ in 0..180 / stride() {
            world.edit(sledge).apply_force([3.0 * mass, 0.0]).unwrap();
            world.run(1);
        }
        near!(world.velocity(sledge).x, 9.0, 0.9);
    });
}
