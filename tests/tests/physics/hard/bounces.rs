//! A bounce gives back the share of the energy that its restitution says, and no more.

use crate::support::*;

fn ball(radius: f32, restitution: f32) -> Shape {
    Shape::circle(radius).restitution(restitution).friction(0.0)
}

/// The height that the body's energy would lift it to.
fn reach(world: &World, id: BodyId) -> f64 {
    world.at(id).y + f64::from(world.velocity(id).length_squared()) / 20.0
}

#[test]
fn free_flight_keeps_its_energy() {
    family(10, |dice| {
        let mut world = world();
        let id = world.add(body(0.0, 0.0, square()).velocity(dice.vector(20.0)));
        let first = reach(&world, id);
        below!(highest(world.trace(180, |world| (reach(world, id) - first).abs())), 0.005);
    });
}

#[test]
fn an_elastic_ball_keeps_its_height_for_half_a_minute() {
    family(20, |dice| {
        let (mut world, _) = grounded();
        let (radius, height) = (dice.spread(0.05, 0.5), dice.spread(1.0, 6.0));
        let id = world.add(body(0.0, (radius + height).into(), ball(radius, 1.0)));
        world.run(1800);
        near!((reach(&world, id) - f64::from(radius)) / f64::from(height), 1.0, 0.1);
    });
}

#[test]
fn a_bounce_in_a_groove_gains_no_energy() {
    family(30, |dice| {
        let mut world = world();
        let rise = heading(dice.number(0.15, 1.1).into()).as_vec2() * 50.0;
        for side in [-1.0, 1.0] {
            world.add(fixed(0.0, 0.0, Shape::segment([0.0, 0.0], [side * rise.x, rise.y]).friction(0.0)));
        }
        let height = f64::from(dice.number(2.0, 5.0));
        let id = world.add(body(0.0, height, ball(0.25, dice.number(0.8, 1.0))));
        below!(highest(world.trace(200, |world| reach(world, id))) / height, 1.03);
    });
}

#[test]
fn a_symmetric_body_that_lands_level_leaves_without_spin() {
    family(30, |dice| {
        let (mut world, _) = grounded();
        let (restitution, apart) = (dice.number(0.3, 0.9), dice.number(0.1, 0.6));
        let twice = |shape: Shape| [-apart, apart].map(|x| shape.clone().offset([x, 0.0])).to_vec();
        let shapes = match dice.below(3) {
            0 => vec![Shape::rectangle(dice.number(0.1, 0.3), 1.0)],
            1 => twice(Shape::circle(0.5)),
            _ => twice(Shape::rectangle(0.2, 1.0)),
        };
        let shapes = shapes.into_iter().map(|shape| shape.restitution(restitution));
        let id = world.add(Body::dynamic().at([0.0, 3.5]).shapes(shapes));
        world.run(56);
        assert!(world.velocity(id).y > 0.0);
        near!(world.get(id).angular_velocity(), 0.0, 0.1);
    });
}

#[test]
fn a_row_of_balls_passes_a_blow_on() {
    each(pairs(2..7, [0.5, 0.505]), |(count, pitch)| {
        let mut world = weightless();
        world.add(body(-1.53, 0.0, ball(0.25, 1.0)).velocity([4.0, 0.0]));
        let row: Vec<_> = (0..count).map(|k| world.add(body(pitch * f64::from(k), 0.0, ball(0.25, 1.0)))).collect();
        world.run(120);
        near!(world.velocity(row[row.len() - 1]).x, 4.0, 0.2);
    });
}

#[test]
fn elastic_balls_in_a_box_keep_their_energy() {
    family(4, |dice| {
        let (mut world, radius, speed) = (weightless(), dice.spread(0.1, 0.5), dice.spread(2.0, 10.0));
        world.add(Body::fixed().shapes(drum(24.0 * radius + 2.0, 2.0).map(|wall| wall.friction(0.0))));
        let mut add = |(x, y): (i32, i32)| {
            let [x, y] = [x, y].map(|cell| 3.0 * f64::from(radius) * f64::from(cell));
            let velocity = heading(dice.number(0.0, std::f32::consts::TAU).into()).as_vec2() * speed;
            world.add(body(x, y, ball(radius, 1.0)).velocity(velocity))
        };
        let balls: Vec<_> = pairs(-3..4, -3..4).into_iter().map(&mut add).collect();
        world.run(1800);
        let kept = balls.iter().map(|&id| world.velocity(id).length_squared()).sum::<f32>() / (49.0 * speed * speed);
        assert!((0.8..1.05).contains(&kept), "{kept}");
    });
}

#[test]
fn a_ball_bounces_off_a_crate_on_the_ground_as_off_the_ground() {
    family(10, |dice| {
        let ((mut world, _), restitution, height) = (grounded(), dice.number(0.5, 0.9), dice.number(1.5, 4.0));
        world.add(body(0.0, 0.5, square()).mass(dice.spread(1.0, 20.0)));
        let id = world.add(body(0.0, (1.25 + height).into(), ball(0.25, restitution)).mass(1.0));
        world.run(58);
        let risen = highest(world.trace(70, |world| reach(world, id))) - 1.25;
        let kept = risen / f64::from(height * restitution * restitution);
        assert!((0.8..1.05).contains(&kept), "{kept}");
    });
}

#[test]
fn an_elastic_ball_leaves_a_wall_that_it_meets_at_a_shallow_angle() {
    let mut world = weightless();
    world.add(ground());
    let id = world.add(body(0.0, 0.5, ball(0.25, 1.0)).velocity([10.0, -0.5]));
    world.run(60);
    near!(world.velocity(id).y, 0.5, 0.01);
}
