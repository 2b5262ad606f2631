//! An impact takes no time from a body: it goes on for the rest of the step.

use crate::support::*;
use std::f64::consts::{PI, TAU};

#[test]
fn a_ball_round_a_smooth_loop_covers_the_distance_that_its_speed_says() {
    family(24, |dice| {
        let radius = f64::from(dice.spread(2.0, 8.0));
        let sides = dice.pick(&[96, 128, 256, 1000]);
        let size = radius as f32 * dice.number(0.02, 0.06);
        let speed = radius as f32 * dice.spread(2.0, 8.0);
        let corner = |k: u32| (radius * heading(TAU * (f64::from(k) + 0.5) / f64::from(sides))).as_vec2();
        let mut world = weightless();
        if dice.chance(0.5) {
            world.add(Body::fixed().shapes((0..sides).map(|k| Shape::segment(corner(k), corner(k + 1)))));
        } else {
            world.add(fixed(0.0, 0.0, Shape::closed_chain((0..sides).map(corner))));
        }
        let start = f64::from(size) - radius * libm::cos(PI / f64::from(sides));
        let ball = world.add(body(0.0, start, Shape::circle(size).friction(0.0)).velocity([speed, 0.0]));
        let steps = (60.0 * TAU * radius / f64::from(speed)).round() as usize;
        let lap = world.trace(steps, |world| (world.at(ball), f64::from(world.velocity(ball).length())));
        let covered: f64 = lap.windows(2).map(|pair| pair[0].0.distance(pair[1].0)).sum();
        near!(covered / lap[1..].iter().map(|(_, speed)| speed * f64::from(step_time())).sum::<f64>(), 1.0, 0.03);
        below!(0.6 * speed, world.velocity(ball).length());
    });
}

#[test]
fn an_elastic_ball_between_two_walls_is_where_mirrors_would_put_it() {
    family(24, |dice| {
        let velocity = Vec2::new(dice.spread(10.0, 600.0), dice.number(-300.0, 300.0)) / stride() as f32;
        let mut world = weightless();
        for x in [-1.1, 1.1] {
            world.add(fixed(x, 0.0, Shape::segment([0.0, -100.0], [0.0, 100.0])));
        }
        let shape = dice.pick(&[Solid::Circle, Solid::Box]).shape(0.1).restitution(1.0).friction(0.0);
        let ball = world.add(body(0.0, 0.0, shape).velocity(velocity));
        // Unfolded, its path is straight. One step is enough for up to five bounces.
        world.run(1);
        let unfolded = velocity * step_time();
        let folded = ((unfolded.x + 3.0) % 4.0 - 2.0).abs() - 1.0;
        // A path that ends less than a quarter of the radius into a wall only grazes it, and bounces in the next step.
        let is_pending = world.get(ball).position().x.abs() > 1.0 && folded.abs() > 0.975;
        let x = if is_pending { 2.0 * folded.signum() - folded } else { folded };
        below!(world.get(ball).position().distance(Vec2::new(x, unfolded.y)), 0.02);
        near!(world.velocity(ball).length(), velocity.length(), 1e-3 * velocity.length());
        near!(world.get(ball).angular_velocity(), 0.0, 0.1);
    });
}

#[test]
fn an_impact_reports_its_place_its_speed_and_its_impulse() {
    each(pairs([0.0, 0.5], [false, true]), |(restitution, bullet): (f32, bool)| {
        let mut world = weightless();
        let wall = world.add(wall(0.05, 0.0, 0.1, 40.0));
        let shape = Shape::circle(0.1).restitution(restitution).friction(0.0);
        let ball = world.add(body(-2.1, 0.0, shape).mass(2.0).velocity([300.0, 150.0]).bullet(bullet));
        let [Event::Begin(_), Event::Hit(hit)] = world.run(1)[..] else { panic!("{:?}", world.events()) };
        assert_eq!((hit.bodies, hit.normal), ([wall, ball], Vec2::NEG_X));
        below!(hit.point.distance(DVec2::new(0.0, 1.0)), 0.005);
        near!(hit.speed, 300.0, 0.01);
        let impulse = world.arbiters().next().unwrap().total_impulse(ball).linear;
        below!(impulse.distance(Vec2::NEG_X * 600.0 * (1.0 + restitution)), 0.1);
    });
}

#[test]
fn friction_in_an_impact_sets_a_ball_rolling_or_is_held_to_its_cone() {
    // A disc rolls at two thirds of the speed at which it slid.
    each([(1.0, 100.0), (0.1, 120.0)], |(friction, along): (f32, f32)| {
        let mut world = weightless();
        world.add(fixed(0.0, 0.0, Shape::segment([0.0, -99.0], [0.0, 99.0]).friction(friction)));
        let ball = world.add(body(-2.0, 0.0, Shape::circle(0.5).friction(friction)).velocity([300.0, 150.0]));
        world.run(1);
        below!(world.velocity(ball).distance(Vec2::new(0.0, along)), 0.1);
        near!(world.get(ball).angular_velocity(), -4.0 * (150.0 - along), 1.0);
    });
}
