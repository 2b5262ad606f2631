//! Joints hold while their bodies are swept.

use crate::support::*;

/// Adds a cart whose wheels stand on the ground at `x`, and returns its axles.
fn cart(world: &mut World, x: f64, speed: f32) -> [JointId; 2] {
    let cart = world.add(body(x, 0.9, Shape::rectangle(3.0, 0.4)).velocity([speed, 0.0]));
    [x - 1.0, x + 1.0].map(|x| {
        let wheel = world.add(body(x, 0.4, Shape::circle(0.4)).velocity([speed, 0.0]));
        world.join(Joint::revolute(cart, wheel).at([x, 0.4]))
    })
}

/// The widest that any of these hinges opens.
fn widest(world: &mut World, steps: usize, joints: &[JointId]) -> f64 {
    let opening = |world: &World, &joint: &JointId| {
        let [a, b] = world.link(joint).anchors();
        a.distance(b)
    };
    highest(world.trace(steps, |world| highest(joints.iter().map(|joint| opening(world, joint)))))
}

#[test]
fn a_fast_cart_keeps_its_wheels_at_a_ramp() {
    family(24, |dice| {
        let (mut world, _) = grounded();
        let top = [40.0, dice.number(5.0, 30.0)];
        let ramps = [Shape::polygon([[0.0, 0.0], [40.0, 0.0], top]), Shape::chain([[-1.0, 0.0], [0.0, 0.0], top])];
        world.add(fixed(0.0, 0.0, ramps[dice.below(2)].clone()));
        let axles = cart(&mut world, dice.number(-7.0, -6.0).into(), dice.pick(&[30.0, 15.0, 45.0]));
        below!(widest(&mut world, 60, &axles), 0.1);
    });
}

#[test]
fn a_fast_cart_keeps_its_wheels_and_its_pace_up_a_curve() {
    family(16, |dice| {
        let radius = f64::from(dice.number(8.0, 30.0));
        let speed = dice.number(20.0, 45.0);
        let links = dice.pick(&[16, 64, 200]);
        let curve = (0..=links)
            .map(|k| radius * (heading(1.5 * f64::from(k) / f64::from(links) - 0.5 * std::f64::consts::PI) + DVec2::Y));
        let mut world = weightless();
        let track = [DVec2::new(-20.0, 0.0)].into_iter().chain(curve).map(|point| point.as_vec2());
        world.add(fixed(0.0, 0.0, Shape::chain(track).friction(0.0)));
        let axles = cart(&mut world, dice.number(-3.0, -2.0).into(), speed);
        let steps = (60.0 * radius / f64::from(speed)) as usize;
        below!(widest(&mut world, steps, &axles), 0.1);
        let at = world.bodies().nth(1).unwrap().precise_position();
        // A radian of the curve, less the run-up, and the way that its inside is shorter.
        below!(0.85 * (radius - 3.0), radius * libm::atan2(at.x, radius - at.y));
    });
}

#[test]
fn a_chain_that_a_fast_paddle_strikes_stays_together() {
    family(16, |dice| {
        let mut world = weightless();
        let asleep = dice.chance(0.5);
        let link = |k: i32| body(0.0, 0.5 * f64::from(k), Shape::capsule([0.0, -0.2], [0.0, 0.2], 0.05)).asleep(asleep);
        let links: Vec<_> = (-2..=2).map(|k| world.add(link(k))).collect();
        let pin = |(k, pair): (i32, &[BodyId])| {
            world.join(Joint::revolute(pair[0], pair[1]).at([0.0, 0.5 * f64::from(k) + 0.25]))
        };
        let pins: Vec<_> = (-2..).zip(links.windows(2)).map(pin).collect();
        let paddle = Body::kinematic().at([dice.number(-2.0, -1.0), 0.0]).shape(Shape::rectangle(0.1, 0.8));
        let paddle = world.add(paddle.velocity([dice.number(10.0, 30.0), 0.0]));
        below!(widest(&mut world, 15, &pins), 0.1);
        below!(world.at(paddle).x, world.at(links[2]).x);
    });
}

#[test]
fn a_whirling_ball_clears_a_post_that_its_tangent_would_hit() {
    family(16, |dice| {
        let mut world = weightless();
        let hub = world.add(Body::fixed());
        let ball = world.add(body(1.0, 0.0, Shape::circle(0.05)).velocity([0.0, dice.number(10.0, 20.0)]));
        world.join(Joint::distance(hub, ball));
        let post = 1.17 * heading(dice.number(0.0, 6.0).into());
        let post = world.add(fixed(post.x, post.y, Shape::circle(0.08)));
        assert_eq!(touches(&world.run(120), ball, post), []);
    });
}
